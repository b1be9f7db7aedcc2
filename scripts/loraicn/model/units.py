"""Measurement units, spelled and converted as in OMNeT++."""

import math

from loraicn.errors import InputError, suggest


def _family(base: str, **factors: float) -> dict[str, tuple[str, float]]:
    return {unit: (base, factor) for unit, factor in {base: 1.0, **factors}.items()}


_LINEAR = {
    **_family("s", d=86400, h=3600, min=60, ms=1e-3, us=1e-6, ns=1e-9, ps=1e-12, fs=1e-15),
    **_family("m", km=1e3, dm=1e-1, cm=1e-2, mm=1e-3, um=1e-6, nm=1e-9),
    **_family("Hz", kHz=1e3, MHz=1e6, GHz=1e9),
    **_family("b", kb=1e3, Mb=1e6, Gb=1e9, Kib=2**10, Mib=2**20, Gib=2**30),
    **_family("b", B=8, kB=8e3, MB=8e6, GB=8e9, KiB=2**13, MiB=2**23, GiB=2**33),
    **_family("bps", kbps=1e3, Mbps=1e6, Gbps=1e9, Tbps=1e12),
    **_family("W", kW=1e3, mW=1e-3, uW=1e-6, nW=1e-9, pW=1e-12),
    **_family("J", kJ=1e3, MJ=1e6, Ws=1, Wh=3600, kWh=3600e3),
    **_family("V", kV=1e3, mV=1e-3),
    **_family("A", mA=1e-3, uA=1e-6),
    **_family("As", C=1, mAs=1e-3, Ah=3600, mAh=3.6),
    **_family("mps", kmps=1e3, kmph=1 / 3.6),
    **_family("rad", deg=math.pi / 180),
    **_family("x"),
}
# The linear unit of each, and its decibels per decade.
_LOGARITHMIC = {"dBm": ("mW", 10), "dBmW": ("mW", 10), "dBW": ("W", 10), "dB": ("x", 20)}
_COMMON_SLIPS = {"sec": "s", "secs": "s", "seconds": "s", "mins": "min", "hr": "h", "bytes": "B"}


def is_logarithmic(unit: str) -> bool:
    return unit in _LOGARITHMIC


def steps(unit: str, target: str) -> tuple[float, float]:
    """The factor and the divisor that take a number from one linear unit to another."""
    if unit == target:
        return 1.0, 1.0
    if unit in _LINEAR and target in _LINEAR and _LINEAR[unit][0] == _LINEAR[target][0]:
        return _LINEAR[unit][1], _LINEAR[target][1]
    raise InputError(_mismatch(unit, target))


def convert(value: float, unit: str, target: str) -> float:
    if unit == target or (not unit and math.isnan(value)):
        return value
    source_linear, source_decibels = _LOGARITHMIC.get(unit, (unit, 0))
    target_linear, target_decibels = _LOGARITHMIC.get(target, (target, 0))
    try:
        factor, divisor = steps(source_linear, target_linear)
    except InputError:
        raise InputError(_mismatch(unit, target)) from None
    value = (10 ** (value / source_decibels) if source_decibels else value) * factor / divisor
    if not target_decibels:
        return value
    if value <= 0:
        raise InputError(f"only a positive value can be given in {target}")
    return target_decibels * math.log10(value)


def in_base_unit(value: float, unit: str) -> float:
    """A number by which quantities of one kind can be put in order."""
    return value * _LINEAR[unit][1] if unit in _LINEAR else value


def _mismatch(unit: str, target: str) -> str:
    if not unit:
        return f"the value needs a unit, such as {target}"
    if not target:
        return f"the value takes no unit, but has {unit}"
    base = _LINEAR.get(target, (target, 1))[0]
    if (unit, base) == ("m", "s"):
        return "the value is in m, which is metres; did you mean min?"
    if unit in _LINEAR or unit in _LOGARITHMIC:
        return f"the value is in {unit}, which cannot be converted to {target}"
    fitting = [name for name, (each, _) in _LINEAR.items() if each == base] or [target]
    hint = f"; did you mean {_COMMON_SLIPS[unit]}?" if unit in _COMMON_SLIPS else ""
    return f"{unit} is not a unit{hint or suggest(unit, fitting) or f'; use {target}'}"
