"""CPU time and memory for the reference points, against the authors' simulator.

All 54 points run as one sweep with one seed, `-j 1` and default recording. The time is user plus
system CPU of every process, start-up and result files included.
"""

import csv
import re
import shutil
import sys
import tempfile
from pathlib import Path

from _measure import Cost, measure_program, median_of_three

from loraicn import InputError, paths
from loraicn.engines.installation import additions

STUDY = paths.SIMULATIONS / "mappings"


def sweep(engine: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        return median_of_three(
            "run",
            STUDY / "reference.ini",
            "-j",
            1,
            "--engine",
            engine,
            output=Path(folder, "results"),
        )


def instructions() -> int:
    """Of the sweep on the embedded host, once Python's bytecode and our cache are there."""
    with tempfile.TemporaryDirectory() as folder:
        counts = Path(folder, "counts")
        measure_program(
            *("valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={counts}"),
            *(sys.executable, "-m", "loraicn", "run", STUDY / "reference.ini", "-j", 1),
            *("-o", Path(folder, "results")),
        )
        return int(re.findall(r"^summary: (\d+)", counts.read_text(), re.MULTILINE)[0])


def main() -> None:
    with (STUDY / "reference.csv").open() as file:
        rows = list(csv.DictReader(file))
    recorded = sum(float(row["cpu_s"]) for row in rows)
    print(f"recorded  {recorded:7.1f} s          {max(int(row['peak_mb']) for row in rows):4d} MB")
    for engine in ("embedded", "omnetpp"):
        try:
            if engine == "omnetpp":
                additions(with_inet=False)
        except InputError as error:
            print(f"{engine:9} not measured: {error}")
            continue
        seconds, _, megabytes = sweep(engine)
        print(f"{engine:9} {seconds:7.2f} s  1/{recorded / seconds:<5.0f} {megabytes:4.0f} MB")
    if shutil.which("valgrind"):
        print(f"embedded  {instructions() / 1e9:7.2f} G instructions")
    else:
        print("instructions not counted: valgrind is not installed")


if __name__ == "__main__":
    main()
