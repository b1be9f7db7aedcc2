"""Paces the model on a clock. It runs a little ahead, so that frames can be loaded in time."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from loraicn._native import Simulation
from loraicn.bridge.hardware.link import Link
from loraicn.bridge.hardware.model import BridgedModel
from loraicn.bridge.hardware.tally import Tally
from loraicn.bridge.hardware.timebase import CAPTURE, Timebase
from loraicn.bridge.radios.clock import Clock, WallClock
from loraicn.bridge.radios.radio import Event, Radio
from loraicn.bridge.recording import fresh_stem, note_options, stopped_by_signals
from loraicn.bridge.sockets.ndn import NdnServers
from loraicn.errors import writing
from loraicn.results.pcap import Pcap
from loraicn.results.reader import WARNING

#: Seconds between two looks at the NDN socket, and at most between two turns.
_SOCKET_TURN, _LONGEST_TURN = 0.005, 1.0
_HOUR = 3600
#: The last frame that fits leaves a little of the hour's airtime unused.
_NEARLY_ALL = 0.97
#: Counts that point to a fault in the study.
_SYMPTOMS = {
    "framesTooLong": "frames were not sent because the dialect made them longer than 127 bytes",
    "framesFromOwnAddresses": "frames came from the address of a station that is not real",
}


class _SubBand(NamedTuple):
    name: str
    limit: float
    last_hour: float  #: Seconds, with those of earlier processes.
    peak_share: float
    total: float


def quantile(values: Sequence[float], share: float) -> float:
    """Of their magnitudes, by nearest rank."""
    return sorted(map(abs, values))[math.ceil(share * len(values)) - 1] if values else math.nan


class RealTimeHost:
    def __init__(
        self,
        model: BridgedModel,
        radio: Radio | None,
        server: NdnServers | None,
        speed: float = 1,
        antenna_gain: float = 0,
    ) -> None:
        self._model, self._radio, self._server, self._gain = model, radio, server, antenna_gain
        self._clock: Clock = radio.clock if radio else WallClock(speed)
        self._link: Link | None = None
        self._tally = Tally()
        self._now = self._lateness = 0.0
        self._stopping = False

    @property
    def _native(self) -> Simulation:
        return self._model.simulation.native

    def stop(self) -> None:
        self._stopping = True

    def run(
        self,
        folder: Path,
        duration: float,
        show: Callable[[str], None],
        options: Mapping[str, str] | None = None,
    ) -> Path:
        """Until the run drains, the time is up or a signal comes. Returns the scalar file, whose
        header has the `options`."""
        note_options(self._model.network.run, options or {})
        stem, end = fresh_stem(folder), self._clock.now() + duration
        with writing(stem), stem.with_suffix(".pcap").open("xb"):
            self._model.simulation.open_vectors(stem)
        # Unbuffered, so that a bridge that is killed leaves all of its capture.
        with stem.with_suffix(".pcap").open("wb", 0) as capture, stopped_by_signals(self.stop):
            pcap = Pcap(capture, 0 if self._radio else time.time())
            if self._radio:
                self._link = Link(self._model, self._radio, self._gain, pcap, self._tally)
            else:
                self._native.tap(pcap.add_record)
            try:
                events: list[Event] = []
                while lesson := self._loop(end, show, events):
                    model, events = lesson
                    self._change_to(model, pcap)
                    note_options(model.network.run, options or {})
                    model.simulation.open_vectors(stem)
            finally:
                self._native.finish()
                self._review()
                if self._link and not self._link.timebase.has_begun:
                    self._tally.warn("silence", "no gateway was followed, so the run never began")
                path = self._model.station.child("radio").path
                self._model.simulation.write_scalars(
                    stem, [(path, *each) for each in self.figures()]
                )
        return stem.with_suffix(".sca")

    def _change_to(self, model: BridgedModel, pcap: Pcap) -> None:
        assert self._radio
        model.simulation.native.external_radio().inherit_airtime(self._native.external_radio())
        self._model, self._link = model, Link(model, self._radio, self._gain, pcap, self._tally)

    def _loop(
        self, end: float, show: Callable[[str], None], events: list[Event]
    ) -> tuple[BridgedModel, list[Event]] | None:
        """Returns a model that fits a node's gateway better, with the events that it is to get."""
        link, clock, native = self._link, self._clock, self._native
        timebase = link.timebase if link else Timebase(clock.now(), None)
        lead = self._model.values["lead"] if link else 0
        shown_at, running = 0.0, False
        while not self._stopping and clock.now() < end:
            admitted = [each for each in events if link and link.admits(each, self._now)]
            if link and link.follower and link.follower.better_model:
                return link.follower.better_model, events
            # While a node searches for its gateway, the model is on hold.
            was_running, running = running, link is None or link.in_step
            target = timebase.model(clock.now() + lead) if running else -math.inf
            if not self._step_to(target, was_running):
                break
            if link:
                for event in admitted:
                    link.report(event, on_hold=target < self._now - CAPTURE)
            if self._server and timebase.has_begun:
                self._server.exchange(native)
            until = min(
                end,
                clock.now() + (_SOCKET_TURN if self._server else _LONGEST_TURN),
                link.carry_out() if link else math.inf,
            )
            if link is None or link.in_step:
                until = min(until, timebase.host(native.next_event()) - lead + 1e-6)
            if time.monotonic() - shown_at > 0.5 and until > clock.now() + 0.003:
                shown_at = time.monotonic()
                self._review()
                show(self.status())
            if link:
                events = link.poll(until)
            else:
                clock.pause(until)
        return None

    def _step_to(self, target: float, was_running: bool) -> bool:
        """False once the run is over."""
        if target < self._now:
            return True
        if was_running:
            self._lateness = max(self._lateness, target - max(self._native.next_event(), self._now))
        self._now = target
        return self._native.step_to(target)

    @property
    def counts(self) -> Counter[str]:
        own = Counter(self._native.external_radio().counts() if self._radio else {})
        return sum((each.counts for each in (self._tally, self._radio, self._server) if each), own)

    def _sub_bands(self) -> list[_SubBand]:
        """Those that the real radio has used."""
        bands = self._native.external_radio().sub_bands() if self._radio else []
        return [each for each in map(_SubBand._make, bands) if each.last_hour or each.total]

    def _review(self) -> None:
        for band in self._sub_bands():
            if band.peak_share > _NEARLY_ALL * band.limit:
                self._tally.warn(
                    band.name,
                    f"the real radio has used up its duty cycle in {band.name}, so frames wait",
                )
        for name in self.counts.keys() & _SYMPTOMS:
            self._tally.warn(name, f"{_SYMPTOMS[name]}; {name} counts them")

    def status(self) -> str:
        counts = ", ".join(f"{name} {count}" for name, count in sorted(self.counts.items()))
        items = self._native.ledger_label().partition("\n")[0]
        if self._link and not self._link.in_step:
            so_far = f"{items}; " if self._link.timebase.has_begun else ""
            return f"searching for the gateway's beacon; {so_far}{counts}"
        airtime = ", ".join(
            f"{band.name} {band.last_hour:.1f} of {_HOUR * band.limit:g} s"
            for band in self._sub_bands()
        )
        parts = (
            items,
            airtime and f"duty cycle {airtime}",
            f"at most {1e3 * self._lateness:.1f} ms late",
            counts,
        )
        return f"{self._now:.0f} s: {'; '.join(filter(None, parts))}"

    def warnings_of_results(self) -> list[str]:
        """What the model found when the run ended."""
        names = (name for _, name, _, _ in self._native.scalars() if name.startswith(WARNING))
        return [name.removeprefix(WARNING) for name in dict.fromkeys(names)]

    def figures(self) -> Iterator[tuple[str, float, str]]:
        yield "lateness:max", self._lateness, "s"
        for name, count in ({"framesLate": 0} | self.counts).items():
            yield name, count, ""
        for name, values in self._tally.timings.items() if self._link else ():
            for label, share in (("p50", 0.5), ("p99", 0.99), ("max", 1)):
                yield f"{name}:{label}", quantile(values, share), "s"
        for band in self._sub_bands():
            yield f"realAirtime@{band.name}", band.total, "s"
            yield f"realDutyCycle@{band.name}", band.peak_share, ""
        for message in self._tally.warnings.values():
            yield WARNING + message, 1, ""
