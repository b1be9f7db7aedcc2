"""Keeps what is slow to work out in the user's cache folder, from one command to the next.

A file counts only for the very inputs that it was made from, and only while it is whole. Whatever
else befalls the folder costs time, and nothing more.
"""

import contextlib
import hashlib
import os
import pickle
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

Result = TypeVar("Result")
#: Two versions of loraicn on one machine do not displace each other's files.
_INSTALLATION = zlib.crc32(os.fsencode(__file__))
_SEAL_BYTES = hashlib.sha256().digest_size


def cached(name: str, inputs: object, work_out: Callable[[], Result]) -> Result:
    """`inputs` holds all that the result depends on. A name keeps only its latest result."""
    try:
        home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    except RuntimeError:  # The user has no home.
        return work_out()
    path = Path(home, "loraicn", f"{name}-{_INSTALLATION:08x}")
    key = hashlib.sha256(pickle.dumps(inputs)).digest()
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        if stored[:_SEAL_BYTES] == _seal(key, content := stored[_SEAL_BYTES:]):
            return cast(Result, pickle.loads(content))
    result = work_out()
    with contextlib.suppress(OSError, RecursionError):
        content = pickle.dumps(result)
        _replace(path, _seal(key, content) + content)
    return result


def _seal(key: bytes, content: bytes) -> bytes:
    return hashlib.sha256(key + content).digest()


def _replace(path: Path, content: bytes) -> None:
    """At one stroke, since other processes may read and write the file meanwhile."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}-{os.urandom(8).hex()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
