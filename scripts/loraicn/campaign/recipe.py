"""Keeps all that a configuration was run from in its folder of results, and gets it out again.

The inputs lie in an archive, because loose NED files would be declared a second time whenever the
folder of results is inside that of the study.
"""

from __future__ import annotations

import dataclasses
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from loraicn.campaign.identity import READS_A_FILE, digest, prefix_of
from loraicn.campaign.store import Store
from loraicn.errors import InputError, Location, suggest, writing
from loraicn.model import plugins
from loraicn.model.bundle import Bundle, origins_of
from loraicn.model.literals import quote
from loraicn.model.study import Request, Study
from loraicn.model.tables import Tables
from loraicn.results.manifest import MANIFEST, Manifest

_FOLDER = "inputs"
_INDEX = "study.json"
_FORMAT = 1
_MAX_BYTES = 1 << 30


def archive_of(folder: Path, config: str) -> Path:
    name = config if prefix_of(config) == config else f"{prefix_of(config)}-{digest(config)}"
    return folder / _FOLDER / f"{name}.zip"


def keep_inputs(study: Study, settings: str, store: Store, warn: Callable[[str], None]) -> None:
    """`settings` is the digest by which the manifest knows this state of the study."""
    bundle = Bundle.of(study)
    files: dict[str, bytes] = {}
    documents: dict[str, str] = {}
    for number, (names, path, where) in enumerate(_documents(study)):
        try:
            files[member := f"documents/{number}/{path.name}"] = path.read_bytes()
        except (OSError, ValueError):
            warn(f"{where}: the results will lack {names[0]}, which cannot be read as a file")
        else:
            documents |= dict.fromkeys(names, member)
    own = study.own_libraries
    contents = [(each.path, each.content) for each in own.plugins]
    contents += [(path, path.read_bytes()) for path in own.others]
    libraries = {f"libraries/{n}/{path.name}": each for n, (path, each) in enumerate(contents)}
    index = {
        "format": _FORMAT,
        "settings": settings,
        "study": dataclasses.asdict(dataclasses.replace(bundle, libraries=plugins.Libraries())),
        "documents": documents,
        "libraries": list(libraries),
        "origins": origins_of(study),
    }
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in {_INDEX: json.dumps(index).encode(), **files, **libraries}.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    path = archive_of(store.path, study.sweep.config)
    with writing(path):
        store.write(f"{_FOLDER}/{path.name}", content.getvalue())


def _documents(study: Study) -> Iterator[tuple[list[str], Path, Location]]:
    """The files that OMNeT++ reads for itself, each with the names that a bundle may give it."""
    for entry in study.sweep.entries:
        for name in READS_A_FILE.findall(entry.value):
            path = entry.path(name).resolve()
            yield [name, str(path)], path, entry.where
    for file, text in study.own_ned.items():
        for name in READS_A_FILE.findall(re.sub(r"(?m)^\s*//.*", "", text)):
            yield [name], file.parent / name, Location(str(file))


def configs_of(folder: Path, wanted: tuple[str, ...] = ()) -> list[str]:
    """Those of the folder's configurations that are asked for, or all."""
    if not folder.is_dir():
        raise InputError("there is no such folder of results", Location(str(folder)))
    known = list(Manifest.read(folder).sweeps)
    if not known:
        raise InputError(
            f"it has no {MANIFEST}, so nothing says which study its results come from",
            Location(str(folder)),
        )
    for name in wanted:
        if name not in known:
            hint = suggest(name, known) or f"; it has {', '.join(known)}"
            raise InputError(f"there is no configuration {name}{hint}", Location(str(folder)))
    return list(dict.fromkeys(wanted)) or known


def unpack_inputs(folder: Path, config: str, into: Path) -> Request:
    """The request for the very study that gave the folder its results of this configuration."""
    path = archive_of(folder, config)
    where = Location(str(path))
    if not path.is_file():
        raise InputError(
            "this file is missing, as in the results of loraicn 0.1.0, so the folder cannot run"
            f" again; {MANIFEST} has the text of the study and its command",
            where,
        )
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > _MAX_BYTES:
                raise InputError(f"it holds more than the limit of {_MAX_BYTES >> 30} GiB", where)
            index = json.loads(archive.read(_INDEX))
            if index["format"] > _FORMAT:
                raise InputError(f"its format {index['format']} needs a newer loraicn", where)
            if index["settings"] != Manifest.read(folder).sweeps[config].versions.get("settings"):
                raise InputError(
                    f"these are not the inputs of the results that {MANIFEST} lists;"
                    " run the study into the folder again",
                    where,
                )
            return _unpacked(index, archive, into)
    except (zipfile.BadZipFile, zlib.error, ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            "it is damaged; running the study into the folder again replaces it", where
        ) from None


def with_origins(message: str, folder: Path, config: str, into: Path) -> str:
    """A message about unpacked inputs, with the user's files and lines in place of their copies."""
    copy = re.compile(rf"{re.escape(str(into))}/(.+?\.(?:ini|ned))(:\d+)?")
    if not copy.search(message):
        return message
    path = archive_of(folder, config)
    with zipfile.ZipFile(path) as archive:
        origins = json.loads(archive.read(_INDEX)).get("origins", {})

    def origin(found: re.Match[str]) -> str:
        name, line = found[1], found[2] or ""
        return str(origins.get(name + line) or f"{origins.get(name, path / name)}{line}")

    return copy.sub(origin, message)


def _unpacked(index: dict[str, Any], archive: zipfile.ZipFile, into: Path) -> Request:
    def extracted(member: str) -> str:
        return quote(archive.extract(member, into))

    documents = {name: extracted(member) for name, member in index["documents"].items()}

    def relocated(text: str) -> str:
        return READS_A_FILE.sub(
            lambda call: call[0].replace(f'"{call[1]}"', documents.get(call[1], f'"{call[1]}"')),
            text,
        )

    def lines(text: list[str]) -> list[str]:
        """The line for the libraries is left blank, so that the others keep their numbers."""
        return ["" if each.startswith(f"{plugins.KEY}=") else relocated(each) for each in text]

    fields = index["study"]
    overrides = list(filter(None, lines(fields["overrides"])))
    if index["libraries"]:
        overrides.append(f"{plugins.KEY}={' '.join(map(extracted, index['libraries']))}")
    bundle = Bundle(
        config=fields["config"],
        ini="\n".join(lines(fields["ini"].split("\n"))),
        overrides=tuple(overrides),
        ned=tuple((_inside(name), relocated(text)) for name, text in fields["ned"]),
        roots=tuple(map(_inside, fields["roots"])),
        folder=_inside(fields["folder"]),
        with_inet=bool(fields["with_inet"]),
        tables=tuple(
            Tables(each["key"], tuple(map(tuple, each["texts"]))) for each in fields["tables"]
        ),
        libraries=plugins.Libraries(),
    )
    # The libraries are read from their files, which checks that they fit this version.
    return dataclasses.replace(bundle.unpack(into), libraries=None)


def _inside(name: str) -> str:
    """A folder may come from anyone, and must not write outside the place that it is given."""
    if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
        raise ValueError(name)
    return name
