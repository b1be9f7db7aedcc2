"""Opens the radio that the options name, if the model can work with it."""

from __future__ import annotations

import contextlib
import itertools
import re
import warnings
from dataclasses import dataclass
from pathlib import Path

from loraicn.bridge.hardware import gateway_needs
from loraicn.bridge.hardware.model import BridgedModel
from loraicn.bridge.radios import airtime_record
from loraicn.bridge.radios.airtime_record import AirtimeRecord, Epoch, RadioInUseError
from loraicn.bridge.radios.law import LawfulRadio, Plan, power_limit
from loraicn.bridge.radios.radio import Radio
from loraicn.bridge.radios.semtech.forwarders import FORWARDERS
from loraicn.bridge.radios.semtech.gateway_conf import GatewayConf
from loraicn.bridge.radios.semtech.server import SemtechRadio
from loraicn.bridge.radios.sx1276.air import Air
from loraicn.bridge.radios.sx1276.driver import MIN_POWER, Bus, Sx1276
from loraicn.bridge.radios.sx1276.emulator import Emulator
from loraicn.bridge.radios.sx1276.linux import BOARDS, LinuxBus
from loraicn.bridge.sockets.listening import parse_address
from loraicn.errors import InputError

_Records = dict[str, AirtimeRecord]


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
    airtime_folder: Path | None = None
    gateway_conf: Path | None = None

    @property
    def lead(self) -> float | None:
        if self.kind == "none":
            return None
        return self.lead_time or (
            FORWARDERS[self.forwarder].min_lead + 0.02 if self.kind == "semtech-udp" else 0.012
        )


def open_radio(options: RadioOptions, model: BridgedModel) -> Radio:
    """Takes the radio's record first, so that a radio which another process uses is not touched."""
    if options.gateway_conf and options.kind != "semtech-udp":
        raise InputError("--gateway-conf needs --radio semtech-udp")
    model.require(
        "bandwidth",
        model.modem.bandwidth in (125_000, 250_000, 500_000),
        "a real radio takes a bandwidth of 125, 250 or 500 kHz",
    )
    with contextlib.ExitStack() as undo:
        opener = _open_semtech if options.kind == "semtech-udp" else _open_sx1276
        radio, records, plan = opener(options, model, undo)
        native, bands = model.simulation.native.external_radio(), model.values["subBands"]
        lawful = LawfulRadio(radio, model.modem, bands, records, plan, native.beacon_in)
        lawful.recall(native.recall_airtime)
        undo.pop_all()
    return lawful


def _take_record(options: RadioOptions, name: str, undo: contextlib.ExitStack) -> AirtimeRecord:
    folder = options.airtime_folder or airtime_record.default_folder()
    record = AirtimeRecord(folder, name, airtime_record.since_boot())
    undo.callback(record.close)
    return record


def _take_emulated_record(options: RadioOptions, station: str, air: Air) -> AirtimeRecord:
    """Each station has a radio of its own on an air, and so has each process that doubles one."""
    epoch = airtime_record.since_boot()
    if options.lockstep or options.speed != 1:
        name = "lockstep" if options.lockstep else f"{epoch.name} at speed {options.speed:g}"
        epoch = Epoch(name, air.clock.now)
    folder = options.airtime_folder or options.air / "airtime"
    for name in itertools.chain([station], (f"{station}-{each}" for each in itertools.count(2))):
        with contextlib.suppress(RadioInUseError):
            record = AirtimeRecord(folder, name, epoch, sync=False)
            break
    if name != station:
        warnings.warn(
            f"another process is {station} on this air, so this one gets a second radio, "
            "with a duty cycle of its own",
            stacklevel=1,
        )
    return record


def _open_sx1276(
    options: RadioOptions, model: BridgedModel, undo: contextlib.ExitStack
) -> tuple[Radio, _Records, Plan]:
    values = model.values
    limit = power_limit(values["region"], round(values["gtsChannel"] * 1e6), model.modem.bandwidth)
    model.require(
        "transmitPower",
        min(values["transmitPower"], limit) - options.antenna_gain >= MIN_POWER,
        f"less the antenna's gain, the power would be below the SX1276's least, {MIN_POWER} dBm",
    )
    bus: Bus
    if options.kind == "sx1276":
        board = BOARDS[options.board].rewired(options.pins)
        record = _take_record(options, board.name, undo)
        bus = LinuxBus(board)
        undo.callback(bus.close)
    else:
        air = Air(options.air, options.speed, options.lockstep)
        undo.callback(air.close)
        record = _take_emulated_record(options, model.station.path.partition(".")[2], air)
        undo.callback(record.close)
        bus = Emulator(air, options.clock_offset, options.clock_drift)
    return Sx1276(bus, model.modem), {"chip": record}, lambda _frame, at: ("chip", at)


def _open_semtech(
    options: RadioOptions, model: BridgedModel, undo: contextlib.ExitStack
) -> tuple[Radio, _Records, Plan]:
    texts = [re.sub(r"[:\s-]", "", each) for each in options.euis]
    if not texts or not all(re.fullmatch(r"[0-9A-Fa-f]{16}", each) for each in texts):
        raise InputError("--radio semtech-udp needs --eui with 16 hex digits, for each gateway")
    euis, address = list(dict.fromkeys(map(bytes.fromhex, texts))), parse_address(options.listen)
    quirks, channel = FORWARDERS[options.forwarder], model.common_channel
    gateway_needs.require_forwarder(model, quirks, options.forwarder)
    if options.gateway_conf:
        quirks = GatewayConf(options.gateway_conf, quirks).forwarder_for(model.modem, channel)
    # A gain in the gateway's file is that of the same antenna, so it counts only once.
    gain = max(options.antenna_gain, quirks.antenna_gain)
    limit = power_limit(model.values["region"], channel, model.modem.bandwidth)
    advice = [gateway_needs.require_power(model, quirks, options.forwarder, limit, gain)]
    if quirks.section and not options.gateway_conf:
        advice.append(gateway_needs.changes_to_the_sample(model))
    records = {name: _take_record(options, name, undo) for name in map(SemtechRadio.name_of, euis)}
    radio = SemtechRadio(
        address,
        euis,
        quirks._replace(unstated_gain=gain - options.antenna_gain),
        model.modem,
        channel,
        beacon_period=gateway_needs.beacon_period(model),
        lawful_power=limit - gain,
    )
    for each in filter(None, advice):
        warnings.warn(each, stacklevel=1)
    return radio, records, radio.plan
