"""CPU time and memory for the reference points, against the authors' simulator.

All 54 points run as one sweep with one seed, `-j 1` and default recording. The time is user plus
system CPU of every process, start-up and result files included.
"""

import csv
import os
import subprocess
import sys
import tempfile

from loraicn import InputError, paths
from loraicn.engines.installation import additions

STUDY = paths.SIMULATIONS / "mappings"
REPEATS = 3


def measure(engine: str) -> tuple[float, float]:
    """Seconds of CPU, and the peak megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["run", str(STUDY / "reference.ini"), "-j", "1", "-o", folder, "--engine", engine]
        process = subprocess.Popen(
            [sys.executable, "-m", "loraicn", *command], stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"loraicn {' '.join(command)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )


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
        seconds, megabytes = sorted(measure(engine) for _ in range(REPEATS))[REPEATS // 2]
        print(f"{engine:9} {seconds:7.2f} s  1/{recorded / seconds:<5.0f} {megabytes:4.0f} MB")


if __name__ == "__main__":
    main()
