"""Wall time of the whole published grid, on one core and on two."""

import tempfile

from _measure import measure

from loraicn import paths

CONFIGS = ("Pull", "Push", "Indication", "Fetch", "Multicast")


def wall_time(jobs: int) -> float:
    options = [word for config in CONFIGS for word in ("-c", config)]
    with tempfile.TemporaryDirectory() as folder:
        ini = paths.SIMULATIONS / "mappings/omnetpp.ini"
        return measure("run", ini, *options, "-j", jobs, "-o", folder).wall


def main() -> None:
    one, two = wall_time(1), wall_time(2)
    print(f"published grid: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times")


if __name__ == "__main__":
    main()
