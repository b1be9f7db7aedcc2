"""Copies a shipped study, with all that it includes, for a user to change."""

import re
from pathlib import Path

from loraicn import paths
from loraicn.errors import InputError, Location, suggest, writing
from loraicn.model.ini import IniFile


def new(folder: str | Path, study: str = "templates") -> Path:
    """Returns the new ini file. No file is overwritten."""
    studies = sorted(path.parent.name for path in paths.SIMULATIONS.glob("*/omnetpp.ini"))
    if study not in studies:
        hint = suggest(study, studies) or f"; there are {', '.join(studies)}"
        raise InputError(f"there is no study {study}{hint}")
    origin, target = paths.SIMULATIONS / study, Path(folder)
    sources = [*IniFile(origin / "omnetpp.ini").files, *origin.glob("*.ned"), *origin.glob("*.csv")]
    for source in sources:
        if (target / source.name).exists():
            raise InputError("it exists already", Location(str(target / source.name)))
    for source in sources:
        text = source.read_text(encoding="utf-8")
        if source.suffix == ".ini":
            text = re.sub(r"(?m)^include \S*/", "include ", text)
            text = re.sub(
                r"(?m)^(ned-path|load-libs).*",
                lambda line: line[0].replace("../..", str(paths.ROOT)),
                text,
            )
        with writing(target / source.name):
            (target / source.name).write_text(text, encoding="utf-8")
    return target / "omnetpp.ini"
