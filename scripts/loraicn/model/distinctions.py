"""Which elements of a module vector the patterns of a study can treat unalike."""

import functools
import re
from collections.abc import Iterable

from loraicn.model.patterns import pattern
from loraicn.model.twins import Twins

_INDEX = re.compile(r"([^.\[\]]*)\[(\d+|\d*\.\.\d*)\]")
_ANY_VECTOR = "*"


@functools.lru_cache(maxsize=4096)
def _may_tell_apart(key: str) -> bool:
    return bool(_INDEX.search(key) or pattern(key).tells_apart)


class Distinctions:
    """One line for `node[3]` makes two kinds of node, however many nodes there are."""

    def __init__(self, twins: Twins) -> None:
        self._twins = twins
        self._seen: set[str] = set()
        self._named: set[tuple[str, str]] = set()  #: A vector and an index.
        self._ranges: dict[str, set[str]] = {}
        self._unpredictable: set[str] = set()  #: Such as the vector of `node[1*]`.
        self.add(twins.other_keys)

    def add(self, keys: Iterable[str]) -> None:
        for key in set(filter(_may_tell_apart, keys)) - self._seen:
            self._seen.add(key)
            for name, index in _INDEX.findall(key):
                vector = name if name.isidentifier() else _ANY_VECTOR
                if index.isdigit():
                    self._named.add((vector, index))
                else:
                    self._ranges.setdefault(vector, set()).add(f"[{index}]")
            self._unpredictable |= pattern(_INDEX.sub(r"\1[*]", key)).tells_apart

    def kind_of(self, name: str) -> str:
        """Equal for two submodules only if the patterns give them the same."""
        kind = self._kind_by_keys(name)
        return kind if kind == name else f"{kind} {self._twins.said_of(name)}"

    def _kind_by_keys(self, name: str) -> str:
        vector, bracket, index = name.removesuffix("]").partition("[")
        if not bracket:
            return name
        if not self._seen:
            return f"{vector}[*]"
        ranges: list[str] = []
        for each in (vector, _ANY_VECTOR):
            if each in self._unpredictable or (each, index) in self._named:
                return name
            ranges += self._ranges.get(each, ())
        matching = sorted(each for each in ranges if pattern(each).matches(f"[{index}]"))
        return " ".join([f"{vector}[*]", *matching])
