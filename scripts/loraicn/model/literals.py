"""The text of strings, numbers and properties."""

import math
import re

from loraicn.errors import InputError, Location
from loraicn.model import units
from loraicn.model.syntax import Literal, Property

_ESCAPES = {b"n": b"\n", b"t": b"\t", b"r": b"\r", b"b": b"\b", b"f": b"\f", b"\n": b""}
_ESCAPED = {'"': '\\"', "\\": "\\\\"} | {
    byte.decode(): f"\\{letter.decode()}" for letter, byte in _ESCAPES.items() if byte
}
_ESCAPE = re.compile(rb"\\(x[0-9a-fA-F]{0,2}|.)", re.DOTALL)
_NUMBER = r"0x[0-9a-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|(?:inf(?:inity)?|nan)(?![a-z])"
_PART = re.compile(rf"\s*([-+]?(?:{_NUMBER}))\s*([a-z]*)\s*", re.IGNORECASE | re.ASCII)
#: The pattern of a string in double quotes.
QUOTED = r'"(?:[^"\\]|\\.)*"'
_PIECE = re.compile(rf"{QUOTED}|\\.|\w+| +|.", re.DOTALL)
_STRING = re.compile(rf"{QUOTED}|\'(?:[^\'\\]|\\.)*\'", re.DOTALL)


def as_bytes(text: str) -> bytes:
    """To OMNeT++ a string is a row of bytes, which `\\x` escapes may leave as broken UTF-8."""
    return text.encode(errors="surrogateescape")


def as_text(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def quote(text: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return _ESCAPED.get(found[0]) or f"\\x{ord(found[0]):02X}"

    return '"' + re.sub(r'["\\\x00-\x1f\x7f]', escape, text) + '"'


def _unescape(found: re.Match[bytes]) -> bytes:
    if found[1].startswith(b"x"):
        return bytes([int(found[1][1:] or b"0", 16)])
    return _ESCAPES.get(found[1], found[1])


def unquote(text: str) -> str:
    """The content of a string literal. Any other text is returned as it is."""
    if not (text.startswith(('"', "'")) and _STRING.fullmatch(text)):
        return text
    return as_text(_ESCAPE.sub(_unescape, as_bytes(text[1:-1]))) if "\\" in text else text[1:-1]


def parse_string(text: str) -> Literal:
    """A string in an expression. A backslash that starts no escape sequence is dropped."""
    flaw = None
    for letter in re.findall(r"\\(.)", text, re.DOTALL):
        if letter not in f"ntrbfx\n\\{text[0]}":
            advice = f"write {letter}, which it is read as, or \\\\{letter} to keep the backslash"
            flaw = flaw or (f"\\{letter}, which is no escape sequence", advice)
    # A zero byte ends a string in C.
    return Literal(unquote(text).partition("\0")[0], flaw=flaw)


def split_outside_brackets(text: str, separator: str) -> list[str]:
    """Splits at a character, but not inside quotes or brackets."""
    parts: list[list[str]] = [[]]
    depth = 0
    for piece in _PIECE.findall(text):
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if piece == separator and depth == 0:
            parts.append([])
        else:
            parts[-1].append(piece)
    return ["".join(part).strip() for part in parts]


def parse_quantity(text: str) -> Literal:
    """`7`, `0x1F`, `7.0` or a quantity, which is an integer if its value is whole, as `1.0s` is."""
    if len(text) > 100:
        raise InputError("a number has too many digits")
    if re.fullmatch(r"\d+|0[xX][0-9a-fA-F]+", text):
        integer = int(text, 10 if text.isdigit() else 16)
        flaw = f"{text}, which overflows an integer", f"write {float(integer):.17g}"
        return Literal(integer, flaw=flaw if integer >= 2**63 else None)
    value, unit, strange = _read_leniently(text)
    if (mended := re.sub(r"\.(?!\d)", ".0", text)) != text:
        strange = strange or (f"{text}, whose point needs a digit after it", f"write {mended}")
    is_whole = unit and value.is_integer() and value < 2**63
    return Literal(int(value) if is_whole else value, unit, strange)


def _read_leniently(text: str) -> tuple[float, str, tuple[str, str] | None]:
    """Parts in any order are added up, and a number that is too large is infinite."""
    try:
        return *read_quantity(text), None
    except InputError:
        parts = _PART.findall(text)
        if not parts or "x" in "".join(number for number, _ in parts).lower():
            raise
    unit = parts[-1][1]
    value = sum(units.convert(float(number), own, unit) for number, own in (parts[-1], *parts[:-1]))
    if math.isinf(value):
        return (
            value,
            unit,
            (f"{text}, which is too large for a double", f"write inf {unit}".strip()),
        )
    return value, unit, (f"{text}, whose units do not get smaller", f"write {value:.15g}{unit}")


def read_quantity(text: str) -> tuple[float, str]:
    """`-0.5h`, or `1min 30s`, which is taken in its last unit."""
    parts = list(_PART.finditer(text))
    if not parts or "".join(part[0] for part in parts) != text:
        raise InputError(f"{quote(text)} is not a number")
    first, unit = _read_number(parts[0][1]), parts[0][2]
    value = abs(first)
    for part in parts[1:]:
        factor, number = units.factor(unit, part[2]), _read_number(part[1])
        if factor <= 1 or number < 0:
            raise InputError(
                f"the units in {text} must be of one kind, and get smaller, as in 1h 5s"
            )
        value, unit = value * factor + number, part[2]
    return math.copysign(value, first), unit


def _read_number(text: str) -> float:
    number = float.fromhex(text) if "x" in text.lower() else float(text)
    if math.isinf(number) and "inf" not in text.lower():
        raise InputError(f"{text} is too large for a double")
    return number


def parse_property(text: str, where: Location) -> Property:
    head, _, content = text[1:].partition("(")
    name, _, label = head.strip().partition("[")
    values = {}
    for part in split_outside_brackets(content[:-1], ";"):
        keyed = re.fullmatch(r"([\w-]+)\s*=(.*)", part, re.DOTALL)
        key, listed = (keyed[1], keyed[2]) if keyed else ("", part)
        if listed:
            values[key] = [unquote(value) for value in split_outside_brackets(listed, ",")]
    return Property(name, label.rstrip("]"), values, where)
