"""What a stock gateway needs of a study, and a study of the gateway."""

from __future__ import annotations

import math

from loraicn.bridge.hardware.model import BridgedModel
from loraicn.bridge.radios.semtech.forwarders import Forwarder
from loraicn.errors import InputError


def beacon_period(model: BridgedModel) -> float:
    """After which a beacon describes the superframes rightly again."""
    structure = model.simulation.native.superframes(model.pan.path)
    if structure is None:
        return math.inf
    return structure.beacon_interval * (2 if model.values["capReduction"] == "alternating" else 1)


def changes_to_the_sample(model: BridgedModel) -> str:
    """A warning if a concentrator with its sample file hears no node, which nothing shows later."""
    modem, channel, changes = model.modem, model.common_channel, []
    if modem.sync_word != 0x34:
        changes.append(f"lorawan_public set to false for the sync word {modem.sync_word:#x}")
    if modem.bandwidth == 125_000:
        is_heard = channel in range(867_100_000, 868_500_001, 200_000)
    else:
        is_heard = (channel, *modem[:2]) == (868_300_000, 7, 250_000)
    if not is_heard:
        changes.append(f"a channel on {channel / 1e6:g} MHz, {modem.bandwidth / 1e3:g} kHz wide")
    if not changes:
        return ""
    return (
        "a gateway with the sample global_conf.json hears no node: it needs "
        f"{', and '.join(changes)}; give its file as --gateway-conf to have it checked"
    )


def require_power(
    model: BridgedModel, quirks: Forwarder, name: str, limit: int, gain: float
) -> str:
    """Returns a warning if the gateway will send with more than the study's power."""
    most = min(model.values["transmitPower"], limit) - gain
    if quirks.power is not None:
        model.require(
            "commonChannel",
            quirks.power + gain <= limit,
            f"the {name} forwarder always sends at {quirks.power} dBm, too much for this channel",
        )
    if not quirks.powers or most >= (least := min(quirks.powers)):
        return ""
    problem = f"the gateway's least power is {least} dBm, above the {most:g} dBm for this antenna"
    remedy = "add a lower one to its table, and give its file as --gateway-conf"
    model.require("transmitPower", quirks.rounds_up, f"{problem}; raise transmitPower, or {remedy}")
    model.require(
        "commonChannel", least + gain <= limit, f"{problem} and too much for this channel; {remedy}"
    )
    return f"{problem}, and it sends with that; {remedy}"


def require_forwarder(model: BridgedModel, quirks: Forwarder, name: str) -> None:
    values = model.values
    if not quirks.transmits:
        raise InputError(f"the {name} forwarder cannot transmit, so it cannot send beacons")
    model.require(
        "channelDiversity",
        values["channelDiversity"] != "hopping",
        "a packet forwarder cannot hop: it hears one channel",
    )
    model.require(
        "gtsChannel",
        values["gtsChannel"] == values["commonChannel"] and values["numGtsChannels"] == 1,
        "a packet forwarder hears one channel; set gtsChannel to commonChannel",
    )
    model.require(
        "cadSymbols",
        values.get("cadSymbols", 0) == 0 or not model.sends_in_cap,
        "this station sends in the CAP, but a packet forwarder has no CAD; set cadSymbols = 0",
    )
    words = " or ".join(f"{each:#x}" for each in quirks.sync_words)
    model.require(
        "syncWord",
        not words or values["syncWord"] in quirks.sync_words,
        f"the {name} forwarder's sync word is always {words}; "
        f"for {values['syncWord']:#x} it takes an SX1276, or --forwarder dragino or other",
    )
