"""The text of strings, numbers and properties."""

import re

from loraicn.errors import InputError, Location
from loraicn.model import units
from loraicn.model.syntax import Literal, Property

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "\n": ""}
_PART = re.compile(r"\s*(inf|nan|[\d.]+(?:[eE][-+]?\d+)?)\s*([A-Za-z]*)")
_PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|\\.|.', re.DOTALL)


def quote(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t") + '"'


def unquote(text: str) -> str:
    """The content of a string literal. Any other text is returned as it is."""
    if not re.fullmatch(r'"(?:[^"\\]|\\.)*"|\'(?:[^\'\\]|\\.)*\'', text, re.DOTALL):
        return text
    return re.sub(
        r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text[1:-1], flags=re.DOTALL
    )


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
    """`7`, `0x1F`, `0.5h` or `1min 30s`, which is taken in its last unit."""
    if len(text) > 100:
        raise InputError("a number has too many digits")
    if text[:2] in ("0x", "0X") and len(text) > 2:
        return Literal(int(text, 16))
    parts = [(int(n) if n.isdigit() else float(n), unit) for n, unit in _PART.findall(text)]
    value, unit = parts[-1]
    for earlier, earlier_unit in parts[:-1]:
        value += units.convert(earlier, earlier_unit, unit)
    whole = all(isinstance(number, int) for number, _ in parts) and value == int(value)
    return Literal(int(value) if whole else value, unit)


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
