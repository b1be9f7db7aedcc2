"""Refuses the networks that a plan cannot estimate."""

from collections.abc import Collection, Mapping
from typing import Any

from loraicn.engines.simulation import Simulation
from loraicn.errors import InputError
from loraicn.model.module import Module
from loraicn.model.network import Network


def require_plain_star(network: Network, patterns: Collection[str]) -> None:
    root = network.root
    refuse_relays(network)
    if root.type.name != "loraicn.networks.Star":
        raise InputError("a plan needs the network loraicn.networks.Star")
    if root.values["traffic"] not in patterns:
        raise InputError(
            f"a plan needs one of the patterns {', '.join(patterns)} as the network's traffic,"
            " and cannot estimate further flows"
        )
    Simulation(network).set_up()
    gateway, pan = root.child("gateway"), root.child("pan").values
    if (
        (gateway.values["linkLayer"], gateway.child("radio").values["demodulators"]) != ("dsme", 1)
        or pan["schedule"]
        or pan["useExtraSlots"]
        or (pan["profile"] == "opendsme" and pan["capReduction"] == "on")
    ):
        raise InputError("a plan needs DSME with one demodulator and the ordinary schedule")
    extras = (
        gateway.values["scheme"] or gateway.values["updates"] or gateway.values["protocol"] != "ndn"
    )
    if extras or any(
        gateway.child("mapping").values[name] for name in ("compression", "fragmentation")
    ):
        raise InputError("a plan needs plain NDN packets of one frame each")
    if any(_has_further_traffic(station) for station in root.children.values()):
        raise InputError(
            "a plan needs one flow with Poisson arrivals, one payload size and no policies"
        )


def require_plain_mac(root: Module, values: Mapping[str, Any]) -> None:
    """`values` are those of the network and of one node."""
    pan = root.child("pan").values
    if pan["profile"] == "opendsme" and pan["formation"] == "dynamic":
        raise InputError("a plan needs cells that last, which openDSME's handshake lacks")
    if "pending" in (values["interestVia"], values["dataVia"]) or any(
        module.values.get(name)
        for module in root.walk()
        for name in ("skipBeacons", "mutedNodes", "muteAbove")
    ):
        raise InputError("a plan cannot estimate pending frames, skipped beacons or muting")
    if not values["capAck"]:
        raise InputError("a plan needs acknowledgements in the CAP")
    if not values["filtersAddresses"]:
        raise InputError("a plan needs a device that filters addresses")


def refuse_relays(network: Network) -> None:
    if any(each.values.get("topology") == "tree" for each in network.root.walk()):
        raise InputError("a plan estimates one hop only, so a tree must be simulated")


def _has_further_traffic(module: Module) -> bool:
    """Or a policy in the place of the one that a plan reckons with."""
    values = module.values
    policies = ("scheduler", "propagation", "errorModel", "strategy", "accessPolicy")
    return bool(
        values.get("numFlows")
        or values.get("arrivals", "poisson") != "poisson"
        or any(
            part.values.get("itemSize", -1) != -1
            or part.name in policies
            or "payloadSize" in part.drawn
            for part in module.walk()
        )
    )
