"""Evaluates expressions. Nothing in a file is ever handed to Python's own evaluator."""

from __future__ import annotations

from loraicn.errors import InputError, UnsupportedError, suggest
from loraicn.model import values as v
from loraicn.model.functions import FUNCTIONS, OMNETPP_ONLY
from loraicn.model.parser import parse_expression, parts_of
from loraicn.model.syntax import Expression, Literal, Operation, Reference
from loraicn.model.values import Number, Random, Value

#: These ask about the network, and get their operands unevaluated.
MODULE_FUNCTIONS = ("sizeof", "exists", "parentIndex", "ancestorIndex")


class Scope:
    """What names mean. In this base, they mean nothing."""

    def lookup(self, reference: Reference) -> Value:
        word = ".".join(step.name for step in reference.path)
        if word.lower() in ("true", "false"):
            raise InputError(
                f"{word} is not a value; did you mean {word.lower()} (letter case matters)?"
            )
        if word in MODULE_FUNCTIONS:
            raise InputError(f"{word} is a function; did you mean {word}()?")
        raise InputError(f'{word} is not a parameter; a string needs quotes: "{word}"')

    def ask(self, question: Operation) -> Value:
        raise InputError(f"{question.name}() needs a module")


def evaluate(expression: Expression, scope: Scope) -> Value:
    if isinstance(expression, Literal):
        value = expression.value
        return value if isinstance(value, str | bool) else Number(value, expression.unit)
    if isinstance(expression, Reference):
        return scope.lookup(expression)
    name, operands = expression
    if name == "?":
        return _choose(operands, scope)
    if name in ("&&", "||"):
        left = v.as_bool(evaluate(operands[0], scope))
        return left if left == (name == "||") else v.as_bool(evaluate(operands[1], scope))
    if name in MODULE_FUNCTIONS:
        return scope.ask(expression)
    return _call(name, [evaluate(operand, scope) for operand in operands])


def evaluate_text(text: str) -> Value:
    return evaluate(parse_expression(text), Scope())


def references(expression: Expression) -> list[Reference]:
    found = [expression] if isinstance(expression, Reference) else []
    return found + [each for part in parts_of(expression) for each in references(part)]


def needs_scope(expression: Expression) -> bool:
    if isinstance(expression, Operation):
        return expression.name in MODULE_FUNCTIONS or any(map(needs_scope, expression.operands))
    return isinstance(expression, Reference)


def _choose(operands: tuple[Expression, ...], scope: Scope) -> Value:
    condition = evaluate(operands[0], scope)
    if not (isinstance(condition, Number) and isinstance(condition.magnitude, Random)):
        return evaluate(operands[1 if v.as_bool(condition) else 2], scope)
    first, second = (evaluate(each, scope) for each in operands[1:])
    if not (isinstance(first, Number) and isinstance(second, Number)):
        raise UnsupportedError("a random choice between strings")
    whole = first.is_integer and second.is_integer
    branches = first.magnitude, v.in_unit(second, first.unit)
    return Number(v.random("?", condition.magnitude, *branches, is_integer=whole), first.unit)


def _call(name: str, arguments: list[Value]) -> Value:
    if name == "structure":
        raise UnsupportedError("an array or object")
    if name in OMNETPP_ONLY:
        raise UnsupportedError(f"the function {name}()")
    if name not in FUNCTIONS:
        raise InputError(f"{name}() is not a function{suggest(name, FUNCTIONS)}")
    try:
        return FUNCTIONS[name](*arguments)
    except TypeError:
        raise InputError(f"{name}() does not take {len(arguments)} argument(s)") from None
    except (ArithmeticError, ValueError, IndexError):
        raise InputError(f"{name} has no value for {', '.join(map(v.show, arguments))}") from None
