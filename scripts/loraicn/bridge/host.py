"""Paces the model on a clock. It runs a little ahead, so that frames can be loaded in time."""

from __future__ import annotations

import contextlib
import itertools
import math
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from loraicn.bridge.clock import Clock, WallClock
from loraicn.bridge.link import Link
from loraicn.bridge.model import BridgedModel
from loraicn.bridge.ndn import NdnServer
from loraicn.bridge.radio import Event, Radio
from loraicn.bridge.timebase import Timebase
from loraicn.errors import writing
from loraicn.results.pcap import Pcap

#: Seconds between two looks at the NDN socket, and at most between two turns.
_SOCKET_TURN, _LONGEST_TURN = 0.005, 1.0


def quantile(values: Sequence[float], share: float) -> float:
    """Of their magnitudes, by nearest rank."""
    return sorted(map(abs, values))[math.ceil(share * len(values)) - 1] if values else math.nan


class RealTimeHost:
    def __init__(
        self,
        model: BridgedModel,
        radio: Radio | None,
        server: NdnServer | None,
        speed: float = 1,
        antenna_gain: float = 0,
    ) -> None:
        self._model, self._radio, self._server, self._gain = model, radio, server, antenna_gain
        self._native = model.simulation.native
        self._clock: Clock = radio.clock if radio else WallClock(speed)
        self._link: Link | None = None
        self._now = self._lateness = 0.0
        self._stopping = False

    def run(self, folder: Path, duration: float, show: Callable[[str], None]) -> Path:
        """Until the run drains, the time is up or a signal comes. Returns the scalar file."""
        names = (f"bridge-{time.strftime('%Y%m%d-%H%M%S')}-{each}" for each in itertools.count())
        stem = next(folder / name for name in names if not (folder / f"{name}.pcap").exists())
        with writing(stem), stem.with_suffix(".pcap").open("xb"):
            self._model.simulation.open_vectors(stem)
        with stem.with_suffix(".pcap").open("wb") as capture, self._signals():
            if self._radio:
                self._link = Link(self._model, self._radio, self._gain, Pcap(capture))
            else:
                self._native.tap(Pcap(capture, time.time()).add_record)
            try:
                self._loop(self._clock.now() + duration, show)
            finally:
                self._native.finish()
                path = self._model.station.child("radio").path
                self._model.simulation.write_scalars(
                    stem, [(path, *each) for each in self.figures()]
                )
        return stem.with_suffix(".sca")

    def _loop(self, end: float, show: Callable[[str], None]) -> None:
        link, clock, native = self._link, self._clock, self._native
        timebase = link.timebase if link else Timebase(clock.now(), None)
        lead = self._model.values["lead"] if link else 0
        face = native.ndn_face() if self._server else None
        shown_at, running, events = 0.0, False, list[Event]()
        while not self._stopping and clock.now() < end:
            # While a node searches for its gateway, the model is on hold.
            was_running, running = running, link is None or link.in_step
            target = timebase.model(clock.now() + lead) if running else -1
            if target >= self._now:
                if was_running:
                    self._lateness = max(
                        self._lateness, target - max(native.next_event(), self._now)
                    )
                self._now = target
                if not native.step_to(target):
                    return
            if link:
                for event in events:
                    link.report(event, self._now)
            if self._server and face:
                self._server.exchange(face)
            until = min(
                end,
                clock.now() + (_SOCKET_TURN if face else _LONGEST_TURN),
                link.carry_out() if link else math.inf,
            )
            if link is None or link.in_step:
                until = min(until, timebase.host(native.next_event()) - lead + 1e-6)
            if time.monotonic() - shown_at > 0.5 and until > clock.now() + 0.003:
                shown_at = time.monotonic()
                show(self.status())
            if link:
                events = link.radio.poll(until)
            else:
                clock.pause(until)

    @property
    def counts(self) -> Counter[str]:
        return sum(
            (each.counts for each in (self._link, self._radio, self._server) if each), Counter()
        )

    def status(self) -> str:
        if self._link and not self._link.in_step:
            return "searching for the gateway's beacon"
        counts = ", ".join(f"{name} {count}" for name, count in sorted(self.counts.items()))
        items = self._native.ledger_label().partition("\n")[0]
        return f"{self._now:.0f} s: {items}; at most {1e3 * self._lateness:.1f} ms late; {counts}"

    def figures(self) -> Iterator[tuple[str, float, str]]:
        yield "lateness:max", self._lateness, "s"
        for name, count in ({"framesLate": 0} | self.counts).items():
            yield name, count, ""
        for name, values in self._link.timings.items() if self._link else ():
            for label, share in (("p50", 0.5), ("p99", 0.99), ("max", 1)):
                yield f"{name}:{label}", quantile(values, share), "s"

    @contextlib.contextmanager
    def _signals(self) -> Iterator[None]:
        def stop(*_details: object) -> None:
            self._stopping = True

        before = {
            each: signal.signal(each, stop)
            for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        }
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
