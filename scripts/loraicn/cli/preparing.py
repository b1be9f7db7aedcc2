"""The commands that help before anything is run."""

import math
import textwrap
from pathlib import Path
from typing import Any

import click

import loraicn
from loraicn import reference
from loraicn.cli import options
from loraicn.engines import loading
from loraicn.errors import InputError, suggest
from loraicn.model.foreign import OUR_NAMES
from loraicn.model.library import Library

_WEAKEST_SHOWN = 5
_SHORTHANDS = {
    "nodes": "*.numNodes",
    "traffic": "*.traffic",
    "interest": "**.interestVia",
    "data": "**.dataVia",
    "indication": "**.indicationVia",
}


@click.command()
@options.folder
@click.option(
    "--from", "study", default="templates", show_default=True, help="The shipped study to copy."
)
@click.option("--plugin", is_flag=True, help="A C++ project with your own policies instead.")
@click.option(
    "--stations",
    metavar="FILE",
    type=options.PATH,
    help="A CSV file with name, role, and lat, lon or x, y: the study is of that site.",
)
def new(folder: Path, study: str, plugin: bool, stations: Path | None) -> None:
    """Starts a study in DIR from a commented template."""
    ini = loraicn.new(folder, study, plugin=plugin, stations=stations)
    if plugin:
        click.echo(f"wrote a plug-in; {folder / 'README.md'} says how to build it", err=True)
    else:
        click.echo(f"wrote {ini}; edit it, and start it with `loraicn run`", err=True)


@click.command("cmake-dir")
def cmake_dir() -> None:
    """Prints the folder of the CMake package for plug-ins."""
    click.echo(loading.cmake_dir())


def _is_study(word: str) -> bool:
    path = Path(word)
    return path.suffix in (".ini", ".ned") or (path.name != word != "" and path.is_dir())


def _library_here() -> Library | None:
    """That of the study in the current folder. A fault in it must not hide our own parameters."""
    here = Path()
    try:
        if (here / "omnetpp.ini").is_file() or any(here.glob("*.ned")):
            return reference.library_of(here)
    except InputError as error:
        click.echo(f"warning: the modules of this folder are left out: {error}", err=True)
    return None


@click.command()
@click.argument("word", default="")
@click.argument("study", type=options.PATH, required=False)
@click.option("--markdown", is_flag=True, help="All parameters and statistics, as a page.")
def params(word: str, study: Path | None, markdown: bool) -> None:
    """Lists the parameters; with WORD, those that mention it.

    STUDY is an ini file or a folder, such as ./mine, whose own modules are listed as well. The
    default is the current folder, except with --markdown.
    """
    if _is_study(word) and not (study and _is_study(str(study))):
        word, study = str(study or ""), Path(word)
    library = reference.library_of(study) if study else None
    if markdown:
        click.echo(reference.markdown(library), nl=False)
        return
    items = list(reference.parameters(library or _library_here()))
    chosen = [each for each in items if word.lower() in " ".join(each).lower()]
    if word in OUR_NAMES and all(each.name != word for each in items):
        click.echo(f"{word} of other simulators is {OUR_NAMES[word]} here", err=True)
        # Nearly every parameter mentions a name as short as ccnSim's C.
        mentions = chosen if len(word) > 2 else []
        chosen = [each for each in items if each.name == OUR_NAMES[word] or each in mentions]
    if not chosen:
        raise InputError(
            f"no parameter mentions {word}{suggest(word, (each.name for each in items))}"
        )
    for before, item in zip([None, *chosen], chosen, strict=False):
        if before is None or before.module != item.module:
            click.secho(item.module, bold=True)
        click.echo(f"  {item.name} = {item.detail}")
        if item.meaning:
            click.echo(textwrap.indent(textwrap.fill(item.meaning, 90), " " * 6))


@click.command()
@click.argument("ini", type=options.PATH, required=False)
@options.config
@options.run_filter
@options.overrides
@click.option("--nodes", type=click.IntRange(min=1), help="The number of nodes.")
@click.option("--interval", type=options.duration, help="Between one node's items.")
@click.option("--traffic", metavar="PATTERN", help="Such as pull or push.")
@click.option("--interest", metavar="VIA", help="cap, cfp, beacon or indirect.")
@click.option("--data", metavar="VIA", help="Likewise.")
@click.option("--indication", metavar="VIA", help="cap or cfp.")
def plan(
    ini: Path | None,
    config: str | None,
    run_filter: str | None,
    overrides: tuple[str, ...],
    interval: float | None,
    **given: Any,
) -> None:
    """Estimates what a star or a deployment will do, without simulation."""
    settings = {_SHORTHANDS[name]: value for name, value in given.items() if value is not None}
    settings |= {} if interval is None else {"*.interval": f"{interval}s"}
    settings |= {text.partition("=")[0]: text.partition("=")[2] for text in overrides}
    figures = loraicn.plan(ini, config, filter=run_filter, settings=settings)
    rows = _of_star(figures) if "slots" in figures else {}
    rows |= _of_deployment(figures) if "nodes" in figures else {}
    for name, text in (rows | {"verdict": figures["problem"] or "it fits"}).items():
        click.echo(f"{name:16} {text}")


def _percents(loads: dict[str, float], digits: int = 0) -> str:
    return ", ".join(f"{name} {100 * load:.{digits}f} %" for name, load in loads.items())


def _of_deployment(figures: dict[str, Any]) -> dict[str, str]:
    nodes = sorted(figures["nodes"], key=lambda each: each["margin"])
    rows = {
        "coverage": f"{len(nodes)} nodes, {len(figures['unreachable'])} out of reach, "
        f"{len(figures['weak'])} weak",
        "spreading": ", ".join(
            f"SF{each} {count}" for each, count in figures["spreading_factors"].items()
        ),
        "weakest": ", ".join(
            f"{each['name'] or each['station']} "
            f"({each['margin']:.1f} dB at SF{each['spreading_factor']})"
            for each in nodes[:_WEAKEST_SHOWN]
        ),
    }
    return rows | {
        name: f"{each['nodes']} nodes; {_percents(each['loads'], 1)}"
        for name, each in sorted(figures["gateways"].items())
    }


def _of_star(figures: dict[str, Any]) -> dict[str, str]:
    latency = figures["latency_mean"]
    return {
        "structure": "MO {multisuperframe_order}, slot {slot:.3f} s, "
        "multi-superframe {multisuperframe:.2f} s, "
        "beacon interval {beacon_interval:.2f} s".format_map(figures),
        "schedule": "{slots_needed} of {slots} guaranteed slots".format_map(figures),
        "load": _percents(figures["loads"]),
        "mean latency": "none" if math.isnan(latency) else f"{latency:.2f} s",
        "duty cycle": ", ".join(
            f"{name} {100 * share:.2f} % of {100 * limit:g} %{' (illegal)' * (share > limit)}"
            for name, (share, limit) in figures["duty_cycles"].items()
        ),
        "battery life": f"{figures['battery_days']:.0f} days",
        "largest network": "{max_nodes} nodes; {max_nodes_legal} within the duty cycle".format_map(
            figures
        ),
    }
