"""NDN applications on a TCP or Unix socket."""

from __future__ import annotations

import contextlib
import itertools
import selectors
import socket
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from loraicn import _native
from loraicn.bridge.sockets.listening import listen

#: NDN's limit, in bytes.
_MAX_PACKET = 8800
#: Packets for an application that does not read are dropped once so many bytes wait for it.
_MAX_BACKLOG = 1 << 20
_MAX_CLIENTS = 256


def _size_of_element(data: bytearray) -> int | None:
    """Of the TLV element at the start, once its type and length have arrived."""
    place = number = 0
    for _ in range(2):
        width = {253: 2, 254: 4, 255: 8}.get(data[place], 0) if place < len(data) else 0
        if place + width >= len(data):
            return None
        number = int.from_bytes(data[place + 1 : place + 1 + width]) if width else data[place]
        place += 1 + width
    return place + number


@dataclass
class _Client:
    number: int
    socket: socket.socket
    unread: bytearray = field(default_factory=bytearray)
    unsent: bytearray = field(default_factory=bytearray)


class NdnServer:
    """One socket, whose clients are the applications of one `NdnFace`."""

    def __init__(self, address: str) -> None:
        """`unix:PATH` or `tcp:[HOST:]PORT`."""
        self.counts = Counter[str]()
        self._stack = contextlib.ExitStack()
        self._listener = self._stack.enter_context(listen(address, "--ndn"))
        self._selector = self._stack.enter_context(selectors.DefaultSelector())
        self._selector.register(self._listener, selectors.EVENT_READ)
        self._clients: dict[int, _Client] = {}
        self._numbers = itertools.cycle(range(1, 65000))

    def exchange(self, face: _native.NdnFace) -> None:
        """Moves what is ready in both directions, without waiting."""
        for key, _ in self._selector.select(0):
            if key.data is None:
                self._accept(face)
            else:
                self._read(key.data, face)
        for number, packet in face.take_packets():
            client = self._clients.get(number)
            if client and len(client.unsent) < _MAX_BACKLOG:
                client.unsent += packet
                self.counts["ndnPacketsSent"] += 1
            elif client:
                self.counts["ndnPacketsDropped"] += 1
        for client in self._clients.values():
            self._write(client)

    def close(self) -> None:
        for client in self._clients.values():
            client.socket.close()
        self._stack.close()

    def _accept(self, face: _native.NdnFace) -> None:
        try:
            connection, _ = self._listener.accept()
        except OSError:  # it has gone again, or this process has no descriptor left
            return
        if len(self._clients) == _MAX_CLIENTS:
            self.counts["ndnClientsRefused"] += 1
            connection.close()
            return
        connection.setblocking(False)
        number = next(each for each in self._numbers if each not in self._clients)
        self._clients[number] = _Client(number, connection)
        self._selector.register(connection, selectors.EVENT_READ, self._clients[number])
        face.on_connection(number, True)

    def _read(self, client: _Client, face: _native.NdnFace) -> None:
        try:
            fresh = client.socket.recv(_MAX_PACKET)
        except OSError:
            fresh = b""
        unread = client.unread
        unread += fresh
        while (size := _size_of_element(unread)) and size <= min(len(unread), _MAX_PACKET):
            try:
                face.on_packet(client.number, bytes(unread[:size]))
                self.counts["ndnPacketsReceived"] += 1
            except _native.DecodeError:
                self.counts["ndnPacketsMalformed"] += 1
            del unread[:size]
        # A stream has no mark at which to go on after a length that cannot be true.
        if not fresh or (size or 0) > _MAX_PACKET:
            self.counts["ndnPacketsMalformed"] += bool(unread)
            self._drop(client, face)

    def _write(self, client: _Client) -> None:
        # A full buffer takes more later, and a closed connection shows when it is read.
        if client.unsent:
            with contextlib.suppress(OSError):
                del client.unsent[: client.socket.send(client.unsent)]

    def _drop(self, client: _Client, face: _native.NdnFace) -> None:
        del self._clients[client.number]
        self._selector.unregister(client.socket)
        client.socket.close()
        face.on_connection(client.number, False)


class NdnServers:
    """The sockets of all faces in a model."""

    def __init__(
        self, addresses: Mapping[str, str], speed: float, warn: Callable[[str], None]
    ) -> None:
        """`addresses` has the path of each `NdnFace`, and where its applications connect."""
        self._speed, self._warn = speed, warn
        self._native: _native.Simulation | None = None
        self._faces: dict[str, _native.NdnFace] = {}
        with contextlib.ExitStack() as stack:
            self._servers = {
                path: stack.enter_context(contextlib.closing(NdnServer(address)))
                for path, address in addresses.items()
            }
            self._stack = stack.pop_all()

    @property
    def counts(self) -> Counter[str]:
        return sum((each.counts for each in self._servers.values()), Counter())

    def exchange(self, native: _native.Simulation) -> None:
        if native is not self._native:
            self._native, self._faces = native, {each.path: each for each in native.ndn_faces()}
            for face in self._faces.values():
                face.set_speed(self._speed)
        for path, server in self._servers.items():
            server.exchange(self._faces[path])
            for warning in self._faces[path].take_warnings():
                self._warn(f"{path.rpartition('.')[0]}: {warning}")

    def close(self) -> None:
        self._stack.close()
