"""Runs a folder of results again from its own inputs, and compares the numbers."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from loraicn.campaign.comparing import TOLERANCE, compare
from loraicn.campaign.recipe import configs_of, unpack_inputs, with_origins
from loraicn.campaign.runner import Campaign, Observer
from loraicn.campaign.store import Store
from loraicn.errors import InputError, Location
from loraicn.model.sweep import select
from loraicn.results.folder import Folder, StoredRun
from loraicn.results.manifest import MANIFEST
from loraicn.results.wholeness import damaged_file

_HIDDEN = re.compile(r"(.+):\d+: \S+ is hidden by \S+ at (.+):\d+; ")


@dataclass
class Agreement:
    """How the repeated runs of one configuration compare with the stored ones."""

    config: str
    runs: list[int]  #: The numbers of those that were repeated.
    numbers: int = 0
    reused: int = 0  #: Runs that the output had already, and that were not computed now.
    without_results: int = 0  #: Selected runs that are missing, failed or damaged in the folder.
    differences: dict[int, str] = field(default_factory=dict)  #: By the number of the run.
    #: What is not as it was, such as the model or the engine, with the old and the new value.
    changes: dict[str, tuple[str, str]] = field(default_factory=dict)

    def remarks(self) -> Iterator[str]:
        """What one must know to judge the outcome."""
        for name, (old, new) in self.changes.items():
            yield f"{name} was {old} and is {new}"
        if self.without_results:
            yield f"{self.without_results:,} run(s) have no whole results to compare"
        if self.reused:
            yield f"{self.reused:,} run(s) were in the output already, and did not run now"


class _Copies(Observer):
    """The place of the unpacked inputs. Warnings and errors cite the user's files, not these."""

    def __init__(self, folder: Path, configs: list[str], observer: Observer) -> None:
        self._folder = folder
        self._configs = configs
        self._observer = observer
        self._scratch = tempfile.TemporaryDirectory(prefix="loraicn-")
        self.path = Path(self._scratch.name).resolve()

    def __enter__(self) -> _Copies:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        self._scratch.cleanup()
        if isinstance(error, InputError):
            where = error.where and Location(self.cited(str(error.where)))
            raise type(error)(self.cited(error.cause), where) from None

    def cited(self, message: str) -> str:
        for number, config in enumerate(self._configs):
            message = with_origins(message, self._folder, config, self.path / str(number))
        return message

    def warn(self, message: str) -> None:
        message = self.cited(message)
        # The copy is one file, in which a line seems hidden that only overrides an included one.
        if not (hidden := _HIDDEN.match(message)) or hidden[1] == hidden[2]:
            self._observer.warn(message)

    def begin(self, activity: str, total: int) -> None:
        self._observer.begin(activity, total)

    def advance(self) -> None:
        self._observer.advance()


def repeat(
    folder: Path,
    observer: Observer,
    *,
    configs: tuple[str, ...] = (),
    run_filter: str | None = None,
    output: Path | None = None,
    workers: int | None = None,
    engine: str | None = None,
    tolerance: float = TOLERANCE,
) -> Iterator[Agreement]:
    """Never changes the folder. Without `output`, the new results are thrown away."""
    if not 0 <= tolerance < 1:
        raise InputError(f"the tolerance is {tolerance}, but must be from 0 to below 1")
    names = configs_of(folder, configs)
    if output and output.resolve() == folder.resolve():
        raise InputError("the new results need another folder than the stored ones")
    stored = Folder(folder)
    with _Copies(folder, names, observer) as copies:
        # A fault in the last configuration must not wait for the runs of the first.
        campaigns = [
            Campaign(
                unpack_inputs(folder, name, copies.path / str(number)),
                engine or stored.manifest.sweeps[name].versions.get("engine", "embedded"),
                output or copies.path / "results",
                copies,
            )
            for number, name in enumerate(names)
        ]
        choices = [_chosen(stored, each, run_filter) for each in campaigns]
        if not any(whole for whole, _ in choices):
            raise InputError("no selected run has results to compare", Location(str(folder)))
        for campaign, (whole, others) in zip(campaigns, choices, strict=True):
            numbers = [run.number for run in whole]
            agreement = Agreement(campaign.sweep.config, numbers, without_results=others)
            if whole:
                agreement.reused = campaign.run(",".join(map(str, numbers)), workers).reused
                repeated = Folder(campaign.folder.path)
                agreement.changes = _changes(stored, repeated, agreement.config)
                _judge(agreement, whole, repeated, tolerance, copies)
            yield agreement


def _chosen(
    stored: Folder, campaign: Campaign, run_filter: str | None
) -> tuple[list[StoredRun], int]:
    """The selected runs that have whole results, and the number of the others."""
    sweep = campaign.sweep
    record = stored.manifest.sweeps[sweep.config]
    if len(record.stems) != len(sweep.runs) or any(
        sweep.runs[number].variables != variables for number, _, variables in record.named_runs()
    ):
        raise InputError(
            f"the runs of {sweep.config} are not those that its inputs give",
            Location(str(stored.path / MANIFEST)),
        )
    # An empty name is that of a repetition which --until did not need.
    wanted = {
        (run.number, record.stems[run.number])
        for run in select(sweep.runs, run_filter)
        if record.stems[run.number] != ""
    }
    whole = [
        run
        for run in stored.runs
        if (run.number, run.path.stem) in wanted and not damaged_file(run.path)
    ]
    return whole, len(wanted) - len(whole)


def _changes(stored: Folder, repeated: Folder, config: str) -> dict[str, tuple[str, str]]:
    old, new = (each.manifest.sweeps[config].versions for each in (stored, repeated))
    # Each engine has a digest of its own for one model.
    is_same_engine = old.get("engine", new["engine"]) == new["engine"]
    return {
        name: (old[name], new[name])
        for name in ("loraicn", "model" if is_same_engine else "engine")
        if old.get(name, new[name]) != new[name]
    }


def _judge(
    agreement: Agreement,
    runs: list[StoredRun],
    repeated: Folder,
    tolerance: float,
    observer: _Copies,
) -> None:
    stems = repeated.manifest.sweeps[agreement.config].stems
    observer.begin("comparing", len(runs))
    for run in runs:
        twin = run._replace(path=repeated.path / f"{stems[run.number]}.sca")
        if twin.state != "done":
            cause = Store(repeated.path).failure(twin.path.stem) or "it left no results"
            agreement.differences[run.number] = f"it failed this time: {observer.cited(cause)}"
        else:
            numbers, differing, first = compare(run, twin, tolerance)
            agreement.numbers += numbers
            if first:
                agreement.differences[run.number] = (
                    f"{first}; {differing:,} of {numbers:,} numbers differ"
                )
        observer.advance()
