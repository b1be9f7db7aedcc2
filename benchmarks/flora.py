"""CPU time of one LoRaWAN scenario of 1,000 nodes, in FLoRa and here.

The scenario is an example of the installed FLoRa: one gateway, no ADR, and an uplink from each node
about every 18 minutes. `loraicn import` makes our study of it, which is not timed. Both simulators
record their usual scalars and no vectors, and their times include start-up and result files.

The example lasts a day, which takes FLoRa minutes. An argument gives another number of hours.
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from _measure import first_run, measure, measure_program, median_of_three

from loraicn import InputError
from loraicn.engines.installation import Addition, find_omnetpp, frameworks

EXAMPLE = "simulations/examples/n1000-gw1-noADR.ini"
NETWORK = Path(__file__).parents[1] / "tests/omnetpp/FloraSite.ned"
#: Where FLoRa's run departs from its example. Each change saves it time.
CHANGES = {
    # A cable stands for the routers and the cloud between gateway and server.
    "network": NETWORK.stem,
    "*.numDevices": "1000",
    "*.numGateways": "1",
    # Without this, INET hands each frame to every sleeping radio as well.
    "**.radioModeFilter": "true",
    "**.param-recording": "false",
    "**.cmdenv-log-level": "off",
    "cmdenv-express-mode": "true",
}


class Outcome(NamedTuple):
    cpu: float
    megabytes: float
    frames: int
    delivery: float


def in_flora(
    opp_run: Path, libraries: list[Addition], example: Path, hours: float, folder: Path
) -> Outcome:
    shutil.copy(NETWORK, folder)
    result = folder / "flora.sca"
    settings = CHANGES | {"sim-time-limit": f"{hours}h", "output-scalar-file": str(result)}
    cost = measure_program(
        opp_run,
        *("-u", "Cmdenv", "-f", example, "-n", folder),
        *(word for each in libraries for word in ("-n", each.ned, "-l", each.library)),
        *(f"--{key}={value}" for key, value in settings.items()),
    )
    scalars = result.read_text()
    frames = sum(map(int, re.findall(r"^scalar \S+ sentPackets (\d+)$", scalars, re.MULTILINE)))
    (delivery,) = re.findall(r"^scalar \S+ LoRa_NS_DER (\S+)$", scalars, re.MULTILINE)
    return Outcome(cost.cpu, cost.megabytes, frames, float(delivery))


def here(example: Path, hours: float, folder: Path) -> Outcome:
    measure("import", example, "-o", folder)
    output, length = folder / "results", f"*.ledger.trafficDuration={hours}h"
    cost = median_of_three("run", folder / "omnetpp.ini", "--set", length, "-j", 1, output=output)
    run = first_run(output)
    return Outcome(cost.cpu, cost.megabytes, int(run["frames_sent"]), float(run["success"]))


def main(hours: float) -> None:
    try:
        opp_run, libraries = find_omnetpp().binaries / "opp_run", frameworks()
    except InputError as error:
        print(f"FLoRa not measured: {error}")
        return
    example = libraries[-1].ned.parent / EXAMPLE
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        theirs = in_flora(opp_run, libraries, example, hours, Path(first))
        ours = here(example, hours, Path(second))
    for name, outcome in ("FLoRa", theirs), ("loraicn", ours):
        print(
            f"{name:8} {outcome.frames:7,} frames, {outcome.delivery:.1%} delivered",
            f"{outcome.cpu:7.2f} s {outcome.megabytes:4.0f} MB",
        )
    print(f"1,000 nodes for {hours:g} h: {theirs.cpu / ours.cpu:.1f} times as fast as FLoRa")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 24)
