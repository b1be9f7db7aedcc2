"""Listening on a Unix or TCP socket, also where a killed process has listened before."""

from __future__ import annotations

import errno
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from loraicn.errors import InputError


def parse_address(text: str) -> tuple[str, int]:
    """`PORT`, which is on loopback, or `HOST:PORT`."""
    host, _, port = text.rpartition(":")
    if not (port.isdecimal() and int(port) < 65536):
        raise InputError(f"{text} is not an address like 127.0.0.1:1700")
    return host.strip("[]") or "127.0.0.1", int(port)


@contextmanager
def listen(address: str, option: str) -> Iterator[socket.socket]:
    """A non-blocking listener at `unix:PATH` or `tcp:[HOST:]PORT`, which `option` has given.

    A Unix socket on which nobody listens is replaced, and the new one is removed at the end.
    """
    scheme, _, place = address.partition(":")
    place = place.removeprefix("//")
    if scheme not in ("unix", "tcp") or not place:
        raise InputError(f"{option} {address}: it must be unix:PATH or tcp:[HOST:]PORT")
    try:
        if scheme == "unix":
            _remove_if_stale(Path(place))
            listener = socket.create_server(place, family=socket.AF_UNIX)
        else:
            host, port = parse_address(place)
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(f"cannot listen on {address}: {error.strerror or error}") from None
    listener.setblocking(False)
    try:
        yield listener
    finally:
        if scheme == "unix":
            Path(place).unlink(missing_ok=True)
        listener.close()


def _remove_if_stale(path: Path) -> None:
    if not path.exists():
        return
    if not path.is_socket():
        raise OSError(errno.EEXIST, "there is a file of that name, which is no socket")
    # A datagram socket cannot connect to a stream socket, so a live server sees no client come.
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as probe:
        if probe.connect_ex(str(path)) != errno.ECONNREFUSED:
            raise OSError(errno.EADDRINUSE, "another process is listening there")
    path.unlink()
