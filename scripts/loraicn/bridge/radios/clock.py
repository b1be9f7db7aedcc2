"""The host's time, in seconds."""

import time
from typing import Protocol

#: A sleep may overrun by about this much, so the end of a precise wait is spun.
_SPIN = 0.002


class Clock(Protocol):
    def now(self) -> float: ...

    def pause(self, until: float) -> None:
        """Returns by then, or sooner if something may have happened."""

    def spin(self, until: float) -> None:
        """Returns just then."""


class WallClock:
    """Monotonic, and so the same in all processes and in the kernel's GPIO timestamps."""

    def __init__(self, speed: float = 1) -> None:
        self._speed = speed

    def now(self) -> float:
        return time.monotonic() * self._speed

    def pause(self, until: float) -> None:
        time.sleep(max(0, min((until - self.now()) / self._speed, 0.001)))

    def spin(self, until: float) -> None:
        # Even a sleep of no length gives up the processor.
        if (spare := (until - self.now()) / self._speed - _SPIN) > 0:
            time.sleep(spare)
        while self.now() < until:
            pass


class DriftingClock:
    """An imperfect crystal beside a true clock."""

    def __init__(self, true: Clock, offset: float, ppm: float) -> None:
        self._true, self._origin = true, true.now()
        self._offset, self._rate = offset, 1 + ppm * 1e-6

    def reading_at(self, true_time: float) -> float:
        return self._offset + (true_time - self._origin) * self._rate

    def true_time(self, reading: float) -> float:
        # A nanosecond more, so that rounding cannot leave a wait short of its end.
        return self._origin + (reading - self._offset) / self._rate + 1e-9

    def now(self) -> float:
        return self.reading_at(self._true.now())

    def pause(self, until: float) -> None:
        self._true.pause(self.true_time(until))

    def spin(self, until: float) -> None:
        self._true.spin(self.true_time(until))
