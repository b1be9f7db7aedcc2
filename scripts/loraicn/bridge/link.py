"""Carries out the model's orders on a radio at their times, and reports back."""

from __future__ import annotations

import math
import time
from collections import Counter, deque

from loraicn import _native
from loraicn._native import OrderKind, RadioOrder
from loraicn.bridge.model import BridgedModel, power_limit
from loraicn.bridge.radio import Radio, Received, Sensed, Sent
from loraicn.bridge.timebase import Timebase
from loraicn.errors import InputError
from loraicn.results.pcap import Pcap

#: A receiver is switched on this early, and a frame may start this late, in seconds.
GUARD = 0.010
#: The loop hands over to the radio's own precise wait this early.
_HANDOVER = 0.003
_ACK = 2


class Link:
    def __init__(self, model: BridgedModel, radio: Radio, antenna_gain: float, pcap: Pcap) -> None:
        self.radio = radio
        self.counts = Counter[str]()
        #: Series of seconds, by the name under which they are reported.
        self.timings: dict[str, deque[float]] = {
            name: deque(maxlen=100_000)
            for name in ("transmitError", "ackTurnaround", "beaconError")
        }
        self._model, self._modem, self._gain, self._pcap = model, model.modem, antenna_gain, pcap
        self._native = model.simulation.native.external_radio()
        self._structure = model.simulation.native.superframes(model.pan.path)
        follows = not model.is_gateway and model.values["linkLayer"] == "dsme"
        self.timebase = Timebase(
            radio.clock.now() + 2 * model.values["lead"], self._structure if follows else None
        )
        self._calendar = time.time() - radio.clock.now()
        self._orders: deque[RadioOrder] = deque()
        self._loaded: RadioOrder | None = None
        self._sending: dict[int, tuple[RadioOrder, float]] = {}
        self._last_end = 0.0
        self._searching = False
        self._channel = 0

    @property
    def in_step(self) -> bool:
        return self.timebase.in_step(self.radio.clock.now())

    def carry_out(self) -> float:
        """Does what is due, and returns when more will be."""
        self._orders += self._native.take_orders()
        if self._searching == self.in_step:
            self._searching = not self._searching
            self.counts["beaconSearches"] += self._searching
            self.radio.listen(self._model.common_channel if self._searching else self._channel)
        while self._orders:
            order, now = self._orders[0], self.radio.clock.now()
            at = self.timebase.host(order.at)
            if order is self._loaded:
                due = at - _HANDOVER
            elif order.kind == OrderKind.LISTEN:
                due = at - GUARD if order.channel else at
            else:
                due = (
                    math.inf if self.radio.busy else now if order.kind == OrderKind.TRANSMIT else at
                )
            if due > now:
                return due
            self._execute(order, at)
        return math.inf

    def _execute(self, order: RadioOrder, at: float) -> None:
        if order.kind == OrderKind.TRANSMIT and order is not self._loaded and not self._searching:
            power = (
                min(self._model.values["transmitPower"], power_limit(order.channel)) - self._gain
            )
            self._loaded, self._sending[order.id] = order, (order, at)
            self.radio.load(order.id, order.frame, order.channel, power, at)
            return
        self._orders.popleft()
        if order is self._loaded:
            self.radio.fire(at + GUARD)
        elif order.kind == OrderKind.TRANSMIT:
            self._native.on_transmit_done(order.id, False)
        elif order.kind == OrderKind.CAD:
            self.radio.sense(order.channel)
        else:
            self._channel = order.channel
            self.radio.listen(self._model.common_channel if self._searching else order.channel)

    def report(self, event: Received | Sent | Sensed, model_now: float) -> None:
        if isinstance(event, Sensed):
            self._native.on_cad_done(event.busy)
        elif isinstance(event, Sent):
            self._on_sent(event)
        else:
            self._on_received(event, model_now)

    def _on_sent(self, event: Sent) -> None:
        order, at = self._sending.pop(event.order)
        self._native.on_transmit_done(order.id, event.start is not None)
        self.counts["framesDropped" if event.start is None else "framesSent"] += 1
        if event.start is not None:
            self.timings["transmitError"].append(event.start - at)
            if order.frame[0] & 7 == _ACK:
                self.timings["ackTurnaround"].append(event.start - self._last_end)
            self._pcap.add(self._calendar + event.start, order.channel, order.frame)

    def _on_received(self, event: Received, model_now: float) -> None:
        start = event.end - self._modem.airtime(len(event.frame))
        self._pcap.add(self._calendar + start, event.channel, event.frame)
        self._last_end = event.end
        if not self._model.is_gateway:
            self._follow(event.frame, start, model_now)
        if not self.in_step:
            return
        try:
            is_ours = self._native.on_frame(event.frame, event.rssi, self.timebase.model(event.end))
            self.counts["framesReceived" if is_ours else "framesForOthers"] += 1
        except _native.DecodeError:
            self.counts["framesUnreadable"] += 1

    def _follow(self, frame: bytes, start: float, model_now: float) -> None:
        beacon = self._native.beacon_in(frame, self._model.values["gatewayAddress"])
        if beacon is None or self._structure is None or self._model.values["linkLayer"] != "dsme":
            return
        if beacon[:3] != self._structure.orders:
            raise InputError(
                f"the gateway's SO, MO and BO are {beacon[:3]}, not {self._structure.orders}"
            )
        if (error := self.timebase.on_beacon(start, beacon[3], model_now, GUARD)) is not None:
            self.timings["beaconError"].append(error)
