"""An SX1276 in LoRa mode, at the level of its registers.

Every radio on an air hears every other, and any overlap on a channel spoils both frames.
"""

from __future__ import annotations

import uuid

from loraicn.bridge import registers as reg
from loraicn.bridge.air import Air, Signal
from loraicn.bridge.clock import Clock, DriftingClock
from loraicn.bridge.radio import Modem

_AFTER_RESET = {
    reg.OP_MODE: 0x09, reg.FRF: 0x6C, reg.FRF + 1: 0x80, reg.PA_CONFIG: 0x4F, reg.TX_BASE: 0x80,
    reg.MODEM_1: 0x72, reg.MODEM_2: 0x70, reg.PREAMBLE + 1: 8, reg.TX_LENGTH: 1,
    reg.MAX_LENGTH: 0xFF, reg.DETECT_OPTIMIZE: 0xC3, reg.INVERT_IQ: 0x27, reg.SYNC_WORD: 0x12,
    reg.INVERT_IQ_2: 0x1D, reg.VERSION: reg.CHIP_VERSION,
}  # fmt: skip
_READ_ONLY = (
    reg.RX_CURRENT,
    reg.RX_LENGTH,
    reg.MODEM_STATUS,
    reg.PACKET_SNR,
    reg.PACKET_RSSI,
    reg.VERSION,
)
#: Preamble symbols that a receiver may miss.
_SPARE_SYMBOLS = 3


class Emulator:
    """A bus with a chip on it. The chip catches up with the air whenever it is looked at."""

    def __init__(self, air: Air, offset: float = 0, ppm: float = 0) -> None:
        self._air, self._name = air, uuid.uuid4().hex
        self._crystal = DriftingClock(air.clock, offset, ppm)
        self.clock: Clock = self._crystal
        self.set_reset(True)

    def set_reset(self, asserted: bool) -> None:
        if asserted:
            self.registers = bytearray(_AFTER_RESET.get(address, 0) for address in range(0x80))
            self.hangs = False  #: A fault for tests: nothing ever completes, until a reset.
            self._fifo = bytearray(256)
            self._since = self._done_at = self._heard_until = 0.0
            self._edge: float | None = None

    def transfer(self, data: bytes) -> bytes:
        self._catch_up()
        address, answer = data[0] & 0x7F, bytearray(1)
        for value in data[1:]:
            answer.append(self._access(address, value if data[0] & reg.WRITE else None))
            address = address and (address + 1) % 0x80  # a burst stays on the FIFO
        return bytes(answer)

    def wait_for_dio0(self, until: float) -> float | None:
        self._catch_up()
        if self._edge is None:
            ends = (
                [each.end for each in self._incoming()] if self._is_receiving else [self._done_at]
            )
            coming = [end for end in ends if end > self._air.clock.now()]
            self._air.clock.pause(min([self._crystal.true_time(until), *coming]))
            self._catch_up()
        edge, self._edge = self._edge, None
        return None if edge is None else self._crystal.reading_at(edge)

    def close(self) -> None:
        self._air.close()

    @property
    def mode(self) -> int:
        return self.registers[reg.OP_MODE] & 7

    @property
    def _is_receiving(self) -> bool:
        return self.mode in (reg.RECEIVE, reg.RECEIVE_ONE) and bool(
            self.registers[reg.OP_MODE] & reg.LORA
        )

    @property
    def _modem(self) -> Modem:
        one, two = self.registers[reg.MODEM_1], self.registers[reg.MODEM_2]
        preamble = int.from_bytes(self.registers[reg.PREAMBLE : reg.PREAMBLE + 2])
        return Modem(two >> 4, reg.BANDWIDTHS[one >> 4], 4 + (one >> 1 & 7), preamble)

    @property
    def _tuning(self) -> list[int]:
        return [int.from_bytes(self.registers[reg.FRF : reg.FRF + 3]), *self._modem[:2]]

    def _access(self, address: int, value: int | None) -> int:
        registers = self.registers
        if address == reg.FIFO:
            place = registers[reg.FIFO_POINTER]
            if self.mode != reg.SLEEP:
                registers[reg.FIFO_POINTER] = (place + 1) % 256
                self._fifo[place] = self._fifo[place] if value is None else value
            return self._fifo[place]
        if address == reg.MODEM_STATUS:
            now = self._air.clock.now()
            return int(
                self._is_receiving
                and any(each.start <= now < each.end for each in self._incoming())
            )
        before = registers[address]
        if value is not None and address == reg.OP_MODE:
            self._set_mode(value)
        elif value is not None and address not in _READ_ONLY:
            registers[address] = before & ~value if address == reg.IRQ_FLAGS else value
        return before

    def _set_mode(self, value: int) -> None:
        registers, before = self.registers, self.mode
        lora = (value if before == reg.SLEEP else registers[reg.OP_MODE]) & reg.LORA
        registers[reg.OP_MODE] = lora | value & 0x7F
        if self.mode == before or not lora:
            return
        now, modem = self._air.clock.now(), self._modem
        self._since = self._heard_until = now
        if self.mode == reg.SLEEP:
            self._fifo = bytearray(256)
        elif self.mode == reg.CAD:
            self._done_at = now + 2 * modem.symbol
        elif self.mode == reg.TRANSMIT and not self.hangs:
            frame = (self._fifo * 2)[registers[reg.TX_BASE] :][: registers[reg.TX_LENGTH]]
            self._done_at = now + modem.airtime(len(frame))
            framing = [registers[reg.SYNC_WORD], 1 - (registers[reg.INVERT_IQ] & 1)]
            preamble_end = now + (modem.preamble + 4.25) * modem.symbol
            self._air.send(
                Signal(
                    now, self._done_at, preamble_end, self._tuning, framing, frame.hex(), self._name
                )
            )

    def _on_channel(self) -> list[Signal]:
        step, *modulation = self._tuning
        return [
            each
            for each in self._air.recent()
            if each.end > self._since and each.sender != self._name
            and abs(each.tuning[0] - step) < 100 and each.tuning[1:] == modulation
        ]  # fmt: skip

    def _incoming(self) -> list[Signal]:
        framing = [self.registers[reg.SYNC_WORD], self.registers[reg.INVERT_IQ] >> 6 & 1]
        earliest = self._since - _SPARE_SYMBOLS * self._modem.symbol
        return [
            each
            for each in self._on_channel()
            if each.framing == framing and each.start >= earliest and each.end > self._heard_until
        ]

    def _catch_up(self) -> None:
        now = self._air.clock.now()
        if self.hangs:
            return
        if self.mode == reg.TRANSMIT and now >= self._done_at:
            self._complete(reg.TX_DONE, self._done_at)
        elif self.mode == reg.CAD and now >= self._done_at:
            found = any(
                each.start < self._done_at and each.preamble_end > self._since
                for each in self._on_channel()
            )
            self._complete(reg.CAD_DONE | reg.CAD_DETECTED * found, self._done_at)
        elif self._is_receiving:
            for signal in self._incoming():
                if signal.end <= now and self._is_receiving:
                    self._receive(signal)

    def _receive(self, signal: Signal) -> None:
        registers, frame = self.registers, bytes.fromhex(signal.frame)
        for place, value in enumerate(frame, start=registers[reg.RX_BASE]):
            self._fifo[place % 256] = value
        registers[reg.RX_CURRENT], registers[reg.RX_LENGTH] = registers[reg.RX_BASE], len(frame)
        registers[reg.PACKET_SNR], registers[reg.PACKET_RSSI] = 4 * 9, 80
        self._heard_until = signal.end
        overlaps = sum(
            each.start < signal.end and signal.start < each.end for each in self._on_channel()
        )
        self._complete(reg.RX_DONE | reg.VALID_HEADER | reg.CRC_ERROR * (overlaps > 1), signal.end)

    def _complete(self, flags: int, at: float) -> None:
        registers = self.registers
        flags &= ~registers[reg.IRQ_MASK]
        if flags & ~registers[reg.IRQ_FLAGS] & reg.DIO0.get(registers[reg.DIO_MAPPING] & 0xC0, 0):
            self._edge = at
        registers[reg.IRQ_FLAGS] |= flags
        if self.mode != reg.RECEIVE:
            registers[reg.OP_MODE] = registers[reg.OP_MODE] & ~7 | reg.STANDBY
