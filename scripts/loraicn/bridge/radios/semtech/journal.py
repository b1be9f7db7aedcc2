"""What the server has to tell its host."""

import contextlib
import warnings
from collections import Counter
from collections.abc import Iterator

from loraicn.bridge.radios.radio import Event
from loraicn.bridge.radios.semtech.datagrams import FAULTS


class Journal:
    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.events: list[Event] = []  #: Since the last poll.
        self._warned: set[str] = set()

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            warnings.warn(message, stacklevel=1)

    @contextlib.contextmanager
    def counting_faults(self) -> Iterator[None]:
        try:
            yield
        except FAULTS:
            self.counts["datagramsMalformed"] += 1
