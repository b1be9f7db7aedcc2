"""Changes to a folder of results. Every file appears whole or not at all."""

from __future__ import annotations

import contextlib
import errno
import fcntl
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from loraicn.campaign.identity import prefix_of
from loraicn.errors import InputError, Location
from loraicn.results.folder import OWN_FILE, STALE
from loraicn.results.manifest import MANIFEST, Manifest, SweepRecord
from loraicn.results.wholeness import damaged_file, seal

#: With sixteen hexadecimal digits behind it, the name of one command's scratch folder.
_SCRATCH = ".loraicn-scratch-"


class Store:
    def __init__(self, path: Path, scratch: Path | None = None) -> None:
        self.path = path
        self._scratch = scratch or path / f"{_SCRATCH}{os.urandom(8).hex()}"

    def has(self, stem: str) -> bool:
        return damaged_file(self.path / f"{stem}.sca") is None

    def failure(self, stem: str) -> str | None:
        path = self.path / f"{stem}.err"
        return path.read_text(encoding="utf-8", errors="replace").strip() if path.exists() else None

    def forget_failure(self, stem: str) -> None:
        (self.path / f"{stem}.err").unlink(missing_ok=True)

    @contextlib.contextmanager
    def locked(self, warn: Callable[[str], None]) -> Iterator[None]:
        """One command at a time. The lock goes with the process, however that ends."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = (self.path / ".lock").open("a")
        except OSError as error:
            raise InputError(
                f"cannot write results here: {error.strerror}", Location(str(self.path))
            ) from None
        with lock:
            if self._acquire(lock, warn):
                # No other command is at work, so these were left by commands that were killed.
                for leftover in self.path.glob(_SCRATCH + "[0-9a-f]" * 16):
                    shutil.rmtree(leftover, ignore_errors=True)
            try:
                yield
            finally:
                shutil.rmtree(self._scratch, ignore_errors=True)

    def _acquire(self, lock: IO[str], warn: Callable[[str], None]) -> bool:
        """False on a file system without locks, as some clusters mount theirs."""
        try:
            try:
                fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except OSError as error:
                if error.errno not in (errno.EAGAIN, errno.EACCES):
                    raise
                warn(f"waiting for another command that uses {self.path}")
                fcntl.lockf(lock, fcntl.LOCK_EX)
        except OSError as error:
            warn(
                f"{self.path} cannot be locked ({error.strerror}),"
                " so do not start a second command on it while this one runs"
            )
            return False
        return True

    @contextlib.contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder on the same file system, from which files can be moved in at one stroke."""
        self._scratch.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def stems_of(self, config: str) -> tuple[set[str], set[str]]:
        """Of a configuration's files in the folder, and of those in stale/."""
        here, stale = (
            {
                path.stem
                for path in _own_files(folder)
                if path.stem.rpartition("-")[0] == prefix_of(config)
            }
            for folder in (self.path, self.path / STALE)
        )
        return here, stale

    def register(self, config: str, record: SweepRecord) -> int:
        """Moves the results that no run has any more to stale/, and returns their number.

        Results come back from there when the settings do.
        """
        manifest = Manifest.read(self.path)
        manifest.sweeps[config] = record
        self.write(MANIFEST, manifest.text())

        wanted = {stem for sweep in manifest.sweeps.values() for stem in sweep.stems}
        leaving = [
            path
            for path in _own_files(self.path)
            if path.stem not in wanted and path.stem.rpartition("-")[0] == prefix_of(config)
        ]
        for path in leaving:
            (self.path / STALE).mkdir(exist_ok=True)
            path.replace(self.path / STALE / path.name)
        for path in _own_files(self.path / STALE):
            if path.stem in wanted:
                path.replace(self.path / path.name)
        return sum(path.suffix == ".sca" for path in leaving)

    def accept(self, files: Path, stem: str) -> None:
        """Moves a run's files in. The scalar file comes last, because it marks the run as done."""
        self.forget_failure(stem)
        seal(files.with_suffix(".sca"))
        for suffix in (".vec", ".vci", ".sca"):
            if files.with_suffix(suffix).exists():
                files.with_suffix(suffix).replace(self.path / f"{stem}{suffix}")

    def note_failure(self, stem: str, error: str) -> None:
        # On a full disk even this fails, and the run simply stays missing.
        with contextlib.suppress(OSError):
            self.write(f"{stem}.err", error + "\n")

    def write(self, name: str, text: str | bytes) -> None:
        with self.scratch() as scratch, (scratch / "new").open("wb") as file:
            file.write(text.encode(errors="replace") if isinstance(text, str) else text)
            file.flush()
            os.fsync(file.fileno())
            (scratch / "new").replace(self.path / name)


def _own_files(folder: Path) -> list[Path]:
    """Scalar files last, for the reason given in accept()."""
    files = [path for path in folder.glob("*") if OWN_FILE.fullmatch(path.name)]
    return sorted(files, key=lambda path: path.suffix == ".sca")
