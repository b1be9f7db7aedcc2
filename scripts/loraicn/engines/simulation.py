"""One network, handed over to the C++ host."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from pathlib import Path
from weakref import WeakKeyDictionary

from loraicn import _native
from loraicn.engines.loading import classes_of
from loraicn.errors import InputError, Location, UnsupportedError
from loraicn.model import projection
from loraicn.model.module import Blueprint, Module
from loraicn.model.network import Network
from loraicn.model.options import clock_of
from loraicn.model.statistics import Recording
from loraicn.results import writer
from loraicn.results.reader import WARNING

Log = Callable[[float, str, str], None]


#: The host only points at them, so none is ever dropped, even if two threads make it at once.
_LAYOUTS: dict[Recording, _native.Layout] = {}


def _layout_of(recording: Recording) -> _native.Layout:
    if known := _LAYOUTS.get(recording):
        return known
    lines = [(each, *writer.around_value(recording, each)) for each in recording.scalars]
    needs = recording.needs_histogram, recording.needs_even_histogram, recording.vector
    return _LAYOUTS.setdefault(recording, _native.Layout(recording.signal, lines, *needs))


#: Each with the parameters whose values a module brings itself.
_DEFINITIONS: WeakKeyDictionary[Blueprint, tuple[_native.Definition, list[str]]] = (
    WeakKeyDictionary()
)


def _definition_of(blueprint: Blueprint) -> tuple[_native.Definition, list[str]]:
    shared, ned = blueprint.shared or blueprint, blueprint.type
    if known := _DEFINITIONS.get(shared):
        return known
    layouts = [_layout_of(each) for each in blueprint.recordings]
    if ned.kind != "simple":
        known = _native.Definition(None, {}, [], [], layouts), []
    elif ned.has("component"):
        constants = {n: v for n, v in blueprint.constants.items() if n != projection.PARAMETER}
        others = [name for name in blueprint.assignments if name not in constants]
        known = _native.Definition(ned.component, constants, others, ned.signals, layouts), others
    else:
        raise UnsupportedError(f"the simple module {ned.name}, which has no @component,", ned.where)
    _DEFINITIONS[shared] = known
    return known


class Simulation:
    def __init__(
        self, network: Network, log: Log | None = None, absent: Container[Module] = ()
    ) -> None:
        """Absent modules stand for something outside: they are set up, but do nothing."""
        self.network = network
        self.native = _native.Simulation(*clock_of(network.run))
        for classes in classes_of(network.library.compiled()):
            self.native.add_classes(classes)
        if log:
            self.native.observe(lambda event: log(event.time, event.module, event.sentence))
        self.unschedulable: InputError | None = None
        self._summaries: list[tuple[str, Recording, _native.Module, int]] = []
        self._vectors: list[tuple[str, Recording]] = []
        self._hosted: dict[Module | None, _native.Module] = {}

        self._add(network.root)
        for start, end in network.wiring.links():
            self._hosted[start.module].connect(
                start.port, start.element, self._hosted[end.module], end.port, end.element
            )
        self.native.connect_copies()
        for number, module in enumerate(network.root.walk() if absent else ()):
            self.native.module(number).absent = module in absent
        self._hosted.clear()

    def _add(self, module: Module) -> None:
        if copy := module.copy:
            modules = copy.original.modules
            values = [each for each in copy.values if modules[each[0]].type.kind == "simple"]
            self.native.add_copy(
                self._hosted[modules[0]], module.name, module.seed_set, values, copy.streams
            )
            return
        definition, others = _definition_of(module.blueprint)
        hosted = self._hosted[module] = self.native.add_module(
            self._hosted.get(module.parent),
            module.name,
            definition,
            [module.values[name] for name in others],
            module.rng,
        )
        for place, recording in enumerate(module.blueprint.recordings):
            if recording.vector:
                self._vectors.append((module.path, recording))
            if recording.summaries:
                self._summaries.append((module.path, recording, hosted, place))
        for child in module.children.values():
            self._add(child)

    def set_up(self) -> InputError | None:
        """Raises for bad settings, and returns the reason if the schedule does not fit."""
        refusal = self.native.set_up()
        if refusal is None:
            return None
        where = self._blame(refusal.module, refusal.parameters)
        error = InputError(f"{refusal.cause} (in {refusal.module})", where)
        if not refusal.unschedulable:
            raise error
        self.unschedulable = error
        return error

    def warnings(self) -> list[str]:
        """Those of the components so far, each with its line if it blames a parameter."""
        lines = {
            warning: f"{self._blame(*culprits)}: {warning}"
            for warning, culprits in self.native.culprits_of_warnings.items()
        }
        return [lines.get(each, each) for each in self.native.warnings()]

    def _blame(self, module: str, parameters: Sequence[str]) -> Location:
        network = self.network
        speaker = network.find(module, network.root) or network.root
        origins = []
        for parameter in parameters:
            path, _, name = parameter.rpartition(".")
            owner = network.find(path, speaker) if path else speaker
            origins += owner.origins(name) if owner else []
        return network.blame(origins)

    def require_set_up(self) -> None:
        """Here a schedule that does not fit is an error."""
        if unschedulable := self.set_up():
            raise unschedulable

    def run(self) -> None:
        """Without results."""
        self.require_set_up()
        self.native.run()

    def record(self, stem: Path) -> None:
        """After set_up(): runs, and writes the result files."""
        if self.unschedulable:
            line = writer.scalar(self.network.root.path, "unschedulable", 1)
            writer.write(stem.with_suffix(".sca"), writer.header(self.network.run) + line + "\n")
            return
        self.open_vectors(stem)
        self.native.run()
        self.write_scalars(stem)

    def open_vectors(self, stem: Path) -> None:
        if declarations := writer.vector_declarations(self._vectors, self.native.added_vectors()):
            path = stem.with_suffix(".vec")
            writer.write(path, writer.header(self.network.run) + declarations)
            self.native.write_vectors_to(str(path))

    def write_scalars(self, stem: Path, more: Sequence[tuple[str, str, float, str]] = ()) -> None:
        path = stem.with_suffix(".sca")
        writer.write(path, writer.header(self.network.run))
        summaries = "".join(
            writer.summary(module, recording, recorder, hosted.statistic(place))
            for module, recording, hosted, place in self._summaries
            for recorder in recording.summaries
        )
        # Unless a line may turn some off, the host writes those that need no quotes.
        by_host = not any(
            each.key.endswith("scalar-recording") for each in self.network.run.entries
        )
        rest = "".join(
            writer.scalar(*each)
            for each in (*self.native.scalars(with_plain=not by_host), *more)
            if self._records(each[0], each[1])
        )
        # A file that ended with its header would look cut short.
        if not (summaries or rest or (by_host and self.native.has_scalars)):
            rest = "# No further results.\n"
        self.native.append_scalars_to(str(path), summaries, by_host, rest + "\n")

    def _records(self, module: str, name: str) -> bool:
        """For a scalar that a component records by hand. A warning cannot be turned off."""
        return name.startswith(WARNING) or self.network.settings.enabled(
            f"{module}.{name}", "scalar-recording"
        )
