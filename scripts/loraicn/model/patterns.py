"""The wildcard patterns of ini keys and NED assignments."""

import functools
import re

from loraicn.errors import InputError

_TOKEN = re.compile(r"\\.|\*\*|\[\d*\.\.\d*\]|\{\d*\.\.\d*\}|\{[^}]*\}|.", re.DOTALL)
_RANGE = re.compile(r"[\[{](\d*)\.\.(\d*)[\]}]")
_WILDCARDS = {"**": ".*", "*": "[^.]*", "?": "[^.]"}


class Pattern:
    """`?` and `*` stop at dots and `**` does not; also `{a-f}`, `{^a-f}`, `{3..9}` and `[3..9]`."""

    def __init__(self, text: str) -> None:
        self._ranges: list[tuple[int, float]] = []
        parts = [self._translate(token) for token in _TOKEN.findall(re.sub(r"\*{3,}", "**", text))]
        try:
            self._regex = re.compile("".join(parts))
        except re.error:
            raise InputError(f"{text} is not a valid pattern") from None
        #: The module vectors of which it can match one element and not another; "*" for any.
        self.tells_apart = frozenset(
            name if name.isidentifier() else "*"
            for name in re.findall(r"([^.\[]*)\[(?!\*\])", text)
        ) | frozenset(
            ["*"] if re.search(r"[{?]|\d\*|\*\d|\d\]", re.sub(r"\[[^]]*\]", "", text)) else []
        )

    def _translate(self, token: str) -> str:
        if bounds := _RANGE.fullmatch(token):
            self._ranges.append((int(bounds[1] or 0), float(bounds[2] or "inf")))
            return r"\[(\d+)\]" if token[0] == "[" else r"(?<!\d)(\d+)(?!\d)"
        if token.startswith("{") and len(token) > 2:
            return "[" + re.sub(r"([\\\[\]&~|])", r"\\\1", token[1:-1]) + "]"
        return _WILDCARDS.get(token) or re.escape(token[-1])

    def matches(self, path: str) -> bool:
        match = self._regex.fullmatch(path)
        return match is not None and all(
            low <= int(number) <= high
            for number, (low, high) in zip(match.groups(), self._ranges, strict=True)
        )


@functools.lru_cache(maxsize=4096)
def pattern(text: str) -> Pattern:
    return Pattern(text)


@functools.lru_cache(maxsize=4096)
def last_part(key: str) -> str:
    """What follows the last dot that is not inside a range."""
    return re.split(r"\.(?![^\[{]*[\]}])", key)[-1]
