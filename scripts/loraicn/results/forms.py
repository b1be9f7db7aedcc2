"""Gets the columns of many scalar files, without parsing each.

The files of a sweep come in a few forms: the same lines, with other numbers in some of them. Once
the reader has parsed a file of one form, another file is only held against that, and the numbers
that differ are picked out. A file that fits no form goes to the reader, as every damaged one does.
Nothing is kept beyond one table, so nothing can go stale.
"""

from __future__ import annotations

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import itemgetter, ne
from pathlib import Path
from typing import NamedTuple, TypeVar

from loraicn.results.columns import COLUMNS, Scalars, figures_from, values_of
from loraicn.results.ownership import own_scalars
from loraicn.results.reader import ScalarFile, read_scalar_file
from loraicn.results.wholeness import ends_whole

Item = TypeVar("Item")
#: Forms with the same number of scalars are tried in turn.
_FORMS_OF_ONE_SIZE = 4
#: The memory of all forms, in scalars.
_CAPACITY = 200_000
_START = b"\nscalar "
#: A scalar after `_START`: its module and name, its value, and its attributes.
_PART = re.compile(rb"(.* )(\S+)((?:\nattr .*)*)(?=\n|\Z)")
#: What the reader would take for a scalar or a run, where a form expects neither.
_SURPRISE = re.compile(rb"\n(?:scalar|run)\s")
#: The ledger's rows by node and flow. No column uses them, and they vary with the causes of loss.
_ROWS = re.compile(
    rb"(?=\nscalar ([!#-~]+ ))"
    rb"(?:\nscalar \1\w++@[!#-~]++ (?:-?\d++(?:\.\d++)?+(?:e[-+]\d++)?+|nan)(?=\n))++"
)


class FigureReader:
    def __init__(self) -> None:
        self._forms: defaultdict[tuple[bytes, int], list[_Form]] = defaultdict(list)
        self._misses: Counter[tuple[bytes, int]] = Counter()
        self._room = _CAPACITY

    def figures_of(self, path: Path) -> dict[str, float]:
        """The same as `columns.figures_of`."""
        pieces = _pieces_of(path)
        key = (pieces.ledger, len(pieces.parts)) if pieces else (b"", 0)
        for form in self._forms[key]:
            if pieces and (figures := form.figures_of(pieces.parts)):
                return figures
        file = read_scalar_file(path)
        figures = figures_from(values_of(file))
        self._misses[key] += 1
        # Learning a form costs as much as parsing, so the first file of a size is no reason to.
        is_due = 1 < self._misses[key] <= 1 + _FORMS_OF_ONE_SIZE
        if pieces and figures and is_due and (learnt := _learn(pieces, file, figures)):
            if self._room < 0:
                self._forms.clear()
                self._misses.clear()
                self._room = _CAPACITY
            self._room -= len(pieces.parts)
            self._forms[key].append(learnt)
        return figures


class _Pieces(NamedTuple):
    parts: list[bytes]  #: From the start of each scalar to that of the next.
    ledger: bytes  #: The module whose rows were left out, and a space.


def _pieces_of(path: Path) -> _Pieces | None:
    """Only of a whole file with one run."""
    try:
        with path.open("rb", buffering=0) as file:
            content = file.readall()
    except OSError:
        return None
    is_plain = content.startswith(b"version 3\nrun ") and b"\r" not in content
    if not (is_plain and ends_whole("version 3", content[-4096:].decode(errors="replace"))):
        return None
    first = content.find(_START)
    line = content.rfind(b"\n", 0, content.find(b"@", first))
    if rows := _ROWS.match(content, line):
        view = memoryview(content)
        content = b"".join((view[:line], view[rows.end() :]))
    parts = content.split(_START)
    header = parts.pop(0)
    if _SURPRISE.search(header, len("version 3\n")) or header[14:15] in b' \t\n"':
        return None
    return _Pieces(parts, rows[1] if rows else b"")


def _learn(pieces: _Pieces, file: ScalarFile, figures: dict[str, float]) -> _Form | None:
    lines = [_PART.match(part) for part in pieces.parts]
    matches = [each for each in lines if each and not _SURPRISE.search(each.string)]
    places = defaultdict(list)
    for place, match in enumerate(matches):
        places[match[1]].append(place)
    # Which scalars are ours depends on the modules, and on whether the file has any title.
    if not (
        len(matches) == len(lines)
        and any(head.startswith(pieces.ledger) for head in places)
        and any(b"\nattr title " in match[3] for match in matches)
    ):
        return None
    by_name = defaultdict(list)
    for module, name, value in own_scalars(file):
        found = places[f"{module} {name} ".encode()]
        # The reader has read the file anew, and it may have been replaced in between.
        if not found or repr(file.number(matches[found[0]][2].decode())) != repr(value):
            return None
        by_name[name].append(found.pop(0))
    return _Form(matches, by_name, figures)


class _Form:
    """A place is the number of a scalar in the file. It moves once two files differ there."""

    def __init__(
        self,
        matches: list[re.Match[bytes]],
        places: dict[str, list[int]],
        figures: dict[str, float],
    ) -> None:
        self._parts = [match[0] for match in matches]
        self._heads = [match[1] for match in matches]
        self._ends = [match[3] for match in matches]
        #: The places after which something else follows, such as a histogram.
        self._loose = [n for n, match in enumerate(matches) if match[0] != match.string]
        self._places = places
        self._numbers = {n: float(matches[n][2]) for each in places.values() for n in each}
        self._scalars = {name: [self._numbers[n] for n in each] for name, each in places.items()}
        self._figures = figures
        self._sources = {name: _Witness(self._scalars).sources_of(name) for name in COLUMNS}
        self._moving: list[int] = []
        self._arrange()

    def figures_of(self, parts: list[bytes]) -> dict[str, float] | None:
        """None, if the file has another form."""
        parts = parts.copy()
        for place in self._loose:
            match = _PART.match(parts[place])
            if not match or _SURPRISE.search(parts[place], match.end()):
                return None
            parts[place] = match[0]
        if self._pick_steady(parts) != self._steady and not self._let_move(parts):
            return None
        moving = self._pick_moving(parts)
        bare = map(bytes.removeprefix, moving, self._moving_heads)
        texts = list(map(bytes.removesuffix, bare, self._moving_ends))
        joined = b"".join(texts)
        # Only if every head and every end was there is this much gone.
        is_bare = sum(map(len, moving)) - len(joined) == self._around
        if not is_bare or (texts and joined.split() != [joined]):
            return None
        try:
            numbers = self._pick_numbers([*map(float, texts), *self._constants])
        except ValueError:
            return None
        scalars = self._scalars.copy()
        scalars.update(zip(self._names, map(list(numbers).__getitem__, self._spans), strict=True))
        return self._figures | {name: compute(scalars) for name, compute in self._columns}

    def _let_move(self, parts: list[bytes]) -> bool:
        differing = list(itertools.compress(itertools.count(), map(ne, parts, self._parts)))
        if not all(
            parts[n].startswith(self._heads[n]) and parts[n].endswith(self._ends[n])
            for n in differing
        ):
            return False
        self._moving = sorted({*self._moving, *differing})
        self._arrange()
        return True

    def _arrange(self) -> None:
        """Prepares all that spares a file a loop in Python."""
        rank = {place: number for number, place in enumerate(self._moving)}
        self._pick_steady = _picker([n for n in range(len(self._parts)) if n not in rank])
        self._pick_moving = _picker(self._moving)
        self._steady = self._pick_steady(self._parts)
        self._moving_heads = self._pick_moving(self._heads)
        self._moving_ends = self._pick_moving(self._ends)
        self._around = sum(map(len, (*self._moving_heads, *self._moving_ends)))

        names = {name: each for name, each in self._places.items() if rank.keys() & each}
        needed = [place for each in names.values() for place in each]
        steady = [place for place in needed if place not in rank]
        rank |= {place: number for number, place in enumerate(steady, start=len(rank))}
        self._constants = [self._numbers[place] for place in steady]
        self._pick_numbers = _picker([rank[place] for place in needed])
        self._names = list(names)
        bounds = itertools.accumulate(map(len, names.values()), initial=0)
        self._spans = list(itertools.starmap(slice, itertools.pairwise(bounds)))
        self._columns = [
            (name, COLUMNS[name].compute)
            for name, sources in self._sources.items()
            if not sources.isdisjoint(names)
        ]


def _picker(places: list[int]) -> Callable[[Sequence[Item]], Sequence[Item]]:
    return itemgetter(*places) if len(places) > 1 else lambda items: [items[n] for n in places]


class _Witness(Mapping[str, list[float]]):
    def __init__(self, scalars: Scalars) -> None:
        self._scalars = scalars
        self._asked: set[str] = set()

    def sources_of(self, column: str) -> set[str]:
        """The names that a column looks at. While their values stay, so does its own."""
        COLUMNS[column].compute(self)
        return self._asked

    def __getitem__(self, name: str) -> list[float]:
        self._asked.add(name)
        return self._scalars[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._scalars)

    def __len__(self) -> int:
        return len(self._scalars)
