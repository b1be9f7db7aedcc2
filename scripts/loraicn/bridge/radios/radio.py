"""What the real-time host asks of a radio. Times are those of its clock."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple, Protocol

from loraicn import _native
from loraicn.bridge.radios.clock import Clock


class Modem(NamedTuple):
    spreading_factor: int = 7
    bandwidth: int = 125_000
    coding_rate: int = 5  #: The n of 4/n.
    preamble: int = 8
    sync_word: int = 0x12

    @property
    def symbol(self) -> float:
        return float(2**self.spreading_factor / self.bandwidth)

    def airtime(self, size: int) -> float:
        return _native.airtime(
            self.spreading_factor, self.bandwidth, self.coding_rate, self.preamble, size
        )


class Received(NamedTuple):
    frame: bytes
    end: float
    channel: int
    rssi: float
    snr: float


class Sent(NamedTuple):
    order: int
    start: float | None  #: None if the frame did not go out.


class Sensed(NamedTuple):
    busy: bool


Event = Received | Sent | Sensed


class Radio(Protocol):
    clock: Clock
    counts: Counter[str]

    @property
    def busy(self) -> bool:
        """While it sends or senses, it takes no other frame and no other CAD."""

    def listen(self, channel: int) -> None:
        """Whenever it is not busy, from now on. On channel 0 it sleeps."""

    def sense(self, channel: int) -> None: ...

    def load(self, order: int, frame: bytes, channel: int, power: float, at: float) -> None: ...

    def fire(self, latest: float) -> None:
        """Sends the loaded frame at its time, or drops it if that would be after `latest`."""

    def poll(self, until: float) -> list[Event]:
        """Returns by then, or sooner."""

    def close(self) -> None:
        """Leaves the radio asleep."""
