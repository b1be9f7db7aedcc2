"""Checks that the keys of an ini file name something that exists."""

from collections.abc import Collection

from loraicn.errors import InputError, suggest
from loraicn.model import option_names, options
from loraicn.model.foreign import our_name
from loraicn.model.leniency import omnetpp_refuses
from loraicn.model.patterns import checked_pattern, last_part, pattern
from loraicn.model.sweep import Sweep


def check_names(sweep: Sweep, parameters: Collection[str]) -> None:
    """`parameters` are those of every module type, whether this network uses it or not."""
    for entry in sweep.entries:
        with sweep.leniencies.at(entry.where):
            checked_pattern(entry.key)
            if option_names.is_stray(entry.key):
                _note_stray(entry.key)
            else:
                _check_name(entry.key, parameters)


def _note_stray(key: str) -> None:
    name = last_part(key)
    if option_names.is_host_specific(name):
        advice = f"write {name}" if "." in key else f"write **.{name}"
    else:
        known = option_names.PER_OBJECT if "." in key else option_names.OF_RUNS
        advice = f"remove it{suggest(name, known)}"
    omnetpp_refuses(f"the option {key}, which has no effect", advice)


def _check_name(key: str, parameters: Collection[str]) -> None:
    name = last_part(key)
    if options.is_incidental(name) or options.needs_omnetpp(name):
        if "." in key and name in option_names.INCIDENTAL:
            raise InputError(
                f"{name} is an option of the whole run; write it without {key[: -len(name)]}"
            )
    elif "." not in key:
        if name in parameters or name in option_names.PER_OBJECT:
            raise InputError(f"{name} needs a module path; did you mean **.{name}?")
        if name not in option_names.SIGNIFICANT:
            known = [*option_names.OF_RUNS, *(f"**.{each}" for each in parameters)]
            raise InputError(f"{name} is not an option{suggest(name, known)}")
    elif not (
        name in option_names.PER_OBJECT
        or name in parameters
        or any(map(pattern(name).matches, parameters))
    ):
        if name in option_names.SIGNIFICANT:
            raise InputError(
                f"{name} is an option of the whole run; write it without {key[: -len(name)]}"
            )
        hint = our_name(name) or suggest(
            name, option_names.PER_OBJECT if "-" in name else [*parameters, "typename"]
        )
        raise InputError(f"no module type has a parameter {name}{hint}")
