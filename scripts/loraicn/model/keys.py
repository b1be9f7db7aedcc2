"""Checks the keys of an ini file: errors for names that do not exist, warnings for dead lines."""

from collections.abc import Collection, Iterator

from loraicn.errors import InputError, suggest
from loraicn.model import options
from loraicn.model.ini import Entry
from loraicn.model.patterns import last_part, pattern
from loraicn.model.settings import Usage
from loraicn.model.sweep import Sweep


def check_names(sweep: Sweep, parameters: Collection[str]) -> None:
    """`parameters` are those of every module type, whether this network uses it or not."""
    for entry in sweep.entries:
        try:
            pattern(entry.key)
            _check_name(entry.key, parameters)
        except InputError as error:
            raise error.at(entry.where) from None


def _check_name(key: str, parameters: Collection[str]) -> None:
    name = last_part(key)
    if options.is_incidental(name) or options.needs_omnetpp(name):
        if "." in key and name in options.INCIDENTAL:
            raise InputError(
                f"{name} is an option of the whole run; write it without {key[: -len(name)]}"
            )
    elif "." not in key:
        if name in parameters or name in options.PER_OBJECT:
            raise InputError(f"{name} needs a module path; did you mean **.{name}?")
        if name not in options.SIGNIFICANT:
            known = [
                *options.SIGNIFICANT,
                *options.INCIDENTAL,
                *(f"**.{each}" for each in parameters),
            ]
            raise InputError(f"{name} is not an option{suggest(name, known)}")
    elif name not in options.PER_OBJECT and not any(map(pattern(name).matches, parameters)):
        if name in options.SIGNIFICANT:
            raise InputError(
                f"{name} is an option of the whole run; write it without {key[: -len(name)]}"
            )
        hint = suggest(name, options.PER_OBJECT if "-" in name else [*parameters, "typename"])
        raise InputError(f"no module type has a parameter {name}{hint}")


def dead_lines(sweep: Sweep, usage: Usage) -> Iterator[str]:
    """Warnings about the lines of the user's own file that had no effect in any run."""
    first: dict[tuple[str, str], Entry] = {}
    for entry in sweep.entries:
        twin = first.setdefault((entry.section, entry.key), entry)
        is_own = entry.where.file == str(sweep.ini.path) or not entry.where.line
        if entry.where in usage.applied or not is_own:
            continue
        hider = twin if twin is not entry else usage.hidden_by.get(entry.where)
        name = last_part(entry.key)
        subject = f"{entry.where}: {entry.key}"
        # Overriding a base section, or from the command line, is what those are for.
        if hider and hider.section == entry.section:
            yield f"{subject} is hidden by {hider.key} at {hider.where}; the first match wins"
        elif not hider and entry.where in usage.fixed_at:
            yield f"{subject} has no effect; {usage.fixed_at[entry.where]} fixes the value"
        elif not hider and "." in entry.key and name in usage.paths and name != "typename":
            owner = usage.paths[name].partition(".")[2] or "the network"
            yield f"{subject} matches no module; {name} is a parameter of {owner}, so try **.{name}"
