"""The air that emulated radios share: a folder with a log of their frames."""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import struct
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from loraicn.bridge.radios.clock import Clock, WallClock
from loraicn.errors import InputError, writing

#: A virtual time beyond this many seconds is too coarse to go on from, or comes from damage.
_LATEST = 1e6
_FLOCK = struct.Struct("hhqqi0q")


class Signal(NamedTuple):
    start: float
    end: float
    preamble_end: float
    tuning: list[int]  #: Frequency step, spreading factor and bandwidth.
    framing: list[int]  #: Sync word and IQ inversion.
    frame: str
    sender: str


class Air:
    """With `lockstep` processes, time skips ahead whenever all of them wait."""

    def __init__(self, folder: Path, speed: float = 1, lockstep: int = 0) -> None:
        with writing(folder / "frames"):
            self._log = os.open(folder / "frames", os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)
        self._position = os.fstat(self._log).st_size
        if self._position and os.pread(self._log, 1, self._position - 1) != b"\n":
            os.write(self._log, b"\n")
        self._signals: list[Signal] = []
        self._lockstep = Lockstep(folder / "clock", lockstep) if lockstep else None
        self.clock: Clock = self._lockstep or WallClock(speed)

    def send(self, signal: Signal) -> None:
        os.write(self._log, json.dumps(signal).encode() + b"\n")
        if self._lockstep:
            self._lockstep.wake_all()

    def recent(self) -> list[Signal]:
        if fresh := os.pread(self._log, 1 << 20, self._position).rpartition(b"\n")[0]:
            self._position += len(fresh) + 1
            horizon = self.clock.now() - 30
            self._signals = [each for each in self._signals if each.end > horizon]
            for line in fresh.splitlines():
                with contextlib.suppress(ValueError, TypeError):  # a killed process may tear a line
                    self._signals.append(Signal(*json.loads(line)))
        return self._signals

    def close(self) -> None:
        os.close(self._log)
        if self._lockstep:
            self._lockstep.close()


class Lockstep:
    """A virtual clock in a file: the time, and for each process its id and the end of its wait.

    A process locks one byte of the file for its place, which the kernel frees however it ends.
    The time goes on from where the last process left it.
    """

    _RUNNING = -1.0

    def __init__(self, path: Path, count: int) -> None:
        self._file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
        self._layout = struct.Struct(f"{1 + 2 * count}d")
        self._count, self._place = count, 0
        with self._state() as state:
            free = [place for place in range(1, len(state), 2) if not self._is_alive(place)]
            if not free:
                raise InputError(f"{count} processes are already in lockstep on this air")
            if len(free) == count:
                state[:] = [state[0] if 0 <= state[0] < _LATEST else 0.0] + [0.0] * (2 * count)
            self._now, self._place = state[0], free[0]
            self._lock(fcntl.F_OFD_SETLK, self._place)
            state[self._place : self._place + 2] = os.getpid(), self._RUNNING

    def now(self) -> float:
        return self._now

    def pause(self, until: float) -> None:
        if until <= self._now:
            return
        with self._state() as state:
            state[self._place + 1] = until
        for _ in range(2000):
            with self._state() as state:
                if 0 not in state[1::2]:
                    places = range(1, len(state), 2)
                    ends = (state[each + 1] for each in places if self._is_alive(each))
                    state[0] = max(state[0], min(ends))
                if state[self._place + 1] <= state[0]:
                    break
            time.sleep(0.00005)
        with self._state() as state:
            self._now, state[self._place + 1] = state[0], self._RUNNING

    def spin(self, until: float) -> None:
        while self._now < until:
            self.pause(until)

    def wake_all(self) -> None:
        with self._state() as state:
            state[2::2] = [self._RUNNING] * self._count

    def close(self) -> None:
        with self._state() as state:
            state[self._place] = -1
        os.close(self._file)

    @contextlib.contextmanager
    def _state(self) -> Iterator[list[float]]:
        fcntl.flock(self._file, fcntl.LOCK_EX)
        try:
            size = self._layout.size
            state = list(self._layout.unpack(os.pread(self._file, size, 0).ljust(size, b"\0")))
            yield state
            os.pwrite(self._file, self._layout.pack(*state), 0)
        finally:
            fcntl.flock(self._file, fcntl.LOCK_UN)

    def _is_alive(self, place: int) -> bool:
        return place == self._place or self._lock(fcntl.F_OFD_GETLK, place) != fcntl.F_UNLCK

    def _lock(self, command: int, place: int) -> int:
        """Takes or tests the lock of a place, and returns the type of lock that is in the way."""
        request = _FLOCK.pack(fcntl.F_WRLCK, os.SEEK_SET, place, 1, 0)
        return int(_FLOCK.unpack(fcntl.fcntl(self._file, command, request))[0])
