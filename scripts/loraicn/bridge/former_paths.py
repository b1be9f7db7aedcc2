"""Keeps the import paths of earlier releases working, such as `loraicn.bridge.sx1276`."""

import importlib
from collections.abc import Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

_PACKAGE = "loraicn.bridge"
#: For each former module, the modules that hold its names.
_HOMES = {
    "air": ["radios.sx1276.air"],
    "airtime_record": ["radios.airtime_record"],
    "clock": ["radios.clock"],
    "counter_clock": ["radios.semtech.counter_clock"],
    "emulator": ["radios.sx1276.emulator"],
    "follower": ["hardware.follower"],
    "forwarders": ["radios.semtech.forwarders"],
    "gateway_conf": ["radios.semtech.gateway_conf"],
    "gateway_needs": ["hardware.gateway_needs"],
    "host": ["hardware.host"],
    "law": ["radios.law"],
    "link": ["hardware.link"],
    "linux": ["radios.sx1276.linux"],
    "listening": ["sockets.listening"],
    "model": ["hardware.model"],
    "ndn": ["sockets.listening", "sockets.ndn"],
    "radio": ["radios.radio"],
    "registers": ["radios.sx1276.registers"],
    "semtech": [
        "radios.semtech.datagrams",
        "radios.semtech.uplinks",
        "radios.semtech.forwarders",
        "radios.semtech.server",
    ],
    "setup": ["hardware.checking", "hardware.setup"],
    "sx1276": ["radios.sx1276.driver"],
    "tally": ["hardware.tally"],
    "timebase": ["hardware.timebase"],
}


class FormerPaths:
    """A finder for `sys.meta_path`, so that a path costs nothing until it is used."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None, /
    ) -> ModuleSpec | None:
        package, _, former = name.rpartition(".")
        return ModuleSpec(name, _Loader()) if package == _PACKAGE and former in _HOMES else None


class _Loader(Loader):
    def exec_module(self, module: ModuleType) -> None:
        for home in _HOMES[module.__name__.rpartition(".")[2]]:
            names = vars(importlib.import_module(f"{_PACKAGE}.{home}"))
            vars(module).update({key: each for key, each in names.items() if key[0] != "_"})
