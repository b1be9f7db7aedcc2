"""Runs clang-tidy on every C++ file that can be compiled here."""

import os
import shutil
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nanobind


def flags_by_file() -> dict[Path, list[str]]:
    own = [
        "-std=c++20",
        "-Isrc",
        "-isystem",
        nanobind.include_dir(),
        "-isystem",
        sysconfig.get_path("include"),
    ]
    flags = {
        path: own
        for root in ("src/core", "src/embedded", "tests")
        for path in Path(root).rglob("*.cc")
    }
    if not shutil.which("opp_configfilepath"):
        print("clang-tidy: src/omnetpp is left out, because OMNeT++ is not installed")
        return flags
    command = ["make", "--silent", "-f", "src/omnetpp/Makefile", "flags"]
    theirs = subprocess.check_output(command, text=True).split()
    with_inet = "INET_ROOT" in os.environ and "FLORA_ROOT" in os.environ
    return flags | {
        path: theirs
        for path in Path("src/omnetpp").rglob("*.cc")
        if with_inet or "inet" not in path.parts
    }


def passes(path: Path, flags: list[str]) -> bool:
    result = subprocess.run(
        ["clang-tidy", "--quiet", path, "--", *flags], capture_output=True, text=True, check=False
    )
    print(result.stdout, end="", flush=True)
    return result.returncode == 0


if __name__ == "__main__":
    files = flags_by_file()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(passes, files, files.values())).count(False)
    print(f"clang-tidy: {failures} of {len(files)} files have findings")
    sys.exit(failures > 0)
