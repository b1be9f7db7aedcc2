"""Evaluates expressions. Nothing in a file is ever handed to Python's own evaluator."""

from __future__ import annotations

import functools
import math
import re

from loraicn.errors import InputError, UnsupportedError, suggest
from loraicn.model import units
from loraicn.model import values as v
from loraicn.model.distributions import DISTRIBUTIONS
from loraicn.model.functions import FUNCTIONS, OMNETPP_ONLY, give_unit
from loraicn.model.leniency import omnetpp_refuses
from loraicn.model.operators import OPERATORS, random_choice
from loraicn.model.parser import parse_expression, parts_of
from loraicn.model.syntax import Expression, Literal, Operation, Reference
from loraicn.model.values import Number, Random, Value

#: These ask about the network, and get their operands unevaluated.
MODULE_FUNCTIONS = ("sizeof", "exists", "parentIndex", "ancestorIndex", "fullPath", "fullName")
#: A volatile parameter calls these each time that it is read.
_CHANGING = frozenset(("simTime", *DISTRIBUTIONS))
_ON_NUMBERS = frozenset(("+", "-", "*", "/", "^", "unary -", "min", "max", *DISTRIBUTIONS))
_LONE_EQUALS = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(?<![=!<>])=(?![=~])""")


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

    def settle(self, chance: Number) -> Number:
        """Draws from a distribution, unless that is to happen each time that the value is read."""
        return chance

    def draws(self) -> int:
        """How often `settle` has drawn so far."""
        return 0


class _OfOptions(Scope):
    def settle(self, chance: Number) -> Number:
        raise InputError("only a parameter can have a random value, or one of simTime()")


def evaluate(expression: Expression, scope: Scope) -> Value:
    if isinstance(expression, Reference):
        return scope.lookup(expression)
    if isinstance(expression, Literal):
        value, unit, flaw = expression
        if flaw:
            omnetpp_refuses(*flaw)
        return value if isinstance(value, (str, bool)) else Number(value, unit)
    name, operands = expression
    if name == "?":
        return _choose(*operands, scope=scope)
    if name in ("&&", "||"):
        return _connect(*operands, decisive=name == "||", scope=scope)
    if name == "unary -" and (number := _signed_number(expression)):
        _note_flaws(expression)
        return number
    if name in MODULE_FUNCTIONS:
        return scope.ask(expression)
    if name in OMNETPP_ONLY:
        raise UnsupportedError(f"the function {name}()")
    result = _call(name, _arguments(name, operands, scope))
    return scope.settle(v.as_number(result)) if name in _CHANGING else result


def evaluate_number(expression: Expression, scope: Scope) -> Value:
    """For a place that needs a number."""
    return _counted(*_evaluate_chance(expression, scope))


def _evaluate_chance(expression: Expression, scope: Scope) -> tuple[Value, bool]:
    """The value, and whether chance has a part in it."""
    if isinstance(expression, Literal):
        return evaluate(expression, scope), False
    draws = scope.draws()
    value = evaluate(expression, scope)
    return value, v.is_random(value) or scope.draws() != draws


def _counted(value: Value, by_chance: bool) -> Value:
    """A comparison that chance decides counts as 1 or 0."""
    if not (by_chance and isinstance(value, bool | Random)):
        return value
    omnetpp_refuses("a comparison as a number", "put it in int()")
    return Number(value._replace(is_integer=True) if isinstance(value, Random) else int(value))


def _arguments(name: str, operands: tuple[Expression, ...], scope: Scope) -> list[Value]:
    values, by_chance = [], []
    for operand in operands:
        value, is_random = _evaluate_chance(operand, scope)
        values.append(value)
        by_chance.append(is_random)
    needs_numbers = True in by_chance and (
        name in _ON_NUMBERS
        or (name in OPERATORS and any(isinstance(value, Number) for value in values))
    )
    return list(map(_counted, values, by_chance)) if needs_numbers else values


def evaluate_text(text: str) -> Value:
    """For options and the like, where "not a number" can only be a mistake."""
    value = evaluate(parse_expression(text), _OfOptions())
    magnitude = value.magnitude if isinstance(value, Number) else None
    if isinstance(magnitude, float) and math.isnan(magnitude):
        raise InputError(f"{text.strip()[:80]} has no value")
    return value


def evaluate_condition(text: str) -> bool:
    """A constraint or a run filter, in which `=` is another way to write `==`."""
    return v.as_bool(evaluate_text(_LONE_EQUALS.sub(lambda found: found[1] or "==", text)))


@functools.lru_cache(maxsize=1024)
def references(expression: Expression) -> tuple[Reference, ...]:
    own = (expression,) if isinstance(expression, Reference) else ()
    return *own, *(each for part in parts_of(expression) for each in references(part))


def needs_scope(expression: Expression) -> bool:
    if not isinstance(expression, Operation):
        return isinstance(expression, Reference)
    name, operands = expression
    return name in MODULE_FUNCTIONS or name in _CHANGING or any(map(needs_scope, operands))


def _note_flaws(expression: Expression) -> None:
    """OMNeT++ also reads the parts that it does not evaluate."""
    for flaw in _flaws_in(expression):
        omnetpp_refuses(*flaw)


@functools.lru_cache(maxsize=1024)
def _flaws_in(expression: Expression) -> tuple[tuple[str, str], ...]:
    if isinstance(expression, Literal):
        return (expression.flaw,) if expression.flaw else ()
    return tuple(flaw for part in parts_of(expression) for flaw in _flaws_in(part))


def _signed_number(expression: Expression) -> Number | None:
    """Signs before a number are part of it, or -3dBm would be arithmetic on decibels."""
    match expression:
        case Literal(int() | float() as magnitude, unit) if not isinstance(magnitude, bool):
            return Number(magnitude, unit)
        case Operation("unary -", (operand,)) if number := _signed_number(operand):
            return Number(-v.as_constant(number, number.unit), number.unit)
    return None


def _choose(*operands: Expression, scope: Scope) -> Value:
    value, by_chance = _evaluate_chance(operands[0], scope)
    if by_chance and isinstance(value, Number):
        omnetpp_refuses("a random number as a condition", "compare it, as in bernoulli(0.3) == 1")
        value = OPERATORS["!="](value, Number(0, value.unit))
    condition = v.as_truth(value)
    if isinstance(condition, Random):
        return random_choice("?", [condition], [evaluate(each, scope) for each in operands[1:]])
    _note_flaws(operands[2 if condition else 1])
    return evaluate(operands[1 if condition else 2], scope)


def _connect(*operands: Expression, decisive: bool, scope: Scope) -> Value:
    """The second operand is evaluated only if the first does not have the decisive value."""
    first = v.as_truth(evaluate(operands[0], scope))
    if first is decisive:
        _note_flaws(operands[1])
        return decisive
    second = v.as_truth(evaluate(operands[1], scope))
    if isinstance(first, Random):
        return random_choice("?", [first], (True, second) if decisive else (second, False))
    return second


def _call(name: str, arguments: list[Value]) -> Value:
    if name in OPERATORS:
        return OPERATORS[name](*arguments)
    if name == "structure":
        raise InputError("an array or object does not fit here; a sweep is written ${1, 2, 3}")
    if len(arguments) == 1 and units.is_known(name):
        return give_unit(name, arguments[0])
    if name not in FUNCTIONS:
        known = (*FUNCTIONS, *MODULE_FUNCTIONS, *OMNETPP_ONLY)
        raise InputError(f"{name}() is not a function{suggest(name, known)}")
    try:
        return FUNCTIONS[name](*arguments)
    except TypeError:
        raise InputError(f"{name}() does not take {len(arguments)} argument(s)") from None
