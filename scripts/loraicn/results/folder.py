"""A folder of results, and the manifest that says which runs belong in it."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from loraicn.errors import InputError, Location
from loraicn.model.iteration import variables_in
from loraicn.results.reader import read_scalar_file

MANIFEST = "campaign.json"
FORMAT = 1
#: The name of a file that `loraicn run` wrote: the configuration and the identity of the run.
OWN_FILE = re.compile(r"[\w@-]+-[0-9a-f]{16}\.(sca|vec|vci|err)")


@dataclass
class SweepRecord:
    """What the manifest says of one configuration."""

    description: str
    inputs: dict[str, str]  #: The text of the ini files and of the user's NED files.
    command: list[str]
    versions: dict[str, str]
    units: dict[str, str]  #: Of the variables whose unit stands behind the brace.
    stems: list[
        str
    ]  #: By run number, the name of its files; empty for a repetition that is not needed.
    variables: list[dict[str, str]]  #: By run number.


@dataclass
class Manifest:
    sweeps: dict[str, SweepRecord] = field(default_factory=dict)

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        path = folder / MANIFEST
        if not path.exists():
            return cls()
        try:
            content = json.loads(path.read_text(encoding="utf-8"))
            if content["format"] > FORMAT:
                raise InputError(
                    f"it has format {content['format']}, which needs a newer loraicn",
                    Location(str(path)),
                )
            return cls(
                {config: SweepRecord(**record) for config, record in content["sweeps"].items()}
            )
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise InputError(
                "it is damaged; delete it and run the study again, which keeps the results",
                Location(str(path)),
            ) from None

    def text(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n"


class StoredRun(NamedTuple):
    config: str
    number: int
    repetition: int
    variables: dict[str, str]
    path: Path  #: Of its scalar file, which a failed or missing run lacks.

    @property
    def state(self) -> str:
        if self.path.exists():
            return "done"
        return "failed" if self.path.with_suffix(".err").exists() else "missing"


def stored_runs(folder: Path) -> list[StoredRun]:
    """The runs of the manifest, and any that OMNeT++'s own tools put into the folder."""
    if not folder.is_dir():
        raise InputError("there is no such folder of results", Location(str(folder)))
    manifest = Manifest.read(folder)
    runs = [
        StoredRun(
            config,
            number,
            int(variables["repetition"]),
            {k: v for k, v in variables.items() if k != "repetition"},
            folder / f"{stem}.sca",
        )
        for config, record in manifest.sweeps.items()
        for number, (stem, variables) in enumerate(
            zip(record.stems, record.variables, strict=False)
        )
        if stem
    ]
    others = (
        path
        for path in folder.glob("*.sca")
        if not (manifest.sweeps and OWN_FILE.fullmatch(path.name))
    )
    runs += sorted(map(_described_by_header, others), key=lambda run: (run.config, run.number))
    if not runs:
        raise InputError("the folder has no .sca files", Location(str(folder)))
    return runs


def _described_by_header(path: Path) -> StoredRun:
    file = read_scalar_file(path)
    attributes = file.attributes
    order = [
        name for name in variables_in(attributes.get("iterationvars", "")) if name in file.variables
    ]
    variables = {name: file.variables[name] for name in (*order, *file.variables)}
    try:
        return StoredRun(
            attributes["configname"],
            int(attributes["runnumber"]),
            int(attributes["repetition"]),
            variables,
            path,
        )
    except (KeyError, ValueError):
        raise InputError("its header does not say which run it is", Location(str(path))) from None
