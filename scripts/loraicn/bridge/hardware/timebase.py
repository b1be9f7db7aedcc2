"""Where the model's time zero lies on the host's clock."""

from __future__ import annotations

import math

from loraicn._native import Superframes

#: Beacons in a row that a node may miss before it falls silent and searches again.
_MAX_MISSED = 4
#: A beacon that is more seconds than this from its time belongs to another phase.
CAPTURE = 0.1
#: Two crystals differ by far less, so a greater change of rate comes from false beacons.
_MAX_DRIFT = 0.005


class Timebase:
    """A gateway sets the time. A node follows its gateway's beacons, in phase and in rate."""

    def __init__(self, start: float, follows: Superframes | None) -> None:
        self._follows = follows is not None
        self.beacon_interval = follows.beacon_interval if follows else math.inf
        self._superframe = 16 * follows.slot if follows else 0
        self._host, self._model, self._rate = start, 0.0, 1.0
        self._heard_at = -math.inf

    @property
    def has_begun(self) -> bool:
        return not self._follows or self._heard_at > -math.inf

    def model(self, host: float) -> float:
        return self._model + (host - self._host) / self._rate

    def host(self, model: float) -> float:
        return self._host + (model - self._model) * self._rate

    def in_step(self, host: float) -> bool:
        return (
            not self._follows or host - self._heard_at < (_MAX_MISSED + 0.5) * self.beacon_interval
        )

    def has_taken(self, beacon_start: float) -> bool:
        return self._heard_at == beacon_start

    def on_beacon(self, start: float, beacon_slot: int, model_now: float) -> float | None:
        """Returns how far off the clock was, or None if the beacon was not at its time.

        Such a beacon sets the phase anew only if the one that was due has not come.
        """
        interval, offset, error = self.beacon_interval, self._superframe * beacon_slot, None
        due = offset + interval * round((self.model(start) - offset) / interval)
        if self.in_step(start) and abs(start - self.host(due)) < CAPTURE:
            error = start - self.host(due)
            if due > self._model:
                rate = self._rate + 0.5 * error / (due - self._model)
                self._rate = min(max(rate, 1 - _MAX_DRIFT), 1 + _MAX_DRIFT)
        elif start - self._heard_at > interval + CAPTURE:
            # The model has been on hold, or goes on hold until the phase is right.
            due = offset + interval * math.floor((model_now - offset) / interval)
            # A wrong rate may be why the gateway was lost.
            self._rate = 1
        else:
            return None
        self._host, self._model, self._heard_at = start, due, start
        return error
