"""The duty cycle that a radio's `subBands` allow on a channel."""

import re
from collections.abc import Mapping
from typing import Any


def _sub_bands(radio: Mapping[str, Any]) -> list[tuple[int, int, float]]:
    return [
        (round(float(low) * 1e6), round(float(high) * 1e6), float(percent) / 100)
        for low, high, percent in re.findall(
            r"([\d.]+)-([\d.]+)\s*MHz\s+([\d.]+)", radio["subBands"]
        )
    ]


def sub_band_of(radio: Mapping[str, Any], megahertz: float) -> tuple[int, int, float]:
    """The edges in hertz, and the limit, of the one that has a channel's centre."""
    centre = round(megahertz * 1e6)
    return next((each for each in _sub_bands(radio) if each[0] <= centre < each[1]), (0, 0, 1))


def duty_cycle_limit(radio: Mapping[str, Any], megahertz: float) -> float:
    """The legal share of airtime: the least of all sub-bands that a channel straddles."""
    centre, half = round(megahertz * 1e6), round(radio["bandwidth"] * 1e3) // 2
    bands = _sub_bands(radio)
    low, high, limit = sub_band_of(radio, megahertz)
    if low <= centre - half and centre + half <= high:
        return limit
    touched = (each[2] for each in bands if each[0] < centre + half and centre - half < each[1])
    return min(touched, default=1)
