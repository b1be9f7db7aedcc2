"""The values of NED expressions, and arithmetic on numbers that have units or are random."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from loraicn._native import Formula
from loraicn.errors import InputError, UnsupportedError
from loraicn.model import units
from loraicn.model.literals import quote


class Random(NamedTuple):
    """A number that is drawn each time that it is needed."""

    formula: Formula
    is_integer: bool = False


Magnitude = int | float | Random


class Number(NamedTuple):
    magnitude: Magnitude
    unit: str = ""

    @property
    def is_integer(self) -> bool:
        magnitude = self.magnitude
        return magnitude.is_integer if isinstance(magnitude, Random) else isinstance(magnitude, int)


Value = bool | str | Number


def _divide(a: float, b: float) -> float:
    return a / b if b else math.copysign(math.inf, a) if a else math.nan


def _remainder(a: int, b: int) -> int:
    if not (isinstance(a, int) and isinstance(b, int) and b):
        raise InputError("% needs two integers, the second not zero")
    return abs(a) % abs(b) * (1 if a >= 0 else -1)


def _power(a: float, b: float) -> float:
    if isinstance(a, int) and isinstance(b, int) and 0 <= b < 64:
        return int(a**b)
    return math.pow(a, b)


COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": _divide, "%": _remainder,
    "^": _power, "min": min, "max": max, "trunc": math.trunc, **COMPARISONS,
}  # fmt: skip


def formula_of(magnitude: Magnitude) -> Formula:
    return magnitude.formula if isinstance(magnitude, Random) else Formula(float(magnitude))


def random(operation: str, *operands: Magnitude, is_integer: bool = False) -> Random:
    try:
        return Random(Formula(operation, [formula_of(each) for each in operands]), is_integer)
    except ValueError:
        raise UnsupportedError(f"{operation} of a random value") from None


def apply(operation: str, *operands: Magnitude) -> Magnitude:
    """Computes at once, unless an operand is random."""
    if any(isinstance(each, Random) for each in operands):
        whole = operation not in ("/", "^") and all(Number(each).is_integer for each in operands)
        return random(operation, *operands, is_integer=whole or operation == "trunc")
    result: Magnitude = _OPERATIONS[operation](*operands)
    if isinstance(result, int) and abs(result) >= 2**63:
        raise InputError("an integer overflows")
    return result


def in_unit(number: Number, unit: str) -> Magnitude:
    """An integer stays one if it converts exactly."""
    magnitude = number.magnitude
    if number.unit == unit:
        return magnitude
    if isinstance(magnitude, Random):
        factor, divisor = units.steps(number.unit, unit)
        scaled = random("/", random("*", magnitude, factor), divisor)
        return Random(scaled.formula, magnitude.is_integer and factor % divisor == 0)
    converted = units.convert(magnitude, number.unit, unit)
    return int(converted) if isinstance(magnitude, int) and converted % 1 == 0 else converted


def arithmetic(operation: str, left: Number, right: Number) -> Number:
    if operation not in ("min", "max") and any(
        units.is_logarithmic(each.unit) for each in (left, right)
    ):
        raise InputError(f"{operation} cannot be applied to decibels")
    if operation in ("*", "^") or (operation == "/" and not right.unit):
        if (left.unit and right.unit) or (operation == "^" and (left.unit or right.unit)):
            raise InputError(f"{operation} cannot be applied to these units")
        return Number(apply(operation, left.magnitude, right.magnitude), left.unit or right.unit)
    result = apply(operation, left.magnitude, in_unit(right, left.unit))
    return Number(result, "" if operation == "/" else left.unit)


def as_number(value: Value) -> Number:
    if not isinstance(value, Number):
        raise InputError(f"a number is needed, but the value is {show(value)}")
    return value


def as_constant(value: Value, unit: str = "") -> float:
    magnitude = in_unit(as_number(value), unit)
    if isinstance(magnitude, Random):
        raise UnsupportedError("a random value in this place")
    return magnitude


def as_integer(value: Value) -> int:
    number = as_constant(value)
    if not isinstance(number, int):
        raise InputError(f"an integer is needed, but the value is {show(value)}")
    return number


def as_bool(value: Value) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"true or false is needed, but the value is {show(value)}")
    return value


def as_string(value: Value) -> str:
    if not isinstance(value, str):
        raise InputError(f"a string in quotes is needed, but the value is {show(value)}")
    return value


def show(value: Value) -> str:
    if isinstance(value, Number):
        return "random" if isinstance(value.magnitude, Random) else f"{value.magnitude}{value.unit}"
    return quote(value) if isinstance(value, str) else str(value).lower()
