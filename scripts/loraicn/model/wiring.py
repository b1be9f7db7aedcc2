"""Follows the `connections:` of a network from one simple module to the next."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from loraicn.errors import InputError, UnsupportedError, suggest
from loraicn.model import limits
from loraicn.model import syntax as s
from loraicn.model.expressions import evaluate
from loraicn.model.module import Module
from loraicn.model.values import as_bool, as_integer


class Terminal(NamedTuple):
    """One direction of one gate."""

    module: Module
    gate: str
    element: int
    is_output: bool

    def __str__(self) -> str:
        index = f"[{self.element}]" if self.module.blueprint.gates[self.gate].is_vector else ""
        return f"{self.module.path}.{self.gate}{index}"

    @property
    def port(self) -> str:
        """The gates `lowerLayerIn` and `lowerLayerOut` are the two directions of one port."""
        two_way = self.module.blueprint.gates[self.gate].direction == "inout"
        return self.gate if two_way else re.sub(r"(?<=.)(In|Out)$", "", self.gate)


class Wiring:
    def __init__(self) -> None:
        self._next: dict[Terminal, Terminal] = {}
        self._fed: set[Terminal] = set()

    def links(self) -> Iterator[tuple[Terminal, Terminal]]:
        for start, end in self._next.items():
            if start.module.type.kind == "simple":
                while end in self._next:
                    end = self._next[end]
                if end.module.type.kind == "simple":
                    yield start, end

    def connect_inside(self, compound: Module) -> None:
        for item in compound.type.connections:
            connections = item.connections if isinstance(item, s.Group) else [item]
            try:
                for _ in _passes(item.guards if isinstance(item, s.Group) else [], compound):
                    for connection in connections:
                        self._apply(connection, compound)
            except InputError as error:
                raise error.at(
                    connections[0].where if connections else compound.type.where
                ) from None
        if not compound.type.allows_unconnected:
            for child in compound.children.values():
                self._require_connected(child)

    def _apply(self, connection: s.Connection, compound: Module) -> None:
        if connection.has_channel:
            raise UnsupportedError("a channel on a connection", connection.where)
        try:
            for _ in _passes(connection.guards, compound):
                source = self._terminal(
                    connection.source, compound, sends=True, two_way=connection.two_way
                )
                target = self._terminal(
                    connection.target, compound, sends=False, two_way=connection.two_way
                )
                self._join(source, target)
                if connection.two_way:
                    self._join(_reverse(target), _reverse(source))
        except InputError as error:
            raise error.at(connection.where) from None

    def _join(self, source: Terminal, target: Terminal) -> None:
        if source in self._next or target in self._fed:
            raise InputError(f"{source if source in self._next else target} is already connected")
        self._next[source] = target
        self._fed.add(target)

    def _terminal(self, end: s.End, compound: Module, sends: bool, two_way: bool) -> Terminal:
        module = compound.child(compound.full_name(end.module)) if end.module else compound
        name, gates = end.gate.name, module.blueprint.gates
        if name not in gates:
            raise InputError(f"{module.path} has no gate {name}{suggest(name, gates)}")
        is_output = sends == (module is not compound)
        direction = {"$i": "input", "$o": "output"}.get(end.half, gates[name].direction)
        if direction != ("inout" if two_way else "output" if is_output else "input"):
            raise InputError(f"the arrow does not fit the {direction} gate {module.path}.{name}")
        if gates[name].is_vector != (end.appends or end.gate.element is not None):
            needs = "needs an index or ++" if gates[name].is_vector else "is not a vector"
            raise InputError(f"the gate {module.path}.{name} {needs}")
        if not gates[name].is_vector:
            return Terminal(module, name, 0, is_output)

        size = module.vector_sizes[name]
        if end.gate.element is not None:
            element = as_integer(evaluate(end.gate.element, compound))
            if not 0 <= element < size:
                raise InputError(f"the gate vector {module.path}.{name} has no element {element}")
            return Terminal(module, name, element, is_output)
        taken = self._next if sends else self._fed
        free = (i for i in range(size) if Terminal(module, name, i, is_output) not in taken)
        element = next(free, size)
        module.vector_sizes[name] = max(size, element + 1)
        return Terminal(module, name, element, is_output)

    def _require_connected(self, module: Module) -> None:
        for name, gate in module.blueprint.gates.items():
            if any(each.name in ("loose", "directIn") for each in gate.properties):
                continue
            for element in range(module.vector_sizes.get(name, 1)):
                terminal = Terminal(module, name, element, gate.direction != "input")
                if terminal not in (self._next if terminal.is_output else self._fed):
                    declaration = module.ancestry[-1].declaration
                    raise InputError(
                        f"the gate {terminal} is not connected", (declaration or module.type).where
                    )


def _reverse(terminal: Terminal) -> Terminal:
    return terminal._replace(is_output=not terminal.is_output)


def _passes(guards: Sequence[s.Loop | s.Expression], scope: Module) -> Iterator[None]:
    """Yields once for each pass through the loops that meets the conditions."""
    if not guards:
        yield
    elif isinstance(loop := guards[0], s.Loop):
        first, last = (as_integer(evaluate(bound, scope)) for bound in (loop.first, loop.last))
        if last - first > limits.MODULES:
            raise InputError(f"the loop is longer than the limit of {limits.MODULES:,}")
        for value in range(first, last + 1):
            scope.loop_variables[loop.variable] = value
            yield from _passes(guards[1:], scope)
        scope.loop_variables.pop(loop.variable, None)
    elif as_bool(evaluate(loop, scope)):
        yield from _passes(guards[1:], scope)
