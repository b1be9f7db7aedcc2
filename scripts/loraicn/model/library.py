"""The NED types on a NED path, with inheritance resolved."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from loraicn import paths
from loraicn.errors import InputError, Location, UnsupportedError, suggest
from loraicn.model import syntax as s
from loraicn.model.parser import parse_all
from loraicn.model.patterns import pattern
from loraicn.model.plugins import Libraries
from loraicn.model.source import read_source

#: The types of OMNeT++'s package `ned`, with the parameters that its manual gives them.
_BUILT_IN = """package ned;
channel IdealChannel {}
channel DelayChannel { bool disabled = default(false); double delay @unit(s) = default(0s); }
channel DatarateChannel extends DelayChannel {
    double datarate @unit(bps) = default(0bps); double ber = default(0); double per = default(0);
}
channelinterface IBidirectionalChannel {}
channelinterface IUnidirectionalChannel {}
"""


@dataclass(frozen=True)
class Declared:
    """A parameter as one type has it, with the last value that its ancestors gave."""

    name: str
    type: str
    unit: str
    volatile: bool
    choices: tuple[str, ...]
    given: s.Given | None
    where: Location


@dataclass(eq=False)
class NedType:
    name: str
    kind: str
    where: Location
    interfaces: set[str] = field(default_factory=set)
    parameters: dict[str, Declared] = field(default_factory=dict)
    patterns: list[s.Parameter] = field(default_factory=list)
    properties: dict[tuple[str, str], s.Property] = field(default_factory=dict)
    gates: dict[str, s.Gate] = field(default_factory=dict)
    #: Each with the file in which the name of its type is to be looked up.
    submodules: list[tuple[s.Submodule, s.NedFile]] = field(default_factory=list)
    connections: list[s.Connection | s.Group] = field(default_factory=list)
    #: The type of each channel among its connections.
    channels: dict[s.Submodule, NedType] = field(default_factory=dict)
    inner_types: dict[str, NedType] = field(default_factory=dict)  #: Only channels.
    allows_unconnected: bool = False

    def labelled(self, name: str) -> list[s.Property]:
        return [each for (kind, _), each in self.properties.items() if kind == name]

    @cached_property
    def signals(self) -> list[str]:
        return [each.label for each in self.labelled("signal")]

    @cached_property
    def component(self) -> str:
        """The C++ class of a simple module of ours."""
        return self.properties["component", ""].first() if self.has("component") else ""

    def has(self, name: str) -> bool:
        return (name, "") in self.properties


def is_pattern(name: str) -> bool:
    return not name.isidentifier()


class Library:
    def __init__(
        self,
        roots: Sequence[Path],
        texts: Mapping[Path, str] | None = None,
        compiled: Callable[[], Libraries] = Libraries,
    ) -> None:
        """With `texts`, those are the user's NED files, and only our own are read from disk."""
        self.roots = list(roots)
        self.compiled = compiled  #: Gives the libraries that hold the user's C++ classes.
        walked = [root for root in roots if texts is None or root == paths.NED]
        self.files = [*(path for root in walked for path in ned_files(root)), *(texts or ())]
        self._declarations: dict[str, tuple[s.TypeDeclaration, s.NedFile]] = {}
        self._types: dict[str, NedType | None] = {}
        # Every run of a sweep asks the same again.
        self._names: dict[tuple[str, ...], list[str]] = {}
        self._qualified: dict[tuple[str, int], str] = {}
        self._implementations: dict[tuple[str, str], NedType] = {}
        for file in _parsed(self.files, texts or {}):
            for declaration in file.types:
                name = f"{file.package}.{declaration.name}".lstrip(".")
                if name in self._declarations:
                    first = self._declarations[name][0].where
                    raise InputError(
                        f"{name} is declared a second time, after {first}", declaration.where
                    )
                self._declarations[name] = declaration, file

    @cached_property
    def _by_short_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self._declarations:
            found.setdefault(name.rpartition(".")[2], []).append(name)
        return found

    def names(self, *kinds: str) -> list[str]:
        if kinds not in self._names:
            known = self._declarations.items()
            self._names[kinds] = [name for name, (each, _) in known if each.kind in kinds]
        return self._names[kinds].copy()

    def foreign_import(self) -> tuple[str, Location] | None:
        """An import from INET or FLoRa, whose types only OMNeT++ loads."""
        for declaration, file in self._declarations.values():
            for name in file.imports:
                if name.startswith(("inet.", "flora.")):
                    return name, declaration.where
        return None

    def folder_of(self, name: str) -> Path:
        return Path(self._declarations[name][0].where.file).resolve().parent

    def type_declarations(self) -> list[s.TypeDeclaration]:
        """As they were written, in the order of their files."""
        return [declaration for declaration, _ in self._declarations.values()]

    def declarations(self) -> Iterator[s.Parameter]:
        """Every declaration of a parameter in any type."""
        for declaration, _ in self._declarations.values():
            for part in (declaration, *declaration.body.inner_types):
                yield from (each for each in part.body.parameters if each.type)

    def parameter_names(self) -> set[str]:
        """The names that an ini key may end with."""
        of_channels = (each for channel in _built_in().types for each in channel.body.parameters)
        return {each.name for each in (*self.declarations(), *of_channels)}

    def qualify(self, name: str, file: s.NedFile, where: Location) -> str:
        """The full name of a type that `file` mentions."""
        if (key := (name, id(file))) not in self._qualified:
            self._qualified[key] = self._qualify(name, file, where)
        return self._qualified[key]

    def _qualify(self, name: str, file: s.NedFile, where: Location) -> str:
        exact = [each for each in file.imports if each.endswith(f".{name}") and "*" not in each]
        for candidate in [name] if "." in name else [*exact, f"{file.package}.{name}".lstrip(".")]:
            if candidate in self._declarations:
                return candidate
        same_name = self._by_short_name.get(name, [])
        for candidate in same_name:
            if any(pattern(wildcard).matches(candidate) for wildcard in file.imports):
                return candidate
        if (exact or [name])[0].startswith(("inet.", "flora.")):
            raise UnsupportedError(f"the type {(exact or [name])[0]}", where)
        short_names = (each.rpartition(".")[2] for each in self._declarations)
        hint = (
            f"; import {same_name[0]}"
            if same_name
            else suggest(name, self._declarations if "." in name else short_names)
        )
        raise InputError(f"there is no NED type {name}{hint}", where)

    def implementation(self, name: str, interface: str) -> NedType:
        """The type that a `like` submodule or a `typename` means."""
        if (name, interface) not in self._implementations:
            self._implementations[name, interface] = self._implementation(name, interface)
        return self._implementations[name, interface]

    def _implementation(self, name: str, interface: str) -> NedType:
        named = [
            each
            for each in self._by_short_name.get(name.rpartition(".")[2], [])
            if "." not in name or each == name
        ]
        found = [self.type(each) for each in named if interface in self.type(each).interfaces]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(
                f"{name} could be {found[0].name} or {found[1].name}; give the full name"
            )
        fitting = [
            each.rpartition(".")[2]
            for each in self.names("simple", "module")
            if interface in self.type(each).interfaces
        ]
        if interface == "loraicn.contracts.IPattern":
            words = [f'"{each}"' for each in fitting]
            hint = suggest(f'"{name}"', words)
            raise InputError(f'the traffic "{name}" is none of {", ".join(words)}{hint}')
        hint = suggest(name, fitting) or f"; there are {', '.join(fitting)}"
        raise InputError(f"no type {name} is like {interface.rpartition('.')[2]}{hint}")

    def type(self, name: str) -> NedType:
        declaration, file = self._declarations[name]
        if name not in self._types:
            self._types[name] = None
            try:
                self._types[name] = self._resolve(name, declaration, file, {})
            except InputError:
                del self._types[name]
                raise
        resolved = self._types[name]
        if resolved is None:
            raise InputError(f"{name} extends itself", declaration.where)
        return resolved

    def _named(
        self, name: str, file: s.NedFile, where: Location, inner: Mapping[str, NedType]
    ) -> NedType:
        """`inner` has the types of the enclosing `types:` section."""
        if name in inner:
            return inner[name]
        for declaration in _built_in().types:
            if name.removeprefix("ned.") == declaration.name and name not in self._by_short_name:
                return self._resolve(f"ned.{declaration.name}", declaration, _built_in(), {})
        return self.type(self.qualify(name, file, where))

    def _resolve(
        self,
        name: str,
        declaration: s.TypeDeclaration,
        file: s.NedFile,
        beside: Mapping[str, NedType],
    ) -> NedType:
        body, where = declaration.body, declaration.where
        ned = NedType(name, declaration.kind, where)
        for base in declaration.extends:
            _inherit(ned, self._named(base, file, where, beside))
        for interface in declaration.like:
            ned.interfaces |= self._named(interface, file, where, beside).interfaces
        for inner in body.inner_types:
            if inner.kind != "channel":
                raise UnsupportedError(f"a {inner.kind} in a types: section", inner.where)
            full_name = f"{name}.{inner.name}"
            ned.inner_types[inner.name] = self._resolve(full_name, inner, file, ned.inner_types)
        if declaration.kind == "moduleinterface":
            ned.interfaces.add(name)

        for parameter in body.parameters:
            if is_pattern(parameter.name):
                ned.patterns.append(parameter)
            else:
                ned.parameters[parameter.name] = _declare(parameter, ned)
        for each in body.properties:
            earlier = ned.properties.get((each.name, each.label), each)
            ned.properties[each.name, each.label] = each._replace(
                values=earlier.values | each.values
            )
        for gate in body.gates:
            ned.gates[gate.name] = resize(gate, ned)
        for submodule in body.submodules:
            if any(submodule.name == each.name for each, _ in ned.submodules):
                raise InputError(f"there is already a submodule {submodule.name}", submodule.where)
            ned.submodules.append((submodule, file))
        ned.connections += body.connections
        for item in body.connections:
            for link in item.connections if isinstance(item, s.Group) else [item]:
                if channel := link.channel:
                    ned.channels[channel] = self._named(
                        channel.type_name, file, link.where, ned.inner_types
                    )
        ned.allows_unconnected |= body.allows_unconnected
        return ned


def _parsed(files: Sequence[Path], texts: Mapping[Path, str]) -> list[s.NedFile]:
    """Ours are cached apart from the user's, which change more often."""
    ours: dict[Path, str] = {}
    others: dict[Path, str] = {}
    for path in files:
        group = ours if str(path).startswith(f"{paths.NED}/") else others
        group[path] = texts[path] if path in texts else read_source(path)
    parsed = dict(zip([*ours, *others], parse_all(ours) + parse_all(others), strict=True))
    return [parsed[path] for path in files]


@cache
def _built_in() -> s.NedFile:
    return parse_all({Path("ned"): _BUILT_IN})[0]


def resize(gate: s.Gate, owner: NedType) -> s.Gate:
    """A gate's declaration, or the declared gate with the size that `gate` gives it."""
    if gate.direction:
        return gate
    if gate.name not in owner.gates:
        raise InputError(
            f"{owner.name} has no gate {gate.name}{suggest(gate.name, owner.gates)}", gate.where
        )
    return replace(owner.gates[gate.name], size=gate.size)


def declared_in(owner: NedType, parameter: s.Parameter) -> Declared:
    if parameter.name not in owner.parameters:
        hint = suggest(parameter.name, owner.parameters)
        raise InputError(f"{owner.name} has no parameter {parameter.name}{hint}", parameter.where)
    return owner.parameters[parameter.name]


def _inherit(ned: NedType, base: NedType) -> None:
    ned.interfaces |= base.interfaces
    ned.parameters |= base.parameters
    ned.patterns += base.patterns
    ned.properties |= base.properties
    ned.gates |= base.gates
    ned.submodules += base.submodules
    ned.connections += base.connections
    ned.channels |= base.channels
    ned.inner_types |= base.inner_types
    ned.allows_unconnected |= base.allows_unconnected


def _declare(parameter: s.Parameter, owner: NedType) -> Declared:
    if not parameter.type:
        inherited = declared_in(owner, parameter)
        return (
            replace(inherited, given=parameter.given, where=parameter.where)
            if parameter.given
            else inherited
        )
    properties = {each.name: each for each in parameter.properties}
    unit = properties["unit"].first() if "unit" in properties else ""
    choices = tuple(properties["enum"].values.get("", ())) if "enum" in properties else ()
    return Declared(
        parameter.name,
        parameter.type,
        unit,
        parameter.volatile,
        choices,
        parameter.given,
        parameter.where,
    )


def ned_files(root: Path) -> list[Path]:
    found = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(each for each in subfolders if not each.startswith("."))
        found += [
            Path(folder, name) for name in sorted(names) if name.endswith(".ned") and name[0] != "."
        ]
    return found
