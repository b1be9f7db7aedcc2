"""What tests in several folders share."""

import math
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import loraicn
from loraicn.engines.simulation import Simulation
from loraicn.model.network import first_network
from loraicn.model.study import Request

ROOT = Path(__file__).parents[1]
PUBLISHED = f"include {ROOT}/simulations/mappings/published.ini"
HEADER = """network = loraicn.networks.Star
simtime-resolution = ns
seed-set = ${repetition}
*.numItems = 500
"""

SYMBOL = 1.024e-3
SLOT = 480 * SYMBOL
INTEREST_AIRTIME, DATA_AIRTIME, ACK_AIRTIME = 0.071936, 0.082176, 0.030976
BEACON_AIRTIME = 0.077056  #: Of 34 bytes, as openDSME sends it.
DATA_SIZE = 39  #: Of the frame for /001/seq=0 with 4 bytes of content.


def airtime(size=DATA_SIZE, factor=7, hertz=125e3, coding=5, preamble=8):
    """From the SX1276's data sheet, with an explicit header and a CRC."""
    symbol = 2**factor / hertz
    bits = 4 * (factor - 2 if symbol > 0.016 else factor)
    blocks = math.ceil((8 * size - 4 * factor + 44) / bits)
    return (preamble + 4.25 + 8 + blocks * coding) * symbol


def cli(*arguments, **options):
    command = [sys.executable, "-m", "loraicn", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def network_of(ini, config="General"):
    return first_network(Request(ini, config))


def scalar(table, name, module=""):
    """One scalar of the modules whose path contains `module`, over all runs of a table."""
    scalars = loraicn.scalars(table.attrs["folder"])
    chosen = scalars[(scalars.name == name) & scalars.module.str.contains(module, regex=False)]
    assert len(chosen), f"no scalar {name} in {module}"
    return chosen.set_index("module").value


def per(table, what):
    """The rows by node, flow or item of a table's runs."""
    return loraicn.export(table.attrs["folder"], per=what)


class Frame(NamedTuple):
    start: float
    end: float
    station: str
    label: str
    size: int


def frames_of(ini):
    """Every frame that the first run puts on the air."""
    return [
        Frame(each.start, each.end, each.radio.split(".")[-2], each.label, len(each.wire))
        for each in air_of(ini)
    ]


def air_of(ini):
    """The same with channels and bytes."""
    records = []
    simulation = Simulation(network_of(ini))
    simulation.require_set_up()
    simulation.native.tap(records.append)
    simulation.native.run()
    assert records, "nothing was sent, so any claim about all frames would hold"
    return records


#: For a node that cannot hear its gateway, and shall go on sending all the same.
NEEDS_NO_BEACON = "**.maxMissedBeacons = 1000000"
