"""Lines of small studies, which tests/faults and tests/flows share."""

from loraicn.engines.simulation import Simulation
from support import network_of

INTERNET = "network = loraicn.networks.Internet"
CAMPUS = "network = loraicn.networks.Campus"
DYNAMIC = '**.formation = "dynamic"'
LORAWAN = '**.linkLayer = "lorawan"'
ALOHA = '**.linkLayer = "aloha"'
UPDATE = ["**.updates = true", '**.image = "rbpf"']


def traffic(pattern, nodes=1, items=20, interval="600s"):
    return [
        f'*.traffic = "{pattern}"',
        f"*.numNodes = {nodes}",
        f"*.numItems = {items}",
        f"*.interval = {interval}",
    ]


def set_up(ini):
    """The first run, ready to start with nobody there to stop it."""
    simulation = Simulation(network_of(ini))
    simulation.native.unattended = True
    simulation.require_set_up()
    return simulation
