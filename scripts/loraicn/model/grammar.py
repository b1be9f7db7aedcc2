"""Applies the grammar of ned.lark to a text, and words its syntax errors."""

import functools
import io
import re
import sys
from pathlib import Path
from typing import cast

import lark

from loraicn.errors import InputError, Location
from loraicn.model.cache import cached
from loraicn.model.syntax import Expression, NedFile
from loraicn.model.tree_builder import TreeBuilder

_SMART_QUOTES = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"
_DASHES = "\u2013\u2014\u2212"


@functools.cache
def _parser() -> lark.Lark:
    """Building the tables takes longer than most runs."""
    grammar = Path(__file__).with_name("ned.lark").read_text(encoding="utf-8")

    def build() -> bytes:
        built = lark.Lark(
            grammar, parser="lalr", start=["file", "value"], transformer=TreeBuilder()
        )
        built.save(saved := io.BytesIO())
        return saved.getvalue()

    inputs = grammar, Path(__file__).read_bytes(), lark.__version__, sys.version
    return lark.Lark.load(io.BytesIO(cached("grammar", inputs, build)))


def file_in(text: str, name: str) -> NedFile:
    builder = cast(TreeBuilder, _parser().options.transformer)
    builder.file_name, builder.text = name, text
    try:
        return cast(NedFile, _parser().parse(text, start="file"))
    except lark.UnexpectedInput as error:
        raise InputError(_describe(error), Location(name, max(error.line, 1))) from None
    finally:
        builder.file_name = builder.text = ""


def expression_in(text: str) -> Expression:
    try:
        return cast(Expression, _parser().parse(text, start="value"))
    except lark.UnexpectedInput as error:
        if comma := re.fullmatch(r"\s*-?\d+,\d+\s*[A-Za-z]*\s*", text):
            advice = (
                "write decimals with a point, no separator between thousands, and a list as ${a, b}"
            )
            raise InputError(f"{comma[0].strip()} has a comma; {advice}") from None
        raise InputError(f"{_describe(error)} in {text.strip()[:80]}") from None


def _describe(error: lark.UnexpectedInput) -> str:
    found = (
        error.char
        if isinstance(error, lark.UnexpectedCharacters)
        else str(getattr(error, "token", ""))
    )
    if not found:
        return "syntax error: it ends too early"
    if found[0] in _SMART_QUOTES:
        return f'{found[0]} is a smart quote; use a straight one (")'
    if found[0] in _DASHES:
        return f"{found[0]} is a dash; use a plain minus (-)"
    if found == '"':
        return "a quote is not closed"
    return f"syntax error at {found[:40]!r}"
