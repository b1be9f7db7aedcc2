"""What the server knows of one gateway."""

import math
from collections import deque
from dataclasses import dataclass, field
from typing import Any

from loraicn.bridge.radios.semtech.counter_clock import CounterClock
from loraicn.bridge.radios.semtech.forwarders import PowerSearch


@dataclass
class Gateway:
    name: str
    powers: PowerSearch
    counter: CounterClock = field(default_factory=CounterClock)
    #: It has refused the time of the last timed frame, as it does after a restart.
    is_in_doubt: bool = False
    is_too_strong: bool = False
    address: Any = None  #: Where its keep-alives come from, while they do.
    version: int = 2
    pulled_at: float = -math.inf
    uplinks: int | None = None  #: Since its last status report.
    #: The start and end of the last frames that it has taken.
    queued: deque[tuple[float, float]] = field(default_factory=lambda: deque(maxlen=32))
