"""A run that follows the clock, and waits for no client."""

from __future__ import annotations

import select
import socket
import time
from collections.abc import Iterator

from loraicn.bridge.clients.client import Client
from loraicn.bridge.clients.model import ClientModel
from loraicn.bridge.clients.protocol import NEVER, MisbehaviourError
from loraicn.bridge.clients.session import LONGEST_WAIT, Console, Session
from loraicn.bridge.sockets.ndn import NdnServers

#: Bytes of events that may wait for a client, beyond the system's own buffer.
MAX_UNSENT = 65_536
#: Seconds between two looks at the NDN socket.
_FACE_TURN = 0.005


class RealSession(Session):
    is_virtual = False

    def __init__(
        self,
        model: ClientModel,
        listener: socket.socket,
        patience: float,
        console: Console,
        server: NdnServers | None = None,
        speed: float = 1,
    ) -> None:
        super().__init__(model, listener, patience, console)
        self._server, self._rate = server, 1e9 * speed
        self._start, self._lateness = 0.0, 0

    def run(self, end: int = NEVER) -> None:
        self._start = time.monotonic()
        for client in self.clients:
            self._tell(client, client.welcome(self.now))
            self._serve(client)
        while not self.stopping and self._is_running and self.now < end:
            due = min(end, self._next_wake(), self._air.next_event() + self._offset)
            ready = self._await(due, _FACE_TURN if self._server else LONGEST_WAIT)
            self._lateness = max(self._lateness, self._clock() - max(due, self.now))
            self._catch_up(min(end, self._clock()))
            for client in self.clients:
                if client.connection in ready:
                    self._serve(client)
            if ready.intersection(self._door.watched) or self._show(self.status):
                for client in self._door.admit(self.now):
                    self._tell(client, client.welcome(self.now))
                    self._serve(client)
            if self._server:
                self._server.exchange(self.model.simulation.native)
            self._tell_all()

    def figures(self) -> Iterator[tuple[str, str, float, str]]:
        yield from super().figures()
        network = self.model.network.root.path
        yield network, "lateness:max", self._lateness / 1e9, "s"
        for name, count in self._server.counts.items() if self._server else ():
            yield network, name, count, ""

    def _clock(self) -> int:
        return round((time.monotonic() - self._start) * self._rate)

    def _await(self, due: int, longest: float) -> set[object]:
        """Returns what has input."""
        connections = [each.connection for each in self.clients if each.connection]
        readable, writable, _ = select.select(
            [*connections, *self._door.watched],
            [each for each in connections if each.unsent],
            [],
            max(0, min(longest, (due - self._clock()) / self._rate)),
        )
        for connection in writable:
            connection.flush()
        return set(readable)

    def _catch_up(self, target: int) -> None:
        while self._is_running and not self.stopping:
            self._step(min(target, self._next_wake()))
            self._tell_all()
            if self.now >= target:
                return

    def _tell_all(self) -> None:
        while lines := self._next_lines():
            for client, line in lines.items():
                self._tell(client, line)

    def _tell(self, client: Client, line: str) -> None:
        if client.connection:
            client.connection.send(line)
            if len(client.connection.unsent) > MAX_UNSENT:
                self._drop(client, MisbehaviourError("deaf", "it does not read its events"))

    def _serve(self, client: Client) -> None:
        try:
            if client.connection:
                client.connection.fill()
            while client.connection and (words := client.connection.take_line()) is not None:
                client.obey(words, self.now)
        except MisbehaviourError as error:
            self._drop(client, error)
