"""The values of NED expressions: truths, strings, and numbers that have units or are random."""

from __future__ import annotations

from typing import NamedTuple

from loraicn._native import Formula, Rng
from loraicn.errors import InputError, UnsupportedError
from loraicn.model import units
from loraicn.model.leniency import omnetpp_refuses
from loraicn.model.literals import quote


class Random(NamedTuple):
    """What a volatile parameter draws each time that it is read. Outside a Number it is a truth.

    A formula has one type and one unit, but `max(1s, normal(1min, 1min))` has those of whichever
    operand wins. The last two fields note this, for the few functions that could tell.
    """

    formula: Formula
    is_integer: bool = False
    may_be_integer: bool = False
    unit_varies: bool = False


class WholeDouble(float):
    """A whole result of integers, such as `fabs(-3)`, which OMNeT++ takes for a double."""


Magnitude = int | float | Random


class Number(NamedTuple):
    magnitude: Magnitude
    unit: str = ""

    @property
    def is_integer(self) -> bool:
        magnitude = self.magnitude
        return magnitude.is_integer if isinstance(magnitude, Random) else isinstance(magnitude, int)

    @property
    def may_be_integer(self) -> bool:
        magnitude = self.magnitude
        return self.is_integer or (isinstance(magnitude, Random) and magnitude.may_be_integer)


Value = bool | str | Number | Random

_UNUSED_STREAM = Rng.for_module(0, "")
_SAMPLE = 1000


def is_random(value: Value) -> bool:
    return isinstance(value.magnitude if isinstance(value, Number) else value, Random)


def random(operation: str, *operands: Magnitude, is_integer: bool = False) -> Random:
    formulas = [
        each.formula if isinstance(each, Random) else Formula(float(each)) for each in operands
    ]
    unit_varies = any(each.unit_varies for each in operands if isinstance(each, Random))
    return Random(Formula(operation, formulas), is_integer, unit_varies=unit_varies)


def draw(value: Random, stream: Rng = _UNUSED_STREAM) -> float:
    try:
        number = value.formula(stream)
    except ValueError as error:
        raise InputError(str(error)) from None
    return int(number) if value.is_integer else number


def may_be_negative(magnitude: Magnitude) -> bool:
    """For a random value this is judged by a sample, from a stream that no module uses."""
    if not isinstance(magnitude, Random):
        return magnitude < 0
    stream = Rng.for_module(0, "")
    return any(draw(magnitude, stream) < 0 for _ in range(_SAMPLE))


def compute(operation: str, *operands: Magnitude) -> Magnitude:
    """An operation on doubles. C++ does it, so that constants and volatile values behave alike."""
    result = random(operation, *operands)
    return result if any(isinstance(each, Random) for each in operands) else draw(result)


def checked(integer: int) -> int:
    if not -(2**63) <= integer < 2**63:
        raise InputError("an integer overflows")
    return integer


def in_unit(number: Number, unit: str) -> Magnitude:
    """As a double."""
    magnitude = number.magnitude
    if isinstance(magnitude, Random):
        result = magnitude._replace(is_integer=False, may_be_integer=False)
        for operation, size in units.steps(number.unit, unit):
            result = random(operation, result, size)
        return result
    if isinstance(magnitude, int) and float(magnitude) != magnitude:
        omnetpp_refuses(f"{magnitude}, which would lose digits as a double", "put it in double()")
    double = float(magnitude)
    return double if number.unit == unit else units.convert(double, number.unit, unit)


def whole_in_unit(number: Number, unit: str) -> Magnitude | None:
    """An integer in a unit that fits a whole number of times into its own, or else nothing."""
    factor, magnitude = units.factor(number.unit, unit), number.magnitude
    if factor == 1:
        return magnitude
    if factor < 1 or factor % 1:
        return None
    if isinstance(magnitude, Random):
        return random("*", magnitude, factor, is_integer=True)
    return checked(int(magnitude) * checked(int(factor)))


def with_known_unit(value: Value) -> Number:
    """For a function whose result depends on the unit in which its argument is written."""
    number = as_number(value)
    if isinstance(number.magnitude, Random) and number.magnitude.unit_varies:
        raise UnsupportedError("this use of a volatile value whose unit depends on chance")
    return number


def as_number(value: Value) -> Number:
    if not isinstance(value, Number):
        raise InputError(f"a number is needed, but the value is {show(value)}")
    return value


def _settled(magnitude: Magnitude) -> float:
    if isinstance(magnitude, Random):
        raise UnsupportedError("a random value in this place")
    return magnitude


def as_constant(value: Value, unit: str = "") -> float:
    number = as_number(value)
    return _settled(number.magnitude if number.unit == unit else in_unit(number, unit))


def is_whole(number: Number) -> bool:
    return number.is_integer or isinstance(number.magnitude, WholeDouble)


def kept_whole(result: Magnitude, *operands: Number) -> Magnitude:
    """Marks a double that is whole and has come from whole numbers alone."""
    if isinstance(result, float) and result.is_integer() and all(map(is_whole, operands)):
        return WholeDouble(result)
    return result


def leniently_whole(value: Value) -> Number:
    """For a place that needs an integer."""
    number = as_number(value)
    if not isinstance(number.magnitude, WholeDouble):
        return number
    omnetpp_refuses(f"{show(number)} for an integer, as it is a double", "put it in int()")
    return Number(checked(int(number.magnitude)), number.unit)


def as_whole(value: Value) -> Magnitude:
    """An integer without a unit, which may be random."""
    number = leniently_whole(value)
    units.steps(number.unit, "")
    if not number.is_integer:
        raise InputError(f"an integer is needed, but the value is {show(value)}")
    return number.magnitude


def as_integer(value: Value) -> int:
    if isinstance(value, Number) and type(value.magnitude) is int and not value.unit:
        return value.magnitude
    return int(_settled(as_whole(value)))


def as_truth(value: Value) -> bool | Random:
    if not isinstance(value, (bool, Random)):
        raise InputError(f"true or false is needed, but the value is {show(value)}")
    return value


def as_bool(value: Value) -> bool:
    return value if isinstance(value, bool) else bool(_settled(as_truth(value)))


def as_string(value: Value) -> str:
    if not isinstance(value, str):
        raise InputError(f"a string in quotes is needed, but the value is {show(value)}")
    return value


def show(value: Value) -> str:
    if is_random(value):
        return "random"
    if isinstance(value, Number):
        return f"{value.magnitude}{value.unit}"
    return quote(value) if isinstance(value, str) else str(value).lower()
