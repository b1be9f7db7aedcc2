"""CPU time of one small run, from the start of Python to the result files.

The first command finds the cache empty, and so parses our NED files. Python has its bytecode.
"""

import os
import tempfile
from pathlib import Path

from _measure import measure

STUDY = """[General]
network = loraicn.networks.Star
*.numNodes = 14
*.numItems = 100
"""
REPETITIONS = 11


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        ini = Path(name, "study.ini")
        ini.write_text(STUDY)
        os.environ["XDG_CACHE_HOME"] = str(Path(name, "for-the-bytecode"))
        measure("run", ini, "-o", Path(name, "results"))
        os.environ["XDG_CACHE_HOME"] = str(Path(name, "cache"))
        first, *later = (
            measure("run", ini, "-o", Path(name, str(number))) for number in range(1 + REPETITIONS)
        )
    for label, cost in ("empty cache", first), ("after that", sorted(later)[REPETITIONS // 2]):
        print(f"{label:12} {cost.cpu:.3f} s, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
