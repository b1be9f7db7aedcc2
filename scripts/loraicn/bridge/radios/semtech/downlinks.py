"""Hands frames to a gateway in time, and follows each until it is confirmed or refused."""

from __future__ import annotations

import contextlib
import math
import random
from collections import deque
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from loraicn.bridge.radios.radio import Modem, Sent
from loraicn.bridge.radios.semtech import datagrams
from loraicn.bridge.radios.semtech.forwarders import Forwarder
from loraicn.bridge.radios.semtech.gateway import Gateway
from loraicn.bridge.radios.semtech.journal import Journal

#: How long after the end of its frame a TX_ACK may still come.
_ACK_PATIENCE = 0.5
#: How late a held beacon may be handed over.
_BEACON_TOLERANCE = 0.010
_REMEDIES = {
    "TOO_LATE": "frames reach the gateway too late; raise --lead, and check --forwarder",
    "TX_FREQ": "the gateway may not send on this channel; see its tx_freq_min and tx_freq_max",
}


@dataclass
class _Downlink:
    order: int
    frame: bytes
    channel: int
    power: float  #: The most that it may have at the antenna's socket.
    start: float
    gateway: Gateway
    is_timed: bool
    asked: int = 0  #: As `powe`.


class Downlinks:
    """A frame is timed by the gateway's clock, once that is known.

    That clock shows only in uplinks, and nodes send none before a beacon. Until then beacons
    go as "immediate", which a forwarder delays by more than the model's lead. So each is held
    back, and handed over in time for the same slot a `beacon_period` later.
    """

    def __init__(
        self,
        journal: Journal,
        gateways: Collection[Gateway],
        forwarder: Forwarder,
        modem: Modem,
        *,
        now: Callable[[], float],
        send: Callable[[bytes, Any], None],
        beacon_period: float,
        lawful_power: float,
    ) -> None:
        self._journal, self._counts = journal, journal.counts
        self._gateways, self._forwarder, self._modem = gateways, forwarder, modem
        self._now, self._send = now, send
        self._beacon_period, self._lawful_power = beacon_period, lawful_power
        self._held: deque[_Downlink] = deque()
        self._unconfirmed: dict[bytes, _Downlink] = {}
        # A TX_ACK for a process that was killed should not match a token of this one.
        self._token = random.randrange(65536)

    def plan(self, frame: bytes, channel: int, at: float) -> tuple[str, float] | None:
        downlink = self._place(0, frame, channel, 0, at)
        return None if isinstance(downlink, str) else (downlink.gateway.name, downlink.start)

    def load(self, order: int, frame: bytes, channel: int, power: float, at: float) -> None:
        downlink = self._place(order, frame, channel, power, at)
        if isinstance(downlink, str):
            self._drop(order, downlink)
        elif downlink.is_timed:
            self._send_down(downlink)
        else:
            self._held.append(downlink)

    def next_hand_over(self) -> float:
        return self._held[0].start - self._forwarder.immediate_delay if self._held else math.inf

    def advance(self, now: float) -> None:
        self._hand_over_held(now)
        for token, each in list(self._unconfirmed.items()):
            if now >= self._end_of(each) + _ACK_PATIENCE:
                self._counts["downlinksUnconfirmed"] += 1
                self._journal.events.append(Sent(each.order, each.start))
                del self._unconfirmed[token]

    def on_tx_ack(self, token: bytes, answer: datagrams.TxAck) -> None:
        if (downlink := self._unconfirmed.pop(token, None)) is None:
            self._counts["datagramsDuplicated"] += 1
        elif answer.error is None:
            downlink.gateway.is_in_doubt &= not downlink.is_timed
            self._journal.events.append(Sent(downlink.order, downlink.start))
            if answer.power is not None:
                self._on_other_power(downlink, answer.power)
        else:
            self._on_refusal(downlink, answer.error)

    def _place(
        self, order: int, frame: bytes, channel: int, power: float, at: float
    ) -> _Downlink | str:
        """Returns the name of a count if the frame cannot go out."""
        quirks, lead = self._forwarder, at - self._now()
        gateway = next((each for each in self._gateways if each.address), None)
        if gateway is None:
            return "downlinksWithoutGateway"
        if gateway.is_too_strong:
            return "downlinksTooStrong"
        if lead < quirks.min_lead:
            return "framesLate"
        is_beacon = frame[0] & 7 == 0
        if is_beacon and (gateway.is_in_doubt or not gateway.counter.is_known):
            if lead < quirks.immediate_delay:
                periods = math.ceil((quirks.immediate_delay - lead) / self._beacon_period)
                at += periods * self._beacon_period if periods else quirks.immediate_delay - lead
            return _Downlink(order, frame, channel, power, at, gateway, is_timed=False)
        if not gateway.counter.is_known:
            return "downlinksWithoutClock"
        # The forwarder would confirm such a frame, and then find its radio busy.
        first, last = at - quirks.min_lead, at + self._modem.airtime(len(frame)) + quirks.min_lead
        if quirks.has_queue and any(first < end and start < last for start, end in gateway.queued):
            return "downlinksTooClose"
        return _Downlink(order, frame, channel, power, at, gateway, is_timed=True)

    def _hand_over_held(self, now: float) -> None:
        while (late := now - self.next_hand_over()) >= 0:
            beacon = self._held.popleft()
            if beacon.gateway.counter.is_known and not beacon.gateway.is_in_doubt:
                self._drop(beacon.order, "beaconsSuperseded")
            elif late > _BEACON_TOLERANCE:
                self._drop(beacon.order, "framesLate")
            else:
                self._send_down(beacon)

    def _send_down(self, downlink: _Downlink) -> None:
        gateway, frame = downlink.gateway, downlink.frame
        if gateway.address is None:
            self._drop(downlink.order, "downlinksWithoutGateway")
            return
        if (asked := gateway.powers.choose(downlink.power)) is None:
            gateway.powers.start_again()
            self._journal.warn_once(
                f"the gateway refuses every power up to {downlink.power:g} dBm; "
                "give its file as --gateway-conf, or raise transmitPower"
            )
            self._drop(downlink.order, "downlinksWithoutPower")
            return
        body = datagrams.write_txpk(
            frame,
            self._modem,
            channel=downlink.channel,
            chain=self._forwarder.chain,
            power=asked,
            tmst=gateway.counter.tmst_at(downlink.start) if downlink.is_timed else None,
        )
        self._token = (self._token + 1) % 65536
        token = self._token.to_bytes(2)
        datagram = bytes([gateway.version, *token, datagrams.PULL_RESP]) + body
        if len(datagram) > self._forwarder.max_datagram:
            self._drop(downlink.order, "downlinksTooLong")
            return
        self._counts["downlinks" if downlink.is_timed else "downlinksUntimed"] += 1
        downlink.asked, self._unconfirmed[token] = asked, downlink
        gateway.queued.append((downlink.start, self._end_of(downlink)))
        self._send(datagram, gateway.address)

    def _on_other_power(self, downlink: _Downlink, used: float) -> None:
        """An SX1302 sends the frame all the same, if need be at the least power of its table."""
        self._counts["downlinksAtOtherPower"] += 1
        if used > self._lawful_power:
            downlink.gateway.is_too_strong = True
            self._journal.warn_once(
                f"the gateway sent at {used:g} dBm, where {self._lawful_power:g} dBm are lawful "
                "with this antenna, and gets no more frames; add a lower power to its tx_gain_lut"
            )
        elif used > downlink.power:
            self._journal.warn_once(
                f"the gateway sends at {used:g} dBm, as its table has nothing lower"
            )

    def _on_refusal(self, downlink: _Downlink, error: str) -> None:
        gateway, quirks = downlink.gateway, self._forwarder
        self._counts[f"txError:{error}"] += 1
        with contextlib.suppress(ValueError):
            gateway.queued.remove((downlink.start, self._end_of(downlink)))
        if error in _REMEDIES:
            self._journal.warn_once(_REMEDIES[error])
        if error in ("TOO_LATE", "TOO_EARLY"):
            gateway.is_in_doubt = True
        if error == "TX_POWER":
            gateway.powers.refuse(downlink.asked)
            needed = quirks.immediate_delay - _BEACON_TOLERANCE
            lead = downlink.start - self._now()
            if lead >= (quirks.min_lead if downlink.is_timed else needed):
                self._send_down(downlink)
                return
        self._journal.events.append(Sent(downlink.order, None))

    def _end_of(self, downlink: _Downlink) -> float:
        return downlink.start + self._modem.airtime(len(downlink.frame))

    def _drop(self, order: int, count: str) -> None:
        self._counts[count] += 1
        self._journal.events.append(Sent(order, None))
