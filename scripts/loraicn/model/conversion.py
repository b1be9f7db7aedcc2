"""Turns the value of an expression into the setting of a parameter, in its type and unit."""

import re

from loraicn._native import Formula
from loraicn.errors import InputError, UnsupportedError, suggest
from loraicn.model import units
from loraicn.model import values as v
from loraicn.model.leniency import omnetpp_refuses
from loraicn.model.library import Declared
from loraicn.model.literals import as_bytes, quote
from loraicn.model.syntax import Expression, Operation

#: A parameter's value in its declared unit. Only a volatile one stays a formula.
Setting = bool | int | float | str | Formula
_GIVES_OBJECT = re.compile(r"xml(doc)?|(read|parse)(XML|(Extended)?CSV)")


def check_type(expression: Expression, declared: Declared) -> None:
    """Raises if the parameter, or the value that it is given, is an object."""
    if declared.type in ("object", "xml"):
        raise UnsupportedError(f"a parameter of type {declared.type}")
    if isinstance(expression, Operation) and _GIVES_OBJECT.fullmatch(expression.name):
        hint = "; readFile() gives the text of a file" if declared.type == "string" else ""
        raise InputError(f"{expression.name}() gives an object, and no {declared.type}{hint}")


def to_setting(value: v.Value, declared: Declared) -> Setting:
    if declared.type == "bool":
        return v.as_bool(value)
    if declared.type == "string":
        return _word(v.as_string(value), declared)
    convert = _whole if declared.type == "int" else v.in_unit
    magnitude = convert(v.as_number(value), declared.unit)
    return magnitude.formula if isinstance(magnitude, v.Random) else magnitude


def to_value(setting: Setting, declared: Declared) -> v.Value:
    if isinstance(setting, Formula):
        return v.Number(v.Random(setting, declared.type == "int"), declared.unit)
    return setting if isinstance(setting, (str, bool)) else v.Number(setting, declared.unit)


def _word(text: str, declared: Declared) -> str:
    try:
        word = text if text.isascii() else as_bytes(text).decode()
    except UnicodeDecodeError:
        raise UnsupportedError("a string that is not UTF-8") from None
    if declared.choices and word not in declared.choices:
        choices = [quote(each) for each in declared.choices]
        raise InputError(
            f"{quote(word)} is none of {', '.join(choices)}{suggest(quote(word), choices)}"
        )
    return word


def _whole(number: v.Number, unit: str) -> v.Magnitude:
    if type(number.magnitude) is int and number.unit == unit:
        return v.checked(number.magnitude)
    number = v.leniently_whole(number)
    units.steps(number.unit, unit)
    if not number.is_integer:
        raise InputError(
            f"an integer is needed, but the value is {v.show(number)}; int() makes one"
        )
    magnitude = v.whole_in_unit(number, unit)
    if magnitude is not None:
        return v.checked(magnitude) if isinstance(magnitude, int) else magnitude
    converted = v.in_unit(number, unit)
    if isinstance(converted, v.Random) or not float(converted).is_integer():
        raise InputError(
            f"an integer in {number.unit} cannot be converted to one in {unit}; write it in {unit}"
        )
    omnetpp_refuses(f"{v.show(number)} for an integer in {unit}", f"write {int(converted)}{unit}")
    return v.checked(int(converted))
