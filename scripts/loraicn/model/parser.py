"""Parses NED files and expressions.

Loading the grammar takes as long as a small run. So parsed files are cached, and a plain value does
without it.
"""

import functools
import re
import sys
import zlib
from collections.abc import Mapping
from pathlib import Path

from loraicn.errors import InputError
from loraicn.model import limits
from loraicn.model.cache import cached
from loraicn.model.literals import parse_quantity, parse_string
from loraicn.model.source import read_source
from loraicn.model.syntax import Expression, Literal, NedFile, Operation, Reference

#: The files that decide what becomes of a text.
_SOURCES = (
    "../errors.py", "grammar.py", "literals.py", "ned.lark", "parser.py", "syntax.py",
    "tree_builder.py", "units.py",
)  # fmt: skip
_CODE = sys.version, [(Path(__file__).parent / name).read_bytes() for name in _SOURCES]
#: Sets of files share this many places in the cache, so that it does not grow without end.
_PLACES = 256
_QUANTITY = re.compile(r"(-?)((?:[0-9]+(?:\.[0-9]+)?|inf\b)(?: ?(?!if|like|for|[xX])[A-Za-z]+)?)")


def parse_all(texts: Mapping[Path, str]) -> list[NedFile]:
    if not texts:
        return []
    names = [str(path) for path in texts]
    return cached(
        f"ned-{zlib.crc32(ascii(names).encode()) % _PLACES}",
        (_CODE, names, list(texts.values())),
        lambda: [parse_ned(path, text) for path, text in texts.items()],
    )


def parse_ned(path: Path, text: str | None = None) -> NedFile:
    from loraicn.model import grammar

    return grammar.file_in(read_source(path) if text is None else text, str(path))


@functools.lru_cache(maxsize=4096)
def parse_expression(text: str) -> Expression:
    if not text.strip():
        raise InputError("the value is missing")
    if plain := _plain_value(text):
        return plain
    from loraicn.model import grammar

    expression = grammar.expression_in(text)
    _check_depth(expression)
    return expression


def _plain_value(text: str) -> Expression | None:
    """What the grammar makes of `true`, `"text"` or `-3.5dBm`."""
    if text in ("true", "false"):
        return Literal(text == "true")
    if re.fullmatch(r'"[^"\\\n]*"', text):
        return parse_string(text)
    if quantity := _QUANTITY.fullmatch(text):
        number = parse_quantity(quantity[2])
        return Operation("unary -", (number,)) if quantity[1] else number
    return None


def _check_depth(expression: Expression) -> None:
    level = [expression]
    for _ in range(limits.EXPRESSION_DEPTH):
        level = [part for each in level for part in parts_of(each)]
        if not level:
            return
    raise InputError(f"the expression is nested deeper than the limit of {limits.EXPRESSION_DEPTH}")


def parts_of(expression: Expression) -> list[Expression]:
    if isinstance(expression, Reference):
        return [step.element for step in expression.path if step.element is not None]
    return list(expression.operands) if isinstance(expression, Operation) else []
