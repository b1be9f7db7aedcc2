"""Relates a gateway's 32-bit microsecond counter (`tmst`) to the host's clock."""

from collections import deque

_WRAP = 2**32
#: A counter that is this far from where it should be, in seconds, has restarted or been stepped.
_JUMP = 1.0
#: Drift is estimated only over at least this many seconds.
_BASELINE = 60
_MAX_DRIFT = 200e-6


class CounterClock:
    """Each uplink shows the offset plus a network delay, so the smallest offsets are the truest."""

    def __init__(self) -> None:
        #: The counter in seconds, unwrapped, and the host's time minus that.
        self._samples: deque[tuple[float, float]] = deque(maxlen=64)

    @property
    def is_known(self) -> bool:
        return bool(self._samples)

    def observe(self, tmst: int, arrival: float) -> str | None:
        """Returns the name of a count if the counter has wrapped or jumped."""
        if not self._samples:
            self._samples.append((tmst / 1e6, arrival - tmst / 1e6))
            return None
        last, expected = self._samples[-1][0], self._counter_at(arrival)
        counter = (tmst + round((expected * 1e6 - tmst) / _WRAP) * _WRAP) / 1e6
        if abs(counter - expected) > _JUMP + _MAX_DRIFT * abs(counter - last):
            self._samples.clear()
            self.observe(tmst, arrival)
            return "gatewayRestarts"
        self._samples.append((counter, arrival - counter))
        return "counterWraps" if counter * 1e6 // _WRAP > last * 1e6 // _WRAP else None

    def last_uplink_end(self) -> float:
        return self._samples[-1][0] + self._offset_at(self._samples[-1][0])

    def tmst_at(self, time: float) -> int:
        return round(self._counter_at(time) * 1e6) % _WRAP

    def _counter_at(self, time: float) -> float:
        return time - self._offset_at(time - self._samples[-1][1])

    def _offset_at(self, counter: float) -> float:
        samples = list(self._samples)
        half, drift = len(samples) // 2, 0.0
        if half:
            old, new = (
                min(part, key=lambda each: each[1]) for part in (samples[:half], samples[half:])
            )
            if new[0] - old[0] >= _BASELINE:
                drift = max(-_MAX_DRIFT, min((new[1] - old[1]) / (new[0] - old[0]), _MAX_DRIFT))
        return min(offset + drift * (counter - at) for at, offset in samples[half:])
