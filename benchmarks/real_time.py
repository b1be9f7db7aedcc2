"""Timing of the real-time host: a gateway and a node on emulated chips, at true speed.

Both packets go in the CAP, so that every frame is acknowledged. The emulator takes no SPI time.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import loraicn
from loraicn import paths

SETTINGS = (
    "**.interestVia=cap",
    "**.dataVia=cap",
    "*.startTime=10s",
    "*.interval=1s",
    "**.wait=none",
)
ROLES = {"gateway": (), "node": ("--station", "site[0].node[0]", "--clock-drift", "40")}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-m",
            "loraicn",
            "bridge",
            str(paths.SIMULATIONS / "bridge/omnetpp.ini"),
        ]
        command += ["-c", "Pull", "--radio", "emulated", "--duration", "120"]
        command += [word for each in SETTINGS for word in ("--set", each)]
        processes = [
            subprocess.Popen(
                [*command, "-o", role, *options], cwd=folder, stderr=subprocess.DEVNULL
            )
            for role, options in ROLES.items()
        ]
        if any([process.wait() for process in processes]):  # noqa: C419 (it waits for both)
            sys.exit("a bridge failed")
        for role in ROLES:
            figures = loraicn.scalars(Path(folder, role)).set_index("name").value
            print(f"{role}: {figures['framesSent']:.0f} frames, {figures['framesLate']:.0f} late")
            for name in ("transmitError", "ackTurnaround"):
                print(
                    f"  {name}:",
                    *(
                        f"{each} {1e3 * figures[f'{name}:{each}']:.2f} ms"
                        for each in ("p50", "p99", "max")
                    ),
                )
    print("an ACK must start within 86 ms")


if __name__ == "__main__":
    main()
