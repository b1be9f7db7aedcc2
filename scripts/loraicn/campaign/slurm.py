"""Runs in Slurm job arrays. The tasks write into the folder themselves, and need no terminal."""

from __future__ import annotations

import json
import math
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType

from loraicn.campaign.pools import Slurm
from loraicn.campaign.remote import Order, run_into
from loraicn.campaign.store import Store
from loraicn.campaign.work import Job, Outcome, batches
from loraicn.engines import Engine
from loraicn.errors import InputError, Location

FOLDER = "slurm"
#: Slurm's default MaxArraySize is 1001.
_MAX_TASKS = 1000
_LONGEST_PAUSE = 30


class SlurmPool:
    def __init__(
        self, options: Slurm, submitit: ModuleType, engine: Engine, workers: int | None
    ) -> None:
        if not shutil.which("sbatch"):
            raise InputError("--cluster slurm needs sbatch, which is not on PATH")
        self._options = options
        self._submitit = submitit
        self._order = Order.of(engine)
        self._workers = workers

    def execute(self, jobs: Sequence[Job], store: Store) -> Iterator[Outcome]:
        queued = queued_stems(store.path)
        self._submit(
            [job for job in jobs if job.stem not in queued and not store.has(job.stem)], store
        )
        pending, pause = list(jobs), 0.5
        while pending and not self._options.detach:
            time.sleep(pause := min(1.2 * pause, _LONGEST_PAUSE))
            queued = queued_stems(store.path)
            waiting = []
            for job in pending:
                if store.has(job.stem):
                    yield job, None
                elif job.stem in queued:
                    waiting.append(job)
                else:
                    lost = f"its Slurm task ended early; see the logs in {store.path / FOLDER}"
                    error = store.failure(job.stem) or lost
                    store.note_failure(job.stem, error)
                    yield job, error
            pending = waiting

    def _submit(self, jobs: Sequence[Job], store: Store) -> None:
        if not jobs:
            return
        options, folder = self._options, store.path.resolve() / FOLDER
        if any(sign in str(folder) for sign in "%\\\n"):
            raise InputError(
                "Slurm cannot log to a path with %, \\ or a line break", Location(str(folder))
            )
        parts = batches(jobs, max(options.runs_per_task, math.ceil(len(jobs) / _MAX_TASKS)))
        executor = self._submitit.SlurmExecutor(folder)
        given = {"partition": options.partition, "account": options.account, "mem": options.memory}
        executor.update_parameters(
            job_name="loraicn",
            time=options.time,
            array_parallelism=self._workers or _MAX_TASKS,
            use_srun=False,
            signal_delay_s=5,
            **{name: value for name, value in given.items() if value},
        )
        for job in jobs:
            store.forget_failure(job.stem)
        # The tasks outlive this command, which clears its own scratch folder.
        target = Store(store.path.resolve(), scratch=folder / "scratch")
        try:
            tasks = executor.map_array(
                run_into, [self._order] * len(parts), parts, [target] * len(parts)
            )
        except self._submitit.core.utils.FailedJobError as error:
            raise InputError(
                f"sbatch refused the jobs: {str(error).strip().splitlines()[0]}"
            ) from None
        record = {
            task.job_id: [job.stem for job in part] for task, part in zip(tasks, parts, strict=True)
        }
        store.write(f"{FOLDER}/{tasks[0].job_id}.json", json.dumps(record))


def queued_stems(folder: Path) -> set[str]:
    """The runs of this folder that Slurm has pending or running."""
    records = sorted((folder / FOLDER).glob("*.json"))
    if not records or not shutil.which("squeue"):
        return set()
    command = ["squeue", "--noheader", "--array", "--name=loraicn", "--format=%i"]
    answer = subprocess.run(command, capture_output=True, text=True, check=False)
    if answer.returncode != 0:
        raise OSError(f"squeue failed: {answer.stderr.strip()}")
    alive = set(answer.stdout.split())
    tasks = (task for path in records for task in json.loads(path.read_text()).items())
    return {stem for task, stems in tasks if task in alive for stem in stems}
