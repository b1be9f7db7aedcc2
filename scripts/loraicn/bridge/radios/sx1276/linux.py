"""An SX1276 on Linux's SPI and GPIO devices."""

from __future__ import annotations

import importlib
from typing import NamedTuple

from loraicn.bridge.radios.clock import Clock, WallClock
from loraicn.errors import InputError, Location


class Board(NamedTuple):
    """GPIO numbers are line offsets, which on a Raspberry Pi are the BCM numbers."""

    spi: int  #: The chip select of /dev/spidevBUS.
    reset: int
    dio0: int
    select: int | None = None  #: A GPIO, where the board does not use a hardware chip select.
    bus: int = 0
    chip: int = 0  #: /dev/gpiochipN

    @property
    def name(self) -> str:
        """Of the chip, by the lines that select it."""
        select = "" if self.select is None else f"-gpio{self.select}"
        return f"sx1276-spidev{self.bus}.{self.spi}{select}"

    def rewired(self, pins: str) -> Board:
        try:
            pairs = (each.split("=") for each in pins.split(",") if each.strip())
            return self._replace(**{name.strip(): int(number) for name, number in pairs})
        except (ValueError, TypeError):
            names = ", ".join(self._fields)
            raise InputError(
                f"it must be like reset=17,dio0=4, with {names}", Location("--pins")
            ) from None


BOARDS = {
    "dragino": Board(spi=0, reset=17, dio0=4, select=25),
    "adafruit": Board(spi=1, reset=25, dio0=22),
}


class LinuxBus:
    def __init__(self, board: Board) -> None:
        try:
            spidev, gpiod = map(importlib.import_module, ("spidev", "gpiod"))
        except ImportError as error:
            raise InputError(
                f"--radio sx1276 needs {error.name}: install loraicn[sx1276]"
            ) from None
        self.clock: Clock = WallClock()
        self._board, self._line = board, gpiod.line
        high = {"direction": gpiod.line.Direction.OUTPUT, "output_value": gpiod.line.Value.ACTIVE}
        # Reset is pulled low and then let go, never driven high (datasheet, 7.2). The pull-up
        # replaces the pull-down that a Raspberry Pi has on these pins.
        lines = {
            board.reset: gpiod.LineSettings(
                **high, drive=gpiod.line.Drive.OPEN_DRAIN, bias=gpiod.line.Bias.PULL_UP
            )
        }
        if board.select is not None:
            lines[board.select] = gpiod.LineSettings(**high)
        lines[board.dio0] = gpiod.LineSettings(
            direction=gpiod.line.Direction.INPUT, edge_detection=gpiod.line.Edge.RISING
        )
        try:
            self._spi = spidev.SpiDev()
            self._spi.open(board.bus, board.spi)
            self._spi.max_speed_hz, self._spi.mode = 5_000_000, 0
            self._gpio = gpiod.request_lines(
                f"/dev/gpiochip{board.chip}", config=lines, consumer="loraicn"
            )
        except OSError as error:
            devices = f"/dev/spidev{board.bus}.{board.spi} and /dev/gpiochip{board.chip}"
            raise InputError(f"cannot open {devices}: {error.strerror}") from None

    def transfer(self, data: bytes) -> bytes:
        self._pull_low(self._board.select, True)
        try:
            return bytes(self._spi.xfer2(list(data)))
        finally:
            self._pull_low(self._board.select, False)

    def set_reset(self, asserted: bool) -> None:
        self._pull_low(self._board.reset, asserted)

    def wait_for_dio0(self, until: float) -> float | None:
        if not self._gpio.wait_edge_events(max(0, min(until - self.clock.now(), 0.1))):
            return None
        return float(self._gpio.read_edge_events()[-1].timestamp_ns / 1e9)

    def close(self) -> None:
        self._gpio.release()
        self._spi.close()

    def _pull_low(self, pin: int | None, low: bool) -> None:
        if pin is not None:
            self._gpio.set_value(pin, self._line.Value.INACTIVE if low else self._line.Value.ACTIVE)
