"""The part of `loraicn bridge` in which outside programs are radios in the simulated medium."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

from loraicn.cli import options
from loraicn.model.dead_lines import idle_overrides
from loraicn.model.study import Request
from loraicn.results.reader import WARNING

_OPTIONS = (
    click.option(
        "--socket",
        metavar="ADDRESS",
        help="Let programs be radios in the simulated medium, at unix:PATH or tcp:PORT.",
    ),
    click.option(
        "--client",
        "clients",
        metavar="NAME[@X,Y]",
        multiple=True,
        help="socket: a station such as node[0..9], or an extra radio; may be repeated.",
    ),
    click.option(
        "--virtual-time",
        is_flag=True,
        help="socket: wait for the clients instead of following the clock.",
    ),
    click.option(
        "--connect-timeout",
        type=options.duration,
        default="60s",
        show_default=True,
        help="socket: for all clients to say hello.",
    ),
    click.option(
        "--stall-timeout",
        type=options.duration,
        default="30s",
        show_default=True,
        help="socket: for a client's turn in virtual time.",
    ),
)


def client_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@dataclass(frozen=True)
class ClientOptions:
    socket: str | None
    clients: tuple[str, ...]
    virtual_time: bool
    connect_timeout: float
    stall_timeout: float

    @classmethod
    def take_from(cls, given: dict[str, Any]) -> ClientOptions | None:
        """Removes these options. Nothing, if the command line has no clients."""
        chosen = cls(**{each.name: given.pop(each.name) for each in fields(cls)})
        if not (chosen.socket or chosen.clients or chosen.virtual_time):
            return None
        if not (chosen.socket and chosen.clients):
            raise click.UsageError("software in the loop needs --socket and at least one --client")
        if given["kind"] != "none" or given["lockstep"]:
            raise click.UsageError("--socket goes with neither --radio nor --lockstep")
        if chosen.virtual_time and given["speed"] != 1:
            raise click.UsageError("--speed scales the clock, which --virtual-time does not follow")
        if min(chosen.connect_timeout, chosen.stall_timeout) == 0:
            raise click.UsageError("--connect-timeout and --stall-timeout must be above 0 s")
        return chosen


def warn(words: str) -> None:
    click.echo(("\r\x1b[K" if sys.stderr.isatty() else "") + f"warning: {words}", err=True)


def run_with_clients(
    chosen: ClientOptions,
    request: Request,
    run_filter: str | None,
    *,
    ndn: Mapping[str | None, str],
    station: str | None,
    speed: float,
    duration: float | None,
    output: Path,
    show: Callable[[str], None],
    recorded: Mapping[str, str],
) -> int:
    from loraicn.bridge.clients.model import ClientModel
    from loraicn.bridge.clients.real_time import RealSession
    from loraicn.bridge.clients.running import listen_locally, run_session
    from loraicn.bridge.clients.session import Console, Session
    from loraicn.bridge.clients.virtual_time import VirtualSession
    from loraicn.bridge.recording import note_options
    from loraicn.bridge.sockets.ndn import NdnServers

    if ndn and chosen.virtual_time:
        raise click.UsageError("NDN applications follow the clock, so --ndn needs real time")
    if station and None not in ndn:
        raise click.UsageError("--client names a program's station; --station places only --ndn")
    assert chosen.socket
    model = ClientModel(request, run_filter, chosen.clients, ndn, station)
    note_options(model.network.run, recorded)
    native = model.simulation.native
    at_set_up = native.warnings()
    for warning in (*idle_overrides(model.network), *at_set_up):
        warn(warning)
    with contextlib.ExitStack() as stack:
        server = NdnServers(model.faces.by_path(ndn), speed, warn) if ndn else None
        if server:
            stack.callback(server.close)
        listener = stack.enter_context(listen_locally(chosen.socket))
        common = model, listener, chosen.stall_timeout, Console(warn, show)
        session: Session = (
            VirtualSession(*common) if chosen.virtual_time else RealSession(*common, server, speed)
        )
        written = run_session(session, output, duration, chosen.connect_timeout)
    if written is None:
        click.echo("\nstopped before all clients had come", err=True)
        return 130
    of_results = [name for _, name, _, _ in native.scalars() if name.startswith(WARNING)]
    for warning in dict.fromkeys([*native.warnings()[len(at_set_up) :], *of_results]):
        warn(warning.removeprefix(WARNING))
    click.echo(f"\n{session.status()}\nwrote {written} and its .pcap", err=True)
    return 0
