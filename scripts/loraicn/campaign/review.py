"""What a user must hear about a study, before its runs and after them."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from loraicn.campaign.identity import settings_of
from loraicn.campaign.local import LocalPool
from loraicn.campaign.work import Job
from loraicn.engines import Engine
from loraicn.errors import InputError, Location
from loraicn.model.axes import Axis, axes_of, shared_seeds
from loraicn.model.dead_lines import Lines, dead_lines
from loraicn.model.digest import digest_of
from loraicn.model.network import Network
from loraicn.model.options import option_warnings
from loraicn.model.settings import Usage
from loraicn.model.sweep import Run
from loraicn.results.reader import warnings_in

if TYPE_CHECKING:
    from loraicn.campaign.runner import Observer

_RANGES_SHOWN = 8
_RESULT_LINES = (
    b"scalar",
    b"statistic",
    b"field",
    b"bin",
    b"vector",
    *(b"%d" % n for n in range(10)),
)


class Review:
    def __init__(self, engine: Engine, observer: Observer) -> None:
        self._engine = engine
        self._study = engine.study
        self._observer = observer
        self._said: set[str] = set()
        self._named: set[Location] = set()  #: The lines that have had their warning.
        self._unschedulable: dict[Run, InputError] = {}

    def before(self, runs: list[Run], pool: LocalPool) -> dict[Run, InputError]:
        """Sets up one run of each kind, and returns the runs that are unschedulable."""
        kinds: dict[object, list[Run]] = {}
        for run in runs:
            kinds.setdefault(settings_of(run), []).append(run)
        self._observer.begin("checking", len(kinds))
        usage = Usage()
        unseen: list[Run] = []
        of_model: dict[str, None] = {}
        verdicts = pool.check([Job(alike[0].number, "") for alike in kinds.values()])
        for alike, verdict in zip(kinds.values(), verdicts, strict=True):
            usage.add(verdict.usage)
            if not verdict.usage.paths:
                unseen.append(alike[0])
            of_model |= dict.fromkeys(verdict.warnings)
            if verdict.unschedulable:
                self._unschedulable |= dict.fromkeys(alike, verdict.unschedulable)
            self._observer.advance()
        if len(self._unschedulable) == len(runs):
            first = self._unschedulable[runs[0]]
            raise InputError(f"no run fits its schedule: {first.cause}", first.where)

        lines = Lines(self._study.sweep, self._completed(usage, unseen))
        for warning in itertools.chain(
            self._of_lines(lines),
            option_warnings(runs, self._engine.name),
            self._study.own_libraries.warnings(self._engine.name),
            self._of_networks(runs, lines),
            shared_seeds(runs),
            of_model,
        ):
            self._warn(warning)
        return self._unschedulable

    def after(self, files: Mapping[Run, Path]) -> None:
        """Takes the scalar file of each selected run. That of a failed or queued run is absent."""
        concerned: dict[str, list[int]] = {}
        for run, path in files.items():
            for text in _warnings_in(path):
                concerned.setdefault(text, []).append(run.number)
        for text, numbers in concerned.items():
            if text not in self._said:
                self._warn(f"{text} ({_listing(numbers)})")

        digest = functools.cache(digest_of_results)

        def alike(one: Run, other: Run) -> bool | None:
            first, second = digest(files[one]), digest(files[other])
            return first == second if first and second else None

        ran = [run for run in files if run not in self._unschedulable]
        for axis in self._open_axes():
            if axis.changes_nothing(ran, alike, same_seed=True):
                self._warn(_idle(axis, "with equal seeds, every result is the same"))

    def _warn(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            self._observer.warn(message)

    def _completed(self, usage: Usage, unseen: Sequence[Run]) -> Usage | None:
        """The embedded host can often build a network that only OMNeT++ can run."""
        try:
            for run in unseen:
                network = Network(run, self._study.library)
                # This raises for a channel whose parameters only OMNeT++ looks up.
                list(network.wiring.links())
                usage.add(network.settings.usage)
        except InputError:
            return None
        if unseen:
            # A module of the user's own class may record vectors without a statistic.
            entries = self._study.sweep.entries
            usage.applied |= {e.where for e in entries if e.key.endswith(".vector-recording")}
        return usage

    def _of_lines(self, lines: Lines) -> Iterator[str]:
        dead = dead_lines(self._study, lines)
        untrue = [each for each in lines.untrue_labels() if each[0] not in dead]
        for where, warning in (*dead.items(), *untrue):
            self._named.add(where)
            yield warning
        ini = self._study.ini
        in_force = {each.where for each in lines.sweep.entries if not lines.sets_nothing(each)}
        for path, where in ini.tables.items():
            if where in in_force and not ini.sources.read(path).strip():
                yield f"{where}: {path} is empty"

    def _of_networks(self, runs: Sequence[Run], lines: Lines) -> Iterator[str]:
        """An axis that matters is cleared by its first pair of runs, so few networks are built."""
        idle_keys = {each.key for each in lines.sweep.entries} - {
            each.key for each in lines.sweep.entries if not lines.sets_nothing(each)
        }

        @functools.cache
        def digest(run: Run) -> bytes | None:
            with contextlib.suppress(InputError):
                return digest_of(Network(run, self._study.library))
            return None

        def alike(one: Run, other: Run) -> bool:
            differing = set(settings_of(one)) ^ set(settings_of(other))
            if all(key in idle_keys for key, _ in differing):
                return True
            return digest(one) is not None and digest(one) == digest(other)

        for axis in self._open_axes():
            # A mere label on runs with different seeds is one way to write repetitions.
            if axis.changes_nothing(runs, alike, same_seed=axis.is_label):
                self._named.add(axis.leader.where)
                yield _idle(axis, "the network is the same")

    def _open_axes(self) -> list[Axis]:
        return [each for each in axes_of(self._study.sweep) if each.leader.where not in self._named]


def digest_of_results(scalars: Path) -> bytes | None:
    """None if the run has left no results to compare."""
    digest, has_results = hashlib.sha256(), False
    for path in (scalars, scalars.with_suffix(".vec")):
        if path.is_file():
            with path.open("rb") as file:
                for line in file:
                    if line.startswith(_RESULT_LINES):
                        has_results = True
                        digest.update(line)
    return digest.digest() if has_results and scalars.is_file() else None


def _idle(axis: Axis, evidence: str) -> str:
    name = axis.leader.name
    subject = "this sweep" if name.isdigit() else f"sweeping ${name}"
    return f"{axis.leader.where}: {subject} changes nothing: {evidence} for all selected values"


def _warnings_in(scalars: Path) -> list[str]:
    with contextlib.suppress(OSError, InputError):
        return warnings_in(scalars)
    return []


def _listing(numbers: Sequence[int]) -> str:
    """In the form that -r takes."""
    spans = [
        [number for _, number in span]
        for _, span in itertools.groupby(enumerate(numbers), lambda each: each[1] - each[0])
    ]
    shown = spans[:_RANGES_SHOWN]
    text = ",".join(f"{each[0]}-{each[-1]}" if each[1:] else str(each[0]) for each in shown)
    rest = len(numbers) - sum(map(len, shown))
    return f"run{'s' * (len(numbers) > 1)} {text}" + (f" and {rest:,} more" if rest else "")
