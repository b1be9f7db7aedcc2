"""What each packet forwarder can do, and which power to ask of it."""

from __future__ import annotations

import math
from typing import NamedTuple


class Forwarder(NamedTuple):
    """The quirks of one implementation. Times are in seconds, and powers in dBm."""

    min_lead: float
    #: How long after its arrival an "immediate" frame goes out.
    immediate_delay: float = 0
    #: Whether it hands each frame to its radio `min_lead` early, which must be idle by then.
    has_queue: bool = False
    sync_words: tuple[int, ...] = ()  #: If it has only these.
    powers: tuple[int, ...] = ()  #: The table of its sample configuration.
    #: Whether it takes its least power when asked for less, where others refuse the frame.
    rounds_up: bool = False
    power: int | None = None  #: If it ignores what is asked.
    antenna_gain: int = 0  #: Which it subtracts from the power that is asked.
    unstated_gain: float = 0  #: The part of that by which the caller has not lowered the power.
    chain: int = 0  #: Of its radios, the one that sends.
    #: The part of global_conf.json that sets up its concentrator.
    section: str = ""
    max_datagram: int = 65507
    transmits: bool = True


#: From jitqueue.c, lora_pkt_fwd.c and global_conf.json of Lora-net's packet_forwarder 4.0.1 and
#: sx1302_hal, from Dragino's lg02-pkt-fwd, and from ESP-1ch-Gateway.
FORWARDERS = {
    "reference": Forwarder(
        0.0325, 1, has_queue=True, sync_words=(0x12, 0x34), section="SX1301_conf",
        powers=(-6, -3, 0, 3, 6, 10, 11, 12, 13, 14, 16, 20, 23, 25, 26, 27),
    ),
    "sx1302": Forwarder(
        0.0425, 0.080, has_queue=True, sync_words=(0x12, 0x34), section="SX130x_conf",
        powers=tuple(range(12, 28)), rounds_up=True,
    ),
    "dragino": Forwarder(0.0325, 1, has_queue=True, power=17),
    "esp-1ch": Forwarder(0.020, sync_words=(0x34,), max_datagram=255),
    "single-chan": Forwarder(0, sync_words=(0x34,), transmits=False),
    "other": Forwarder(0.0325, 1, has_queue=True),
}  # fmt: skip
#: No concentrator's table goes lower.
_LEAST_POWER = -6


class PowerSearch:
    """Finds the `powe` that one gateway accepts, whose table and gain may not be the sample's."""

    def __init__(self, forwarder: Forwarder) -> None:
        self._forwarder = forwarder
        self._refused: set[int] = set()

    def choose(self, most: float) -> int | None:
        """For at most this power at the antenna's socket; None once all have been refused."""
        top, gain = math.floor(most - self._forwarder.unstated_gain), self._forwarder.antenna_gain
        expected = max((each for each in self._forwarder.powers if each <= top), default=top)
        choices = (each + gain for each in (expected, *range(top, _LEAST_POWER - 1, -1)))
        return next((each for each in choices if each not in self._refused), None)

    def refuse(self, asked: int) -> None:
        self._refused.add(asked)

    def start_again(self) -> None:
        self._refused.clear()
