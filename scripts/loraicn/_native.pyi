"""The embedded host: src/embedded/python."""

from collections.abc import Callable, Mapping, Sequence
from typing import overload

SOURCE_DIGEST: str
DATA_OVERHEAD: int
BEACON_OVERHEAD: int
ACK_SIZE: int

def airtime(factor: int, hertz: int, coding: int, preamble: int, size: int, /) -> float: ...

class Rng:
    @staticmethod
    def for_module(seed_set: int, path: str, /) -> Rng: ...

class Formula:
    @overload
    def __init__(self, constant: float, /) -> None: ...
    @overload
    def __init__(self, operation: str, arguments: Sequence[Formula], /) -> None: ...
    def __call__(self, rng: Rng, /) -> float: ...

class Histogram:
    count: int
    sum: float
    sum_of_squares: float
    min: float
    max: float
    def bins(self) -> list[tuple[float, int]]: ...

class Statistic:
    def result(self, recorder: str, simulation: Simulation, /) -> float: ...
    def histogram(self) -> Histogram: ...

class Module:
    def make_simple(
        self,
        component: str,
        values: Mapping[str, bool | int | float | str | Formula],
        signals: Sequence[str],
        rng: Rng,
        /,
    ) -> None: ...
    def add_statistic(self, signal: str, histogram: bool, vector: int | None) -> Statistic: ...
    def connect(
        self, gate: str, index: int, receiver: Module, receiver_gate: str, receiver_index: int, /
    ) -> None: ...

class AirRecord:
    start: float
    end: float
    channel: int
    radio: str
    address: int | None
    label: str
    wire: bytes
    is_802154: bool

class Superframes:
    slot: float
    def has_cap(self, superframe: int, /) -> bool: ...

class Refusal:
    module: str
    parameters: list[str]
    cause: str
    unschedulable: bool

class Simulation:
    def __init__(
        self,
        resolution: float,
        warmup: float,
        limit: float,
        log: Callable[[float, str, str], None] | None,
    ) -> None: ...
    def add_module(self, parent: Module | None, name: str) -> Module: ...
    def write_vectors_to(self, path: str, /) -> None: ...
    def set_up(self) -> Refusal | None: ...
    def run(self, until: float | None = None) -> None: ...
    def tap(self, observer: Callable[[AirRecord], object], /) -> None: ...
    def superframes(self) -> Superframes | None: ...
    def scalars(self) -> list[tuple[str, str, float, str]]: ...
    def warnings(self) -> list[str]: ...
    def event_count(self) -> int: ...

class DecodeError(ValueError): ...

def encode_interest(uri: str, nonce: int, lifetime: float, /) -> bytes: ...
def encode_data(uri: str, content: bytes, /) -> bytes: ...
def encode_wait(uri: str, seconds: float, /) -> bytes: ...
def decode_packet(wire: bytes, /) -> dict[str, object]: ...
def decode_aggregate(wire: bytes, /) -> list[dict[str, object]]: ...
