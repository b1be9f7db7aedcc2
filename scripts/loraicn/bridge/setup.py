"""Opens the radio that the options name, if the model can work with it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from loraicn.bridge.air import Air
from loraicn.bridge.emulator import Emulator
from loraicn.bridge.host import quantile
from loraicn.bridge.linux import BOARDS, LinuxBus
from loraicn.bridge.model import BridgedModel, power_limit
from loraicn.bridge.ndn import parse_address
from loraicn.bridge.radio import Radio, Sensed
from loraicn.bridge.semtech import FORWARDERS, SemtechRadio
from loraicn.bridge.sx1276 import MIN_POWER, Sx1276
from loraicn.errors import InputError


@dataclass
class RadioOptions:
    kind: str
    lead_time: float | None
    antenna_gain: float
    board: str
    pins: str
    listen: str
    euis: tuple[str, ...]
    forwarder: str
    air: Path
    speed: float
    lockstep: int
    clock_offset: float
    clock_drift: float

    @property
    def lead(self) -> float | None:
        if self.kind == "none":
            return None
        return self.lead_time or (
            FORWARDERS[self.forwarder].min_lead + 0.02 if self.kind == "semtech-udp" else 0.012
        )


def open_radio(options: RadioOptions, model: BridgedModel) -> Radio:
    if options.kind == "semtech-udp":
        return _open_semtech(options, model)
    model.require(
        "transmitPower",
        min(model.values["transmitPower"], power_limit(0)) - options.antenna_gain >= MIN_POWER,
        f"less the antenna's gain, the power would be below the SX1276's least, {MIN_POWER} dBm",
    )
    if options.kind == "sx1276":
        return Sx1276(LinuxBus(BOARDS[options.board].rewired(options.pins)), model.modem)
    air = Air(options.air, options.speed, options.lockstep)
    return Sx1276(Emulator(air, options.clock_offset, options.clock_drift), model.modem)


def _open_semtech(options: RadioOptions, model: BridgedModel) -> Radio:
    values, quirks, name = model.values, FORWARDERS[options.forwarder], options.forwarder
    euis = [re.sub(r"[:\s-]", "", each) for each in options.euis]
    if not euis or not all(re.fullmatch(r"[0-9A-Fa-f]{16}", each) for each in euis):
        raise InputError("--radio semtech-udp needs --eui with 16 hex digits, for each gateway")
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
    if quirks.sync_word is not None:
        model.require(
            "syncWord",
            values["syncWord"] == quirks.sync_word,
            f"the {name} forwarder's sync word is always {quirks.sync_word:#x}",
        )
    if quirks.power is not None:
        model.require(
            "commonChannel",
            quirks.power + options.antenna_gain <= power_limit(model.common_channel),
            f"the {name} forwarder always sends at {quirks.power} dBm, too much for this channel",
        )
    return SemtechRadio(
        parse_address(options.listen),
        list(map(bytes.fromhex, euis)),
        quirks,
        model.modem,
        model.common_channel,
    )


def check(radio: Radio, channel: int, lead: float) -> Iterator[tuple[bool, str]]:
    """Tests the wiring and the host's timing, and transmits nothing."""
    clock = radio.clock
    if isinstance(radio, Sx1276):
        yield True, "the chip answers with version 0x12 after a reset"
        yield radio.test_spi(), "255 bytes come back from the FIFO"
        radio.sense(channel)
        while not any(isinstance(event, Sensed) for event in radio.poll(clock.now() + 0.05)):
            pass
        yield not radio.counts["chipResets"], "DIO0 signals the end of a CAD"
    else:
        end = clock.now() + 12
        while clock.now() < end and not radio.counts["keepAlives"]:
            radio.poll(end)
        yield radio.counts["keepAlives"] > 0, "a listed gateway sends keep-alives"
    delays = []
    for _ in range(200):
        due = clock.now() + 0.005
        while clock.now() < due:
            radio.poll(due)
        delays.append(clock.now() - due)
    late = quantile(delays, 0.99)
    yield (
        late < lead / 2,
        f"99 % of wake-ups are at most {1e3 * late:.2f} ms late, with a lead of {1e3 * lead:g} ms",
    )
