"""Stock gateways as one radio, through the server side of Semtech's packet-forwarder protocol."""

from __future__ import annotations

import contextlib
import math
import select
import socket
from collections import deque
from typing import Any

from loraicn.bridge.radios.clock import Clock, WallClock
from loraicn.bridge.radios.radio import Event, Modem, Sensed
from loraicn.bridge.radios.semtech import datagrams
from loraicn.bridge.radios.semtech.downlinks import Downlinks
from loraicn.bridge.radios.semtech.forwarders import Forwarder, PowerSearch
from loraicn.bridge.radios.semtech.gateway import Gateway
from loraicn.bridge.radios.semtech.journal import Journal
from loraicn.bridge.radios.semtech.uplinks import Uplinks
from loraicn.errors import InputError

#: Seconds without a keep-alive after which a gateway counts as gone.
_SILENCE = 35


class SemtechRadio:
    """It hears one channel all the time, and cannot sense."""

    busy = False

    def __init__(
        self,
        address: tuple[str, int],
        euis: list[bytes],
        forwarder: Forwarder,
        modem: Modem,
        channel: int,
        *,
        beacon_period: float = math.inf,
        lawful_power: float = math.inf,
    ) -> None:
        self.clock: Clock = WallClock()
        self._journal = Journal()
        self.counts = self._journal.counts
        self._gateways = {eui: Gateway(self.name_of(eui), PowerSearch(forwarder)) for eui in euis}
        self._channel = channel
        self._seen: deque[bytes] = deque(maxlen=256)
        self._uplinks = Uplinks(self._journal, forwarder, modem, channel)
        self._downlinks = Downlinks(
            self._journal,
            self._gateways.values(),
            forwarder,
            modem,
            now=lambda: self.clock.now(),
            send=self._send,
            beacon_period=beacon_period,
            lawful_power=lawful_power,
        )
        self.socket = socket.socket(
            socket.AF_INET6 if ":" in address[0] else socket.AF_INET, socket.SOCK_DGRAM
        )
        try:
            self.socket.bind(address)
        except OSError as error:
            self.socket.close()
            raise InputError(
                f"cannot listen on {address[0]}:{address[1]}: {error.strerror}"
            ) from None

    @staticmethod
    def name_of(eui: bytes) -> str:
        return f"gateway-{eui.hex().upper()}"

    def listen(self, channel: int) -> None:
        pass

    def sense(self, channel: int) -> None:
        self.counts["cadsSkipped"] += 1
        self._journal.events.append(Sensed(False))

    def fire(self, latest: float) -> None:
        """The gateway keeps the time."""

    def close(self) -> None:
        self.socket.close()

    def plan(self, frame: bytes, at: float) -> tuple[str, float] | None:
        """The gateway that would send a frame if it were loaded now, and when."""
        return self._downlinks.plan(frame, self._channel, at)

    def load(self, order: int, frame: bytes, channel: int, power: float, at: float) -> None:
        self._downlinks.load(order, frame, channel, power, at)

    def poll(self, until: float) -> list[Event]:
        until = min(until, self._downlinks.next_hand_over())
        wait = 0 if self._journal.events else max(0, min(until - self.clock.now(), 0.1))
        if select.select([self.socket], [], [], wait)[0]:
            with contextlib.suppress(OSError), self._journal.counting_faults():
                self._on_datagram(*self.socket.recvfrom(65536, socket.MSG_DONTWAIT))
        now = self.clock.now()
        self._downlinks.advance(now)
        for gateway in self._gateways.values():
            if gateway.address and now - gateway.pulled_at >= _SILENCE:
                self.counts["gatewayTimeouts"] += 1
                gateway.address = None
        events, self._journal.events = self._journal.events, []
        return events

    def _on_datagram(self, data: bytes, sender: Any) -> None:
        datagram = datagrams.read_datagram(data)
        gateway, is_tx_ack = self._gateways.get(datagram.eui), datagram.kind == datagrams.TX_ACK
        # ESP-1ch-Gateway puts no valid EUI into a TX_ACK.
        if is_tx_ack and any(each.address == sender for each in self._gateways.values()):
            self._downlinks.on_tx_ack(datagram.token, datagrams.read_tx_ack(datagram.body))
        elif gateway is None or is_tx_ack:
            self.counts["datagramsFromStrangers"] += 1
        elif datagram.kind == datagrams.PULL_DATA:
            self.counts["keepAlives"] += 1
            gateway.address, gateway.version = sender, datagram.version
            gateway.pulled_at = self.clock.now()
            self._send(datagram.answer(datagrams.PULL_ACK), sender)
        else:
            self._send(datagram.answer(datagrams.PUSH_ACK), sender)
            if data in self._seen:
                self.counts["datagramsDuplicated"] += 1
                return
            self._seen.append(data)
            self._uplinks.on_push(gateway, datagram.body, self.clock.now())

    def _send(self, datagram: bytes, address: Any) -> None:
        try:
            self.socket.sendto(datagram, address)
        except OSError:
            self.counts["sendErrors"] += 1
