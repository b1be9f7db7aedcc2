"""Warnings of the settings and figures that mean less once a program has replaced a station."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from loraicn.bridge.clients.model import ClientModel, Seat
from loraicn.errors import Location
from loraicn.model.module import Module

#: These say who a station is and whose its items are, which holds for a client too.
_IDENTITY = frozenset({
    "address", "isGateway", "prefix", "networkPrefix", "stationName", "gatewayAddress", "panModule",
    "linkLayer", "registration", "traffic", "numFlows", "label", "deadline", "radio.typename",
})  # fmt: skip
#: What a study imposes on a station: the module, its parameter, the value that imposes nothing, and
#: what becomes of a client.
_IMPOSED = (
    ("power", "offTimes", "", "outages do not switch a client off"),
    ("mac", "dutyCycle", "report", "the duty cycle is not enforced on a client"),
    ("", "scheme", "", "the security scheme costs a client no bytes and no time"),
)
_NAMES_SHOWN = 3


def of_settings(model: ClientModel) -> list[str]:
    stations = [each for each in model.seats if each.pan]
    imposed = dict(_imposed(stations))
    idle = [
        f"{where}: {name} is set only for simulated modules that clients replace; it may shape "
        "the slots, but does not act on a client"
        for where, name in _only_for_absent(model)
        if not any(where in origins for origins in imposed.values())
    ]
    return [*imposed, *idle, *_partial_figures(stations)]


def of_results(model: ClientModel, counts: Mapping[str, Mapping[str, int]]) -> Iterator[str]:
    """After the run. `counts` has each client's, by its name."""
    scalars = {name: value for _, name, value, _ in model.simulation.native.scalars()}
    lifetime = model.registration_lifetime
    unserved = [
        seat
        for seat in model.seats
        if any(scalars.get(f"lost{each}@node:{seat.name}") for each in ("Refused", "NoRoute"))
    ]
    if unserved and lifetime is not None:
        request = unserved[0].facts().get("register", "/reg/PREFIX")
        yield (
            f"items of {_names(unserved)} were refused or had no route; a gateway serves only "
            f"names under a registered prefix, so a client must send an Interest such as {request} "
            f"in the CAP, and again within {lifetime:g} s"
        )
    if unreadable := [
        seat
        for seat in model.seats
        if seat.pan and 0 < counts[seat.name]["framesSent"] == counts[seat.name]["framesUnreadable"]
    ]:
        yield (
            f"no frame of {_names(unreadable)} was one of IEEE 802.15.4, so no simulated station "
            "read any; check the header and the FCS"
        )


def _names(seats: Sequence[Seat]) -> str:
    more = len(seats) - _NAMES_SHOWN
    shown = ", ".join(each.name for each in seats[:_NAMES_SHOWN])
    return f"{shown} and {more} more" if more > 0 else shown


def _imposed(stations: Sequence[Seat]) -> Iterator[tuple[str, list[Location]]]:
    """Each warning, with the lines that it is about."""
    for child, name, harmless, consequence in _IMPOSED:
        owners = [
            (seat, owner)
            for seat in stations
            if (owner := seat.module.children.get(child) if child else seat.module)
            and owner.values.get(name, harmless) != harmless
        ]
        if owners:
            origins = [where for _, owner in owners for where in owner.origins(name)]
            place = f"{origins[0]}: " if origins else ""
            names = _names([seat for seat, _ in owners])
            yield f"{place}{consequence}, so that is up to the program of {names}", origins


def _only_for_absent(model: ClientModel) -> list[tuple[Location, str]]:
    """A line that also reaches a simulated module is meant for that."""
    is_idle: dict[tuple[Location, str], bool] = {}
    for module in model.network.root.walk():
        for line in _lines_of(module):
            is_idle[line] = module in model.absent and is_idle.get(line, True)
    return sorted(line for line, idle in is_idle.items() if idle and line[1] not in _IDENTITY)


def _lines_of(module: Module) -> Iterator[tuple[Location, str]]:
    for name, assignment in module.blueprint.assignments.items():
        if assignment.in_ini:
            yield module.line_of(name), name
    for kind, choice in module.blueprint.type_choices.items():
        if choice.in_ini:
            yield choice.where, f"{kind.split()[0]}.typename"


def _partial_figures(stations: Sequence[Seat]) -> Iterator[str]:
    nodes = [each for each in stations if not each.is_gateway]
    if updating := [each for each in nodes if "updater" in each.module.children]:
        yield (
            "updated and update_50 to update_100 cover the simulated nodes only; whether the "
            f"update has reached {_names(updating)} is not known"
        )
    if joining := [each for each in nodes if each.pan and each.pan.values["formation"] != "static"]:
        yield (
            "formation_time and nodes_unjoined cover the simulated nodes only, and leave out "
            f"whether and when {_names(joining)} joined"
        )
