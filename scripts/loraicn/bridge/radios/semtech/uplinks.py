"""Picks the frames of our network from all that the gateways push."""

from loraicn.bridge.radios.radio import Modem, Received
from loraicn.bridge.radios.semtech import datagrams
from loraicn.bridge.radios.semtech.forwarders import FORWARDERS, Forwarder
from loraicn.bridge.radios.semtech.gateway import Gateway
from loraicn.bridge.radios.semtech.journal import Journal

#: Hz by which a gateway may report a frame away from our channel.
SAME_CHANNEL = 10_000


class Uplinks:
    def __init__(self, journal: Journal, forwarder: Forwarder, modem: Modem, channel: int) -> None:
        self._journal, self._counts = journal, journal.counts
        self._forwarder, self._modem, self._channel = forwarder, modem, channel
        self._rate = datagrams.rate_of(modem)
        self._last = Received(b"", 0, 0, 0, 0)

    def on_push(self, gateway: Gateway, body: bytes, now: float) -> None:
        packets, status = datagrams.read_push(body)
        for packet in packets:
            gateway.uplinks = None if gateway.uplinks is None else gateway.uplinks + 1
            with self._journal.counting_faults():
                self._on_uplink(gateway, datagrams.read_uplink(packet), now)
        if status:
            # Tokens are random, so only the gateway's own count shows what was lost on the way.
            forwarded = datagrams.read_forwarded(status)
            if gateway.uplinks is not None:
                self._counts["uplinksLost"] += max(0, forwarded - gateway.uplinks)
            gateway.uplinks = 0

    def _on_uplink(self, gateway: Gateway, uplink: datagrams.Uplink, now: float) -> None:
        if uplink.states_version and self._forwarder.section == FORWARDERS["reference"].section:
            self._journal.warn_once(
                "the gateway seems to be an SX1302, whose timing needs --forwarder sx1302"
            )
        gateway.is_in_doubt = False
        if oddity := gateway.counter.observe(uplink.tmst, now):
            self._counts[oddity] += 1
        frame, end, last = uplink.frame, gateway.counter.last_uplink_end(), self._last
        if uplink.has_crc_error:
            self._counts["crcErrors"] += 1
        elif uplink.rate != self._rate or abs(uplink.channel - self._channel) > SAME_CHANNEL:
            self._counts["uplinksElsewhere"] += 1
        elif frame == last.frame and abs(end - last.end) < self._modem.airtime(len(frame)):
            self._counts["uplinksHeardTwice"] += 1
        else:
            self._counts["uplinks"] += 1
            self._last = Received(frame, end, self._channel, uplink.rssi, uplink.snr)
            self._journal.events.append(self._last)
