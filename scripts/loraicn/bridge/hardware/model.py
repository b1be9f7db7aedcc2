"""Makes a study's network ready for the bridge, and refuses what a real radio cannot do."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from loraicn.bridge.faces import Faces
from loraicn.bridge.radios.radio import Modem
from loraicn.bridge.stations import Cast, address_of, is_gateway, name_of
from loraicn.engines.simulation import Simulation
from loraicn.errors import InputError
from loraicn.model.module import Module
from loraicn.model.network import first_network
from loraicn.model.study import Request

#: What belongs to the radio, or to the way in which the bridge works it.
_ALIKE = (
    "spreadingFactor", "bandwidth", "codingRate", "preambleSymbols", "transmitPower", "syncWord",
    "dialect", "demodulators", "linkLayer", "protocol", "cadSymbols", "region",
)  # fmt: skip


class BridgedModel:
    def __init__(
        self,
        request: Request,
        run_filter: str | None,
        station: str | None,
        lead: float | None,
        with_face: bool,
        real: str | None = None,
        faces_at: Sequence[str] = (),
    ) -> None:
        """With a `lead`, the stations that `station` names share a real radio.

        A gateway's nodes are all real, unless `real` names those that are. `with_face` adds an NDN
        face to `station`, and `faces_at` names other places for one.
        """
        self._request = request
        self._options = run_filter, station, lead, with_face, real, faces_at
        study = first_network(request, run_filter)
        plain = Cast(study, station, real)
        if len(plain.bridged) > 1 and (lead is None or with_face):
            cause = (
                "--ndn needs a single station, or STATION=ADDRESS"
                if with_face
                else "that needs --radio"
            )
            raise InputError(f"--station names {len(plain.bridged)} stations, but {cause}")
        if real is not None and lead is None:
            raise InputError("--real needs --radio")
        self.faces = Faces(
            study,
            [None, *faces_at] if with_face else faces_at,
            name_of(plain.bridged[0]),
            outside=() if lead is None else plain.outside(),
            adds_slots=lead is None,
        )
        overrides = (*self.faces.settings, *_settings(plain, lead), *request.overrides)
        self.network = first_network(replace(request, overrides=overrides), run_filter)
        self._cast = cast = Cast(self.network, station, real)
        self.station, self.pan = cast.bridged[0], cast.pan
        self.is_gateway = is_gateway(self.station)
        self.values = _values_of(self.pan) | _values_of(self.station)
        self.common_channel = round(self.values["commonChannel"] * 1e6)
        self.simulation = Simulation(
            self.network, absent=cast.outside() if lead is not None else ()
        )
        if lead is not None:
            self._require_real_bytes()
            self._require_one_radio()

    def _require_real_bytes(self) -> None:
        self.require(
            "linkLayer",
            self.values["linkLayer"] != "lorawan",
            "LoRaWAN frames have no real bytes here",
        )
        self.require(
            "linkLayer",
            self.values["linkLayer"] != "ieee802154",
            'a real radio sends LoRa, so "ieee802154" can only be simulated',
        )
        self.require("protocol", self.values["protocol"] == "ndn", "only NDN has real bytes")

    def _require_one_radio(self) -> None:
        self.require(
            "demodulators", self.values["demodulators"] == 1, "a real radio has one demodulator"
        )
        self.require(
            "capReduction",
            self.is_gateway or self.values["capReduction"] != "alternating",
            "a node cannot follow alternating CAP reduction",
        )
        for other in self._cast.bridged[1:]:
            values = _values_of(other)
            for name in _ALIKE:
                self.require(
                    name,
                    values.get(name) == self.values.get(name),
                    f"{name_of(self.station)} and {name_of(other)} share one radio, "
                    f"so they need the same {name}",
                )

    @property
    def simulated_addresses(self) -> set[int]:
        return set(map(address_of, self._cast.simulated))

    @property
    def coordinator(self) -> int | None:
        """The address of the gateway that the nodes follow, unless the study leaves that open."""
        gateways = self._cast.gateways
        if self.values["gatewayAddress"] >= 0:
            return int(self.values["gatewayAddress"])
        if len(gateways) == 1:
            return address_of(gateways[0]) if gateways[0].origins("address") else None
        return min(map(address_of, gateways)) if self.values["formation"] == "static" else None

    def with_structure(self, structure: Mapping[str, int | str]) -> BridgedModel:
        """The same study, set up, with these values at its Pan."""
        told = [
            f"*.{name_of(self.pan)}.{key}={json.dumps(each)}" for key, each in structure.items()
        ]
        request = replace(self._request, overrides=(*told, *self._request.overrides))
        model = BridgedModel(request, *self._options)
        model.simulation.require_set_up()
        return model

    @property
    def modem(self) -> Modem:
        values = self.values
        self.require("syncWord", 0 <= values["syncWord"] <= 255, "syncWord must be one byte")
        bandwidth, coding = round(values["bandwidth"] * 1e3), int(values["codingRate"][-1])
        return Modem(
            values["spreadingFactor"],
            bandwidth,
            coding,
            values["preambleSymbols"],
            values["syncWord"],
        )

    @property
    def sends_in_cap(self) -> bool:
        values = self.values
        if values["registration"] or values["formation"] == "dynamic":
            return True
        return any(
            way in ("cap", "indirect", "pending")
            or values.get(f"{packet}Addressing", "unicast") != "unicast"
            for station in self._cast.bridged
            for packet, way in self._packets_sent(station)
        )

    def _packets_sent(self, station: Module) -> Iterator[tuple[str, str]]:
        """What the station's flows and applications declare, each with its way."""
        mapping = station.child("mapping").values
        declared = "nodesExpect" if self.is_gateway else "nodesSend"
        general = str(mapping["downlinkPackets" if self.is_gateway else "uplinkPackets"])
        if general == "declared":
            general = str(station.child("pattern").values[declared])
        for part in station.children.values():
            if "namePart" in part.values:
                pattern = part.child("pattern").values
                for packet in str(pattern[declared]).split():
                    yield packet, str(part.values[f"{packet}Via"] or pattern["usualDataVia"])
            elif not part.values.get("inFlow", True):
                general += f" {part.values['sends']}"
        yield from ((packet, str(mapping[f"{packet}Via"])) for packet in general.split())

    def require(self, parameter: str, holds: bool, cause: str) -> None:
        if not holds:
            origins = [
                where
                for owner in (self.pan, *self._cast.bridged)
                for each in owner.walk()
                for where in each.origins(parameter)
            ]
            raise InputError(cause, self.network.blame(origins))


def _values_of(module: Module) -> dict[str, Any]:
    return {key: value for each in module.walk() for key, value in each.values.items()}


def _settings(cast: Cast, lead: float | None) -> Iterator[str]:
    """What the bridge changes in the study."""
    first = cast.bridged[0]
    if lead is None:
        return
    for name in map(name_of, cast.bridged):
        yield f'*.{name}.radio.typename="ExternalRadio"'
        yield f"*.{name}.radio.lead={lead}s"
        # Whatever the study says, the law is that of its region.
        yield f"*.{name}.radio.subBands=default"
        yield f"*.{name}.radio.dwellTime=default"
        yield f'*.{name}.mac.dutyCycle="enforce"'
    # The study's gateway only stands for the real one, whose address the nodes may have been given.
    wanted = int(str(first.child("mac").values["gatewayAddress"]))
    if not is_gateway(first) and wanted >= 0 and len(cast.gateways) == 1:
        (gateway,) = cast.gateways
        if address_of(gateway) != wanted and not gateway.origins("address"):
            yield f"*.{name_of(gateway)}.address={wanted}"
