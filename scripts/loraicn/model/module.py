"""A module of a network, which is also the scope of the expressions on it."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from loraicn._native import Rng
from loraicn.errors import InputError, Location, suggest
from loraicn.model import syntax as s
from loraicn.model import values as v
from loraicn.model.assignments import Assignment, Place
from loraicn.model.conversion import Setting, to_setting, to_value
from loraicn.model.expressions import Scope, evaluate, evaluate_number, references
from loraicn.model.leniency import Leniencies, omnetpp_refuses
from loraicn.model.library import Declared, NedType
from loraicn.model.recall import recall_of
from loraicn.model.statistics import Recording
from loraicn.model.twins import Twins

if TYPE_CHECKING:
    from loraicn.model.copying import Copy, Pattern


@dataclass(eq=False)
class Blueprint:
    """What is the same for all modules in one place of the network, such as `node[*].mac`."""

    type: NedType
    assignments: dict[str, Assignment]
    constants: dict[str, Setting]
    gates: dict[str, s.Gate]
    recordings: list[Recording]
    variables: list[str]  #: The parameters that are not among the constants, in their order.
    #: The one that the runs of a sweep share. Each has its own, for the two fields that follow.
    shared: Blueprint | None = None
    children: dict[tuple[str, NedType, s.Submodule | None], Blueprint] = field(default_factory=dict)
    type_choices: dict[str, Assignment] = field(default_factory=dict)


#: A parameter, or the `index`, that an expression has looked at.
Read = tuple["Module", str]
#: For each value that is not a constant: when it was found, and from what.
Reads = dict[str, tuple[int, list[Read]]]


class Trace:
    """Notes what the expressions of one network look at."""

    def __init__(self) -> None:
        self.reads: list[Read] = []  #: Of the expression that is being evaluated.
        self.order = itertools.count()
        #: The module whose parameter is being fixed. All that chance decides comes from its stream,
        #: whichever module the expression was written on. For a volatile parameter there is none.
        self.drawer: Module | None = None
        self.draws = 0
        self.leniencies = Leniencies()
        self.twins = Twins(())


class Module(Scope):
    def __init__(
        self,
        place: Place,
        blueprint: Blueprint,
        parent: Module | None,
        position: tuple[int, int] | None,
        seed_set: int,
    ) -> None:
        self.name = place.name
        self.place = place
        self.blueprint = blueprint
        self.type = blueprint.type
        self.parent = parent
        self.position = position  #: The index and the size of its vector.
        self.seed_set = seed_set
        self.values = dict(blueprint.constants)
        self.children = {}
        self.vector_sizes: dict[str, int] = {}  #: Of submodules and of gates.
        self.loop_variables: dict[str, int] = {}
        self.trace: Trace = parent.trace if parent else Trace()
        self.reads = {}
        self.drawn: tuple[str, ...] = ()  #: The values that chance decided.
        self.copy: Copy | None = None  #: Its inside, if that is a copy of a sibling's.
        self._pattern: Pattern | None = None
        self._evaluating: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        return f"{self.parent.path}.{self.name}" if self.parent else self.name

    @property
    def original(self) -> Module | None:
        """The sibling whose inside it has a copy of."""
        return self.copy.original.root if self.copy else None

    # A module that is built from NED has these two from the start.
    @cached_property
    def children(self) -> dict[str, Module]:
        assert self.copy
        return self.copy.children_of(self)

    @cached_property
    def reads(self) -> Reads:
        assert self._pattern
        return self._pattern.reads_of(self)

    def take_inside_from(self, copy: Copy) -> None:
        self.copy = copy
        del self.children

    def take_reads_from(self, pattern: Pattern) -> None:
        self._pattern = pattern
        del self.reads

    @property
    def ancestry(self) -> list[Place]:
        return [*self.parent.ancestry, self.place] if self.parent else [self.place]

    def copy_under(self, parent: Module | None) -> Module:
        """With the same values, and no children. The parent does not learn of it."""
        copy = Module(self.place, self.blueprint, parent, self.position, self.seed_set)
        copy.values.update(self.values)
        copy.vector_sizes = self.vector_sizes
        return copy

    @cached_property
    def rng(self) -> Rng:
        return Rng.for_module(self.seed_set, self.path)

    def ancestor(self, levels: int) -> Module:
        if levels < 0:
            raise InputError(f"there is no ancestor {levels} levels up")
        module = self
        for _ in range(levels):
            if module.parent is None:
                raise InputError("the network has no parent")
            module = module.parent
        return module

    def walk(self) -> Iterator[Module]:
        """Depth first, a parent before its children."""
        yield self
        for child in self.children.values():
            yield from child.walk()

    def built(self) -> Iterator[Module]:
        """As walk(), but without the inside of copies."""
        yield self
        for child in () if self.copy else self.children.values():
            yield from child.built()

    def setting(self, name: str) -> Setting:
        if name not in self.values:
            trace, is_volatile = self.trace, self.type.parameters[name].volatile
            # A volatile parameter is first read when the others have their values.
            for other, declared in self.type.parameters.items() if is_volatile else ():
                if not declared.volatile and other not in self.values:
                    self.setting(other)
            outer, draws = (trace.reads, trace.drawer), trace.draws
            trace.reads, trace.drawer = [], None if is_volatile else self
            try:
                self.values[name] = self._evaluate(name)
            finally:
                self.reads[name] = next(trace.order), trace.reads
                trace.reads, trace.drawer = outer
            if trace.draws != draws:
                self.drawn += (name,)
        return self.values[name]

    def _evaluate(self, name: str) -> Setting:
        assignment, outer = self.blueprint.assignments[name], self._evaluating
        if name in outer:
            raise InputError(f"{name} depends on itself", self.line_of(name))
        declared = self.type.parameters[name]
        if (passed := self._passed_on(assignment, declared)) is not None:
            return passed
        self._evaluating += (name,)
        compute = evaluate_number if declared.type in ("int", "double") else evaluate

        def work_out(scope: Scope) -> Setting:
            with self.trace.leniencies.at(assignment.where, name, places_errors=False):
                return to_setting(compute(assignment.expression, scope), declared)

        try:
            scope = self.ancestor(assignment.levels_up)
            recall = recall_of(assignment.expression, assignment.where, (self.type.name, name))
            return recall.result(scope, work_out) if recall else work_out(scope)
        except InputError as error:
            raise error.at(self.line_of(name), name) from None
        finally:
            self._evaluating = outer

    def _passed_on(self, assignment: Assignment, declared: Declared) -> Setting | None:
        """Most expressions only name a parameter of the same kind that has its value already."""
        expression = assignment.expression
        if type(expression) is not s.Reference:
            return None
        owner: Module | None = self.ancestor(assignment.levels_up)
        *steps, (name, _) = expression.path
        for step, element in steps:
            if owner is None or element is not None:
                return None
            if step != "this":
                owner = owner.parent if step == "parent" else owner.children.get(step)
        if owner is None or owner.loop_variables or name not in owner.values:
            return None
        source, value = owner.type.parameters[name], owner.values[name]
        if (
            source.volatile
            or (source.type, source.unit) != (declared.type, declared.unit)
            or (declared.choices and value not in declared.choices)
        ):
            return None
        self.trace.reads.append((owner, name))
        return value

    def _read(self, name: str) -> Setting:
        """What another expression gets for a parameter."""
        trace = self.trace
        if trace.drawer and self.type.parameters[name].volatile:
            return self._evaluate(name)
        if name in self.values:
            return self.values[name]
        setting = self.setting(name)
        # OMNeT++ fixes parameters in the order of their declaration. A random one that is read
        # before its turn is drawn for the reader alone, and again when its turn comes.
        if trace.drawer and name in self.drawn:
            del self.values[name]
            self.drawn = tuple(each for each in self.drawn if each != name)
            # A copy of this module would not draw twice, and this read keeps it from being used.
            trace.reads.append((self, ""))
        return setting

    def settle(self, chance: v.Number) -> v.Number:
        trace = self.trace
        if trace.drawer is None or not isinstance(chance.magnitude, v.Random):
            return chance
        trace.draws += 1
        return v.Number(v.draw(chance.magnitude, trace.drawer.rng), chance.unit)

    def draws(self) -> int:
        return self.trace.draws

    def line_of(self, name: str) -> Location:
        """Where a parameter is given its expression."""
        where = self.blueprint.assignments[name].where
        return self.trace.twins.own_line(where, f"{self.path}.{name}")

    def origins(self, name: str) -> list[Location]:
        """The ini lines from which a parameter has its value, directly or through other ones."""
        assignment = self.blueprint.assignments.get(name)
        if assignment is None or assignment.in_ini:
            return [self.line_of(name)] if assignment else []
        return self.ancestor(assignment.levels_up).origins_of(assignment.expression)

    def origins_of(self, expression: s.Expression) -> list[Location]:
        owners = [
            (self._owner(each.path[:-1]), each.path[-1].name) for each in references(expression)
        ]
        return [where for owner, name in owners for where in owner.origins(name)]

    def lookup(self, reference: s.Reference) -> v.Value:
        name = reference.path[-1].name
        owner = self._owner(reference.path[:-1])
        is_bare = len(reference.path) == 1
        if name in owner.loop_variables and (is_bare or name not in owner.type.parameters):
            if not is_bare:
                omnetpp_refuses("a path before the variable of a loop", f"write {name}")
            return v.Number(owner.loop_variables[name])
        declared = owner.type.parameters.get(name)
        if declared is None:
            if name == "index":
                return owner._index()
            if name == "typename":
                return owner.type.name
            if is_bare and not (self.parent and name in self.parent.type.parameters):
                return super().lookup(reference)
            hint = (
                suggest(name, owner.type.parameters)
                if len(reference.path) > 1
                else f"; did you mean parent.{name}?"
            )
            raise InputError(f"{owner.path} has no parameter {name}{hint}")
        setting = owner._read(name)
        self.trace.reads.append((owner, name))
        return to_value(setting, declared)

    def ask(self, question: s.Operation) -> v.Value:
        match question:
            case s.Operation("parentIndex", ()):
                return self.ancestor(1)._index()
            case s.Operation("ancestorIndex", (levels,)):
                return self.ancestor(v.as_integer(evaluate(levels, self)))._index()
            case s.Operation("fullPath" | "fullName", ()):
                self.trace.reads += [(self.ancestor(n), "index") for n in range(len(self.ancestry))]
                return self.path if question.name == "fullPath" else self.name
            case s.Operation("exists", (s.Reference(path),)):
                return self._owner(path[:-1])._has(self.full_name(path[-1]))
            case s.Operation("sizeof", (s.Reference((s.Selector("this" | "parent"),) as path),)):
                return v.Number(self._owner(path)._position()[1])
            case s.Operation("sizeof", (s.Reference(path),)):
                owner, name = self._owner(path[:-1]), path[-1].name
                if name in owner.vector_sizes:
                    return v.Number(owner.vector_sizes[name])
                raise InputError(f"{owner.path} has no vector {name} at this point")
        raise InputError(f"{question.name}() does not take these arguments")

    def full_name(self, selector: s.Selector) -> str:
        if selector.element is None:
            return selector.name
        return f"{selector.name}[{v.as_integer(evaluate(selector.element, self))}]"

    def child(self, name: str) -> Module:
        if name not in self.children:
            raise InputError(
                f"{self.path} has no submodule {name} at this point{suggest(name, self.children)}"
            )
        return self.children[name]

    def _owner(self, path: tuple[s.Selector, ...]) -> Module:
        module = self
        for step in path:
            if step.name == "parent":
                module = module.ancestor(1)
            elif step.name != "this":
                module = module.child(self.full_name(step))
        return module

    def _has(self, name: str) -> bool:
        """A submodule, a gate or a parameter, or a whole vector."""
        vector, _, element = name.removesuffix("]").partition("[")
        if element and vector in self.blueprint.gates:
            return 0 <= int(element) < self.vector_sizes.get(vector, 0)
        known = self.children, self.vector_sizes, self.blueprint.gates, self.type.parameters
        return name in ("this", "parent") or any(name in each for each in known)

    def _position(self) -> tuple[int, int]:
        if self.position is None:
            raise InputError(f"{self.path} is not in a vector, so it has no index")
        return self.position

    def _index(self) -> v.Number:
        self.trace.reads.append((self, "index"))
        return v.Number(self._position()[0])
