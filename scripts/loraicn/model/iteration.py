"""One `${...}` iteration: its syntax and its values."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from loraicn.errors import InputError, Location, suggest
from loraicn.model import limits
from loraicn.model.expressions import evaluate_text
from loraicn.model.literals import QUOTED, split_outside_brackets
from loraicn.model.values import as_constant, as_number

_VARIABLE = re.compile(r"\$\{\s*(\w+)\s*\}|\$(\w+)")
_RANGE = re.compile(r'([^"]+?)\.\.([^"]+?)(?:(?<![A-Za-z_])step(?![A-Za-z_])([^"]+))?', re.DOTALL)


@dataclass
class Iteration:
    name: str
    items: list[str]
    follows: str  #: The variable after `!`, with which this one advances.
    where: Location
    unit: str = ""  #: The unit that stands right behind the closing brace.

    @functools.cached_property
    def reads(self) -> set[str]:
        """The variables that its values are made from."""
        return {name for item in self.items for name in variables_in(item)}

    def depends_on(self) -> set[str]:
        return self.reads | ({self.follows} if self.follows else set())

    def values(self, outer: Mapping[str, str]) -> list[str]:
        try:
            return [value for item in self.items for value in _expand(substitute(item, outer))]
        except InputError as error:
            raise error.at(self.where, f"${self.name}") from None


def variables_in(text: str) -> list[str]:
    return [braced or bare for braced, bare in _VARIABLE.findall(text)]


def substitute(text: str, variables: Mapping[str, str]) -> str:
    """Replaces `$name` and `${name}` as text."""

    def value_of(match: re.Match[str]) -> str:
        name = match[1] or match[2]
        if name not in variables:
            raise InputError(f"there is no variable ${name}{suggest(name, variables)}")
        return variables[name]

    return _VARIABLE.sub(value_of, text)


def split_at_iterations(value: str) -> list[str]:
    """Plain text at the even positions, and what stands inside each `${...}` at the odd ones."""
    pieces = []
    while (start := value.find("${")) >= 0:
        depth = 0
        for token in re.finditer(QUOTED + "|[{}]", value[start:]):
            depth += (token[0] == "{") - (token[0] == "}")
            if depth == 0:
                break
        if depth != 0:
            raise InputError("${ is not closed")
        pieces += [value[:start], value[start + 2 : start + token.start()].strip()]
        value = value[start + token.end() :]
    return [*pieces, value]


def parse_iteration(content: str, where: Location) -> Iteration:
    """Its name is empty if it has none."""
    named = re.fullmatch(r"([A-Za-z_]\w*)\s*=(?!=)(.*)", content, re.DOTALL)
    name, listed = (named[1], named[2]) if named else ("", content)
    parallel = re.fullmatch(r"(.*)!\s*\$?([A-Za-z_]\w*)\s*", listed, re.DOTALL)
    listed, follows = (parallel[1], parallel[2]) if parallel else (listed, "")
    items = split_outside_brackets(listed, ",")
    if "" in items:
        raise InputError(f"a value is missing in ${{{content}}}")
    return Iteration(name, items, follows, where)


def _expand(item: str) -> list[str]:
    span = _RANGE.fullmatch(item)
    if not span:
        return [item]
    bounds = [as_number(evaluate_text(text)) for text in (span[1], span[2], span[3] or "1")]
    if unit := next((bound.unit for bound in bounds if bound.unit), ""):
        raise InputError(
            f"a range takes no unit; put it behind the brace, as in ${{30..90 step 30}}{unit}"
        )
    first, last, step = map(as_constant, bounds)
    # The slack lets 1..9 step 0.1 reach 9, as OMNeT++'s does.
    count = (last - first + 1.000001 * step) / step if step else math.inf
    if not -math.inf < count <= limits.RUNS:
        raise InputError(f"the range {item} has more values than the limit of {limits.RUNS:,} runs")
    return [f"{first + step * k:g}" for k in range(math.floor(count))]
