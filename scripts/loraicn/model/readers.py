"""Finds out whether anything reads the values that ini lines give to compound modules."""

from loraicn.model.module import Blueprint, Module
from loraicn.model.settings import Usage


def note_readers(root: Module, usage: Usage) -> None:
    """A compound module only passes its values on, and another line may take their place."""
    # The inside of a copy reads what that of its original does.
    modules = list(root.built())
    blueprints = {module.blueprint for module in modules}
    is_opaque = any(map(may_read_others, blueprints))
    for blueprint in blueprints:
        lines = usage.read if is_opaque or blueprint.type.kind == "simple" else usage.passed_on
        lines.update([each.where for each in blueprint.assignments.values() if each.in_ini])

    # Backwards, from the structure of the network and from the values of its simple modules.
    pending = set(root.trace.reads)
    for module in modules:
        if module.type.kind == "simple":
            for _, inputs in module.reads.values():
                pending.update(inputs)
    done = set()
    while pending:
        done.add(read := pending.pop())
        module, name = read
        if name in module.values:
            usage.read.add(module.blueprint.assignments[name].where)
        if name in module.reads:
            pending |= set(module.reads[name][1]) - done


def may_read_others(blueprint: Blueprint) -> bool:
    """A component sees only its own parameters, but any other simple module can see them all."""
    return blueprint.type.kind == "simple" and not blueprint.type.has("component")
