"""The embedded host: src/embedded/python/Binding.cc."""

from collections.abc import Callable, Mapping, Sequence
from typing import overload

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
    def run(self) -> None: ...
    def scalars(self) -> list[tuple[str, str, float, str]]: ...
    def warnings(self) -> list[str]: ...
    def event_count(self) -> int: ...
