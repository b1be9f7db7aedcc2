"""Runs a study: checks every run, then does those that the folder lacks."""

from __future__ import annotations

import platform
import sys
from dataclasses import dataclass, field
from pathlib import Path

from loraicn import __version__, paths
from loraicn.campaign.identity import model_version, settings_of, stem_of
from loraicn.campaign.local import LocalPool, processor_count
from loraicn.campaign.store import STALE, Store
from loraicn.campaign.work import Job
from loraicn.engines import make_engine
from loraicn.errors import InputError
from loraicn.model.ini import GENERAL
from loraicn.model.keys import dead_lines
from loraicn.model.literals import unquote
from loraicn.model.settings import Usage
from loraicn.model.source import read_source
from loraicn.model.study import Request
from loraicn.model.sweep import Run, select
from loraicn.results.folder import SweepRecord


class Observer:
    """Hears what a campaign does. This one keeps silent."""

    def warn(self, message: str) -> None:
        pass

    def begin(self, activity: str, total: int) -> None:
        pass

    def advance(self) -> None:
        pass


@dataclass
class Summary:
    selected: int
    reused: int = 0
    unschedulable: int = 0
    failures: list[str] = field(default_factory=list)


class Campaign:
    def __init__(
        self, request: Request, engine: str, output: Path | None, observer: Observer
    ) -> None:
        self.engine = make_engine(engine, request)
        self.engine.check_study()
        self.sweep = self.engine.study.sweep
        self.folder = Store(output or self._default_folder())
        self._observer = observer
        self._version = model_version(self.engine.model_files())
        self._stems = [stem_of(run, self._version) for run in self.sweep.runs]

    def run(self, run_filter: str | None = None, workers: int | None = None) -> Summary:
        """Raises InputError before it writes anything."""
        runs = select(self.sweep.runs, run_filter)
        summary = Summary(len(runs))
        with LocalPool(self.engine, min(workers or processor_count(), len(runs))) as pool:
            summary.unschedulable = self._check(runs, pool)
            with self.folder.locked(
                lambda: self._observer.warn(
                    f"waiting for another command that uses {self.folder.path}"
                )
            ):
                if stale := self.folder.register(self.sweep.config, self._record()):
                    self._observer.warn(
                        f"{stale} result(s) of other settings or another model version"
                        f" moved to {self.folder.path / STALE}"
                    )
                missing = [run for run in runs if not self.folder.has(self._stems[run.number])]
                summary.reused = len(runs) - len(missing)
                jobs = list({self._stems[run.number]: self._job(run) for run in missing}.values())
                self._observer.begin("running", len(jobs))
                for job, error in pool.execute(jobs, self.folder):
                    if error:
                        summary.failures.append(f"{self.sweep.runs[job.number]} failed: {error}")
                    self._observer.advance()
        return summary

    def _job(self, run: Run) -> Job:
        return Job(run.number, self._stems[run.number])

    def _check(self, runs: list[Run], pool: LocalPool) -> int:
        """Sets up one run of each kind, and returns how many runs are unschedulable."""
        kinds: dict[object, list[Run]] = {}
        for run in runs:
            kinds.setdefault(settings_of(run), []).append(run)
        self._observer.begin("checking", len(kinds))
        usage = Usage()
        warnings: list[str] = []
        refusals: list[InputError] = []
        verdicts = pool.check([self._job(alike[0]) for alike in kinds.values()])
        for alike, verdict in zip(kinds.values(), verdicts, strict=True):
            usage.add(verdict.usage)
            warnings += verdict.warnings
            refusals += [verdict.unschedulable] * len(alike) if verdict.unschedulable else []
            self._observer.advance()
        if len(refusals) == len(runs):
            raise InputError(f"no run fits its schedule: {refusals[0].cause}", refusals[0].where)
        for warning in dict.fromkeys([*dead_lines(self.sweep, usage), *warnings]):
            self._observer.warn(warning)
        return len(refusals)

    def _default_folder(self) -> Path:
        first = self.sweep.runs[0]
        if entry := first.option("result-dir"):
            return entry.path(unquote(entry.value))
        ini = self.sweep.ini.path.resolve()
        study = ini.parent.name if ini.stem == "omnetpp" else ini.stem
        return Path(
            "results", study if self.sweep.config == GENERAL else f"{study}-{self.sweep.config}"
        )

    def _record(self) -> SweepRecord:
        study = self.engine.study
        own_ned = [path for path in study.library.files if not path.is_relative_to(paths.NED)]
        description = self.sweep.find("description")
        return SweepRecord(
            description=unquote(description.value) if description else "",
            inputs={str(path): read_source(path) for path in (*study.ini.files, *own_ned)},
            command=sys.argv,
            versions={
                "loraicn": __version__,
                "engine": self.engine.name,
                "model": self._version,
                "python": platform.python_version(),
            },
            units={name: each.unit for name, each in self.sweep.iterations.items() if each.unit},
            stems=self._stems,
            variables=[run.variables for run in self.sweep.runs],
        )
