"""Finds the lines of a study that set nothing, and the labels that such lines leave untrue."""

from __future__ import annotations

from collections.abc import Iterator

from loraicn import paths
from loraicn.errors import InputError, Location, UnsupportedError
from loraicn.model import option_names
from loraicn.model.axes import covering
from loraicn.model.ini import COMMAND_LINE, Entry
from loraicn.model.network import Network, TooLargeError
from loraicn.model.patterns import last_part
from loraicn.model.settings import Usage, usage_of
from loraicn.model.source import read_source
from loraicn.model.study import Study
from loraicn.model.sweep import Sweep

#: The search through other configurations gives a line the benefit of the doubt after this.
_MODULES_TO_SEARCH = 50_000
#: `loraicn bridge` adds these modules to a study, so lines for them have a use that no run shows.
_EXTERNAL = str(paths.NED / "loraicn" / "external")
_UNREAD = "sets a value that nothing reads; other settings have taken its place or need none"


class Lines:
    """What became of the lines of one sweep.

    `usage` is None if its networks cannot be built here. Then only a repeated key is known to lose.
    """

    def __init__(self, sweep: Sweep, usage: Usage | None) -> None:
        self.sweep = sweep
        self._usage = usage

    def hider(self, entry: Entry) -> Entry | None:
        """The entry that wins, if this one wins nowhere."""
        if (first := self.sweep.find(entry.key)) and first.where != entry.where:
            return first
        if self._usage is None or entry.where in self._usage.applied:
            return None
        return self._usage.hidden_by.get(entry.where)

    def sets_nothing(self, entry: Entry) -> bool:
        if self.hider(entry):
            return True
        name = last_part(entry.key)
        # Which scalars a component records by hand is not known before the run has ended.
        is_traced = "." in entry.key and not (
            option_names.is_host_specific(name) or name == "scalar-recording"
        )
        return is_traced and self._usage is not None and entry.where not in self._usage.applied

    def complaint(self, entry: Entry) -> str | None:
        """Why the entry sets nothing, unless that is as it should be."""
        if not self.sets_nothing(entry):
            return _UNREAD if self._is_unread(entry) else None
        if hider := self.hider(entry):
            # Overriding a base section or an included file is what those are for.
            overrides = hider.section != entry.section or (
                entry.section != COMMAND_LINE
                and entry.where.file not in (hider.where.file, *map(str, self.sweep.ini.named))
            )
            if overrides:
                return None
            return f"is hidden by {hider.key} at {hider.where}; the first match wins"
        assert self._usage
        name = last_part(entry.key)
        if entry.where in self._usage.fixed_at:
            return f"has no effect; {self._usage.fixed_at[entry.where]} fixes the value"
        if name == "typename":
            return "matches no submodule whose type can be chosen"
        if "-" in name:
            return "matches no statistic that is recorded in this way"
        if name not in self._usage.paths:
            return f"matches no module; none in the selected runs has a parameter {name}"
        owner = self._usage.paths[name].partition(".")[2] or "the network"
        advice = "check the path and its index" if "[" in entry.key else f"try **.{name}"
        return f"matches no module; {name} is a parameter of {owner}, so {advice}"

    def _is_unread(self, entry: Entry) -> bool:
        """Below the first section or `--set`, that may be what a line above it was written for."""
        usage, first = self._usage, self.sweep.entries[0]
        return (
            usage is not None
            and entry.section == first.section
            and entry.where in usage.passed_on
            and entry.where not in usage.read
        )

    def untrue_labels(self) -> Iterator[tuple[Location, str]]:
        """Variables that still label the runs, although another entry has replaced their values."""
        sweep = self.sweep
        for entry in sweep.entries:
            if not (sweep.variables_in(entry) and (hider := self.hider(entry))):
                continue
            # A configuration may take the variables of its base and put them to another use.
            heirs = [hider] if hider.section == COMMAND_LINE else sweep.entries
            used = {
                name
                for each in heirs
                if not self.sets_nothing(each) and each.key not in option_names.INCIDENTAL
                for name in sweep.variables_in(each)
            }
            defined = [name for name, each in sweep.iterations.items() if each.where == entry.where]
            for name in defined:
                if name not in used and entry.key not in option_names.INCIDENTAL:
                    yield (
                        entry.where,
                        f"{hider.where}: {hider.key} hides the values of ${name} at {entry.where}, "
                        "so the runs are labelled with values that they do not use; "
                        "change that line, or choose runs with -r",
                    )


def dead_lines(study: Study, lines: Lines) -> dict[Location, str]:
    """A warning for each line of the user's that sets nothing and serves no other configuration."""
    bridged = {
        each.name for each in study.library.declarations() if each.where.file.startswith(_EXTERNAL)
    }
    suspects = {
        each: why
        for each in study.sweep.entries
        if (why := lines.complaint(each))
        and (lines.hider(each) or last_part(each.key) not in bridged)
    }
    suspects |= dict.fromkeys(_lost_on_inet(study), "has no effect on INET's nodes and medium")
    shipped = {file for file in {each.where.file for each in suspects} if _is_shipped(study, file)}
    warnings = {
        entry.where: f"{entry.where}: {entry.key} {complaint}"
        for entry, complaint in suspects.items()
        if entry.where.file not in shipped
    }
    for where in _used_elsewhere(study, set(warnings)):
        del warnings[where]
    return warnings


def _lost_on_inet(study: Study) -> list[Entry]:
    """Our INET networks cannot be built here, but are known to lack our medium and link layers."""
    network = study.sweep.find("network")
    if not (network and network.value.lstrip('"').startswith("loraicn.inet.")):
        return []
    names = {"linkLayer", *study.library.type("loraicn.phy.Medium").parameters}
    keys = {f"{start}.{name}" for name in names for start in ("*", "**", "*.medium", "**.medium")}
    return [each for each in study.sweep.entries if each.key in keys and each.value != '"dsme"']


def idle_overrides(network: Network) -> list[str]:
    """For the commands that look at a single run, where the file's lines may serve other runs.

    They set no campaign up, so this is also where they hear of the forms that OMNeT++ refuses.
    """
    sweep = network.run.sweep
    lines = Lines(sweep, network.settings.usage)
    return sweep.leniencies.warnings() + [
        f"{entry.where}: {entry.key} {why}"
        for entry in sweep.entries
        if entry.section == COMMAND_LINE and (why := lines.complaint(entry))
    ]


def _is_shipped(study: Study, file: str) -> bool:
    """A file of ours, or an unchanged copy of one, holds no line of the user's."""
    return any(
        read_source(ours) == study.ini.sources.read(path)
        for path in study.ini.files
        if str(path) == file
        for ours in paths.SIMULATIONS.glob("*/*.ini")
        if ours.name == path.name
    )


def _used_elsewhere(study: Study, suspects: set[Location]) -> set[Location]:
    """Builds networks of the other configurations that have these lines, until each has a use."""
    unused, room = set(suspects), _MODULES_TO_SEARCH
    for config in study.ini.configs():
        if not unused or config == study.sweep.config:
            continue
        open_lines: list[Entry] = []
        try:
            sweep = Sweep(study.ini, config)
            open_lines = [entry for entry in sweep.entries if entry.where in unused]
            lines = Lines(sweep, usage_of(sweep))
            for run in covering(sweep.runs if open_lines else ()):
                room -= Network(run, study.library, room).size + 1
                unused -= {entry.where for entry in open_lines if not lines.complaint(entry)}
                if unused.isdisjoint(entry.where for entry in open_lines):
                    break
        except (UnsupportedError, TooLargeError):
            unused -= {entry.where for entry in open_lines}
        except InputError:
            pass  # A configuration that cannot run uses no line.
    return suspects - unused
