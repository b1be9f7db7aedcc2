"""What makes two runs the same: their settings, their seed and the model, but not their number."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from loraicn import _native, paths
from loraicn.model import options
from loraicn.model.source import read_source
from loraicn.model.study import Study
from loraicn.model.sweep import Run


def model_version(study: Study, libraries: Iterable[Path] = ()) -> str:
    """Without `libraries`, it is the same for every build of the same sources."""
    front_end = sorted((paths.PACKAGE / "model").glob("*.py"))
    contents = [read_source(path).encode() for path in (*front_end, *study.library.files)]
    digest = hashlib.sha256(_native.SOURCE_DIGEST.encode())
    for content in (*contents, *(path.read_bytes() for path in libraries)):
        digest.update(hashlib.sha256(content).digest())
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
