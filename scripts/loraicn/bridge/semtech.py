"""Stock gateways, through the server side of Semtech's packet-forwarder protocol."""

from __future__ import annotations

import base64
import json
import math
import select
import socket
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from loraicn.bridge.clock import Clock, WallClock
from loraicn.bridge.counter_clock import CounterClock
from loraicn.bridge.radio import Event, Modem, Received, Sent
from loraicn.errors import InputError

PUSH_DATA, PUSH_ACK, PULL_DATA, PULL_RESP, PULL_ACK, TX_ACK = range(6)
TX_ERRORS = (
    "TOO_LATE",
    "TOO_EARLY",
    "COLLISION_PACKET",
    "COLLISION_BEACON",
    "TX_FREQ",
    "TX_POWER",
    "GPS_UNLOCKED",
)
#: Seconds without a keep-alive after which a gateway counts as gone.
_SILENCE = 35
#: How long after the end of its frame a TX_ACK may still come.
_ACK_PATIENCE = 0.5


class Forwarder(NamedTuple):
    """The quirks of one implementation."""

    min_lead: float
    sync_word: int | None = None  #: If it is compiled in.
    power: int | None = None  #: If it ignores what is asked.
    max_datagram: int = 65507
    transmits: bool = True


FORWARDERS = {
    "reference": Forwarder(0.0325),
    "dragino": Forwarder(0.0315, power=17),
    "esp-1ch": Forwarder(0.020, sync_word=0x34, max_datagram=255),
    "single-chan": Forwarder(0, sync_word=0x34, transmits=False),
}


@dataclass
class _Gateway:
    counter: CounterClock = field(default_factory=CounterClock)
    address: Any = None  #: Where its keep-alives come from.
    version: int = 2
    pulled_at: float = -math.inf
    uplinks: int | None = None  #: Since its last status report.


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
    ) -> None:
        self.clock: Clock = WallClock()
        self.counts = Counter[str]()
        self._gateways = {eui: _Gateway() for eui in euis}
        self._forwarder, self._modem, self._channel = forwarder, modem, channel
        self._rate = f"SF{modem.spreading_factor}BW{modem.bandwidth // 1000}"
        self._seen: deque[bytes] = deque(maxlen=256)
        self._last = Received(b"", 0, 0, 0, 0)
        #: By token: the order, its start, and when it counts as sent without a TX_ACK.
        self._unconfirmed: dict[bytes, tuple[int, float, float]] = {}
        self._events: list[Event] = []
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

    def listen(self, channel: int) -> None:
        pass

    def sense(self, channel: int) -> None:
        raise OSError("a packet forwarder has no CAD")

    def fire(self, latest: float) -> None:
        """The gateway keeps the time."""

    def close(self) -> None:
        self.socket.close()

    def load(self, order: int, frame: bytes, channel: int, power: float, at: float) -> None:
        if problem := self._send_down(order, frame, channel, power, at):
            self.counts[problem] += 1
            self._events.append(Sent(order, None))

    def _send_down(
        self, order: int, frame: bytes, channel: int, power: float, at: float
    ) -> str | None:
        now = self.clock.now()
        gateway = next(
            (each for each in self._gateways.values() if now - each.pulled_at < _SILENCE), None
        )
        if gateway is None:
            return "downlinksWithoutGateway"
        if at - now < self._forwarder.min_lead:
            return "framesLate"
        # The gateway's clock shows only in uplinks, and nodes send none before a beacon.
        is_beacon = frame[0] & 7 == 0
        if not (gateway.counter.is_known or is_beacon):
            return "downlinksWithoutClock"
        timing = {"tmst": gateway.counter.tmst_at(at)} if gateway.counter.is_known else {}
        packet = {
            "imme": not timing, **timing, "freq": channel / 1e6, "rfch": 0, "powe": int(power),
            "modu": "LORA", "datr": self._rate, "codr": f"4/{self._modem.coding_rate}",
            "ipol": False, "prea": self._modem.preamble, "ncrc": False,
            "size": len(frame), "data": base64.b64encode(frame).decode(),
        }  # fmt: skip
        token = (order % 65536).to_bytes(2)
        datagram = (
            bytes([gateway.version, *token, PULL_RESP])
            + json.dumps({"txpk": packet}, separators=(",", ":")).encode()
        )
        if len(datagram) > self._forwarder.max_datagram:
            return "downlinksTooLong"
        self.counts["downlinks" if timing else "downlinksUntimed"] += 1
        self._unconfirmed[token] = order, at, at + self._modem.airtime(len(frame)) + _ACK_PATIENCE
        self._send(datagram, gateway.address)
        return None

    def poll(self, until: float) -> list[Event]:
        wait = 0 if self._events else max(0, min(until - self.clock.now(), 0.1))
        if select.select([self.socket], [], [], wait)[0]:
            try:
                self._on_datagram(*self.socket.recvfrom(65536))
            except (
                ValueError,
                LookupError,
                TypeError,
                AttributeError,
                OverflowError,
                RecursionError,
            ):
                self.counts["datagramsMalformed"] += 1
        now = self.clock.now()
        for token, (order, start, deadline) in list(self._unconfirmed.items()):
            if now >= deadline:
                self.counts["downlinksUnconfirmed"] += 1
                self._events.append(Sent(order, start))
                del self._unconfirmed[token]
        for gateway in self._gateways.values():
            if gateway.address and now - gateway.pulled_at >= _SILENCE:
                self.counts["gatewayTimeouts"] += 1
                gateway.address = None
        events, self._events = self._events, []
        return events

    def _on_datagram(self, datagram: bytes, sender: Any) -> None:
        version, token, kind, eui = datagram[0], datagram[1:3], datagram[3], datagram[4:12]
        if version not in (1, 2) or kind not in (PUSH_DATA, PULL_DATA, TX_ACK) or len(eui) < 8:
            raise ValueError
        gateway = self._gateways.get(eui)
        # ESP-1ch-Gateway puts no valid EUI into a TX_ACK.
        if kind == TX_ACK and any(each.address == sender for each in self._gateways.values()):
            self._on_tx_ack(token, datagram[12:].strip(b"\0"))
        elif gateway is None or kind == TX_ACK:
            self.counts["datagramsFromStrangers"] += 1
        elif kind == PULL_DATA:
            self.counts["keepAlives"] += 1
            gateway.address, gateway.version, gateway.pulled_at = sender, version, self.clock.now()
            self._send(bytes([version, *token, PULL_ACK]), sender)
        else:
            self._send(bytes([version, *token, PUSH_ACK]), sender)
            if datagram in self._seen:
                self.counts["datagramsDuplicated"] += 1
                return
            self._seen.append(datagram)
            self._on_push(gateway, json.loads(datagram[12:].strip(b"\0")))

    def _on_tx_ack(self, token: bytes, body: bytes) -> None:
        error = json.loads(body)["txpk_ack"].get("error", "NONE") if body else "NONE"
        if token not in self._unconfirmed:
            self.counts["datagramsDuplicated"] += 1
            return
        order, start, _ = self._unconfirmed.pop(token)
        if error != "NONE":
            self.counts[f"txError:{error if error in TX_ERRORS else 'OTHER'}"] += 1
        self._events.append(Sent(order, start if error == "NONE" else None))

    def _on_push(self, gateway: _Gateway, content: dict[str, Any]) -> None:
        for packet in content.get("rxpk") or []:
            gateway.uplinks = None if gateway.uplinks is None else gateway.uplinks + 1
            self._on_uplink(gateway, packet)
        if status := content.get("stat"):
            # Tokens are random, so only the gateway's own count shows what was lost on the way.
            if gateway.uplinks is not None:
                self.counts["uplinksLost"] += max(0, int(status.get("rxfw", 0)) - gateway.uplinks)
            gateway.uplinks = 0

    def _on_uplink(self, gateway: _Gateway, packet: dict[str, Any]) -> None:
        frame, tmst = base64.b64decode(packet["data"], validate=True), packet["tmst"]
        channel = round(float(packet["freq"]) * 1e6)
        if not isinstance(tmst, int) or not 0 <= tmst < 2**32:
            raise ValueError
        if oddity := gateway.counter.observe(tmst, self.clock.now()):
            self.counts[oddity] += 1
        end = gateway.counter.last_uplink_end()
        if packet.get("stat") == -1:
            self.counts["crcErrors"] += 1
        elif packet["datr"] != self._rate or abs(channel - self._channel) > 10_000:
            self.counts["uplinksElsewhere"] += 1
        elif frame == self._last.frame and abs(end - self._last.end) < self._modem.airtime(
            len(frame)
        ):
            self.counts["uplinksHeardTwice"] += 1
        else:
            self.counts["uplinks"] += 1
            self._last = Received(
                frame,
                end,
                self._channel,
                float(packet.get("rssi", 0)),
                float(packet.get("lsnr", 0)),
            )
            self._events.append(self._last)

    def _send(self, datagram: bytes, address: Any) -> None:
        try:
            self.socket.sendto(datagram, address)
        except OSError:
            self.counts["sendErrors"] += 1
