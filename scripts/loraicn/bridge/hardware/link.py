"""Carries out the model's orders on a radio at their times, and reports back."""

from __future__ import annotations

import math
import time
from collections import deque

from loraicn._native import OrderKind, RadioOrder
from loraicn.bridge.hardware.follower import Follower
from loraicn.bridge.hardware.model import BridgedModel
from loraicn.bridge.hardware.tally import Tally
from loraicn.bridge.hardware.timebase import Timebase
from loraicn.bridge.radios.law import LawfulRadio, power_limit
from loraicn.bridge.radios.radio import Event, Radio, Received, Sensed, Sent
from loraicn.results.pcap import Pcap

#: A receiver is switched on this early, and a frame may start this late, in seconds.
GUARD = 0.010
#: The loop hands over to the radio's own precise wait this early.
_HANDOVER = 0.003
_ACK = 2
#: Beacons in a row that RIOT's openDSME may miss before it leaves the PAN for good.
_PATIENCE = 8


def _wait_for_phase(model: BridgedModel, radio: Radio, earliest: float) -> float:
    """How long a restarted gateway waits, so that its beacons come where openDSME listens."""
    last = radio.last_beacon if isinstance(radio, LawfulRadio) else None
    beacons = model.is_gateway and model.values["linkLayer"] == "dsme"
    if not last or not beacons or model.values["profile"] != "opendsme":
        return 0
    frames, (start, beacon_slot) = model.simulation.native.superframes(model.pan.path), last
    if not frames or earliest - start > _PATIENCE * frames.beacon_interval:
        return 0
    return (start - 16 * frames.slot * beacon_slot - earliest) % frames.beacon_interval


class Link:
    def __init__(
        self, model: BridgedModel, radio: Radio, antenna_gain: float, pcap: Pcap, tally: Tally
    ) -> None:
        self._radio = radio
        self._model, self._modem, self._gain, self._pcap = model, model.modem, antenna_gain, pcap
        self._tally = tally
        self._native = model.simulation.native.external_radio()
        self._native.set_simulated(model.simulated_addresses)
        self._lead: float = model.values["lead"]
        follows = not model.is_gateway and model.values["linkLayer"] == "dsme"
        structure = model.simulation.native.superframes(model.pan.path) if follows else None
        start = radio.clock.now() + 2 * self._lead
        self.timebase = Timebase(start + _wait_for_phase(model, radio, start), structure)
        self.follower = Follower(model, structure, self.timebase, tally) if structure else None
        self._calendar = time.time() - radio.clock.now()
        self._orders: deque[RadioOrder] = deque()
        self._loaded: RadioOrder | None = None
        self._sending: dict[int, tuple[RadioOrder, float]] = {}
        self._last_end = 0.0
        self._searching = False
        self._channel = 0

    @property
    def in_step(self) -> bool:
        return self.timebase.in_step(self._radio.clock.now())

    def carry_out(self) -> float:
        """Does what is due, and returns when more will be."""
        self._orders += self._native.take_orders()
        if self._searching == self.in_step:
            self._searching = not self._searching
            self._tally.counts["beaconSearches"] += self._searching
            self._radio.listen(self._model.common_channel if self._searching else self._channel)
        while self._orders:
            order = self._orders[0]
            if (due := self._due(order)) > self._radio.clock.now():
                return due
            self._execute(order, self.timebase.host(order.at))
        return math.inf

    def _due(self, order: RadioOrder) -> float:
        at = self.timebase.host(order.at)
        if order is self._loaded:
            return at - _HANDOVER
        if order.kind == OrderKind.LISTEN:
            # The frame behind it must be loaded now, and a packet forwarder needs all of the lead.
            if any(each.kind == OrderKind.TRANSMIT for each in self._orders):
                return at - 2 * self._lead
            return at - GUARD if order.channel else at
        if self._radio.busy:
            return math.inf
        return at - 2 * self._lead if order.kind == OrderKind.TRANSMIT else at

    def _execute(self, order: RadioOrder, at: float) -> None:
        if order.kind == OrderKind.TRANSMIT and order is not self._loaded and not self._searching:
            limit = power_limit(self._model.values["region"], order.channel, self._modem.bandwidth)
            power = min(self._model.values["transmitPower"], limit) - self._gain
            self._loaded, self._sending[order.id] = order, (order, at)
            self._radio.load(order.id, order.frame, order.channel, power, at)
            return
        self._orders.popleft()
        if order is self._loaded:
            self._radio.fire(at + GUARD)
        elif order.kind == OrderKind.TRANSMIT:
            self._native.on_transmit_done(order.id, False)
        elif order.kind == OrderKind.CAD:
            self._radio.sense(order.channel)
        else:
            self._channel = order.channel
            self._radio.listen(self._model.common_channel if self._searching else order.channel)

    def poll(self, until: float) -> list[Event]:
        events = self._radio.poll(until)
        for event in events:
            if isinstance(event, Received):
                self._pcap.add(self._calendar + self._start_of(event), event.channel, event.frame)
                self._last_end = event.end
        return events

    def admits(self, event: Event, model_now: float) -> bool:
        """Whether the model is to hear of it. A beacon also sets a node's clock."""
        if self.follower and isinstance(event, Received):
            beacon = self._native.beacon_in(event.frame)
            return beacon is None or self.follower.admits(beacon, self._start_of(event), model_now)
        return True

    def report(self, event: Event, on_hold: bool) -> None:
        if isinstance(event, Sensed):
            self._native.on_cad_done(event.busy)
        elif isinstance(event, Sent):
            self._on_sent(event)
        elif on_hold:
            self._tally.counts["framesWhileSearching"] += 1
        else:
            self._native.on_frame(event.frame, event.rssi, self.timebase.model(event.end))

    def _start_of(self, event: Received) -> float:
        return event.end - self._modem.airtime(len(event.frame))

    def _on_sent(self, event: Sent) -> None:
        order, at = self._sending.pop(event.order)
        self._native.on_transmit_done(order.id, event.start is not None)
        self._tally.counts["framesDropped" if event.start is None else "framesSent"] += 1
        if event.start is not None:
            self._tally.timings["transmitError"].append(event.start - at)
            if order.frame[0] & 7 == _ACK:
                self._tally.timings["ackTurnaround"].append(event.start - self._last_end)
            self._pcap.add(self._calendar + event.start, order.channel, order.frame)
