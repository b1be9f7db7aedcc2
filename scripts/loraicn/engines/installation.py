"""Finds an installed OMNeT++, INET and FLoRa, and the libraries that `make omnetpp` built."""

from __future__ import annotations

import functools
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

from loraicn import paths
from loraicn.errors import InputError

BUILD = paths.ROOT / "build" / "omnetpp"


class Omnetpp(NamedTuple):
    version: str
    binaries: Path


class Addition(NamedTuple):
    """A library for OMNeT++ to load, and the folder of its NED files."""

    library: Path
    ned: Path


@functools.cache
def find_omnetpp() -> Omnetpp:
    tool = shutil.which("opp_configfilepath")
    if tool is None:
        raise InputError(
            "OMNeT++ was not found: opp_configfilepath is not on PATH; source its setenv script"
        )
    config = Path(
        subprocess.run([tool], capture_output=True, text=True, check=False).stdout.strip()
    )
    found = re.search(
        r"^OMNETPP_VERSION *= *((\d+)\.(\d+)\S*)",
        config.read_text() if config.is_file() else "",
        re.MULTILINE,
    )
    if found is None:
        raise InputError(f"OMNeT++ is not configured: {config} does not give its version")
    if int(found[2]) != 6 or int(found[3]) < 1:
        raise InputError(f"this is OMNeT++ {found[1]}, but loraicn needs 6.1 or a later 6.x")
    return Omnetpp(found[1], Path(tool).parent)


def additions(with_inet: bool) -> list[Addition]:
    """In the order of loading."""
    find_omnetpp()
    found = [Addition(_built("loraicn", ""), paths.NED)]
    if with_inet:
        found += frameworks()
        found.append(
            Addition(
                _built("loraicn_inet", ", with INET_ROOT and FLORA_ROOT set"),
                paths.NED_INET,
            )
        )
    return found


def frameworks() -> list[Addition]:
    """INET and FLoRa themselves, in the order of loading."""
    return [
        _framework("INET", "INET_ROOT", "inet/common/INETDefs.h", r"INET_VERSION\s+0x0405", "4.5"),
        _framework("flora", "FLORA_ROOT", "../Version", r"flora-1\.2\.", "1.2"),
    ]


def _library(folder: Path, name: str) -> Path | None:
    return next(
        (path for suffix in ("so", "dylib") if (path := folder / f"lib{name}.{suffix}").exists()),
        None,
    )


def _built(name: str, condition: str) -> Path:
    library = _library(BUILD, name)
    if library is None:
        raise InputError(
            f"the OMNeT++ library {name} is not built; run `make omnetpp` in a checkout{condition}"
        )
    return library


def _framework(
    name: str, variable: str, version_file: str, version_mark: str, version: str
) -> Addition:
    if not os.environ.get(variable):
        raise InputError(f"this study needs INET and FLoRa, but {variable} is not set")
    sources = Path(os.environ[variable]).resolve() / "src"
    if not (sources / version_file).is_file() or not re.search(
        version_mark, (sources / version_file).read_text()
    ):
        raise InputError(f"{variable} is {sources.parent}, which is not {name} {version}")
    library = _library(sources, name)
    if library is None:
        raise InputError(f"{name} in {sources.parent} is not built in release mode")
    return Addition(library, sources)
