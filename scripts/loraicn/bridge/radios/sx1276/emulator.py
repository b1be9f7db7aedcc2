"""An SX1276 in LoRa mode, at the level of its registers.

Every radio on an air hears every other, and any overlap on a channel spoils both frames.

The chip forgives nothing that its datasheet or Semtech's driver rules out. Such a step is counted
in `misuses` and has no effect, but an uncalibrated receiver still hears, as a real one does.
"""

from __future__ import annotations

import math
import uuid
from collections import Counter

from loraicn.bridge.radios.clock import Clock, DriftingClock
from loraicn.bridge.radios.radio import Modem
from loraicn.bridge.radios.sx1276 import registers as reg
from loraicn.bridge.radios.sx1276.air import Air, Signal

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
#: Seconds: the shortest pulse that resets the chip, and how long it then takes to answer.
_RESET_PULSE, _RESET_TIME = 100e-6, 5e-3
#: Seconds in which the crystal starts after sleep, and that an image calibration takes.
_CRYSTAL_TIME, _CALIBRATION_TIME = 250e-6, 10e-3
#: The frequency step from which the chip uses its high band, which a reset does not calibrate.
_HIGH_BAND = 779e6 / reg.FREQUENCY_STEP


class Emulator:
    """A bus with a chip on it. The chip catches up with the air whenever it is looked at."""

    def __init__(self, air: Air, offset: float = 0, ppm: float = 0) -> None:
        self._air, self._name = air, uuid.uuid4().hex
        self._crystal = DriftingClock(air.clock, offset, ppm)
        self.clock: Clock = self._crystal
        self.misuses = Counter[str]()
        self._held_since: float | None = None
        self._answers_from = -math.inf
        self.brown_out()

    def brown_out(self) -> None:
        """The chip is as after power-on: in FSK standby at 434 MHz."""
        self.registers = bytearray(_AFTER_RESET.get(address, 0) for address in range(0x80))
        self.hangs = False  #: A fault for tests: nothing ever completes, until a reset.
        self._fsk_page = bytearray(0x80)
        self._fsk_page[reg.IMAGE_CAL] = reg.IMAGE_CAL_AUTO | 0x02
        self._fifo = bytearray(256)
        self._awake_at = self._since = self._done_at = self._heard_until = -math.inf
        self._calibrating_until, self._high_band_is_calibrated = -math.inf, False
        self._tuning: list[int] = []
        self._edge: float | None = None

    def set_reset(self, asserted: bool) -> None:
        now = self._air.clock.now()
        if asserted:
            self._held_since = now if self._held_since is None else self._held_since
        elif self._held_since is not None:
            pulse, self._held_since = now - self._held_since, None
            if pulse < _RESET_PULSE:
                self.misuses["a reset pulse that is too short"] += 1
                return
            self.brown_out()
            self._answers_from = now + _RESET_TIME

    def transfer(self, data: bytes) -> bytes:
        if self._held_since is not None or self._air.clock.now() < self._answers_from:
            self.misuses["SPI during a reset"] += 1
            return bytes(len(data))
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
    def _is_lora(self) -> bool:
        return bool(self.registers[reg.OP_MODE] & reg.LORA)

    @property
    def _is_receiving(self) -> bool:
        return self._is_lora and self.mode in (reg.RECEIVE, reg.RECEIVE_ONE)

    @property
    def _modem(self) -> Modem:
        one, two = self.registers[reg.MODEM_1], self.registers[reg.MODEM_2]
        preamble = int.from_bytes(self.registers[reg.PREAMBLE : reg.PREAMBLE + 2])
        return Modem(two >> 4, reg.BANDWIDTHS[one >> 4], 4 + (one >> 1 & 7), preamble)

    @property
    def _step(self) -> int:
        return int.from_bytes(self.registers[reg.FRF : reg.FRF + 3])

    def _access(self, address: int, value: int | None) -> int:
        registers, now = self.registers, self._air.clock.now()
        if address == reg.FIFO:
            return self._access_fifo(value)
        if address in reg.PAGED and not self._is_lora:
            return self._access_fsk_page(address, value)
        if address == reg.MODEM_STATUS:
            return int(
                self._is_receiving
                and any(each.start <= now < each.end for each in self._incoming())
            )
        before = registers[address]
        if address == reg.OP_MODE:
            if now < self._since and self.mode > reg.STANDBY:
                passing = reg.SYNTHESIS_TX if self.mode <= reg.TRANSMIT else reg.SYNTHESIS_RX
                before = before & ~7 | (reg.STANDBY if now < self._awake_at else passing)
            if value is not None:
                self._set_mode(value)
        elif value is not None and address not in _READ_ONLY:
            registers[address] = before & ~value if address == reg.IRQ_FLAGS else value
        return before

    def _access_fifo(self, value: int | None) -> int:
        if self.mode == reg.SLEEP:
            self.misuses["the FIFO in sleep"] += 1
        elif self._air.clock.now() < self._awake_at:
            self.misuses["the FIFO before the crystal has started"] += 1
        elif not self._is_lora:
            self.misuses["the FIFO in FSK mode"] += 1
        elif value is not None and self.mode != reg.STANDBY:
            self.misuses["filling the FIFO outside standby"] += 1
        else:
            place = self.registers[reg.FIFO_POINTER]
            self.registers[reg.FIFO_POINTER] = (place + 1) % 256
            self._fifo[place] = self._fifo[place] if value is None else value
            return self._fifo[place]
        return 0

    def _access_fsk_page(self, address: int, value: int | None) -> int:
        now, before = self._air.clock.now(), self._fsk_page[address]
        if address != reg.IMAGE_CAL:
            self._fsk_page[address] = before if value is None else value
            return before
        if value is not None:
            self._fsk_page[address] = value & ~(reg.IMAGE_CAL_START | reg.IMAGE_CAL_RUNNING)
            if value & reg.IMAGE_CAL_START:
                self._calibrate()
        return before | reg.IMAGE_CAL_RUNNING * (now < self._calibrating_until)

    def _calibrate(self) -> None:
        now = self._air.clock.now()
        if self.mode != reg.STANDBY or now < self._awake_at:
            self.misuses["an image calibration outside standby"] += 1
            return
        self._calibrating_until = now + _CALIBRATION_TIME
        self._high_band_is_calibrated |= self._step >= _HIGH_BAND

    def _set_mode(self, value: int) -> None:
        registers, before, now = self.registers, self.mode, self._air.clock.now()
        lora = (value if before == reg.SLEEP else registers[reg.OP_MODE]) & reg.LORA
        registers[reg.OP_MODE] = lora | value & 0x7F
        if self.mode == before:
            return
        if now < self._calibrating_until:
            self.misuses["a change of mode during an image calibration"] += 1
            self._calibrating_until, self._high_band_is_calibrated = now, False
        if before == reg.SLEEP:
            self._awake_at = now + _CRYSTAL_TIME
        if self.mode == reg.SLEEP:
            self._fifo = bytearray(256)
        elif self.mode > reg.STANDBY and not lora:
            self.misuses["sending or receiving in FSK mode"] += 1
        elif self.mode > reg.STANDBY:
            self._begin(max(now, self._awake_at) + reg.SYNTHESIS_TIME)

    def _begin(self, start: float) -> None:
        """The synthesiser takes the frequency only now, and the mode begins once it has locked."""
        registers, modem = self.registers, self._modem
        self._tuning = [self._step, *modem[:2]]
        self._since = self._heard_until = start
        is_calibrated = self._high_band_is_calibrated or self._step < _HIGH_BAND
        if self.mode >= reg.RECEIVE and not is_calibrated:
            self.misuses["receiving without an image calibration"] += 1
        if self.mode == reg.CAD:
            self._done_at = start + 2 * modem.symbol
        elif self.mode == reg.TRANSMIT and not self.hangs:
            frame = (self._fifo * 2)[registers[reg.TX_BASE] :][: registers[reg.TX_LENGTH]]
            self._done_at = end = start + modem.airtime(len(frame))
            framing = [registers[reg.SYNC_WORD], 1 - (registers[reg.INVERT_IQ] & 1)]
            preamble_end = start + (modem.preamble + 4.25) * modem.symbol
            self._air.send(
                Signal(start, end, preamble_end, self._tuning, framing, frame.hex(), self._name)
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
        if self.hangs or not self._is_lora:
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
