"""NDN applications on a TCP or Unix socket."""

from __future__ import annotations

import hashlib
import itertools
import select
import socket
from collections import Counter
from pathlib import Path

from loraicn import _native
from loraicn.errors import InputError

_MAX_PACKET = 8800
_MAX_CLIENTS = 256
_DATA, _EMPTY_SIGNATURE = 6, b"\x17\x00"


def parse_address(text: str) -> tuple[str, int]:
    """`PORT`, which is on loopback, or `HOST:PORT`."""
    host, _, port = text.rpartition(":")
    if not (port.isdecimal() and int(port) < 65536):
        raise InputError(f"{text} is not an address like 127.0.0.1:1700")
    return host.strip("[]") or "127.0.0.1", int(port)


def _header(data: bytes) -> tuple[int, int] | None:
    """The size of a TLV element's type and length, and that length, once both have arrived."""
    place = number = 0
    for _ in range(2):
        width = {253: 2, 254: 4, 255: 8}.get(data[place], 0) if place < len(data) else 0
        if place + width >= len(data):
            return None
        number = int.from_bytes(data[place + 1 : place + 1 + width]) if width else data[place]
        place += 1 + width
    return place, number


def _with_digest(packet: bytes) -> bytes:
    """The model's Data has an empty SHA-256 digest, which a strict client would refuse."""
    header = _header(packet)
    if packet[0] != _DATA or header is None or not packet.endswith(_EMPTY_SIGNATURE):
        return packet
    signed = packet[header[0] :].removesuffix(_EMPTY_SIGNATURE)
    value = signed + b"\x17\x20" + hashlib.sha256(signed).digest()
    length = bytes([len(value)]) if len(value) < 253 else b"\xfe" + len(value).to_bytes(4)
    return bytes([_DATA]) + (b"\xfd" + length[3:] if 253 <= len(value) < 65536 else length) + value


class NdnServer:
    def __init__(self, address: str) -> None:
        """`unix:PATH` or `tcp:[HOST:]PORT`."""
        self.counts = Counter[str]()
        scheme, _, place = address.partition(":")
        place = place.removeprefix("//")
        if scheme not in ("unix", "tcp"):
            raise InputError(f"--ndn {address}: it must be unix:PATH or tcp:[HOST:]PORT")
        self._path = Path(place) if scheme == "unix" else None
        try:
            if self._path:
                self._listener = socket.create_server(place, family=socket.AF_UNIX)
            else:
                self._listener = socket.create_server(parse_address(place))
        except OSError as error:
            raise InputError(f"cannot listen on {address}: {error.strerror or error}") from None
        self._clients: dict[socket.socket, tuple[int, bytes]] = {}
        self._numbers = itertools.cycle(range(1, 65000))

    def exchange(self, face: _native.NdnFace) -> None:
        """Moves what is ready in both directions, without waiting."""
        sockets = {number: each for each, (number, _) in self._clients.items()}
        for number, packet in face.take_packets():
            if sockets.get(number) in self._clients:
                try:
                    sockets[number].sendall(_with_digest(packet))
                    self.counts["ndnPacketsSent"] += 1
                except OSError:
                    self._drop(sockets[number], face)
        for ready in select.select([self._listener, *self._clients], [], [], 0)[0]:
            if ready is self._listener:
                self._accept(face)
            else:
                self._read(ready, face)

    def close(self) -> None:
        for each in (self._listener, *self._clients):
            each.close()
        if self._path:
            self._path.unlink(missing_ok=True)

    def _accept(self, face: _native.NdnFace) -> None:
        client, _ = self._listener.accept()
        if len(self._clients) == _MAX_CLIENTS:
            client.close()
            return
        client.setblocking(False)  # a client that stops reading must not stall the radio
        self._clients[client] = next(self._numbers), b""
        face.on_connection(self._clients[client][0], True)

    def _read(self, client: socket.socket, face: _native.NdnFace) -> None:
        number, pending = self._clients[client]
        try:
            fresh = client.recv(_MAX_PACKET)
        except OSError:
            fresh = b""
        pending += fresh
        while (header := _header(pending)) and sum(header) <= len(pending):
            packet, pending = pending[: sum(header)], pending[sum(header) :]
            try:
                face.on_packet(number, packet)
                self.counts["ndnPacketsReceived"] += 1
            except _native.DecodeError:
                self.counts["ndnPacketsMalformed"] += 1
        self._clients[client] = number, pending
        if header and header[1] > _MAX_PACKET:
            self.counts["ndnPacketsMalformed"] += 1
            fresh = b""
        if not fresh:
            self._drop(client, face)

    def _drop(self, client: socket.socket, face: _native.NdnFace) -> None:
        face.on_connection(self._clients.pop(client)[0], False)
        client.close()
