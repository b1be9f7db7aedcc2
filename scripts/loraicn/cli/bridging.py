"""The command that runs a model against the clock."""

from __future__ import annotations

import contextlib
import math
import sys
import time
from pathlib import Path
from typing import Any

import click

from loraicn import paths
from loraicn.cli import clients, options
from loraicn.model.study import Request, Study, default_config
from loraicn.model.sweep import select

_SECONDS_BETWEEN_LINES = 10
#: These bear on the results, and do not show among the study's settings.
_RECORDED_OPTIONS = (
    "--radio", "--real", "--client", "--virtual-time", "--duration", "--antenna-gain",
    "--clock-drift", "--speed",
)  # fmt: skip


@click.command()
@click.argument("ini", type=options.PATH, required=False)
@options.config
@options.run_filter
@options.overrides
@click.option(
    "--radio",
    "kind",
    type=click.Choice(["sx1276", "semtech-udp", "emulated", "none"]),
    default="none",
    show_default=True,
    help="What replaces the station's radio.",
)
@click.option(
    "--station",
    "stations",
    metavar="PATH",
    multiple=True,
    help="Whom the radio speaks for: a gateway, or nodes such as 'site[0].node[*]'. "
    "A pattern or a list with commas; may be repeated.  [default: the first gateway]",
)
@click.option(
    "--real",
    "real_stations",
    metavar="PATH",
    multiple=True,
    help="For a gateway: the nodes that are real, written as for --station, or none. "
    "The others are simulated.  [default: all]",
)
@click.option(
    "--ndn",
    "ndn_options",
    metavar="[STATION=]ADDRESS",
    multiple=True,
    help="Serve NDN applications at unix:PATH or tcp:[HOST:]PORT, as those of --station or of "
    "another node, gateway or host; may be repeated.",
)
@click.option("--check", is_flag=True, help="Only test the wiring and the host's timing.")
@click.option("--duration", type=options.duration, help="[default: until the run ends, or Ctrl-C]")
@options.output("DIR", "For the results and the pcap.", default="results/bridge", show_default=True)
@click.option(
    "--lead",
    "lead_time",
    type=options.duration,
    help="How far the model runs ahead of the radio.  [default: by radio]",
)
@click.option(
    "--antenna-gain",
    type=click.FloatRange(0, 20),
    default=0,
    help="In dBd; the power is lowered by it.",
)
@click.option(
    "--airtime-folder",
    metavar="DIR",
    type=options.PATH,
    help="Where each radio's last hour is kept.  [default: in ~/.local/state, or with the air]",
)
@click.option(
    "--board",
    type=click.Choice(["dragino", "adafruit"]),
    default="dragino",
    show_default=True,
    help="sx1276: the HAT.",
)
@click.option("--pins", default="", help="sx1276: other wiring, such as spi=1,reset=25,dio0=22.")
@click.option(
    "--listen",
    metavar="ADDRESS",
    default="127.0.0.1:1700",
    show_default=True,
    help="semtech-udp: where gateways send to.",
)
@click.option(
    "--eui", "euis", multiple=True, help="semtech-udp: a gateway to accept; may be repeated."
)
@click.option(
    "--forwarder",
    type=click.Choice(["reference", "sx1302", "dragino", "esp-1ch", "single-chan", "other"]),
    default="reference",
    show_default=True,
    help="semtech-udp: its software.",
)
@click.option(
    "--gateway-conf",
    metavar="FILE",
    type=options.PATH,
    help="semtech-udp: its global_conf.json, to check it and to read its powers.",
)
@click.option(
    "--air",
    metavar="DIR",
    type=options.PATH,
    default="results/air",
    show_default=True,
    help="emulated: a folder that the processes share.",
)
@click.option(
    "--speed",
    type=click.FloatRange(0.01, 1000),
    default=1,
    help="emulated, none: scales the clock.",
)
@click.option(
    "--lockstep",
    type=click.IntRange(0, 64),
    default=0,
    metavar="N",
    help="emulated: N processes share a clock that skips idle time.",
)
@click.option(
    "--clock-offset", type=float, default=0, help="emulated: of this process, in seconds."
)
@click.option(
    "--clock-drift",
    type=click.FloatRange(-1000, 1000),
    default=0,
    help="emulated: of this process, in ppm.",
)
@clients.client_options
def bridge(
    ini: Path | None,
    config: str | None,
    run_filter: str | None,
    overrides: tuple[str, ...],
    stations: tuple[str, ...],
    real_stations: tuple[str, ...],
    ndn_options: tuple[str, ...],
    check: bool,
    duration: float | None,
    output: Path,
    **given: Any,
) -> int:
    """Runs a study against the clock, with a real radio or real NDN applications.

    Of a sweep it takes one run: the first, or the first that -r selects.
    """
    from loraicn.bridge.faces import parse_faces
    from loraicn.bridge.hardware import checking, setup
    from loraicn.bridge.hardware.host import RealTimeHost
    from loraicn.bridge.hardware.model import BridgedModel
    from loraicn.bridge.sockets.ndn import NdnServers

    ndn = parse_faces(ndn_options)
    station, real = (",".join(each) if each else None for each in (stations, real_stations))
    if programs := clients.ClientOptions.take_from(given):
        if ini is None:
            raise click.UsageError("INI is missing")
        if check or real_stations:
            raise click.UsageError(f"--socket does not go with {'--check' if check else '--real'}")
        request = Request(ini, config or default_config(ini), overrides)
        _announce(request, run_filter, output)
        return clients.run_with_clients(
            programs,
            request,
            run_filter,
            ndn=ndn,
            station=station,
            speed=given["speed"],
            duration=duration,
            output=output,
            show=_StatusLine(),
            recorded=_recorded_options(),
        )
    chosen = setup.RadioOptions(**given)
    if ini is None and not check:
        raise click.UsageError("INI is missing")
    if check and chosen.kind == "none":
        raise click.UsageError("--check needs --radio")
    if chosen.kind in ("sx1276", "semtech-udp") and (chosen.speed != 1 or chosen.lockstep):
        raise click.UsageError("a real radio runs at true speed")
    ini, config = (
        (ini, config) if ini else (paths.SIMULATIONS / "bridge" / "omnetpp.ini", "OneChannel")
    )
    if chosen.lockstep and chosen.kind == "none":
        clients.warn("--lockstep does nothing without --radio emulated")
    elif chosen.lockstep and chosen.speed != 1:
        clients.warn("--speed does not scale the clock of --lockstep, which skips idle time")
    request = Request(ini, config or default_config(ini), overrides)
    if not check:
        _announce(request, run_filter, output)
    model = BridgedModel(
        request,
        run_filter,
        station,
        chosen.lead,
        None in ndn,
        real,
        [each for each in ndn if each is not None],
    )
    model.simulation.require_set_up()
    for warning in model.simulation.warnings():
        click.echo(f"warning: {warning}", err=True)
    if chosen.lockstep > 1 and chosen.kind == "emulated":
        count = chosen.lockstep
        click.echo(
            f"waiting until {count} processes are on {chosen.air} with --lockstep {count}", err=True
        )
    with contextlib.ExitStack() as stack:
        radio = (
            stack.enter_context(contextlib.closing(setup.open_radio(chosen, model)))
            if chosen.lead
            else None
        )
        if check and radio:
            failed = False
            for passed, words in checking.check(radio, model.common_channel, model.values["lead"]):
                click.echo(f"{'ok    ' if passed else 'FAILED'}  {words}")
                failed |= not passed
            return int(failed)
        server = NdnServers(model.faces.by_path(ndn), chosen.speed, clients.warn) if ndn else None
        if server:
            stack.callback(server.close)
        host = RealTimeHost(model, radio, server, chosen.speed, chosen.antenna_gain)
        written = host.run(
            output, math.inf if duration is None else duration, _StatusLine(), _recorded_options()
        )
    for warning in host.warnings_of_results():
        clients.warn(warning)
    click.echo(f"\n{host.status()}\nwrote {written} and its .pcap", err=True)
    return 0


def _announce(request: Request, run_filter: str | None, output: Path) -> None:
    """Says which run of a sweep this is, and what its results will lie beside."""
    from loraicn.bridge.recording import earlier_runs

    runs = Study(request).sweep.runs
    first, *others = select(runs, run_filter)
    if others:
        clients.warn(
            f"{f'-r {run_filter} selects' if run_filter else f'{request.config} has'} "
            f"{1 + len(others)} runs, and a bridge takes only the first ({first}); "
            "choose one with -r"
        )
    elif len(runs) > 1:
        click.echo(first, err=True)
    if earlier := earlier_runs(output):
        clients.warn(
            f"{output} holds {earlier} earlier run(s), and a summary takes those with the same "
            "settings for repetitions; choose another folder with -o to keep them apart"
        )


def _recorded_options() -> dict[str, str]:
    """Those that the command line gives."""
    context = click.get_current_context()
    given = {
        flag.removeprefix("--"): context.params[each.name]
        for each in context.command.params
        for flag in each.opts
        if flag in _RECORDED_OPTIONS
        and each.name
        and context.get_parameter_source(each.name) is click.core.ParameterSource.COMMANDLINE
    }
    return {
        name: ",".join(value) if isinstance(value, tuple) else str(value)
        for name, value in given.items()
    }


class _StatusLine:
    """Rewritten in place on a terminal, and now and then in a log."""

    def __init__(self) -> None:
        self._shown_at = -math.inf

    def __call__(self, status: str) -> None:
        if sys.stderr.isatty():
            click.echo(f"\r\x1b[?7l{status}\x1b[K\x1b[?7h", err=True, nl=False)
        elif time.monotonic() - self._shown_at > _SECONDS_BETWEEN_LINES:
            self._shown_at = time.monotonic()
            click.echo(status, err=True)
