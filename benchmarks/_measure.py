"""Runs a command of loraicn or another program, and measures it."""

import csv
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float  #: User plus system seconds, of all its processes.
    wall: float
    megabytes: float  #: At the peak of its largest process.


def measure(*arguments: object) -> Cost:
    return measure_program(sys.executable, "-m", "loraicn", *arguments)


def measure_program(*words: object) -> Cost:
    command = [str(word) for word in words]
    # An installed package has its bytecode.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    started = time.monotonic()
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, megabytes)


def median_of_three(*arguments: object, output: Path) -> Cost:
    costs = []
    for _ in range(3):
        shutil.rmtree(output, ignore_errors=True)
        costs.append(measure(*arguments, "-o", output))
    return sorted(costs)[1]


def first_run(folder: object) -> dict[str, str]:
    """Read in another process: a child's peak memory starts from that of its parent."""
    command = [sys.executable, "-m", "loraicn", "export", str(folder)]
    return next(csv.DictReader(subprocess.check_output(command, text=True).splitlines()))
