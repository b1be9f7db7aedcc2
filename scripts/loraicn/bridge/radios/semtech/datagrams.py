"""The datagrams of Semtech's packet-forwarder protocol. A malformed one raises one of FAULTS."""

from __future__ import annotations

import base64
import json
from typing import Any, NamedTuple

from loraicn.bridge.radios.radio import Modem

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
FAULTS = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Datagram(NamedTuple):
    """One that a gateway sends."""

    version: int
    token: bytes
    kind: int
    eui: bytes
    body: bytes

    def answer(self, kind: int) -> bytes:
        return bytes([self.version, *self.token, kind])


class Uplink(NamedTuple):
    frame: bytes
    tmst: int
    rate: object  #: A text for LoRa, and a number for FSK.
    channel: int
    rssi: float
    snr: float
    has_crc_error: bool
    #: Of Semtech's two forwarders, only sx1302_hal states the version of its JSON.
    states_version: bool


class TxAck(NamedTuple):
    error: str | None  #: One of TX_ERRORS, or "OTHER".
    power: float | None  #: If the frame went out at another than was asked.


def rate_of(modem: Modem) -> str:
    return f"SF{modem.spreading_factor}BW{modem.bandwidth // 1000}"


def read_datagram(data: bytes) -> Datagram:
    if len(data) < 12 or data[0] not in (1, 2) or data[3] not in (PUSH_DATA, PULL_DATA, TX_ACK):
        raise ValueError
    return Datagram(data[0], data[1:3], data[3], data[4:12], data[12:].strip(b"\0"))


def read_push(body: bytes) -> tuple[list[Any], Any]:
    """Its packets and its status report, both unread, since each may be malformed by itself."""
    content = json.loads(body)
    packets = content.get("rxpk") or []
    if not isinstance(packets, list):
        raise TypeError
    return packets, content.get("stat")


def read_uplink(packet: Any) -> Uplink:
    frame = base64.b64decode(packet["data"], validate=True)
    if len(frame) > 255 or packet.get("size", len(frame)) != len(frame):
        raise ValueError
    return Uplink(
        frame,
        tmst=int(_number(packet["tmst"], 0, 2**32 - 1)),
        rate=packet["datr"],
        channel=round(_number(packet["freq"], 0, 1e4) * 1e6),
        rssi=_number(packet.get("rssi", 0), -300, 300),
        snr=_number(packet.get("lsnr", 0), -300, 300),
        has_crc_error=packet.get("stat") == -1,
        states_version="jver" in packet,
    )


def read_forwarded(status: Any) -> int:
    """How many uplinks the gateway has forwarded since its last status report."""
    return int(_number(status.get("rxfw", 0), 0, 2**32))


def read_tx_ack(body: bytes) -> TxAck:
    answer = json.loads(body)["txpk_ack"] if body else {}
    error = answer.get("error", "NONE")
    power = _number(answer["value"], -128, 127) if answer.get("warn") == "TX_POWER" else None
    return TxAck(None if error == "NONE" else error if error in TX_ERRORS else "OTHER", power)


def write_txpk(
    frame: bytes, modem: Modem, *, channel: int, chain: int, power: int, tmst: int | None
) -> bytes:
    """The body of a PULL_RESP. Without `tmst` the frame is "immediate"."""
    timing = {} if tmst is None else {"tmst": tmst}
    packet = {
        "imme": not timing, **timing, "freq": channel / 1e6, "rfch": chain, "powe": power,
        "modu": "LORA", "datr": rate_of(modem), "codr": f"4/{modem.coding_rate}",
        "ipol": False, "prea": modem.preamble, "ncrc": False,
        "size": len(frame), "data": base64.b64encode(frame).decode(),
    }  # fmt: skip
    return json.dumps({"txpk": packet}, separators=(",", ":")).encode()


def _number(value: object, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise ValueError
    return float(value)
