"""Builds an element of a module vector from its neighbour, which is much faster than from NED.

A copy holds only the values that set it apart. The modules inside it are made when somebody asks
for them, which the embedded host does not.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Sequence
from operator import itemgetter
from typing import NamedTuple

from loraicn._native import Formula, Rng
from loraicn.errors import InputError
from loraicn.model import syntax as s
from loraicn.model.conversion import Setting
from loraicn.model.module import Module, Read, Reads
from loraicn.model.recall import only_reads_parameters

#: For each step of a sweep, its expression and its results so far by the values that it read.
Results = dict[Hashable, tuple[s.Expression, dict[Hashable, Setting]]]
#: Results that one step keeps: enough for the nodes of a site, and little memory for a city.
_CAPACITY = 1024


class _Step:
    """Works out one parameter again. Values are known by their place in a list, their slot."""

    def __init__(self, part: Module, name: str, slots: dict[Read, int]) -> None:
        self.part, self.name = part, name
        self.reads = list(dict.fromkeys(part.reads[name][1]))
        self.inputs = [slots.setdefault(each, len(slots)) for each in self.reads]
        self.slot = slots.setdefault((part, name), len(slots))
        self.is_drawn = name in part.drawn
        self.is_prepared = False
        self.passes_on = False  #: Its value is that of its one input.
        self.results: dict[Hashable, Setting] | None = None
        self.key_of: Callable[[Sequence[object]], Hashable] = tuple

    def prepare(self, shared: Results) -> None:
        """Most steps never run, so this waits until one does."""
        self.is_prepared = True
        expression = self.part.blueprint.assignments[self.name].expression
        sources = [owner.type.parameters.get(name) for owner, name in self.reads]
        if (
            self.is_drawn
            or not only_reads_parameters(expression)
            or any(each and each.volatile for each in sources)
        ):
            return
        own = self.part.type.parameters[self.name]
        if isinstance(expression, s.Reference) and (source := sources[0]) and not own.choices:
            self.passes_on = (source.type, source.unit) == (own.type, own.unit)
        places = tuple(_place_of(*read) for read in ((self.part, self.name), *self.reads))
        self.results = shared.setdefault((id(expression), places), (expression, {}))[1]
        self.key_of = itemgetter(*self.inputs)


def _place_of(module: Module, name: str) -> Hashable:
    """The same in every element and run, and different for two things that one expression reads."""
    return name, module.type, *(each.declaration for each in module.ancestry)


class _Derivation:
    """How the values of some modules follow from the parameters and the index of `root`."""

    def __init__(self, root: Module, parts: Sequence[Module], given: list[str], shared: Results):
        self._root, self._parts, self._shared = root, parts, shared
        self.slots: dict[Read, int] = {(root, name): slot for slot, name in enumerate(given)}
        # Only what follows from what is given, or from chance, can differ in a copy.
        varying = set(self.slots)
        self.steps: list[_Step] = []
        found = [
            (order, part, name, reads)
            for part in parts
            for name, (order, reads) in part.reads.items()
        ]
        for _, part, name, reads in sorted(found, key=itemgetter(0)):
            if name in part.drawn or not varying.isdisjoint(reads):
                varying.add((part, name))
                self.steps.append(_Step(part, name, self.slots))
        self._values = [_value_of(*read) for read in self.slots]
        self._drawers = [part for part in parts if part.drawn]

    def redo(
        self, element: Module, given: dict[int, Setting]
    ) -> tuple[dict[_Step, Setting], set[int], dict[Module, Rng]] | None:
        """The steps that had to run, the slots that have changed, and the streams that were used.

        Nothing if the element has to be built from NED: an expression took another way, or failed.
        """
        values, changed = self._values.copy(), set(given)
        for slot, value in given.items():
            values[slot] = value
        done: dict[_Step, Setting] = {}
        streams = {
            part: Rng.for_module(element.seed_set, element.path + part.path[len(self._root.path) :])
            for part in self._drawers
        }
        for step in self.steps:
            if changed.isdisjoint(step.inputs) and not step.is_drawn:
                continue
            if not step.is_prepared:
                step.prepare(self._shared)
            if step.passes_on:
                result = values[step.inputs[0]]
            elif step.results is None:
                result = self._evaluate(step, element, values, streams)
            elif (result := step.results.get(key := step.key_of(values))) is None:
                result = self._evaluate(step, element, values, streams)
                if len(step.results) < _CAPACITY and not isinstance(result, Formula | None):
                    step.results[key] = result
            if result is None:
                return None
            done[step] = result
            if result != values[step.slot]:
                values[step.slot] = result
                changed.add(step.slot)
        return done, changed, streams

    @functools.cached_property
    def _stand_ins(self) -> dict[Module, Module]:
        """Modules outside the network, which play each element in turn."""
        root = self._root
        stand_ins = {root: root.copy_under(root.parent)}
        for part in self._parts:
            if part is not root:
                assert part.parent
                parent = stand_ins[part.parent]
                stand_ins[part] = parent.children[part.name] = part.copy_under(parent)
        return stand_ins

    def _evaluate(
        self, step: _Step, element: Module, values: list[Setting | None], streams: dict[Module, Rng]
    ) -> Setting | None:
        stand_ins = self._stand_ins
        if (root := stand_ins[self._root]).name != element.name:
            root.name, root.position = element.name, element.position
        allowed = set()
        for (owner, name), slot in zip(step.reads, step.inputs, strict=True):
            stand_in = stand_ins.get(owner, owner)
            allowed.add((stand_in, name))
            if stand_in is not owner and name in owner.values:
                value = values[slot]
                assert value is not None
                stand_in.values[name] = value
        part = stand_ins[step.part]
        if step.is_drawn:
            part.rng = streams[step.part]
        part.drawn = ()
        last = part.values.pop(step.name)
        try:
            result = part.setting(step.name)
        except InputError:
            part.values[step.name] = last
            return None
        # After another branch of a condition, the order of the steps may be wrong.
        is_alike = allowed.issuperset(part.reads[step.name][1]) and (
            step.is_drawn or not part.drawn
        )
        part.drawn = ()
        return result if is_alike else None


def _value_of(module: Module, name: str) -> Setting | None:
    if name in module.values:
        return module.values[name]
    return module.position[0] if module.position else None


def _reads_like(part: Module, names: Sequence[str], copies: dict[Module, Module]) -> Reads:
    return {
        name: (order, [(copies.get(owner, owner), read) for owner, read in reads])
        for name in names
        for order, reads in (part.reads[name],)
    }


class Pattern:
    """An element whose own parameters are known, and whose inside is not built yet."""

    def __init__(self, root: Module, shared: Results) -> None:
        self.root = root
        self._derivation = _Derivation(root, [root], ["index"], shared)

    @staticmethod
    def suits(root: Module) -> bool:
        """What `exists` and the like answer changes while the vector grows."""
        assignments = root.blueprint.assignments
        return not root.drawn and all(
            only_reads_parameters(assignments[name].expression) for name in root.reads
        )

    def give_values(self, element: Module) -> bool:
        assert element.position
        outcome = self._derivation.redo(element, {0: element.position[0]})
        if outcome is None:
            return False
        element.values.update(self.root.values)
        for step, value in outcome[0].items():
            element.values[step.name] = value
        element.take_reads_from(self)
        return True

    def reads_of(self, element: Module) -> Reads:
        return _reads_like(self.root, list(self.root.reads), {self.root: element})


class Copy(NamedTuple):
    """The inside of an element. A part is known by its place in a walk of the element."""

    original: Original
    values: list[tuple[int, str, Setting]]  #: Those that were worked out again, with their part.
    streams: list[tuple[int, Rng]]  #: Of the parts that have drawn values.

    def children_of(self, element: Module) -> dict[str, Module]:
        modules = self.original.modules
        children: dict[str, Module] = {}
        copies = {modules[0]: element}
        for part in modules[1:]:
            assert part.parent
            parent = copies[part.parent]
            siblings = children if parent is element else parent.children
            siblings[part.name] = copies[part] = part.copy_under(parent)
            copies[part].drawn = part.drawn
        for place, name, value in self.values:
            copy = copies[modules[place]]
            copy.values[name] = value
            copy.reads |= _reads_like(modules[place], [name], copies)
        return children


class Original:
    """A finished element, with what each of its values and its structure were computed from."""

    def __init__(self, root: Module, structure: list[Read], shared: Results) -> None:
        self.root = root
        self._structure = structure
        self._shared = shared

    @property
    def can_be_copied(self) -> bool:
        """Its connections must stay inside it, and the host must not have to number its vectors."""
        root = self.root
        is_closed = all(
            gate.is_vector and not root.vector_sizes[name]
            for name, gate in root.blueprint.gates.items()
        )
        return is_closed and not any(
            part.copy
            or any(each.vector or each.summaries for each in part.blueprint.recordings)
            or (part is not root and _draws_twice(part))
            for part in root.walk()
        )

    @functools.cached_property
    def modules(self) -> list[Module]:
        return list(self.root.walk())

    @functools.cached_property
    def _plan(self) -> tuple[_Derivation, set[int], dict[Module, int]]:
        """With the slots that decide its structure, and the place of each part."""
        given = ["index", *self.root.values]
        derivation = _Derivation(self.root, self.modules[1:], given, self._shared)
        fixed = {derivation.slots[read] for read in self._structure if read in derivation.slots}
        return derivation, fixed, {part: place for place, part in enumerate(self.modules)}

    def fill(self, element: Module) -> bool:
        """Gives the element its inside, unless that would differ in more than values."""
        root = self.root
        if element.blueprint is not root.blueprint or any(element.vector_sizes.values()):
            return False
        assert element.position
        derivation, fixed, places = self._plan
        given: dict[int, Setting] = {0: element.position[0]}
        for name, _ in element.values.items() ^ root.values.items():
            given[derivation.slots[root, name]] = element.values[name]
        outcome = fixed.isdisjoint(given) and derivation.redo(element, given)
        if not outcome or not fixed.isdisjoint(outcome[1]):
            return False
        done, _, streams = outcome
        element.vector_sizes = root.vector_sizes
        element.take_inside_from(
            Copy(
                self,
                [(places[step.part], step.name, value) for step, value in done.items()],
                [(places[part], stream) for part, stream in streams.items()],
            )
        )
        return True


def _draws_twice(part: Module) -> bool:
    """It has read a random parameter before that one's turn, which a copy could not follow."""
    return any(name == "" for _, reads in part.reads.values() for _, name in reads)
