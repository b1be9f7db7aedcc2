"""What makes two runs the same: their settings, their seed and the model, but not their number."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from loraicn.model import options
from loraicn.model.sweep import Run


def model_version(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def settings_of(run: Run) -> tuple[tuple[str, str], ...]:
    """The entries that decide the results, in the order in which they are tried."""
    settings: dict[str, str] = {}
    for entry in run.entries:
        if not options.is_incidental(entry.key):
            settings.setdefault(entry.key, entry.value)
    return tuple(settings.items())


def stem_of(run: Run, version: str) -> str:
    """A short file name, whatever the values of the variables."""
    identity = json.dumps([version, options.seed_set_of(run), settings_of(run)])
    return f"{run.sweep.config[:60]}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
