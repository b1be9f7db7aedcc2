"""Works out what modules in one place of a network have in common."""

from __future__ import annotations

from dataclasses import replace
from weakref import WeakKeyDictionary

from loraicn.errors import InputError, Location
from loraicn.model import syntax as s
from loraicn.model.assignments import Place, assign
from loraicn.model.conversion import Setting, check_type, to_setting
from loraicn.model.expressions import Scope, evaluate, needs_scope
from loraicn.model.library import NedType, resize
from loraicn.model.module import Blueprint
from loraicn.model.settings import Settings
from loraicn.model.statistics import recordings_of
from loraicn.model.sweep import Run, Sweep

#: The ini lines that a place depends on, and its blueprint for each combination of their values.
_Known = tuple[list[Location], dict[tuple[str, ...], Blueprint]]
_KNOWN: WeakKeyDictionary[Sweep, dict[tuple[Place, ...], _Known]] = WeakKeyDictionary()
_MAX_VARIANTS = 256


def _lacks_component(ned: NedType) -> bool:
    """A type that extends Component and names no class could not run under OMNeT++ either."""
    host_class = ned.properties["class", ""].first() if ned.has("class") else ""
    return host_class.endswith("loraicn::opp::Adapter") and not ned.component


class Blueprints:
    """The runs of a sweep differ only in values, so most of their blueprints are the same."""

    def __init__(self, run: Run, settings: Settings) -> None:
        self._settings = settings
        self._leniencies = run.sweep.leniencies
        self._values = {entry.where: entry.value for entry in run.entries}
        self._known = _KNOWN.setdefault(run.sweep, {})

    def of(self, ancestry: list[Place], ned: NedType, path: str) -> Blueprint:
        lines, variants = self._known.get(tuple(ancestry), ([], {}))
        blueprint = variants.get(tuple(self._values[where] for where in lines))
        if blueprint is None:
            self._settings.consulted = lines = []
            blueprint = self._make(ancestry, ned, path)
            self._settings.consulted = []
            if len(variants) < _MAX_VARIANTS:
                variants[tuple(self._values[where] for where in lines)] = blueprint
            self._known[tuple(ancestry)] = lines, variants
        return replace(blueprint, shared=blueprint, children={}, type_choices={})

    def _make(self, ancestry: list[Place], ned: NedType, path: str) -> Blueprint:
        if _lacks_component(ned):
            raise InputError(f"{ned.name} needs @component to name its C++ class", ned.where)
        assignments = assign(ancestry, ned, path, self._settings)
        constants: dict[str, Setting] = {}
        for name, (expression, where, *_) in assignments.items():
            with self._leniencies.at(where, name):
                check_type(expression, ned.parameters[name])
                if not needs_scope(expression):
                    value = evaluate(expression, Scope())
                    constants[name] = to_setting(value, ned.parameters[name])
        declaration = ancestry[-1].declaration
        body = declaration.body if declaration else s.Body()
        gates = ned.gates | {gate.name: resize(gate, ned) for gate in body.gates}
        variables = [name for name in assignments if name not in constants]
        return Blueprint(
            ned, assignments, constants, gates, recordings_of(ned, path, self._settings), variables
        )
