"""Bridges side by side in one process, on ideal radios and a clock that skips idle time."""

import contextlib
import functools
import heapq
import itertools
import threading
import warnings
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from unittest import mock

import loraicn
from loraicn.bridge.hardware import host
from loraicn.bridge.hardware.model import BridgedModel
from loraicn.bridge.radios.radio import Received, Sensed, Sent
from loraicn.model.library import Library
from loraicn.model.study import Request, Study
from support import ROOT

INI = ROOT / "simulations/bridge/omnetpp.ini"
LEAD = 0.012
COMMON = 869_525_000


#: Reading the NED files anew would take longer than most runs on the desk.
_LIBRARY = Library([ROOT / "ned"])


class Burst(NamedTuple):
    start: float
    end: float
    channel: int
    frame: bytes
    sender: object


class DeskRadio:
    """Half duplex and on one channel. It fails if the host breaks the rules of a `Radio`."""

    def __init__(self, desk, modem):
        self.clock, self.counts, self.modem = desk, Counter(), modem
        self.turn, self.wake, self.events = threading.Semaphore(0), 0.0, []
        self.channel, self.since, self.busy = 0, 0.0, False
        self.loaded = None
        self.notice = []  #: How long before its time each frame was loaded.

    def listen(self, channel):
        if channel != self.channel:
            self.channel, self.since = channel, self.clock.time

    def sense(self, channel):
        assert not self.busy
        self.busy, desk = True, self.clock
        start, end = desk.time, desk.time + 2 * self.modem.symbol
        desk.at(end, lambda: self._finish(Sensed(bool(desk.overlapping(channel, start, end)))))

    def load(self, order, frame, channel, power, at):
        assert not self.busy
        assert len(frame) <= 127
        self.notice.append(at - self.clock.time)
        self.busy, self.loaded = True, (order, frame, channel, at)

    def fire(self, latest):
        order, frame, channel, at = self.loaded
        start = max(at, self.clock.time)
        if start > latest:
            self.counts["framesLate"] += 1
            self._finish(Sent(order, None))
            return
        end = self.clock.send(
            Burst(start, start + self.modem.airtime(len(frame)), channel, frame, self)
        )
        self.clock.at(end, lambda: self._finish(Sent(order, start)))

    def _finish(self, event):
        if isinstance(event, Sent):
            self.loaded, self.since = None, self.clock.time
        self.busy = False
        self.events.append(event)

    def poll(self, until):
        self.wake = until
        self.clock.pass_turn(self)
        events, self.events = self.events, []
        return events


class Side:
    def __init__(self, desk, name, config, settings, station, real, lead):
        request = Request(INI, config, tuple(settings))
        with mock.patch.object(Study, "library", _LIBRARY):
            model = BridgedModel(request, None, station, lead, False, real)
        model.simulation.require_set_up()
        self.radio = DeskRadio(desk, model.modem)
        self.host = host.RealTimeHost(model, self.radio, None)
        self.folder = desk.folder / name

    @functools.cached_property
    def row(self):
        return loraicn.export(self.folder).iloc[0]

    @functools.cached_property
    def figures(self):
        """Summed over the modules."""
        return Counter(loraicn.scalars(self.folder).groupby("name").value.sum().to_dict())

    @property
    def sent(self):
        return [each for each in self.radio.clock.bursts if each.sender is self.radio]


class Desk:
    """One thread runs at a time, so a run is repeatable."""

    def __init__(self, folder):
        self.folder, self.time, self.sides, self.bursts = folder, 0.0, [], []
        self.warnings = []
        self._agenda, self._order, self._running = [], itertools.count(), []

    def now(self):
        return self.time

    def add(self, config, *settings, station=None, real=None, lead=LEAD):
        self.sides.append(Side(self, str(len(self.sides)), config, settings, station, real, lead))
        return self.sides[-1]

    def at(self, time, action):
        heapq.heappush(self._agenda, (time, next(self._order), action))

    def play(self, start, frame, channel=COMMON):
        """A frame of a device that is not on the desk."""
        end = start + self.sides[0].radio.modem.airtime(len(frame))
        self.at(start, lambda: self.send(Burst(start, end, channel, frame, None)))

    def hand(self, side, time, frame):
        """To one radio, whether that listens, senses or sends, as a packet forwarder might."""
        self.at(time, lambda: side.radio.events.append(Received(frame, time, COMMON, -60, 9)))

    def send(self, burst):
        self.bursts.append(burst)
        self.at(burst.end, lambda: self._deliver(burst))
        return burst.end

    def overlapping(self, channel, start, end):
        return [
            each
            for each in self.bursts[-20:]
            if each.channel == channel and each.start < end and start < each.end
        ]

    def _deliver(self, burst):
        if len(self.overlapping(burst.channel, burst.start, burst.end)) > 1:
            return
        for radio in self._running:
            # A receiver needs only the end of the preamble.
            in_time = radio.since <= burst.start + 2 * radio.modem.symbol
            if radio.channel == burst.channel and in_time and not radio.loaded:
                radio.events.append(Received(burst.frame, burst.end, burst.channel, -60, 9))

    def pass_turn(self, waiting):
        while self._running:
            radio = min(self._running, key=lambda each: self.time if each.events else each.wake)
            due = self.time if radio.events else radio.wake
            if self._agenda and self._agenda[0][0] <= due:
                time, _, action = heapq.heappop(self._agenda)
                self.time = max(self.time, time)
                action()
                continue
            self.time = max(self.time, due)
            if radio is not waiting:
                radio.turn.release()
                if waiting:
                    waiting.turn.acquire()
            return

    def stop(self):
        for side in self.sides:
            side.host.stop()

    def run(self, duration):
        """Until every side has ended, or the time is up."""

        def work(side):
            side.radio.turn.acquire()
            try:
                side.host.run(side.folder, duration - self.time, lambda _status: None)
            except BaseException:
                self.stop()
                raise
            finally:
                self._running.remove(side.radio)
                self.pass_turn(None)

        self._running = [side.radio for side in self.sides]
        # Only the main thread may handle signals.
        with (
            mock.patch.object(host, "stopped_by_signals", lambda _stop: contextlib.nullcontext()),
            warnings.catch_warnings(record=True) as caught,
            ThreadPoolExecutor(len(self.sides)) as pool,
        ):
            warnings.simplefilter("always")
            results = pool.map(work, self.sides)
            self._running[0].turn.release()
            list(results)
        self.warnings = [str(each.message) for each in caught]
