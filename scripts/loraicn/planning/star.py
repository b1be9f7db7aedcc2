"""The settings of a star that matter to a plan, read from its modules."""

from __future__ import annotations

import math
import re
from typing import Any, NamedTuple

import numpy

from loraicn import _native
from loraicn.model.network import Network
from loraicn.planning import scope
from loraicn.planning.scope import refuse_relays as refuse_relays
from loraicn.planning.sub_bands import duty_cycle_limit
from loraicn.planning.sub_bands import sub_band_of as sub_band_of

_FLOWS = {
    "pull": (("interest", False), ("data", True)),
    "control": (("interest", False), ("data", True)),
    "push": (("data", True),),
    "indication": (("indication", True), ("interest", False), ("data", True)),
    "fetch": (("interest", True), ("data", False)),
    "multicast": (("interest", True), ("data", False)),
    "notification": (("interest", True), ("data", False)),
}


#: In symbols.
_ACK_WAIT_OF_OPENDSME = 117


class Hop(NamedTuple):
    """One frame of an item."""

    packet: str
    is_uplink: bool
    via: str
    airtime: float

    @property
    def is_broadcast(self) -> bool:
        return self.via in ("beacon", "indirect")


class Star:
    def __init__(self, network: Network) -> None:
        scope.require_plain_star(network, _FLOWS)
        root = network.root
        pan = root.child("pan").values
        #: The parameters of the network and of one node; the gateway's fill the gaps.
        self.values: dict[str, Any] = {}
        for module in (
            *root.child("gateway").walk(),
            *root.child("node[0]").walk(),
            root.child("pan"),
            root,
        ):
            self.values |= module.values
        values = self.values
        scope.require_plain_mac(root, values)
        if pan["profile"] == "opendsme":
            values["ackWaitSymbols"] = max(values["ackWaitSymbols"], _ACK_WAIT_OF_OPENDSME)
        #: In symbols, from the first assessment of the channel to the end of the last.
        self.sensing: int = values["cadSymbols"] and values["cadSymbols"] + 20 * (
            values["numCcas"] - 1
        )
        self.guard: float = values["guardTime"] if pan["clocks"] == "drifting" else 0
        self.traffic: str = values["traffic"]
        self.nodes: int = values["numNodes"]
        self.interval: float = values["interval"]
        self.symbol: float = (
            values["symbolDuration"] or 2 ** values["spreadingFactor"] / values["bandwidth"] / 1e3
        )
        self.slot: float = 60 * 2 ** values["superframeOrder"] * self.symbol
        self.beacon_interval = self.length_at(values["beaconOrder"])
        self.hops = [
            Hop(
                packet,
                is_uplink,
                values[f"{packet}Via"],
                self.airtime(_native.DATA_OVERHEAD + self._size(packet)),
            )
            for packet, is_uplink in _FLOWS[self.traffic]
        ]
        #: The settings that lose items in a way that a plan does not estimate.
        self.left_out = [
            name
            for name in (
                "frameLoss",
                "numInterferers",
                "outages",
                "linkShadowing",
                "cadMissProbability",
            )
            if any(module.values.get(name) for module in root.walk())
        ]

    def length_at(self, order: int) -> float:
        return float(16 * self.slot * 2 ** (order - self.values["superframeOrder"]))

    def airtime(self, size: int) -> float:
        values = self.values
        bandwidth, coding = round(values["bandwidth"] * 1e3), int(values["codingRate"][-1])
        return _native.airtime(
            values["spreadingFactor"], bandwidth, coding, values["preambleSymbols"], size
        )

    @property
    def send_power(self) -> float:
        """In mW. The device's `sendPower` holds at 14 dBm, and changes as its currents do."""
        points = re.findall(r"(-?[\d.]+)\s*dBm\s+([\d.]+)", self.values["sendCurrents"])
        levels, currents = zip(
            *sorted((float(x), float(y)) for x, y in points or [(14, 1)]), strict=True
        )
        own, usual = numpy.interp([self.values["transmitPower"], 14], levels, currents)
        return float(self.values["sendPower"] * own / usual)

    def limit_at(self, megahertz: float) -> float:
        return duty_cycle_limit(self.values, megahertz)

    def _size(self, packet: str) -> int:
        name, payload = "/001/seq=0", self.values["payloadSize"]
        if self.traffic in ("notification", "control"):
            name = f"/000{name}/32=note/" if self.traffic == "notification" else f"{name}/32=do/"
            name, payload = name + "x" * payload, 4
        if packet == "data":
            return len(_native.encode_data(name, bytes(payload)))
        lifetime = (
            self.values.get("interestLifetime", math.inf) if packet == "interest" else math.inf
        )
        return len(_native.encode_interest(name, 0, lifetime))
