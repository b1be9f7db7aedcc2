"""The columns of the table of runs, and the scalars that each is made from."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from loraicn.errors import InputError, suggest
from loraicn.results.ownership import own_scalars
from loraicn.results.reader import ScalarFile, read_scalar_file

Scalars = Mapping[str, list[float]]  #: By name, the values of all modules.


class Column(NamedTuple):
    title: str
    unit: str  #: "%" marks a ratio from 0 to 1, which plots show in per cent.
    compute: Callable[[Scalars], float]
    is_count: bool = False
    high_is_good: bool = False
    #: If the column is the share or the number of some things among others, how many those are.
    trials: Callable[[Scalars], float] | None = None

    @property
    def heading(self) -> str:
        return f"{self.title} ({self.unit})" if self.unit else self.title

    @property
    def factor(self) -> int:
        """From a value in the table to one in its unit."""
        return 100 if self.unit == "%" else 1


def _mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def _over(combine: Callable[[Sequence[float]], float], *names: str) -> Callable[[Scalars], float]:
    def compute(scalars: Scalars) -> float:
        values = []
        for name in names:
            for value in scalars.get(name, ()):
                if value == value:  # The quickest way to leave out NaN.
                    values.append(value)
        return combine(values) if values else math.nan

    return compute


def _ratio(parts: str, whole: str) -> Callable[[Scalars], float]:
    above, below = _over(sum, *parts.split()), _over(sum, whole)
    return lambda scalars: above(scalars) / (below(scalars) or math.nan)


def _updated(scalars: Scalars) -> float:
    times = scalars.get("updateTime:last", [])
    return _mean([not math.isnan(time) for time in times]) if times else math.nan


def _update_time(percent: int) -> Callable[[Scalars], float]:
    """Missing, if fewer nodes than that were updated."""

    def compute(scalars: Scalars) -> float:
        times = scalars.get("updateTime:last", [])
        done, needed = (
            sorted(time for time in times if not math.isnan(time)),
            math.ceil(len(times) * percent / 100),
        )
        return done[needed - 1] if 0 < needed <= len(done) else math.nan

    return compute


def _count(title: str, *names: str) -> Column:
    return Column(title, "", _over(sum, *names), is_count=True)


_ITEMS = _over(sum, "created:count")


def _items(title: str, *names: str) -> Column:
    return _count(title, *names)._replace(trials=_ITEMS)


def snake_case(name: str) -> str:
    return re.sub(r"(?<=.)([A-Z])", r"_\1", name).lower()


LOSSES = {
    snake_case(f"lost{cause}"): f"lost{cause}:last"
    for cause in (
        "Collision", "TooWeak", "NotListening", "ChannelBusy", "QueueFull",
        "BroadcastFull", "TooLarge", "NoRoute", "Aggregated", "Expired",
        "PitFull", "Refused", "LinkLoss", "LinkDown",
    )
}  # fmt: skip

#: `status` stands between these and the rest.
MAIN_COLUMNS = {
    "items": _count("items created", "created:count"),
    "delivered": _items("items delivered", "delivered:last")._replace(high_is_good=True),
    "success": Column(
        "success", "%", _ratio("delivered:last", "created:count"), high_is_good=True, trials=_ITEMS
    ),
    "latency_mean": Column("mean latency", "s", _over(max, "latency:mean")),
    "latency_p50": Column("median latency", "s", _over(max, "latency:p50")),
    "latency_p95": Column("95th percentile of latency", "s", _over(max, "latency:p95")),
    "latency_max": Column("longest latency", "s", _over(max, "latency:max")),
}
FURTHER_COLUMNS = {
    "under_way": _items("items under way at the end", "underWay:last"),
    "lost_total": _items("items lost", *LOSSES.values()),
    **{
        name: _items(f"items lost: {name[5:].replace('_', ' ')}", scalar)
        for name, scalar in LOSSES.items()
    },
    "frames_sent": _count("LoRa frames sent", "airtime:count"),
    "frames_retried": _count("MAC retries", "frameRetried:count"),
    "frames_collided": _count("frames that collided at a recipient", "frameCollided:count"),
    "interests_retransmitted": _count(
        "Interests repeated by consumers", "interestRetransmitted:count"
    ),
    "cap_queue_mean": Column(
        "mean length of the fullest CAP queue", "", _over(max, "capQueueLength:timeavg")
    ),
    "cap_queue_max": Column(
        "longest CAP queue", "", _over(max, "capQueueLength:max"), is_count=True
    ),
    "gts_queue_mean": Column(
        "mean length of the fullest GTS queue", "", _over(max, "gtsQueueLength:timeavg")
    ),
    "gts_queue_max": Column(
        "longest GTS queue", "", _over(max, "gtsQueueLength:max"), is_count=True
    ),
    "airtime_total": Column("airtime of all radios", "s", _over(sum, "airtime:sum")),
    "duty_cycle": Column("highest duty cycle", "%", _over(max, "dutyCycle:last")),
    "duty_cycle_load": Column(
        "highest duty cycle over its limit", "", _over(max, "dutyCycleLoad:last")
    ),
    "multisuperframe_order": Column(
        "MO", "", _over(max, "multisuperframeOrder:last"), is_count=True
    ),
    "run_length": Column("simulated time", "s", _over(max, "duration:last")),
    "transmissions": Column(
        "transmissions per item", "", _ratio("requestSent:count replySent:count", "created:count")
    ),
    "cache_hit_ratio": Column(
        "cache hits",
        "%",
        _ratio("cacheHit:sum", "cacheHit:count"),
        high_is_good=True,
        trials=_over(sum, "cacheHit:count"),
    ),
    "pit_max": Column("fullest PIT", "", _over(max, "pitSize:max"), is_count=True),
    "packets_refused": _count("packets refused by gateways", "packetRefused:count"),
    "duty_cycle_wait": Column(
        "wait for the duty cycle, per item", "s", _ratio("dutyCycleWait:sum", "created:count")
    ),
    "formation_time": Column("time until the last node is ready", "s", _over(max, "readyAt:min")),
    "airtime_gateway": Column("airtime of the gateways", "s", _over(sum, "gatewayAirtime:last")),
    "updated": Column(
        "nodes updated",
        "%",
        _updated,
        high_is_good=True,
        trials=lambda scalars: len(scalars["updateTime:last"]),
    ),
    **{
        f"update_{share}": Column(f"time until {share} % are updated", "s", _update_time(share))
        for share in (50, 90, 100)
    },
    "wakeups": Column("wake-ups per node", "", _over(_mean, "wakeUps:last")),
    "power_mean": Column("mean power of a node", "mW", _over(_mean, "meanPower:last")),
    "battery_days": Column(
        "battery life", "days", _over(_mean, "batteryLife:last"), high_is_good=True
    ),
    "battery_days_min": Column(
        "shortest battery life", "days", _over(min, "batteryLife:last"), high_is_good=True
    ),
    "nodes_unjoined": _count("nodes that never joined", "unjoined:last")._replace(
        trials=_over(len, "unjoined:last")
    ),
    "success_worst": Column(
        "success of the worst node", "%", _over(min, "successWorst:last"), high_is_good=True
    ),
    "fairness": Column("fairness among nodes", "", _over(min, "fairness:last"), high_is_good=True),
    "age_mean": Column("mean age of information", "s", _over(max, "ageMean:last")),
    "deadline_met": Column("deadlines met", "%", _over(min, "deadlineMet:last"), high_is_good=True),
}
COLUMNS = MAIN_COLUMNS | FURTHER_COLUMNS
KEYS = ("config", "run", "repetition")


def column_of_variable(name: str, further_columns: Sequence[str] = ()) -> str:
    taken = name in COLUMNS or name in (*KEYS, "status", "repetitions", *further_columns)
    return f"var_{name}" if taken or name.isdigit() else name


def is_unschedulable(file: ScalarFile) -> bool:
    return "unschedulable" in file.text and any(
        name == "unschedulable" and "." not in module for module, name, _ in file.scalars()
    )


def values_of(file: ScalarFile) -> Scalars | None:
    """None, if the run could not be scheduled."""
    if is_unschedulable(file):
        return None
    values: dict[str, list[float]] = {}
    for _, name, value in own_scalars(file):
        values.setdefault(name, []).append(value)
    return values


def figures_from(values: Scalars | None) -> dict[str, float]:
    return {} if values is None else {name: each.compute(values) for name, each in COLUMNS.items()}


def figures_of(path: Path) -> dict[str, float]:
    """The columns of one scalar file; none, if its run could not be scheduled."""
    return figures_from(values_of(read_scalar_file(path)))


def column_named(name: str) -> Column:
    if name not in COLUMNS:
        raise InputError(f"there is no column {name}{suggest(name, COLUMNS)}")
    return COLUMNS[name]
