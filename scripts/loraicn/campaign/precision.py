"""How often a point must be repeated for its confidence intervals to be as narrow as asked."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from loraicn.errors import InputError, Location, suggest
from loraicn.results.columns import COLUMNS, figures_of
from loraicn.results.intervals import interval

MIN_REPEAT = 3


@dataclass(frozen=True)
class Precision:
    #: By column, the widest half interval, and whether that is a share of the mean.
    goals: dict[str, tuple[float, bool]]
    max_repeat: int

    @classmethod
    def parse(cls, texts: Sequence[str], max_repeat: int) -> Precision | None:
        goals = {}
        for text in texts:
            where = Location(f"--until {text}")
            goal = re.fullmatch(r"\s*(\w+)\s*=\s*(\d*\.?\d+(?:e-?\d+)?)\s*(%?)\s*", text)
            if not goal or not float(goal[2]):
                raise InputError("it must be like success=0.01 or latency_mean=2%", where)
            if goal[1] not in COLUMNS:
                raise InputError(f"there is no column {goal[1]}{suggest(goal[1], COLUMNS)}", where)
            goals[goal[1]] = float(goal[2]) / (100 if goal[3] else 1), bool(goal[3])
        return cls(goals, max_repeat) if goals else None

    def repetitions_for(self, files: Sequence[Path]) -> int:
        """Judged by the repetitions so far. At most twice as many: early estimates are poor."""
        runs = [figures for path in files if path.exists() and (figures := figures_of(path))]
        excess = 0.0
        for name, (width, is_relative) in self.goals.items():
            mean, half = interval([run[name] for run in runs])
            if half > 0:
                allowed = width * abs(mean) if is_relative else width
                excess = max(excess, half / allowed if allowed else 2)
        return len(files) if excess <= 1 else math.ceil(len(files) * min(excess**2, 2))
