"""What a longer run costs: at the same rate, and with the same items spread out."""

import tempfile
from pathlib import Path

from _measure import first_run, median_of_three

STUDY = """[General]
network = loraicn.networks.Star
**.vector-recording = false
*.numNodes = 14
*.numItems = {items}
*.interval = {interval}s
**.interestVia = "cap"
"""
CASES = {
    "base": (100_000, 60),
    "ten times the items": (1_000_000, 60),
    "ten times the interval": (100_000, 600),
    "beacons, hardly an item": (1000, 60_000),
    "start-up": (1, 60),
}


def main() -> None:
    for name, (items, interval) in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            ini, results = Path(folder, "study.ini"), Path(folder, "results")
            ini.write_text(STUDY.format(items=items, interval=interval))
            cost = median_of_three("run", ini, output=results)
            run = first_run(results)
        days = float(run["run_length"]) / 86400
        print(
            f"{name:23} {days:4.0f} days {int(run['frames_sent']):9,} frames",
            f"{cost.cpu:5.2f} s {cost.megabytes:5.1f} MB",
        )


if __name__ == "__main__":
    main()
