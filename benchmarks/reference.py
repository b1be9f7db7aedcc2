"""CPU time and memory for the reference points, against the authors' simulator.

All 54 points run as one sweep with one seed, `-j 1` and default recording. The time is user plus
system CPU of every process, start-up and result files included.
"""

import csv
import tempfile
from pathlib import Path

from _measure import Cost, median_of_three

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


if __name__ == "__main__":
    main()
