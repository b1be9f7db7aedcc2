"""A folder of results, and the runs in it."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from loraicn.errors import InputError, Location
from loraicn.results import bridged
from loraicn.results.manifest import MANIFEST, Manifest
from loraicn.results.reader import ScalarFile, read_runs, read_scalar_file, read_vectors
from loraicn.results.wholeness import damaged_file

#: The name of a file that `loraicn run` wrote: the configuration and the identity of the run.
OWN_FILE = re.compile(r"[\w@-]+-[0-9a-f]{16}\.(sca|vec|vci|err)")
#: The subfolder for the results that no run has any more.
STALE = "stale"


class StoredRun(NamedTuple):
    config: str
    number: int
    repetition: int
    variables: dict[str, str]
    path: Path  #: Of its scalar file, which a failed or missing run lacks.
    part: ScalarFile | None = None  #: Its share of that file, if the file holds several runs.

    @property
    def state(self) -> str:
        if self.path.exists():
            return "done"
        return "failed" if self.path.with_suffix(".err").exists() else "missing"

    def read(self) -> ScalarFile:
        return self.part or read_scalar_file(self.path)

    def points(self) -> Iterator[tuple[str, str, float, float]]:
        """Module, name, time and value of all that its vectors hold."""
        if damaged := damaged_file(self.path):
            raise InputError(
                "this result file is cut short or missing; run the study again to replace it",
                Location(str(damaged)),
            )
        if (vectors := self.path.with_suffix(".vec")).exists():
            yield from read_vectors(vectors, self.part.run_id if self.part else None)


class Folder:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            raise InputError("there is no such folder of results", Location(str(path)))
        self.path = path
        self.manifest = Manifest.read(path)
        # As text, since making and sorting thousands of paths takes longer than reading them.
        self._scalar_files = set(glob.glob("*.sca", root_dir=path, include_hidden=True))  # noqa: PTH207
        #: Those that the manifest has a file name for, and any that OMNeT++'s own tools put here.
        self.runs = [
            StoredRun(
                config,
                number,
                int(variables["repetition"]),
                {name: value for name, value in variables.items() if name != "repetition"},
                path / f"{stem}.sca",
            )
            for config, record in self.manifest.sweeps.items()
            for number, stem, variables in record.named_runs()
        ]
        self.runs += sorted(self._foreign_runs(), key=lambda run: (run.config, run.number))
        if not self.runs:
            raise InputError("the folder has no .sca files", Location(str(path)))
        self._tell_bridge_runs_apart()

    def _tell_bridge_runs_apart(self) -> None:
        """They are repetitions neither of those with other settings nor of simulated runs."""
        own = [run for run in self.runs if bridged.BRIDGE_FILE.fullmatch(run.path.name)]
        for config in {run.config for run in own}:
            runs = [run for run in own if run.config == config]
            values = bridged.distinctions([run.read() for run in runs])
            if not values and sum(run.config == config for run in self.runs) > len(runs):
                values = ["default"] * len(runs)
            for run, value in zip(runs, values or (), strict=False):
                run.variables[bridged.VARIABLE] = value

    def unclaimed_files(self) -> list[Path]:
        """Results of `loraicn run` that the manifest does not know, as when they were copied in."""
        claimed = {run.path.name for run in self.runs}
        names = self._scalar_files - claimed if self.manifest.sweeps else ()
        return [self.path / name for name in sorted(names) if OWN_FILE.fullmatch(name)]

    def _foreign_runs(self) -> list[StoredRun]:
        has_manifest = bool(self.manifest.sweeps)
        here = [
            name for name in self._scalar_files if not (has_manifest and OWN_FILE.fullmatch(name))
        ]
        found = [run for name in sorted(here) for run in _runs_in(self.path / name)]
        if not has_manifest:
            found += self._runs_below(only_subdivided=bool(here))
        # A file that opp_scavetool has merged may lie beside those that it was made from.
        seen = {run.read().run_id for run in self.runs if found and run.state == "done"}
        runs = []
        for run_id, run in sorted(found, key=lambda each: each[1].part is not None):
            if run.part is None or run_id not in seen:
                seen.add(run_id)
                runs.append(run)
        return runs

    def _runs_below(self, only_subdivided: bool) -> Iterator[tuple[str, StoredRun]]:
        """OMNeT++ fills subfolders after `resultdir-subdivision`, or a variable in `result-dir`."""
        homes: dict[tuple[object, ...], Path] = {}
        for path in _scalar_files_below(self.path):
            # Beside results at the top, a subfolder may be anything, such as an earlier attempt.
            if only_subdivided and b"resultdir-subdivision true" not in path.read_bytes():
                continue
            for run_id, run in _runs_in(path):
                key = (run.config, run.repetition, *run.variables.items())
                if homes.setdefault(key, path.parent) != path.parent:
                    raise InputError(
                        f"{homes[key]} and {path.parent} both hold run {run.number} of"
                        f" {run.config}, so they are different studies; name one of them",
                        Location(str(self.path)),
                    )
                yield run_id, run


def _scalar_files_below(folder: Path) -> Iterator[Path]:
    """Without the subfolders that are campaigns of their own."""
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if name != STALE and name[0] != "." and not Path(parent, name, MANIFEST).exists()
        )
        if Path(parent) != folder:
            yield from (Path(parent, name) for name in sorted(names) if name.endswith(".sca"))


def _runs_in(path: Path) -> Iterator[tuple[str, StoredRun]]:
    """Each with the id that OMNeT++ gave it."""
    parts = read_runs(path)
    for part in parts:
        try:
            run = StoredRun(
                part.attributes["configname"],
                int(part.attributes["runnumber"]),
                int(part.attributes["repetition"]),
                part.variables,
                path,
                part if len(parts) > 1 else None,
            )
        except (KeyError, ValueError):
            raise InputError(
                "its header does not say which run it is",
                Location(str(path), part.lines_before + 1),
            ) from None
        yield part.run_id, run
