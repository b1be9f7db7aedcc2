"""The NED functions and operators that the embedded host knows, apart from those on modules."""

import math
from collections.abc import Callable

from loraicn.errors import InputError
from loraicn.model import values as v
from loraicn.model.patterns import pattern
from loraicn.model.values import Number, Random, Value

Function = Callable[..., Value]


_MATH_NAMES = "sin cos tan asin acos atan atan2 sqrt hypot exp log log10 pow floor ceil fmod"


def _distribution(name: str, arity: int, is_integer: bool = False) -> Function:
    """Its unit is the first argument's. One more argument picks a stream, and is ignored."""

    def draw(*arguments: Value) -> Value:
        if len(arguments) - arity not in (0, 1):
            raise TypeError
        unit = v.as_number(arguments[0]).unit
        operands = [v.in_unit(v.as_number(each), unit) for each in arguments[:arity]]
        return Number(v.random(name, *operands, is_integer=is_integer), unit)

    return draw


def _math(function: Callable[..., float]) -> Function:
    return lambda *arguments: Number(float(function(*map(v.as_constant, arguments))))


def _arithmetic(operation: str) -> Function:
    return lambda a, b: v.arithmetic(operation, v.as_number(a), v.as_number(b))


def _comparison(operation: str) -> Function:
    def compare(a: Value, b: Value) -> Value:
        if isinstance(a, Number) and isinstance(b, Number):
            result = v.apply(operation, a.magnitude, v.in_unit(b, a.unit))
            return Number(result) if isinstance(result, Random) else bool(result)
        if type(a) is not type(b):
            raise InputError(f"{v.show(a)} cannot be compared with {v.show(b)}")
        return v.COMPARISONS[operation](a, b)

    return compare


def _add(a: Value, b: Value) -> Value:
    if isinstance(a, str):
        return a + v.as_string(b)
    return v.arithmetic("+", v.as_number(a), v.as_number(b))


def _keeping_unit(function: Callable[[v.Magnitude], v.Magnitude]) -> Function:
    return lambda a: Number(function(v.as_number(a).magnitude), v.as_number(a).unit)


def _string(value: Value) -> Value:
    if isinstance(value, Number):
        number = v.as_constant(value, value.unit)
        return (str(number) if isinstance(number, int) else f"{number:g}") + value.unit
    return value if isinstance(value, str) else v.show(value)


def _int(value: Value) -> Value:
    if isinstance(value, Number):
        return Number(v.apply("trunc", value.magnitude), value.unit)
    return Number(int(value))


FUNCTIONS: dict[str, Function] = {
    "+": _add,
    **{name: _arithmetic(name) for name in ("-", "*", "/", "%", "^", "min", "max")},
    **{name: _comparison(name) for name in v.COMPARISONS},
    "=~": lambda a, b: pattern(v.as_string(b).replace("*", "**")).matches(v.as_string(a)),
    "<<": lambda a, b: Number(v.apply("*", v.as_integer(a), 1 << min(v.as_integer(b), 64))),
    ">>": lambda a, b: Number(v.as_integer(a) >> v.as_integer(b)),
    "!": lambda a: not v.as_bool(a),
    "negate": _keeping_unit(lambda a: v.apply("*", a, -1)),
    "double": _keeping_unit(lambda a: v.apply("/", a, 1)),
    "fabs": _keeping_unit(lambda a: abs(v.as_constant(Number(a)))),
    "int": _int,
    "string": _string,
    "dropUnit": lambda a: Number(v.as_number(a).magnitude),
    "replaceUnit": lambda a, unit: Number(v.as_number(a).magnitude, v.as_string(unit)),
    "convertUnit": lambda a, unit: Number(v.in_unit(v.as_number(a), v.as_string(unit)), unit),
    "choose": lambda index, words: v.as_string(words).split()[v.as_integer(index)],
    "select": lambda index, *choices: choices[v.as_integer(index)],
    **{name: _math(getattr(math, name)) for name in _MATH_NAMES.split()},
    "exponential": _distribution("exponential", 1),
    **{name: _distribution(name, 2) for name in ("uniform", "normal", "truncnormal", "lognormal")},
    "intuniform": _distribution("intuniform", 2, is_integer=True),
    "bernoulli": _distribution("bernoulli", 1, is_integer=True),
}

#: Functions of OMNeT++ that only it can evaluate.
OMNETPP_ONLY = frozenset(
    """beta binomial cauchy chi_square erlang_k gamma_d geometric intuniformexcl negbinomial
    pareto_shifted poisson student_t triang weibull expand eval xml xmldoc readFile readCSV
    readJSON readXML parseCSV parseJSON parseXML absFilePath simTime length contains substring
    substringBefore substringAfter startsWith endsWith replace toLower toUpper trim unitOf
    firstAvailable fullPath fullName bool get size""".split()  # noqa: SIM905
)
