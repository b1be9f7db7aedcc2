"""The places where runs can be done."""

from __future__ import annotations

import importlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Protocol

from loraicn.campaign.store import Store
from loraicn.campaign.work import Job, Outcome
from loraicn.engines import Engine
from loraicn.errors import InputError


class Pool(Protocol):
    def execute(self, jobs: Sequence[Job], store: Store) -> Iterator[Outcome]:
        """Yields each job that has ended. Those that it leaves in a queue are left out."""


@dataclass(frozen=True)
class Slurm:
    """Job arrays on a Slurm cluster that shares the folder of results and this installation."""

    partition: str | None = None
    account: str | None = None
    time: str = "60"
    memory: str | None = None
    runs_per_task: int = 20
    detach: bool = False

    def __post_init__(self) -> None:
        # These become lines of a job script.
        forms = {
            "partition": (r"[\w.,-]+", "short"),
            "account": (r"[\w.-]+", "lab"),
            "time": (r"(\d+-)?\d+(:\d+){0,2}", "90 or 1:30:00"),
            "memory": (r"\d+[KMGT]?B?", "2G"),
        }
        for name, (form, example) in forms.items():
            value = getattr(self, name)
            if value is not None and not re.fullmatch(form, str(value)):
                raise InputError(f"Slurm's {name} is {value!r}, but must be like {example}")

    def connect(self, engine: Engine, workers: int | None) -> Pool:
        from loraicn.campaign.slurm import SlurmPool

        return SlurmPool(self, _extra("submitit", "slurm"), engine, workers)


@dataclass(frozen=True)
class Dask:
    """A running Dask cluster, whose workers have the same version of loraicn."""

    scheduler: str

    def connect(self, engine: Engine, workers: int | None) -> Pool:
        from loraicn.campaign.dask import DaskPool

        return DaskPool(self.scheduler, _extra("distributed", "dask"), engine)


Cluster = Slurm | Dask


def _extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(f"--cluster {extra} needs {module}: install loraicn[{extra}]") from None
