"""The limits of a region on a real radio: power, and airtime across all processes that use it."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping

from loraicn import _native
from loraicn.bridge.radios.airtime_record import AirtimeRecord, Emission
from loraicn.bridge.radios.radio import Event, Modem, Radio, Sent

#: In whole dB: a dipole's gain, by which ERP lies below EIRP.
_DIPOLE_GAIN = 2

#: From a frame and its time: the name of the radio that would send it, if any, and when.
Plan = Callable[[bytes, float], tuple[str, float] | None]


def edges(channel: int, bandwidth: int) -> tuple[int, int]:
    return channel - bandwidth // 2, channel + bandwidth // 2


def power_limit(region: str, channel: int, bandwidth: int) -> int:
    """In dBm ERP."""
    return int(_native.power_limit(region, channel, bandwidth)) - _DIPOLE_GAIN


class LawfulRadio:
    """Records each frame before a radio sends it, and holds back one that would break the law.

    The model waits for the duty cycle by itself, so that is only the last guard. Several stock
    gateways have a record each, but one budget, as they are one radio to the model.
    """

    def __init__(
        self,
        radio: Radio,
        modem: Modem,
        sub_bands: str,
        records: Mapping[str, AirtimeRecord],
        plan: Plan,
        beacon_in: Callable[[bytes], _native.Beacon | None] = lambda _: None,
    ) -> None:
        self.radio, self.clock, self.counts = radio, radio.clock, radio.counts
        self._modem, self._records, self._plan = modem, records, plan
        self._budget = _native.AirtimeBudget(sub_bands, modem.bandwidth)
        self._origin = self.clock.now()
        self._refused: list[Event] = []
        self._beacon_in = beacon_in
        #: The start on the radio's clock, and the beacon slot, of an earlier process's last beacon.
        self.last_beacon = max(
            (
                (self._origin + each.end - each.length, each.beacon_slot)
                for record in records.values()
                for each in record.earlier
                if each.beacon_slot >= 0 and each.end < 0
            ),
            default=None,
        )
        self.recall(self._budget.recall)
        self.counts.update("framesRecalled" for each in records.values() for _ in each.earlier)

    def recall(self, take: Callable[[int, int, float, float], None]) -> None:
        """Hands over the edges, start and end of what earlier processes sent, oldest first."""
        for each in sorted(each for record in self._records.values() for each in record.earlier):
            take(each.low, each.high, each.end - each.length, each.end)

    @property
    def busy(self) -> bool:
        return self.radio.busy

    def listen(self, channel: int) -> None:
        self.radio.listen(channel)

    def sense(self, channel: int) -> None:
        self.radio.sense(channel)

    def load(self, order: int, frame: bytes, channel: int, power: float, at: float) -> None:
        if problem := self._admit(frame, channel, at):
            self.counts[problem] += 1
            self._refused.append(Sent(order, None))
        else:
            self.radio.load(order, frame, channel, power, at)

    def fire(self, latest: float) -> None:
        self.radio.fire(latest)

    def poll(self, until: float) -> list[Event]:
        refused, self._refused = self._refused, []
        return refused + self.radio.poll(self.clock.now() if refused else until)

    def close(self) -> None:
        try:
            self.radio.close()
        finally:
            for record in self._records.values():
                record.close()

    def _admit(self, frame: bytes, channel: int, at: float) -> str | None:
        length, now = self._modem.airtime(len(frame)), self.clock.now()
        start = max(at, now) - self._origin
        if not self._budget.holds(channel):
            return "framesOutsideSubBands"
        if not self._budget.allows(channel, start, length):
            return "framesOverDutyCycle"
        if planned := self._plan(frame, at):
            record, end = self._records[planned[0]], max(planned[1] - now, 0) + length
            slot = beacon.slot if (beacon := self._beacon_in(frame)) else -1
            try:
                record.add(Emission(end, length, *edges(channel, self._modem.bandwidth), slot))
            except OSError as error:
                warnings.warn(
                    f"no frame goes out while {record.path} cannot be written: {error.strerror}",
                    stacklevel=1,
                )
                return "framesUnrecorded"
            self._budget.add(channel, start, start + length)
        return None
