"""CPU time of `make run` in a fresh clone: installing, compiling, 240 runs and two figures."""

import os
import subprocess
import tempfile
from pathlib import Path

from _measure import measure_program

ROOT = Path(__file__).parents[1]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "loraicn")
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        os.environ |= {"XDG_CACHE_HOME": str(Path(folder, "cache")), "CCACHE_DISABLE": "1"}
        cost = measure_program("make", "-C", clone, "run")
    print(f"make run in a fresh clone: {cost.cpu:.0f} s of CPU, {cost.wall:.0f} s of wall time")


if __name__ == "__main__":
    main()
