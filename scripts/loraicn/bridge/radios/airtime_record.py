"""What one radio has sent in the last hour, in a file that outlives the process.

Each line has a checksum and one frame. Lines are only appended; after an hour the file becomes the
`.old` one, and a new one is begun. Whatever is in doubt counts as more airtime, or as later.
"""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import time
import warnings
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from loraicn.errors import InputError, Location

HOUR = 3600.0
_ALL_FREQUENCIES = (0, 10**10)
#: Bytes that no line reaches.
_LONGEST_LINE = 200
#: Seconds by which the calendar may part from a steady clock before that counts as a step.
_STEP = 5.0


class Epoch(NamedTuple):
    """A clock that nobody can set. Readings compare only under the same name."""

    name: str
    now: Callable[[], float]


def since_boot() -> Epoch:
    name = Path("/proc/sys/kernel/random/boot_id").read_text(encoding="ascii").strip()
    return Epoch(name, lambda: time.clock_gettime(time.CLOCK_BOOTTIME))


def default_folder() -> Path:
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state"
    return Path(state) / "loraicn" / "airtime"


class Emission(NamedTuple):
    """Times are in seconds from now, and the channel's edges in Hz."""

    end: float
    length: float
    low: int
    high: int
    beacon_slot: int = -1  #: Negative for a frame that is no beacon.


class _Line(NamedTuple):
    """An emission, and what the clocks read when it was written."""

    epoch: str
    reading: float
    calendar: float
    emission: Emission

    def encode(self) -> bytes:
        body = json.dumps(self, separators=(",", ":")).encode()
        return b"%08x %s\n" % (zlib.crc32(body), body)

    @staticmethod
    def decode(text: bytes) -> _Line | None:
        checksum, _, body = text.partition(b" ")
        with contextlib.suppress(ValueError, TypeError):
            if int(checksum, 16) == zlib.crc32(body):
                epoch, reading, calendar, emission = json.loads(body)
                return _Line(epoch, reading, calendar, Emission(*emission))
        return None


class RadioInUseError(InputError):
    """Another process holds the radio's record."""


class AirtimeRecord:
    """Its owner has the radio to itself. With `sync`, it is also meant to outlive a power cut."""

    def __init__(self, folder: Path, radio: str, epoch: Epoch, sync: bool = True) -> None:
        self.path = folder / f"{radio}.airtime"
        self._old, self._epoch, self._sync = folder / f"{radio}.airtime.old", epoch, sync
        # A memory card can take longer to flush than a frame can wait.
        self._disk = ThreadPoolExecutor(1)
        self._file, self._begun_at, self._latest_end, self._old_end = -1, 0.0, 0.0, 0.0
        with contextlib.ExitStack() as undo:
            try:
                folder.mkdir(parents=True, exist_ok=True)
                self._lock = os.open(folder / f"{radio}.lock", os.O_RDWR | os.O_CREAT, 0o600)
                undo.callback(os.close, self._lock)
                with contextlib.suppress(PermissionError):  # the folder says who may share it
                    os.fchmod(self._lock, 0o666)
                self._take(radio)
                found = (*self._read(self._old), *self._read(self.path))
                #: What earlier processes sent within the hour, oldest first.
                self.earlier = sorted(each for each in found if each.end > -HOUR and each.length)
                self._begin(self.earlier)
                self._old.unlink(missing_ok=True)
            except OSError as error:
                raise InputError(
                    f"cannot keep the radio's airtime: {error.strerror}; "
                    "choose another --airtime-folder",
                    Location(str(self.path)),
                ) from None
            undo.pop_all()

    def add(self, emission: Emission) -> None:
        """Call it before the frame goes out, and do not send the frame if it raises OSError."""
        now = self._epoch.now()
        if now > max(self._begun_at, self._old_end) + HOUR:
            self._old_end = self._latest_end
            with contextlib.suppress(FileNotFoundError):
                self.path.replace(self._old)
            self._begin([])
        line = self._encode(emission)
        size = os.fstat(self._file).st_size
        if os.write(self._file, line) < len(line):
            os.ftruncate(self._file, size)
            raise OSError(0, "the disk is full")
        self._latest_end = max(self._latest_end, now + emission.end)
        if self._sync:
            self._disk.submit(os.fdatasync, self._file)

    def close(self) -> None:
        self._disk.shutdown()
        os.close(self._file)
        os.close(self._lock)

    def _take(self, radio: str) -> None:
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            holder = os.read(self._lock, 20).decode(errors="replace").strip()
            raise RadioInUseError(
                f"the radio {radio} is in use by another bridge, process {holder}; stop that first"
            ) from None
        os.pwrite(self._lock, b"%-20d" % os.getpid(), 0)

    def _begin(self, emissions: list[Emission]) -> None:
        """A file starts with a line without airtime, so that an empty one shows as damaged."""
        scratch = self.path.with_suffix(".new")
        with scratch.open("wb") as file:
            file.writelines(map(self._encode, [Emission(0, 0, 0, 0), *emissions]))
            file.flush()
            if self._sync and emissions:
                os.fdatasync(file)
        scratch.replace(self.path)
        before, self._file = self._file, os.open(self.path, os.O_WRONLY | os.O_APPEND)
        self._begun_at = self._epoch.now()
        if self._sync:
            self._disk.submit(os.fdatasync, self._file)
        if before >= 0:
            self._disk.submit(os.close, before)

    def _encode(self, emission: Emission) -> bytes:
        return _Line(self._epoch.name, self._epoch.now(), time.time(), emission).encode()

    def _read(self, path: Path) -> list[Emission]:
        if not path.exists():
            return []
        *texts, tail = path.read_bytes().split(b"\n")
        lines = [_Line.decode(text) for text in texts]
        whole = [line for line in lines if line]
        is_torn = 0 < len(tail) < _LONGEST_LINE and b"\0" not in tail
        if not whole or (tail and not is_torn):
            lines.append(None)
        now, doubt = self._reading_now(whole[-1]) if whole else (0.0, "")
        # A lost line was written no later than the next whole one.
        emissions, written, damaged_at = [], 0.0, -HOUR
        for line in reversed(lines):
            if line is None:
                damaged_at = max(damaged_at, written)
            else:
                written = line.reading - now
                emissions.append(line.emission._replace(end=min(0, written + line.emission.end)))
        if damaged_at > -HOUR:
            emissions.append(Emission(damaged_at, HOUR, *_ALL_FREQUENCIES))
            doubt = (
                "it is damaged, so the radio counts as having used up every sub-band, and waits "
                f"for up to {(HOUR + damaged_at) / 60:.0f} min; if it has been silent for an hour, "
                f"stop the bridge and delete {self.path}"
            )
        elif is_torn:
            longest = max((each.length for each in emissions if each.length < HOUR), default=0)
            emissions.append(Emission(0, longest, *_ALL_FREQUENCIES))
            doubt = "its last line is torn, and counts as a frame as long as its longest"
        if doubt and (is_torn or any(each.length and each.end > -HOUR for each in emissions)):
            warnings.warn(f"the airtime record {path}: {doubt}", stacklevel=1)
        return emissions

    def _reading_now(self, last: _Line) -> tuple[float, str]:
        """The least that the clock of this line can read by now, and what is in doubt."""
        now, by_calendar = self._epoch.now(), time.time() - last.calendar
        if last.epoch != self._epoch.name:
            # A host without a battery does not know for how long it was off.
            passed = max(0, min(now, by_calendar))
            return last.reading + passed, (
                "it is from before a reboot, or by another clock, so its last frame counts as sent "
                f"only {passed:.0f} s ago"
            )
        if now < last.reading:
            return last.reading, "it lies in the future, so its last frame counts as just sent"
        if last.epoch == since_boot().name and abs(by_calendar - (now - last.reading)) > _STEP:
            return now, "the date has been set since, so its frames are timed by the host's uptime"
        return now, ""
