"""The operators of NED, with OMNeT++'s rules for the type and the unit of each result."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from loraicn.errors import InputError, UnsupportedError
from loraicn.model import units
from loraicn.model import values as v
from loraicn.model.leniency import omnetpp_refuses
from loraicn.model.literals import as_bytes
from loraicn.model.miscalculation import MiscalculationError, omnetpp_miscalculates
from loraicn.model.patterns import checked_pattern
from loraicn.model.values import Magnitude, Number, Random, Value


def _remainder(a: int, b: int) -> int:
    if b == 0 or (a, b) == (-(2**63), -1):
        raise MiscalculationError(f"{a} % {b} has no value")
    return abs(a) % abs(b) * (1 if a >= 0 else -1)


def _power(base: int, exponent: int) -> int:
    # Any base but -1, 0 and 1 overflows long before the 64th power.
    return int(base ** min(exponent, 64 + exponent % 2))


def _shift(a: int, places: int) -> int:
    """To the left. The bits that leave a 64-bit integer are lost."""
    if places <= -64 and a == 0:
        omnetpp_miscalculates("a shift of 0 by 64 or more places")
    return ((a << min(places, 64)) + 2**63) % 2**64 - 2**63 if places > 0 else a >> min(-places, 64)


_ON_INTEGERS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "%": _remainder, "^": _power,
    "&": operator.and_, "|": operator.or_, "#": operator.xor,
    "<<": _shift, ">>": lambda a, places: _shift(a, -places),
}  # fmt: skip
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def _on_integers(name: str, a: Magnitude, b: Magnitude) -> Magnitude:
    if isinstance(a, int) and isinstance(b, int):
        return v.checked(_ON_INTEGERS[name](a, b))
    result = v.random("integerPower" if name == "^" else name, a, b)
    return v.random("exact", result, is_integer=True)


def _on_doubles(name: str, left: Number, right: Number, right_unit: str) -> Magnitude:
    result = v.compute(name, v.in_unit(left, left.unit), v.in_unit(right, right_unit))
    if isinstance(result, Random) and left.may_be_integer and right.may_be_integer:
        # Whenever both are integers, a sum takes the smaller unit.
        varies = result.unit_varies or right_unit != right.unit
        return result._replace(may_be_integer=True, unit_varies=varies)
    return v.kept_whole(result, left, right)


def _linear(name: str, value: Value) -> Number:
    number = v.as_number(value)
    if units.is_logarithmic(number.unit):
        raise InputError(
            f"{name} cannot be applied to decibels; calculate with plain numbers and add the unit "
            f'afterwards, as in replaceUnit(2 + 3 * n, "{number.unit}")'
        )
    return number


def _in_smaller_unit(left: Number, right: Number) -> tuple[Magnitude, Magnitude, str] | None:
    """Two integers, unless neither unit is a whole multiple of the other."""
    if (scaled := v.whole_in_unit(right, left.unit)) is not None:
        return left.magnitude, scaled, left.unit
    if (scaled := v.whole_in_unit(left, right.unit)) is not None:
        return scaled, right.magnitude, right.unit
    units.steps(right.unit, left.unit)
    return None


def _note_odd_units(name: str, left: Number, right: Number) -> None:
    # OMNeT++ makes doubles of both, and goes on to treat their bits as integers. Because 1 / 1e-9
    # is not quite whole as a double, this befalls s and ns as well as kB and KiB.
    omnetpp_miscalculates(
        f"{name} on whole numbers of {left.unit} and {right.unit}; "
        "write both in one unit, or one of them inside double()"
    )


def _additive(name: str, a: Value, b: Value) -> Value:
    if name == "+" and isinstance(a, str):
        return a + v.as_string(b)
    left, right = _linear(name, a), _linear(name, b)
    if name == "%":
        left, right = v.leniently_whole(left), v.leniently_whole(right)
    if left.is_integer and right.is_integer:
        if common := _in_smaller_unit(left, right):
            return Number(_on_integers(name, *common[:2]), common[2])
        _note_odd_units(name, left, right)
    elif name == "%":
        raise InputError("% needs two integers; fmod() takes other numbers")
    return Number(_on_doubles("fmod" if name == "%" else name, left, right, left.unit), left.unit)


def _power_as_double(base: Magnitude, exponent: Magnitude) -> Number | None:
    """For a power of two integers that is no integer itself."""
    if v.may_be_negative(exponent):
        what = "a negative power of an integer"
    elif isinstance(base, int) and isinstance(exponent, int) and exponent >= 64 and abs(base) > 1:
        what = "a power that overflows an integer"
    else:
        return None
    result = v.compute("^", base, exponent)
    if isinstance(result, float) and math.isinf(result):
        raise InputError(f"{base} ^ {exponent} has no finite value")
    written = "double(...)" if isinstance(base, Random) else f"{base}.0"
    omnetpp_refuses(what, f"write the base as {written}")
    return Number(result)


def _multiplicative(name: str, a: Value, b: Value) -> Value:
    left, right = _linear(name, a), _linear(name, b)
    if (left.unit and right.unit) or (name == "^" and (left.unit or right.unit)):
        raise InputError(f"{name} cannot be applied to these units")
    if left.is_integer and right.is_integer:
        if name == "^" and (power := _power_as_double(left.magnitude, right.magnitude)):
            return power
        return Number(_on_integers(name, left.magnitude, right.magnitude), left.unit or right.unit)
    return Number(_on_doubles(name, left, right, right.unit), left.unit or right.unit)


def _divide(a: Value, b: Value) -> Value:
    right = _linear("/", b)
    # INET once wrote "not a number" as 0dB / 0, so that is allowed.
    left = v.as_number(a) if right.magnitude == 0 else _linear("/", a)
    divisor = v.in_unit(right, left.unit if right.unit else "")
    quotient = v.compute("/", v.in_unit(left, left.unit), divisor)
    if right.unit and isinstance(quotient, Random):
        quotient = quotient._replace(unit_varies=False)
    return Number(quotient, "" if right.unit else left.unit)


def _comparable(name: str, left: Number, right: Number) -> tuple[Magnitude, Magnitude]:
    both_whole = left.is_integer and right.is_integer
    if both_whole and (common := _in_smaller_unit(left, right)):
        a, b, _ = common
        if isinstance(a, int) and isinstance(b, int) and not -(2**63) <= a - b < 2**63:
            omnetpp_miscalculates(f"{name} on integers as far apart as {a} and {b}")
        return a, b
    pair = v.in_unit(left, left.unit), v.in_unit(right, left.unit)
    # The bits of doubles that are not negative have the same order as their values.
    if both_whole and any(isinstance(each, float) and each < 0 for each in pair):
        _note_odd_units(name, left, right)
    return pair


def _compare(name: str, a: Value, b: Value) -> Value:
    if name in ("==", "!=") and isinstance(a, str) and a.isascii() and isinstance(b, str):
        return (a == b) == (name == "==")
    pair: tuple[Any, Any]
    if isinstance(a, Number) and isinstance(b, Number):
        pair = _comparable(name, a, b)
    elif isinstance(a, str) and isinstance(b, str):
        pair = as_bytes(a), as_bytes(b)
    elif isinstance(a, bool | Random) and isinstance(b, bool | Random):
        pair = a, b
    else:
        raise InputError(f"{v.show(a)} cannot be compared with {v.show(b)}")
    if isinstance(pair[0], Random) or isinstance(pair[1], Random):
        result = Random(v.random(name, *pair).formula)
        return Number(result) if name == "<=>" else result
    if name != "<=>":
        return _COMPARISONS[name](*pair)
    signs = {"<": -1.0, "==": 0.0, ">": 1.0}
    holding = (sign for each, sign in signs.items() if _COMPARISONS[each](*pair))
    return Number(next(holding, math.nan))


def _bitwise(name: str, a: Value, b: Value) -> Value:
    return Number(_on_integers(name, v.as_whole(a), v.as_whole(b)))


def _negate(value: Value) -> Value:
    number = v.as_number(value)
    if units.is_logarithmic(number.unit):
        advice = f'write replaceUnit(-dropUnit(...), "{number.unit}")'
        omnetpp_refuses("a minus before an expression in decibels", advice)
    magnitude = number.magnitude
    if isinstance(magnitude, Random):
        negated = (
            v.random("-", 0, magnitude) if magnitude.is_integer else v.random("*", magnitude, -1)
        )
        return Number(magnitude._replace(formula=negated.formula), number.unit)
    if magnitude == -(2**63) and number.is_integer:
        raise MiscalculationError("an integer overflows")
    return Number(v.kept_whole(-magnitude, number), number.unit)


def _matches(text: Value, wildcards: Value) -> Value:
    """Byte by byte, so that `?` stands for one byte, as it does in OMNeT++."""
    subject, wanted = (as_bytes(v.as_string(each)).decode("latin-1") for each in (text, wildcards))
    return checked_pattern(wanted).matches(subject)


def random_choice(operation: str, selectors: Sequence[Magnitude], among: Sequence[Value]) -> Value:
    """One of several values, where chance decides which each time that a parameter is read."""
    truths = [each for each in among if isinstance(each, bool | Random)]
    if len(truths) == len(among):
        return Random(v.random(operation, *selectors, *truths).formula)
    numbers = [each for each in among if isinstance(each, Number)]
    if len(numbers) < len(among):
        raise UnsupportedError("a volatile choice between values that are not all numbers")
    unit = min(
        (each.unit for each in numbers), key=lambda each: units.factor(each, numbers[0].unit)
    )
    whole = [v.whole_in_unit(each, unit) if each.is_integer else None for each in numbers]
    exact = [each for each in whole if each is not None]
    if len(exact) < len(numbers):
        unit = numbers[0].unit
    operands = exact if len(exact) == len(numbers) else [v.in_unit(each, unit) for each in numbers]
    result = v.random(operation, *selectors, *operands, is_integer=len(exact) == len(numbers))
    return Number(
        result._replace(
            may_be_integer=any(each.may_be_integer for each in numbers),
            unit_varies=result.unit_varies or any(each.unit != unit for each in numbers),
        ),
        unit,
    )


#: All but `?:`, `&&` and `||`, which do not evaluate every operand.
OPERATORS: dict[str, Callable[..., Value]] = {
    **{name: functools.partial(_additive, name) for name in ("+", "-", "%")},
    **{name: functools.partial(_multiplicative, name) for name in ("*", "^")},
    **{name: functools.partial(_compare, name) for name in (*_COMPARISONS, "<=>")},
    **{name: functools.partial(_bitwise, name) for name in ("&", "|", "#", "<<", ">>")},
    "/": _divide,
    "=~": _matches,
    "##": lambda a, b: _compare("!=", v.as_truth(a), v.as_truth(b)),
    "unary !": lambda a: _compare("==", v.as_truth(a), b=False),
    "unary ~": lambda a: _bitwise("#", a, Number(-1)),
    "unary -": _negate,
}
