"""What the bridge has seen, in a space that no traffic can make grow."""

from __future__ import annotations

import warnings
from collections import Counter, deque


class Tally:
    def __init__(self) -> None:
        self.counts = Counter[str]()
        #: Series of seconds, by the name under which they are reported.
        self.timings: dict[str, deque[float]] = {
            name: deque(maxlen=100_000)
            for name in ("transmitError", "ackTurnaround", "beaconError")
        }
        self.warnings: dict[str, str] = {}

    def warn(self, kind: str, message: str) -> None:
        """Only the first of each kind."""
        if kind not in self.warnings:
            self.warnings[kind] = message
            warnings.warn(message, stacklevel=2)
