"""The command line that makes `opp_run` read a study as the embedded host does."""

from __future__ import annotations

import functools
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from loraicn.engines.installation import additions, find_omnetpp
from loraicn.engines.loading import write_copy
from loraicn.errors import InputError
from loraicn.model import option_names, projection, shared_object
from loraicn.model.bundle import Bundle, is_clean
from loraicn.model.ini import COMMAND_LINE, GENERAL, Entry
from loraicn.model.literals import QUOTED, quote, unquote
from loraicn.model.plugins import HEADER_SYMBOL
from loraicn.model.study import Study
from loraicn.model.sweep import Run

#: OMNeT++ reads these before it chooses a configuration.
_ONLY_IN_GENERAL = ("simtime-resolution", "simtime-scale", "ned-path", "load-libs", "image-path")


class OppCommand:
    def __init__(self, study: Study) -> None:
        self._study = study
        self.with_inet = study.library.foreign_import() is not None
        self.additions = additions(self.with_inet)

    @property
    def own_libraries(self) -> tuple[Path, ...]:
        """Those in `load-libs` that are no plug-ins, and so may extend OMNeT++ in any way."""
        return self._study.own_libraries.others

    @functools.cached_property
    def _plugins(self) -> list[Path]:
        plugins, ours = self._study.own_libraries.plugins, self.additions[0].library
        if plugins and HEADER_SYMBOL not in shared_object.parse(ours.read_bytes()).symbols:
            raise plugins[0].refusal(
                f"does not fit {ours}, which is of another version; run `make omnetpp` again"
            )
        return [write_copy(each, Path(self._folder.name)) for each in plugins]

    def check(self) -> None:
        """Raises for lines that the embedded host can follow, and OMNeT++ cannot."""
        for section in self._study.ini.sections.values():
            for entry in section.entries:
                if entry.key in _ONLY_IN_GENERAL and section.name not in (GENERAL, COMMAND_LINE):
                    raise InputError(f"OMNeT++ takes {entry.key} only in [General]", entry.where)
        for entry in self._study.overrides:
            if "#" in re.sub(QUOTED, "", entry.value):
                raise InputError("to OMNeT++, # would start a comment here", entry.where)

    def words(self, interface: str, options: dict[str, str], runs: Sequence[Run] = ()) -> list[str]:
        """`options` take the place of the study's own. Only `runs` will be done, if it has any."""
        # The user may edit the files while a campaign runs, so this is asked each time.
        study = self._study if is_clean(self._study) else self._copy
        roots = dict.fromkeys([*study.ned_roots, *(each.ned for each in self.additions)])
        libraries = [*(each.library for each in self.additions), *self.own_libraries]
        libraries += self._plugins
        files = [*self._overrides_as_file(study, runs), study.ini.path.resolve()]
        given = {
            **{each.key: each.value for each in reversed(study.overrides) if _is_plain(each)},
            **self._generator(),
            **self._event_log(interface),
            "ned-path": ";".join(map(str, roots)),
            # The file's own load-libs is blanked: in a copy of a shipped study it leads nowhere.
            # OMNeT++ 6.1 refuses an empty value here, and crashes on a file name.
            "load-libs": " ",
            **options,
        }
        return [
            str(find_omnetpp().binaries / "opp_run"),
            *("-u", interface, "-c", study.sweep.config),
            *(word for path in files for word in ("-f", str(path))),
            *(word for library in libraries for word in ("-l", str(library))),
            *(f"--{key}={value}" for key, value in given.items()),
        ]

    @functools.cached_property
    def _folder(self) -> tempfile.TemporaryDirectory[str]:
        return tempfile.TemporaryDirectory(prefix="loraicn-")

    @functools.cached_property
    def _copy(self) -> Study:
        """The study as it was read, in files that OMNeT++ can read."""
        return Study(Bundle.of(self._study).unpack(Path(self._folder.name, "copy")))

    def _overrides_as_file(self, study: Study, runs: Sequence[Run]) -> list[Path]:
        """On its command line, OMNeT++ would sort them by key and not unroll their iterations."""

        def value(entry: Entry) -> str:
            tables = study.sweep.tables.get(entry)
            if tables is None:
                return entry.value
            # OMNeT++ copies the line into every result file, so it holds only the tables in need.
            own = [study.sweep.runs[run.number] for run in runs] or study.sweep.runs
            return tables.as_expression(entry.value, (run.table_name(entry) for run in own))

        lines = [f"{each.key} = {value(each)}\n" for each in study.overrides if not _is_plain(each)]
        if shared := projection.projection_of(study.sweep):
            lines.append(f"**.{projection.PARAMETER} = {quote(shared.text)}\n")
        if not lines:
            return []
        path = Path(self._folder.name, "overrides.ini")
        path.write_text("".join([f"[{study.sweep.config}]\n", *lines]), encoding="utf-8")
        return [path]

    def _generator(self) -> dict[str, str]:
        """A class of the user's choice is kept if there may be foreign modules to draw from it."""
        plugins = self._study.own_libraries.plugins
        is_open = (
            self.with_inet or self.own_libraries or any(each.needs_omnetpp for each in plugins)
        )
        is_kept = is_open and self._study.sweep.find("rng-class")
        return {} if is_kept else {"rng-class": option_names.STREAM_CLASS}

    def _event_log(self, interface: str) -> dict[str, str]:
        """Cmdenv works in a scratch folder, where a log without a name of its own would be lost."""
        entry = self._study.sweep.find("eventlog-file")
        if entry is None:
            return {"record-eventlog": "false"} if interface == "Cmdenv" else {}
        return {"eventlog-file": quote(str(entry.path(unquote(entry.value)).absolute()))}


def _is_plain(entry: Entry) -> bool:
    """An option with a fixed value, for which the order of entries does not matter."""
    return "." not in entry.key and "${" not in entry.value
