"""A run with clients, from listening for them to its result files."""

from __future__ import annotations

import contextlib
import ipaddress
import socket
import time
from pathlib import Path

from loraicn.bridge.clients.protocol import NEVER
from loraicn.bridge.clients.session import Session
from loraicn.bridge.recording import fresh_stem, stopped_by_signals
from loraicn.bridge.sockets.listening import listen, parse_address
from loraicn.errors import InputError, writing
from loraicn.results.pcap import Pcap


def listen_locally(address: str) -> contextlib.AbstractContextManager[socket.socket]:
    """The protocol has no authentication, so it is not offered to other machines."""
    scheme, _, place = address.partition(":")
    if scheme == "tcp" and place:
        host, port = parse_address(place.removeprefix("//"))
        if host == "localhost":
            address = f"tcp:{port}"
        elif not _is_loopback(host):
            raise InputError(f"--socket {address}: TCP is served on loopback only; give tcp:{port}")
    return listen(address, "--socket")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def run_session(
    session: Session, folder: Path, duration: float | None, connect_timeout: float
) -> Path | None:
    """Returns the scalar file, or nothing if a signal came before all clients did."""

    def stop() -> None:
        session.stopping = True

    stem, simulation = fresh_stem(folder), session.model.simulation
    with contextlib.closing(session), stopped_by_signals(stop):
        with writing(stem):
            pass
        session.gather(connect_timeout)
        if session.stopping:
            return None
        with writing(stem), stem.with_suffix(".pcap").open("xb"):
            simulation.open_vectors(stem)
        with stem.with_suffix(".pcap").open("wb") as file:
            pcap = Pcap(file, 0 if session.is_virtual else time.time())
            session.model.air.capture(lambda start, *frame: pcap.add(start / 1e9, *frame))
            try:
                session.run(NEVER if duration is None else round(duration * 1e9))
            finally:
                session.finish()
                simulation.write_scalars(stem, list(session.figures()))
    return stem.with_suffix(".sca")
