"""Time and memory of `export` and `plot`, by the number of runs in a folder."""

import tempfile
from pathlib import Path

from _measure import measure

STUDY = """[General]
network = loraicn.networks.Star
seed-set = ${repetition}
**.vector-recording = false
*.numItems = 100
*.numNodes = ${nodes=1..10}
*.interval = ${interval=10..100 step 10}s
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, ini = Path(name, "results"), Path(name, "study.ini")
        ini.write_text(STUDY)
        figure = ("-o", Path(name, "figure.png"))
        for runs in (2500, 5000, 10_000):
            measure("run", ini, "-o", folder, "--set", f"repeat={runs // 100}")
            costs = {
                "export": measure("export", folder),
                "heatmap": measure(
                    "plot", "heatmap", folder, "--x", "interval", "--y", "nodes", *figure
                ),
                "cdf": measure("plot", "cdf", folder, *figure),
            }
            print(
                f"{runs:6} runs:",
                *(
                    f"{key} {each.cpu:.1f} s, {each.megabytes:.0f} MB;"
                    for key, each in costs.items()
                ),
            )


if __name__ == "__main__":
    main()
