"""The wildcard patterns of ini keys and NED assignments."""

import functools
import re
from typing import NamedTuple

from loraicn.model.leniency import omnetpp_refuses

_TOKEN = re.compile(r"\\.|\*\*|\[\d*\.\.\d*\]|\{\d*\.\.\d*\}|\{\^?+.[^}]*\}|.", re.DOTALL)
_RANGE = re.compile(r"[\[{](\d*)\.\.(\d*)[\]}]")
_PLAIN = re.compile(r"(\*{0,2})([\w.:-]*)")
_ELEMENTS = re.compile(
    r"([\w.*]*\.([A-Za-z_]\w*))\[(0|[1-9]\d{0,8})(?:\.\.(\d{1,9}))?\](\.[\w.*]*)"
)
_LONGEST_LIST = 100
_WILDCARDS = {"**": "(?:.*)", "*": "[^.]*", "?": "[^.]"}


class Pattern:
    """`?` and `*` stop at dots and `**` does not; also `{a-f}`, `{^a-f}`, `{3..9}` and `[3..9]`."""

    def __init__(self, text: str) -> None:
        self._text = text
        # Most patterns are plain, and are used too seldom to repay a regular expression.
        plain = _PLAIN.fullmatch(text)
        self._stars = len(plain[1]) if plain else 0
        self._ending: str | None = plain[2] if plain else None
        #: Such a brace stands for itself.
        self.is_unclosed = not plain and "{" in _TOKEN.findall(text)

    @functools.cached_property
    def _regex(self) -> re.Pattern[str]:
        translated = "".join(map(_translate, _TOKEN.findall(self._text)))
        # Stars in a row match what ** does, but would take far longer to fail.
        regex = re.sub(r"(?:\(\?:\.\*\))+(?:\[\^\.\]\*)?", ".*", translated)
        return re.compile(regex, re.DOTALL | re.ASCII)

    @functools.cached_property
    def tells_apart(self) -> frozenset[str]:
        """The module vectors of which it can match one element and not another; "*" for any."""
        text = self._text
        if self._ending is not None:
            return frozenset(["*"] if self._stars and self._ending[:1].isdigit() else [])
        return frozenset(
            name if name.isidentifier() else "*"
            for name in re.findall(r"([^.\[]*)\[(?!\*\])", text)
        ) | frozenset(
            ["*"] if re.search(r"[{?]|\d\*|\*\d|\d\]", re.sub(r"\[[^]]*\]", "", text)) else []
        )

    def matches(self, path: str) -> bool:
        if self._ending is None:
            return self._regex.fullmatch(path) is not None
        if not path.endswith(self._ending):
            return False
        start = path.removesuffix(self._ending)
        return self._stars == 2 or ("." not in start if self._stars else not start)


def _translate(token: str) -> str:
    if bounds := _RANGE.fullmatch(token):
        low, high = (
            int(bound[:20] or default)
            for bound, default in zip(bounds.groups(), (0, -1), strict=True)
        )
        number = f"(?={_at_least(low)})" + (f"(?!{_at_least(high + 1)})" if high >= 0 else "")
        return rf"\[{number}\d++\]" if token[0] == "[" else rf"{number}\d++"
    if token[0] == "{" and token != "{":
        members = token[1:-1].removeprefix("^")
        spans = re.findall(r"(.)(?:-(.))?", members, re.DOTALL)
        listed = "".join(f"{re.escape(a)}-{re.escape(b or a)}" for a, b in spans if a <= (b or a))
        found = f"[{listed}]" if listed else "(?!)"
        return f"(?!{found})." if token[1] == "^" else found
    return _WILDCARDS.get(token) or re.escape(token[-1])


def _at_least(bound: int) -> str:
    """Matches a number that is longer than the bound, has a greater digit first, or is equal."""
    digits = str(bound)
    greater = [
        rf"{digits[:place]}[{int(digit) + 1}-9]\d{{{len(digits) - place - 1}}}"
        for place, digit in enumerate(digits)
        if digit != "9"
    ]
    longer = rf"[1-9]\d{{{len(digits)},}}"
    return rf"0*(?:{'|'.join([longer, *greater, digits])})(?!\d)"


@functools.lru_cache(maxsize=4096)
def pattern(text: str) -> Pattern:
    return Pattern(text)


def checked_pattern(text: str) -> Pattern:
    if (found := pattern(text)).is_unclosed:
        omnetpp_refuses(f"the pattern {text}, whose {{ is not closed", "close it or escape it")
    return found


@functools.lru_cache(maxsize=4096)
def last_part(key: str) -> str:
    """What follows the last dot that is not inside a range."""
    return re.split(r"\.(?![^\[{]*[\]}])", key)[-1]


class Elements(NamedTuple):
    vector: str
    indices: range
    general_key: str  #: With `[*]` in the place of those.


@functools.lru_cache(maxsize=4096)
def named_elements(key: str) -> Elements | None:
    """For a key such as `*.node[3..5].radio.x`, which picks a few elements and in no other way."""
    found = _ELEMENTS.fullmatch(key)
    if found is None:
        return None
    start, vector, first, last, rest = found.groups()
    named = Elements(vector, range(int(first), int(last or first) + 1), f"{start}[*]{rest}")
    # Between two `**`, the index could stand at several places of one path.
    is_plain = 0 < len(named.indices) <= _LONGEST_LIST and not ("**" in start and "**" in rest)
    return named if is_plain and not pattern(named.general_key).tells_apart else None
