"""How often a point must be repeated for its confidence intervals to be as narrow as asked."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from loraicn.errors import InputError, Location, suggest
from loraicn.results.columns import COLUMNS, Column, Scalars, values_of
from loraicn.results.intervals import interval, share_interval
from loraicn.results.reader import read_scalar_file
from loraicn.results.wholeness import is_whole


@dataclass(frozen=True)
class Precision:
    #: Each is a column, the widest half interval, and whether that is a share of the mean.
    goals: list[tuple[str, float, bool]]
    max_repeat: int
    min_repeat: int = 3

    @classmethod
    def parse(cls, texts: Sequence[str], max_repeat: int) -> Precision | None:
        goals = []
        for text in texts:
            where = Location(f"--until {text}")
            goal = re.fullmatch(r"\s*(\w+)\s*=\s*(\d*\.?\d+(?:e-?\d+)?)\s*(%?)\s*", text)
            if not goal or not float(goal[2]):
                raise InputError("it must be like success=0.01 or latency_mean=2%", where)
            if goal[1] not in COLUMNS:
                raise InputError(f"there is no column {goal[1]}{suggest(goal[1], COLUMNS)}", where)
            goals.append((goal[1], float(goal[2]) / (100 if goal[3] else 1), bool(goal[3])))
        return cls(goals, max_repeat) if goals else None

    def judge(self, files: Sequence[Path]) -> tuple[int, list[str]]:
        """The repetitions that a point needs, and the columns for which it has no value at all.

        The number is at most twice that of the repetitions so far, since early estimates are poor.
        """
        read = (values_of(read_scalar_file(path)) for path in files if is_whole(path))
        runs = [values for values in read if values is not None]
        excess, blank = 0.0, []
        for name, width, is_relative in self.goals if runs else ():
            mean, half = _interval_of(COLUMNS[name], runs)
            allowed = width * abs(mean) if is_relative else width
            if math.isnan(mean):
                blank.append(name)
            elif math.isnan(half) or half > 2 * allowed:
                excess = 2
            elif half > allowed:
                excess = max(excess, half / allowed)
        return math.ceil(len(files) * min(max(excess, 1) ** 2, 2)), list(dict.fromkeys(blank))


def _interval_of(column: Column, runs: Sequence[Scalars]) -> tuple[float, float]:
    """Student's interval, or the binomial one if that is wider.

    Student's alone has no width when every repetition gives the same value, although 300 items
    without a loss only show that less than 1.2 % are lost.
    """
    values = [column.compute(run) for run in runs]
    mean, half = interval(values)
    if column.trials is None or math.isnan(half):
        return mean, half
    trials = [
        column.trials(run) for run, value in zip(runs, values, strict=True) if not math.isnan(value)
    ]
    if not sum(trials) > 0:
        return mean, half
    scale = fmean(trials) if column.is_count else 1
    low, high = share_interval(mean / scale, sum(trials))
    return mean, max(half, mean - scale * low, scale * high - mean)
