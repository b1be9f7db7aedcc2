"""Builds the network of one run: its modules, their values and their connections."""

from __future__ import annotations

import contextlib
import functools
import re
from collections import Counter
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from loraicn.errors import InputError, Location, suggest
from loraicn.model import channels, limits, projection
from loraicn.model import syntax as s
from loraicn.model.assignments import (
    Assignment,
    Place,
    choose,
    deep_assignments,
)
from loraicn.model.blueprints import Blueprints
from loraicn.model.copying import Original, Pattern, Results
from loraicn.model.distinctions import Distinctions
from loraicn.model.expressions import evaluate, references
from loraicn.model.library import Library, NedType
from loraicn.model.literals import unquote
from loraicn.model.module import Blueprint, Module, Read
from loraicn.model.options import seed_set_of
from loraicn.model.parser import parse_expression
from loraicn.model.readers import note_readers
from loraicn.model.recall import recall_of
from loraicn.model.settings import Settings, usage_of
from loraicn.model.study import Request, Study
from loraicn.model.sweep import Run, Sweep, select
from loraicn.model.twins import Twins
from loraicn.model.values import as_bool, as_integer, as_string
from loraicn.model.wiring import Hop, Terminal, Wiring, are_forwarders

#: A network that grows past this many modules is first held against the limit as a whole.
_LARGE = 2000
_TYPENAME = s.Reference((s.Selector("typename"),))
_RESULTS: WeakKeyDictionary[Sweep, Results] = WeakKeyDictionary()


class TooLargeError(InputError):
    """The network has more modules than it may."""


class Network:
    def __init__(self, run: Run, library: Library, limit: int = limits.MODULES) -> None:
        self._limit = limit
        self.run = run
        self.settings = Settings(run.entries, usage_of(run.sweep))
        self.wiring = Wiring()
        self.library = library
        self._seed_set = seed_set_of(run)
        self.size = 0  #: In modules.
        # The elements of a vector share one blueprint, unless some pattern tells them apart.
        twins = Twins(run.entries)
        self._distinctions = Distinctions(twins)
        self._has_census = False
        self._blueprints = Blueprints(run, self.settings)
        self._results = _RESULTS.setdefault(run.sweep, {})
        #: For each kind of element of the vector that is being built, the latest built from NED.
        self._patterns: dict[Blueprint, Pattern] = {}

        ned = _network_type(run, library)
        place = Place(ned.name.rpartition(".")[2], ned, None)
        self.root = Module(
            place, self._blueprint([place], ned, place.name), None, None, self._seed_set
        )
        self.root.trace.leniencies = run.sweep.leniencies
        self.root.trace.twins = twins
        self._evaluate(self.root)
        self._build_inside(self.root)
        note_readers(self.root, self.settings.usage)
        twins.share(self.root, self.settings.usage)

    def add(self, name: str, type_name: str) -> Module:
        """Adds a compound module without gates that the network's NED type does not list."""
        ned = self.library.type(type_name)
        self._add(self.root, Place(name, ned, None), ned, None)
        self._build_inside(self.root.children[name])
        return self.root.children[name]

    def find(self, path: str, start: Module) -> Module | None:
        """A full path, or one that climbs from `start` with `^`."""
        module: Module | None = start if path[:1] in ("^", "") else self.root
        for step in path.split(".")[0 if path[:1] == "^" else 1 :]:
            module = module and (module.parent if step == "^" else module.children.get(step))
        return module

    def blame(self, origins: list[Location]) -> Location:
        """The line to point at: one that the user wrote, rather than one in an included file."""
        own = str(self.run.sweep.ini.path)
        preferred = [where for where in origins if where.file == own or not where.line]
        network = self.run.option("network")
        return next(iter(preferred + origins), network.where if network else Location(own))

    def _blueprint(self, ancestry: list[Place], ned: NedType, path: str) -> Blueprint:
        declaration = ancestry[-1].declaration
        given = (*ned.patterns, *(declaration.body.parameters if declaration else ()))
        self._distinctions.add(each.name for each in given)
        return self._blueprints.of(ancestry, ned, path)

    def _evaluate(self, module: Module) -> None:
        pattern = self._patterns.get(module.blueprint)
        if not (pattern and pattern.give_values(module)):
            for name in module.blueprint.variables:
                module.setting(name)
            if module.position and module.position[1] > 2 and Pattern.suits(module):
                self._patterns[module.blueprint] = Pattern(module, self._results)
        if projection.PARAMETER in module.values and module.type.has("component"):
            self._project(module)
        for name, gate in module.blueprint.gates.items():
            if gate.is_vector:
                module.vector_sizes[name] = (
                    self._size(gate.size, module, gate.where, name) if gate.size else 0
                )

    def _project(self, placement: Module) -> None:
        if shared := projection.projection_of(self.run.sweep):
            placement.values[projection.PARAMETER] = shared.text

    # As in OMNeT++: all submodules, then their connections, and only then what is inside them.
    def _build_inside(self, compound: Module) -> None:
        for declaration, file in compound.type.submodules:
            with compound.trace.leniencies.at(declaration.where, declaration.name):
                self._add_submodules(compound, declaration, file)
        hops = self.wiring.connect_inside(compound)
        originals: dict[Blueprint, Original] = {}
        to_come = Counter(child.blueprint for child in compound.children.values())
        for child in compound.children.values():
            if child.type.kind == "simple":
                continue
            to_come[child.blueprint] -= 1
            if (original := originals.get(child.blueprint)) and original.fill(child):
                self._count(len(original.modules) - 1)
                continue
            first = len(child.trace.reads)
            self._build_inside(child)
            if to_come[child.blueprint]:
                original = Original(child, child.trace.reads[first:], self._results)
                if original.can_be_copied:
                    originals[child.blueprint] = original
        self._lay_wires(compound, hops)

    def _lay_wires(self, compound: Module, hops: list[Hop]) -> None:
        """A Wire takes the place of each connection between two forwarders, and of its channel."""
        direct = [each for each in hops if are_forwarders(*self.wiring.ends_of(each.source))]
        for forth, back in channels.pairs(direct):
            values = channels.wire_values(forth, back, self._channel_of)
            name = channels.wire_name(forth, compound)
            ned = self.library.type("loraicn.icn.Wire")
            declaration = channels.declaration_of(name, values, forth.connection.where)
            self._add(compound, Place(name, ned, declaration), ned, None)
            a, b = (Terminal(compound.children[name], gate, 0, False) for gate in "ab")
            self.wiring.splice(forth, a, b.reverse)
            self.wiring.splice(back, b, a.reverse)

    def _channel_of(self, hop: Hop) -> Module | None:
        """A channel is no submodule, but finds its values as one does."""
        compound, declaration = hop.source.module.ancestor(1), hop.connection.channel
        if declaration is None:
            return None
        ned = compound.type.channels[declaration]
        place = Place(channels.name_of(hop), ned, declaration)
        blueprint = self._blueprint(
            [*compound.ancestry, place], ned, f"{compound.path}.{place.name}"
        )
        channel = Module(place, blueprint, compound, None, self._seed_set)
        channel.loop_variables = hop.loop_variables
        self._evaluate(channel)
        # What the channel has read decides the structure around it, and so whether that is copied.
        compound.trace.reads += [read for _, reads in channel.reads.values() for read in reads]
        self.settings.usage.read |= {each.where for each in blueprint.assignments.values()}
        return channel

    def _count(self, modules: int) -> None:
        self.size += modules
        if self.size > self._limit:
            raise TooLargeError(
                f"the network has more than the limit of {self._limit:,} modules", self.blame([])
            )

    def _indices(self, vector: str, size: int) -> Iterable[int]:
        """The elements to build."""
        if self.size + size > _LARGE and not self._has_census:
            self._has_census = True
            _Census(self.run, self.library).require_fit(self._limit)
        return range(size)

    def _size(self, size: s.Expression, scope: Module, where: Location, name: str) -> int:
        with scope.trace.leniencies.at(where, name):
            count = as_integer(evaluate(size, scope))
        if not 0 <= count <= limits.VECTOR_SIZE:
            cause = (
                f"there would be {count:,} of {name}, "
                f"but the limits are 0 and {limits.VECTOR_SIZE:,}"
            )
            raise InputError(cause, self.blame([*scope.origins_of(size), where]))
        return count

    def _add_submodules(self, compound: Module, declaration: s.Submodule, file: s.NedFile) -> None:
        condition = declaration.condition
        # A condition on `typename` is decided when the type is chosen.
        about_type = condition is not None and _TYPENAME in references(condition)
        if condition and not about_type and not as_bool(evaluate(condition, compound)):
            return
        if len(compound.ancestry) > limits.MODULE_DEPTH:
            raise InputError(f"modules are nested deeper than the limit of {limits.MODULE_DEPTH}")
        positions: list[tuple[int, int] | None] = [None]
        if declaration.size:
            size = self._size(declaration.size, compound, declaration.where, declaration.name)
            compound.vector_sizes[declaration.name] = size
            positions = [(index, size) for index in self._indices(declaration.name, size)]

        declared_type = self.library.qualify(declaration.type_name, file, declaration.where)
        for position in positions:
            name = f"{declaration.name}[{position[0]}]" if position else declaration.name
            guard = condition if about_type else None
            if declaration.is_chosen:
                place = Place(name, None, declaration)
                ned = self._chosen_type(compound, place, declared_type, guard)
            elif _allows(guard, declaration.type_name, compound):
                ned = self.library.type(declared_type)
            else:
                continue
            if ned and ned.has("displayOnly"):
                # It is left out, but the lines that set its parameters serve Qtenv.
                for parameter in ned.parameters:
                    self.settings.parameter(f"{compound.path}.{name}", parameter)
            elif ned:
                self._add(compound, Place(name, ned, declaration), ned, position)
        self._patterns.clear()

    def _add(
        self, compound: Module, place: Place, ned: NedType, position: tuple[int, int] | None
    ) -> None:
        if ned.kind not in ("simple", "module", "network"):
            raise InputError(f"{ned.name} is a {ned.kind}, which cannot be a submodule")
        self._count(1)
        # The wires of channels have one name in all elements of a vector, but their own values.
        key = self._distinctions.kind_of(place.name), ned, place.declaration
        known = compound.blueprint.children
        if key not in known:
            known[key] = self._blueprint(
                [*compound.ancestry, place], ned, f"{compound.path}.{place.name}"
            )
        module = compound.children[place.name] = Module(
            place, known[key], compound, position, self._seed_set
        )
        self._evaluate(module)

    def _chosen_type(
        self, compound: Module, place: Place, interface: str, guard: s.Expression | None
    ) -> NedType | None:
        """Nothing, if the name of the type is empty or the guard rules it out."""
        known, key = compound.blueprint.type_choices, self._distinctions.kind_of(place.name)
        if key not in known:
            known[key] = self._type_choice(compound, place)
        choice = known[key]
        scope = compound.ancestor(choice.levels_up - 1)
        try:
            with scope.trace.leniencies.at(choice.where, "typename", places_errors=False):
                work_out = functools.partial(evaluate, choice.expression)
                recall = recall_of(choice.expression, choice.where, "typename")
                name = as_string(recall.result(scope, work_out) if recall else work_out(scope))
            if not (name and _allows(guard, name, compound)):
                return None
            return self.library.implementation(name, interface)
        except InputError as error:
            origins = (
                [choice.where]
                if choice.in_ini
                else [*scope.origins_of(choice.expression), choice.where]
            )
            raise error.at(origins[0], "typename") from None

    def _type_choice(self, compound: Module, place: Place) -> Assignment:
        assert place.declaration
        given, where = place.declaration.choice, place.declaration.where
        chosen = Assignment(given.expression, where, given.is_default, 1) if given else None
        chosen = choose(iter(_typename_patterns((*compound.ancestry, place))), chosen)
        fixed_at = chosen.where if chosen and not chosen.is_default else None
        if entry := self.settings.parameter(f"{compound.path}.{place.name}", "typename", fixed_at):
            bare = re.fullmatch(r"[\w.]*", entry.value)
            try:
                expression = s.Literal(entry.value) if bare else parse_expression(entry.value)
            except InputError as error:
                raise error.at(entry.where, entry.key) from None
            return Assignment(expression, entry.where, levels_up=1, in_ini=True)
        if chosen is None:
            raise InputError(f"it has no type; set {compound.path}.{place.name}.typename")
        return chosen


@functools.lru_cache(maxsize=4096)
def _typename_patterns(ancestry: tuple[Place, ...]) -> tuple[Assignment, ...]:
    """They come from NED alone, so every run of a sweep has the same."""
    return tuple(deep_assignments(list(ancestry), "typename"))


class _Census(Network):
    """Builds one element of each kind, to learn quickly how many modules there are at least."""

    def __init__(self, run: Run, library: Library) -> None:
        self._alike: dict[str, int] = {}  #: How many elements of its vector an element stands for.
        self._least = 0
        self._largest: tuple[int, list[Location]] = (0, [])
        # An expression may need an element that is left out. Real errors come with the real build.
        with contextlib.suppress(InputError):
            super().__init__(run, library)

    def require_fit(self, limit: int) -> None:
        if self._least > limit:
            raise TooLargeError(
                f"the network would have {self._least:,} modules or more, "
                f"which is above the limit of {limit:,} modules",
                self.blame(self._largest[1]),
            )

    def _indices(self, vector: str, size: int) -> Iterable[int]:
        kinds: dict[str, list[int]] = {}
        for index in range(size):
            kinds.setdefault(self._distinctions.kind_of(f"{vector}[{index}]"), []).append(index)
        chosen = [each for each in kinds.values() if len(each) > 1 or each[0] == 0]
        self._alike = {f"{vector}[{each[0]}]": len(each) for each in chosen}
        return [each[0] for each in chosen]

    def _build_inside(self, compound: Module, weight: int = 1) -> None:
        """The compound module stands for `weight` modules of the whole network."""
        weights: dict[Module, int] = {}
        for declaration, file in compound.type.submodules:
            first, known = len(compound.trace.reads), len(compound.children)
            self._add_submodules(compound, declaration, file)
            is_steady = not any(map(_varies, compound.trace.reads[first:]))
            for child in list(compound.children.values())[known:]:
                alike = self._alike.get(child.name, 1)
                weights[child] = (
                    weight * alike if is_steady else 1 if declaration.is_chosen else alike
                )
                if declaration.size and alike > self._largest[0]:
                    self._largest = alike, compound.origins_of(declaration.size)
        self._least += sum(weights.values())
        for child, each in weights.items():
            self._build_inside(child, each)


def _allows(guard: s.Expression | None, type_name: str, compound: Module) -> bool:
    """In a submodule's condition, `typename` is the name of its type as it was written."""

    def filled(part: s.Expression) -> s.Expression:
        if isinstance(part, s.Operation):
            return s.Operation(part.name, tuple(map(filled, part.operands)))
        return s.Literal(type_name) if part == _TYPENAME else part

    return guard is None or as_bool(evaluate(filled(guard), compound))


def _varies(read: Read) -> bool:
    """Whether it may be otherwise in another element of a vector."""
    module, name = read
    return (
        name == "index"
        or name in module.drawn
        or (name in module.reads and any(map(_varies, module.reads[name][1])))
    )


def first_network(request: Request, run_filter: str | None = None) -> Network:
    """Of the first run that the filter selects."""
    study = Study(request)
    study.check_keys()
    return Network(select(study.sweep.runs, run_filter)[0], study.library)


def _network_type(run: Run, library: Library) -> NedType:
    entry = run.option("network")
    if entry is None:
        others = [name for name in run.sweep.ini.configs() if name != run.sweep.config]
        hint = f", or choose one of {', '.join(others)} with -c" if others else ""
        cause = f"{run.sweep.config} has no network; add network = loraicn.networks.Star{hint}"
        raise InputError(cause, Location(str(run.sweep.ini.path)))
    name, networks = unquote(entry.value), library.names("network")
    folder = run.sweep.ini.path.resolve().parent
    for candidate in networks:
        # A short name is looked up in the package of the ini file's own folder.
        if candidate == name or (
            candidate.endswith(f".{name}") and library.folder_of(candidate) == folder
        ):
            return library.type(candidate)
    in_full = [each for each in networks if each.lower().endswith(f".{name.lower()}")]
    hint = f"; did you mean {in_full[0]}?" if in_full else suggest(name, networks)
    raise InputError(f"there is no network {name}{hint}", entry.where)
