"""A node's judgement of the beacons that the real radio hears."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping

from loraicn._native import Beacon, Superframes
from loraicn.bridge.hardware.model import BridgedModel
from loraicn.bridge.hardware.tally import Tally
from loraicn.bridge.hardware.timebase import CAPTURE, Timebase
from loraicn.errors import InputError

#: After more beacons than this in a row at the wrong time, it is not a gateway that has restarted.
_PATIENCE = 3


class Follower:
    """Follows one gateway: the study's, or else the first of its PAN that is heard."""

    def __init__(
        self, model: BridgedModel, frames: Superframes, timebase: Timebase, tally: Tally
    ) -> None:
        #: The study with the gateway's structure, once that is known and the run has not begun.
        self.better_model: BridgedModel | None = None
        self._model, self._timebase, self._tally = model, timebase, tally
        names = "superframeOrder", "multisuperframeOrder", "beaconOrder"
        self._structure: dict[str, int | str] = dict(zip(names, frames.orders, strict=True))
        self._structure["capReduction"] = model.values["capReduction"]
        self._base_interval = frames.beacon_interval / 2 ** frames.orders[2]
        self._leader = self._wanted = model.coordinator
        self._surprises = 0
        self._last_mismatch: tuple[object, float] = None, -math.inf

    def admits(self, beacon: Beacon, start: float, model_now: float) -> bool:
        """Sets the clock by a beacon of the gateway, and keeps all others from the MAC."""
        tally, timebase = self._tally, self._timebase
        if not self._is_of_gateway(beacon, searching=not timebase.in_step(start)):
            tally.counts["framesForOthers"] += 1
            return False
        if beacon.structure.items() - self._structure.items():
            tally.counts["beaconsMismatched"] += 1
            self._on_mismatch(beacon, start)
            return False
        if beacon.slot >= self._beacon_slots:
            tally.counts["framesUnreadable"] += 1
            return False
        self._leader = beacon.source
        if "multisuperframeOrder" not in beacon.structure and self._is_open("multisuperframeOrder"):
            tally.warn(
                "order",
                "the gateway's beacon does not tell its multisuperframeOrder, which is taken to "
                f"be {self._structure['multisuperframeOrder']}; set it in the study",
            )
        self._note(timebase.on_beacon(start, beacon.slot, model_now))
        if not timebase.has_taken(start):
            tally.counts["beaconsOutOfPhase"] += 1
        return timebase.has_taken(start)

    @property
    def _beacon_slots(self) -> int:
        return 1 << int(self._structure["beaconOrder"]) - int(self._structure["superframeOrder"])

    def _is_open(self, parameter: str) -> bool:
        return not self._model.pan.origins(parameter)

    def _is_of_gateway(self, beacon: Beacon, searching: bool) -> bool:
        pan = self._model.values["panId"]
        if beacon.pan == pan and (
            beacon.source == self._leader or (searching and self._wanted is None)
        ):
            return True
        if searching:
            wanted = "any station" if self._wanted is None else f"station {self._wanted}"
            self._tally.warn(
                "stranger",
                f"a beacon comes from station {beacon.source} with panId {beacon.pan}, "
                f"but the study's gateway is {wanted} with panId {pan}",
            )
        return False

    def _note(self, error: float | None) -> None:
        self._surprises = self._surprises + 1 if error is None else 0
        if error is not None:
            self._tally.timings["beaconError"].append(error)
        elif self._surprises > _PATIENCE:
            self._warn_of_period(self._timebase.beacon_interval)

    def _warn_of_period(self, interval: float) -> None:
        self._tally.warn(
            "period",
            f"the gateway's beacons do not come every {interval:g} s; check symbolDuration",
        )

    def _on_mismatch(self, beacon: Beacon, start: float) -> None:
        """Before the run, two beacons that agree and are an interval apart are believed."""
        told, has_begun = beacon.structure, self._timebase.has_begun
        differing = [key for key, value in told.items() if value != self._structure[key]]
        if has_begun or not all(map(self._is_open, differing)):
            self._tally.warn(
                "mismatch",
                f"the gateway's beacon has {_listing(told, differing)}, but the study has "
                f"{_listing(self._structure, differing)}; "
                + ("such beacons are not followed" if has_begun else "the beacons decide"),
            )
        earlier, earlier_start = self._last_mismatch
        self._last_mismatch = (beacon.source, told), start
        if has_begun or earlier != (beacon.source, told):
            return
        interval, gap = self._base_interval * 2 ** int(told["beaconOrder"]), start - earlier_start
        if abs(gap - interval * max(1, round(gap / interval))) > CAPTURE:
            self._warn_of_period(interval)
            return
        try:
            self.better_model = self._model.with_structure(told)
        except InputError as error:
            self._tally.warn("unfit", f"the study does not fit the gateway's beacon: {error}")


def _listing(values: Mapping[str, object], names: Iterable[str]) -> str:
    return " and ".join(f"{name} {values[name]}" for name in names)
