"""Where the model's time zero lies on the host's clock."""

from __future__ import annotations

import math

from loraicn._native import Superframes

#: Beacons in a row that a node may miss before it falls silent and searches again.
_MAX_MISSED = 4


class Timebase:
    """A gateway sets the time. A node follows its gateway's beacons, in phase and in rate."""

    def __init__(self, start: float, follows: Superframes | None) -> None:
        self._structure = follows
        self._host, self._model, self._rate = start, 0.0, 1.0
        self._heard_at = -math.inf

    def model(self, host: float) -> float:
        return self._model + (host - self._host) / self._rate

    def host(self, model: float) -> float:
        return self._host + (model - self._model) * self._rate

    def in_step(self, host: float) -> bool:
        return (
            self._structure is None
            or host - self._heard_at < (_MAX_MISSED + 0.5) * self._structure.beacon_interval
        )

    def on_beacon(
        self, start: float, beacon_slot: int, model_now: float, guard: float
    ) -> float | None:
        """Returns how far off the clock was, or None if the node had to find the phase anew."""
        assert self._structure
        interval, offset = self._structure.beacon_interval, 16 * self._structure.slot * beacon_slot
        due = offset + interval * round((self.model(start) - offset) / interval)
        error = start - self.host(due)
        tracked = self.in_step(start) and abs(error) < 10 * guard
        if tracked and due > self._model:
            self._rate += 0.5 * error / (due - self._model)
        elif not tracked:
            # The model has been on hold, or goes on hold until the phase is right.
            due = offset + interval * math.floor((model_now - offset) / interval)
        self._host, self._model, self._heard_at = start, due, start
        return error if tracked else None
