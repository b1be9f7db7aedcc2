"""Runs a study on the embedded host."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path

from loraicn import _native
from loraicn.engines import Verdict
from loraicn.errors import InputError, UnsupportedError
from loraicn.model.module import Module
from loraicn.model.network import Network
from loraicn.model.options import clock_of
from loraicn.model.statistics import Recording
from loraicn.model.study import Study
from loraicn.model.sweep import Run
from loraicn.results import writer

Log = Callable[[float, str, str], None]
#: Networks that check() has built are kept for execute(), up to this many modules in all.
_KEPT_MODULES = 20_000


class EmbeddedEngine:
    name = "embedded"
    batch_size = 1

    def __init__(self, study: Study) -> None:
        self.study = study
        self._kept: dict[int, Network] = {}

    def libraries(self) -> list[Path]:
        return []

    def check_study(self) -> None:
        self.study.check_keys()

    def check(self, run: Run) -> Verdict:
        network = Network(run, self.study.library)
        if sum(each.size for each in (network, *self._kept.values())) <= _KEPT_MODULES:
            self._kept[run.number] = network
        simulation = Simulation(network)
        unschedulable = simulation.set_up()
        return Verdict(network.settings.usage, simulation.native.warnings(), unschedulable)

    def execute(self, runs: Sequence[Run], folder: Path) -> Iterator[tuple[Run, str | None]]:
        for run in runs:
            try:
                network = self._kept.pop(run.number, None) or Network(run, self.study.library)
                Simulation(network).record(folder / str(run.number))
            except (
                InputError,
                RuntimeError,
                ArithmeticError,
                ValueError,
                LookupError,
                MemoryError,
                OSError,
            ) as error:
                yield run, str(error) or type(error).__name__
            else:
                yield run, None


class Simulation:
    """One network, handed over to the C++ host."""

    def __init__(
        self, network: Network, log: Log | None = None, absent: Container[Module] = ()
    ) -> None:
        """Absent modules stand for something outside: they are set up, but do nothing."""
        self._absent = absent
        self.network = network
        self.native = _native.Simulation(*clock_of(network.run), log)
        self._statistics: list[tuple[str, Recording, _native.Statistic]] = []
        self._vectors: list[tuple[str, Recording]] = []

        twins: dict[Module | None, _native.Module] = {}
        for module in network.root.walk():
            twins[module] = self._add(module, twins.get(module.parent))
        for start, end in network.wiring.links():
            twins[start.module].connect(
                start.port, start.element, twins[end.module], end.port, end.element
            )

    def _add(self, module: Module, parent: _native.Module | None) -> _native.Module:
        twin = self.native.add_module(parent, module.name)
        ned = module.type
        if ned.kind == "simple":
            if not ned.has("component"):
                raise UnsupportedError(
                    f"the simple module {ned.name}, which has no @component,", ned.where
                )
            twin.make_simple(
                ned.properties["component", ""].first(), module.values, ned.signals, module.rng
            )
        twin.absent = module in self._absent
        for recording in [] if twin.absent else module.blueprint.recordings:
            vector = len(self._vectors) if recording.vector else None
            if recording.vector:
                self._vectors.append((module.path, recording))
            statistic = twin.add_statistic(recording.signal, recording.needs_histogram, vector)
            self._statistics.append((module.path, recording, statistic))
        return twin

    def set_up(self) -> InputError | None:
        """Raises for bad settings, and returns the reason if the schedule does not fit."""
        refusal = self.native.set_up()
        if refusal is None:
            return None
        network = self.network
        thrower = network.find(refusal.module, network.root) or network.root
        origins = []
        for parameter in refusal.parameters:
            path, _, name = parameter.rpartition(".")
            owner = network.find(path, thrower) if path else thrower
            origins += owner.origins(name) if owner else []
        error = InputError(f"{refusal.cause} (in {refusal.module})", network.blame(origins))
        if refusal.unschedulable:
            return error
        raise error

    def require_set_up(self) -> None:
        """Here a schedule that does not fit is an error."""
        if unschedulable := self.set_up():
            raise unschedulable

    def run(self) -> None:
        """Without results."""
        self.require_set_up()
        self.native.run()

    def record(self, stem: Path) -> None:
        """Runs, and writes the result files."""
        self.open_vectors(stem)
        if self.set_up():
            stem.with_suffix(".vec").unlink(missing_ok=True)
            self._write(stem, [writer.scalar(self.network.root.path, "unschedulable", 1)])
        else:
            self.native.run()
            self.write_scalars(stem)

    def open_vectors(self, stem: Path) -> None:
        run, vector_file = self.network.run, stem.with_suffix(".vec")
        if self._vectors:
            writer.write(
                vector_file, writer.header(run) + writer.vector_declarations(self._vectors)
            )
            self.native.write_vectors_to(str(vector_file))

    def write_scalars(self, stem: Path, more: Sequence[tuple[str, str, float, str]] = ()) -> None:
        scalars = [*self.native.scalars(), *more]
        self._write(stem, [*self._results(), *(writer.scalar(*each) for each in scalars)])

    def _write(self, stem: Path, lines: list[str]) -> None:
        writer.write(
            stem.with_suffix(".sca"), writer.header(self.network.run) + "".join(lines) + "\n"
        )

    def _results(self) -> Iterator[str]:
        for path, recording, statistic in self._statistics:
            for recorder in recording.scalars:
                yield writer.recorded(
                    path, recording, recorder, statistic.result(recorder, self.native)
                )
            if recording.distribution:
                yield writer.distribution(path, recording, statistic.histogram())
