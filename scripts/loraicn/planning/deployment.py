"""Coverage, spreading factors and load of a network whose nodes stand in real places."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from statistics import NormalDist
from typing import Any

from loraicn import _native
from loraicn.engines.simulation import Simulation
from loraicn.errors import InputError
from loraicn.model.module import Module
from loraicn.model.network import Network
from loraicn.planning.scope import refuse_relays
from loraicn.planning.star import Star
from loraicn.planning.sub_bands import duty_cycle_limit, sub_band_of
from loraicn.planning.traffic import Frames, frames_of

#: A node is weak if fading alone takes more than this share of its frames in one direction.
_WEAK = 0.1
#: What a plan of a deployment does not reckon with, unless it has this value.
_PLAIN = {"scheme": "", "updates": False, "protocol": "ndn", "compression": False, "trace": ""}


def is_deployment(network: Network) -> bool:
    """Whether its nodes' places or rates are the question, rather than a star's queues."""
    root = network.root
    parts = list(root.walk())
    factors = {each.values["spreadingFactor"] for each in parts if each.name == "radio"}
    return (
        any(each.type.name.endswith(".CsvPlacement") for each in parts)
        or any(
            each.values.get("links") or each.values.get("commonSpreadingFactor") for each in parts
        )
        or any(each.values.get("linkAssignment", "given") != "given" for each in parts)
        or any(each.values.get("sinkAddress", -1) != -1 for each in parts)
        or len(factors) > 1
        or root.type.name == "loraicn.networks.Campus"
    )


class Deployment:
    """It has the links of the run's own seed, with their shadowing."""

    def __init__(self, network: Network) -> None:
        self._network = network
        if any(each.values.get("linkLayer") == "ieee802154" for each in network.root.walk()):
            raise InputError('a plan needs a network with LoRa nodes, which "ieee802154" lacks')
        refuse_relays(network)
        simulation = Simulation(network)
        self._unschedulable = simulation.set_up()
        self._native = simulation.native
        self._links = self._native.link_budgets()
        if not self._links:
            raise InputError("a plan needs a network with LoRa nodes")
        self._taking_part = set(self._native.flow_ends_taking_part())
        self._fading = float(str(network.root.child("medium").values["shadowing"]))
        self.has_link_table = bool(network.root.child("medium").values.get("links"))
        self.left_out = [
            name
            for name, plain in _PLAIN.items()
            if any(each.values.get(name, plain) != plain for each in network.root.walk())
        ]

    def as_star(self) -> Star | None:
        """The same for a star's estimates, if it is one that has a single rate."""
        rates = {(link.spreading_factor, link.common_factor) for link in self._links}
        gateways = {link.partner for link in self._links}
        station = self._station(self._links[0].partner)
        own = station.child("radio").values["spreadingFactor"]
        if rates != {(own, own)} or len(gateways) > 1 or not station.values["isGateway"]:
            return None
        try:
            return Star(self._network)
        except InputError:
            return None

    def figures(self) -> dict[str, Any]:
        nodes = [self._node(link) for link in self._links]
        factors = Counter(each["spreading_factor"] for each in nodes)
        gateways = self._gateways()
        figures = {
            "nodes": nodes,
            "unreachable": [each["station"] for each in nodes if each["margin"] < 0],
            "weak": [
                each["station"]
                for each in nodes
                if each["margin"] >= 0 and each["frame_loss"] > _WEAK
            ],
            "spreading_factors": dict(sorted(factors.items())),
            "gateways": gateways,
        }
        return figures | {"problem": self._problem(figures)}

    def _problem(self, figures: dict[str, Any]) -> str | None:
        if self._unschedulable:
            return f"unschedulable: {self._unschedulable.cause}"
        full = {
            name
            for gateway in figures["gateways"].values()
            for name, load in gateway["loads"].items()
            if load >= 1
        }
        if full:
            return f"overloaded: {', '.join(sorted(full))}"
        count = len(figures["unreachable"])
        return f"out of reach: {count} node(s)" if count else None

    def _station(self, radio: str) -> Module:
        module = self._network.find(radio, self._network.root)
        assert module
        assert module.parent
        return module.parent

    def _name(self, radio: str) -> str:
        return self._station(radio).path.partition(".")[2]

    def _missed(self, margin: float) -> float:
        """The share of the frames that fade below the sensitivity."""
        if not self._fading or math.isinf(margin):
            return float(margin < 0)
        return NormalDist(margin, self._fading).cdf(0)

    def _node(self, link: _native.LinkBudget) -> dict[str, Any]:
        station = self._station(link.radio)
        layer = station.values["linkLayer"]
        if layer == "lorawan":
            margin = max(link.gateway_margins)
            loss = math.prod(map(self._missed, link.gateway_margins))
        else:
            margin = min(link.uplink_margin, link.downlink_margin, link.beacon_margin)
            loss = self._missed(margin)
        return {
            "station": self._name(link.radio),
            "name": link.name,
            "gateway": self._name(link.partner),
            "spreading_factor": link.spreading_factor,
            "margin": margin,
            "frame_loss": loss,
        }

    def _gateways(self) -> dict[str, dict[str, Any]]:
        """A sink counts as one. Each load is a share of all that there is."""
        by_partner = defaultdict(list)
        for link in self._links:
            by_partner[link.partner].append(link)
        return {
            self._name(partner): {"nodes": len(links), "loads": self._loads(partner, links)}
            for partner, links in by_partner.items()
        }

    def _loads(self, partner: str, links: list[_native.LinkBudget]) -> dict[str, float]:
        gateway = self._station(partner)
        assert gateway.parent
        pan = gateway.parent.child("pan")
        structure = self._native.superframes(pan.path)
        assert structure
        superframes = 2 ** (structure.orders[1] - structure.orders[0])
        cycle, layer = 16 * structure.slot * superframes, gateway.values["linkLayer"]
        caps = {"off": 1, "on": 1 / superframes, "alternating": (1 + 1 / superframes) / 2}
        cap_share = caps[str(pan.values["capReduction"])] / 2

        loads: defaultdict[str, float] = defaultdict(float)
        sent: defaultdict[float, float] = defaultdict(float)  # The share of time, by channel.
        for link in links:
            station = self._station(link.radio)
            flows = list(frames_of(station, self._taking_part))
            own: defaultdict[float, float] = defaultdict(float)
            for frames in flows:
                in_cell = layer == "dsme" and frames.via == "cfp"
                is_common = layer == "dsme" and not in_cell
                factor = link.common_factor if is_common else link.spreading_factor
                busy = frames.rate * _airtime(station, factor, frames.size)
                acks = frames.rate * _airtime(station, factor, _native.ACK_SIZE) * is_common
                if is_common:
                    loads["CAP"] += (busy + acks) / cap_share
                elif layer == "lorawan" and frames.is_uplink:
                    count = len(_uplink_channels(station, pan, in_cell))
                    loads[f"SF{factor} per channel"] += busy / count
                elif layer == "aloha":
                    loads["channel"] += busy
                sent[_channel(gateway, pan, in_cell)] += acks if frames.is_uplink else busy
                for channel in (channels := _uplink_channels(station, pan, in_cell)):
                    own[channel] += (busy if frames.is_uplink else acks) / len(channels)
            if load := _duty_cycle_load(station, own):
                loads["a node's duty cycle"] = max(loads["a node's duty cycle"], load)
            if layer == "dsme" and (load := _cell_load(link, flows, cycle)):
                loads["busiest cell"] = max(loads["busiest cell"], load)
        if layer == "dsme" and gateway.values["isGateway"]:
            beacon = _airtime(gateway, links[0].common_factor, _native.BEACON_OVERHEAD)
            sent[_channel(gateway, pan, False)] += beacon / structure.beacon_interval
        radio = gateway.child("radio").values
        for channel, share in sent.items():
            if share:
                limit = duty_cycle_limit(radio, channel)
                loads[f"duty cycle on {channel:g} MHz"] = share / limit
        return dict(sorted(loads.items(), key=lambda each: -each[1]))


def _cell_load(link: _native.LinkBudget, flows: list[Frames], cycle: float) -> float:
    """A network that forms itself has no cells yet, and is taken to get one each way."""
    return max(
        cycle
        * sum(each.rate for each in flows if (each.via, each.is_uplink) == ("cfp", is_uplink))
        / max(1, cells)
        for is_uplink, cells in ((True, link.cells_up), (False, link.cells_down))
    )


def _uplink_channels(node: Module, pan: Module, in_cell: bool) -> list[float]:
    listed = re.findall(r"[\d.]+", str(node.child("mac").values.get("uplinkChannels", "")))
    return [*map(float, listed)] or [_channel(node, pan, in_cell)]


def _duty_cycle_load(station: Module, shares: dict[float, float]) -> float:
    """In its busiest sub-band, whose channels share one budget."""
    radio = station.child("radio").values
    loads: defaultdict[object, float] = defaultdict(float)
    for channel, share in shares.items():
        loads[sub_band_of(radio, channel)] += share / duty_cycle_limit(radio, channel)
    return max(loads.values(), default=0)


def _channel(gateway: Module, pan: Module, in_cell: bool) -> float:
    """In MHz. LoRaWAN's downlinks are all reckoned in the second window's sub-band."""
    channel = gateway.child("mac").values.get("downlinkChannel")
    return float(str(channel or pan.values["gtsChannel" if in_cell else "commonChannel"]))


def _airtime(station: Module, factor: int, size: int) -> float:
    radio: dict[str, Any] = station.child("radio").values
    bandwidth, coding = round(radio["bandwidth"] * 1e3), int(radio["codingRate"][-1])
    return _native.airtime(factor, bandwidth, coding, radio["preambleSymbols"], size)
