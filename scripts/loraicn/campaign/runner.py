"""Runs a study: checks every run, then does those that the folder lacks."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from loraicn.campaign.identity import Model
from loraicn.campaign.kept_tables import keep_tables
from loraicn.campaign.local import LocalPool, processor_count
from loraicn.campaign.recipe import keep_inputs
from loraicn.campaign.review import Review
from loraicn.campaign.roster import Roster
from loraicn.campaign.store import Store
from loraicn.campaign.work import Job
from loraicn.engines import make_engine
from loraicn.errors import InputError
from loraicn.model.ini import GENERAL
from loraicn.model.literals import unquote
from loraicn.model.study import Request
from loraicn.model.sweep import Run, select
from loraicn.results.folder import STALE

if TYPE_CHECKING:
    from loraicn.campaign.pools import Cluster, Pool
    from loraicn.campaign.precision import Precision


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
    selected: int = 0
    reused: int = 0
    unschedulable: int = 0
    queued: int = 0
    failures: list[str] = field(default_factory=list)


class Campaign:
    def __init__(
        self,
        request: Request,
        engine: str,
        output: Path | None,
        observer: Observer,
        precision: Precision | None = None,
    ) -> None:
        if precision:
            # Numbers and seeds are those of the longest sweep, wherever the repeating stops.
            request = replace(
                request, overrides=(f"repeat={precision.max_repeat}", *request.overrides)
            )
        self._precision = precision
        self.engine = make_engine(engine, request)
        self.engine.check_study()
        self.sweep = self.engine.study.sweep
        self._output = output
        self.folder = Store(output or self._default_folder(self.sweep.runs[0]))
        self._observer = observer
        self._unschedulable: dict[Run, InputError] = {}
        self._model = Model.of(self.engine)
        self._roster = Roster(self.engine, self._model.version, is_open_ended=bool(precision))

    def run(
        self,
        run_filter: str | None = None,
        workers: int | None = None,
        cluster: Cluster | None = None,
    ) -> Summary:
        """Raises InputError before it writes anything."""
        runs = select(self.sweep.runs, run_filter)
        if self._precision and getattr(cluster, "detach", False):
            raise InputError("--until must wait for results, so it cannot go with --detach")
        if workers is not None and workers < 0:
            raise InputError(f"jobs is {workers}, but must be at least 1")
        here = processor_count() if cluster or not workers else workers
        summary, warn = Summary(), self._observer.warn
        with LocalPool(self.engine, min(here, len(runs)), self._model) as local:
            pool = cluster.connect(self.engine, workers, self._model, warn) if cluster else local
            review = Review(self.engine, self._observer)
            self._unschedulable = review.before(runs, local)
            self._warn_of_other_folders(runs)
            # Naming the runs first spares a search of the sweep for the owners of their files.
            for run in () if self._precision else runs:
                self._roster.stem(run)
            # The workers must end before the lock does, which takes their scratch folder with it.
            with self.folder.locked(warn), local:
                self._roster.adopt_results(self.folder)
                keep_tables(self.sweep, self.folder)
                keep_inputs(self.engine.study, self._roster.settings, self.folder, warn)
                if self._precision:
                    self._repeat(runs, self._precision, pool, summary)
                else:
                    self._do(runs, pool, summary)
                review.after({run: self._file_of(run) for run in runs if run in self._roster})
        return summary

    def _repeat(self, runs: list[Run], precision: Precision, pool: Pool, summary: Summary) -> None:
        points: dict[object, list[Run]] = {}
        for run in runs:
            points.setdefault(tuple(run.iteration_variables.items()), []).append(run)
        done, wanted = dict.fromkeys(points, 0), dict.fromkeys(points, precision.min_repeat)
        blank: dict[object, list[str]] = {}
        while batch := [
            run for key, each in points.items() for run in each[done[key] : wanted[key]]
        ]:
            self._do(batch, pool, summary)
            for key, each in points.items():
                if done[key] < min(wanted[key], len(each)):
                    done[key] = min(wanted[key], len(each))
                    files = [self._file_of(run) for run in each[: done[key]]]
                    wanted[key], blank[key] = precision.judge(files)
        for name, count in Counter(name for names in blank.values() for name in names).items():
            self._observer.warn(f"--until: at {count} point(s) no run has a value for {name}")
        if wide := sum(wanted[key] > len(each) for key, each in points.items()):
            self._observer.warn(
                f"{wide} point(s) are not that precise after {precision.max_repeat} repetitions"
            )

    def _do(self, runs: list[Run], pool: Pool, summary: Summary) -> None:
        wanted = [Job(run.number, self._roster.stem(run)) for run in runs]
        if stale := self.folder.register(self.sweep.config, self._roster.record()):
            self._observer.warn(
                f"{stale} result(s) of other settings, another engine or another model version"
                f" moved to {self.folder.path / STALE}"
            )
        missing = [job for job in wanted if not self.folder.has(job.stem)]
        jobs = list({job.stem: job for job in missing}.values())
        summary.selected += len(runs)
        summary.reused += len(runs) - len(missing)
        summary.unschedulable += sum(run in self._unschedulable for run in runs)
        summary.queued += len(jobs)
        self._observer.begin("running", len(jobs))
        for job, error in pool.execute(jobs, self.folder):
            summary.queued -= 1
            if error:
                summary.failures.append(f"{self.sweep.runs[job.number]} failed: {error}")
            self._observer.advance()

    def _file_of(self, run: Run) -> Path:
        return self.folder.path / f"{self._roster.stem(run)}.sca"

    def _warn_of_other_folders(self, runs: list[Run]) -> None:
        """A campaign has one folder, in which the manifest tells its runs apart."""
        entry = self.sweep.find("result-dir")
        if self._output or not entry or "${" not in entry.value:
            return
        if other := next(
            (run for run in runs if self._default_folder(run) != self.folder.path), None
        ):
            self._observer.warn(
                f"{entry.where}: result-dir differs between runs, but all results go to"
                f" {self.folder.path} and none to {self._default_folder(other)};"
                " -o names another folder"
            )

    def _default_folder(self, run: Run) -> Path:
        if entry := run.option("result-dir"):
            return entry.path(unquote(entry.value))
        ini = self.sweep.ini.path.resolve()
        study = ini.parent.name if ini.stem == "omnetpp" else ini.stem
        return Path(
            "results", study if self.sweep.config == GENERAL else f"{study}-{self.sweep.config}"
        )
