"""A driver for the SX1276, on any bus."""

from __future__ import annotations

from collections import Counter
from typing import Protocol

from loraicn.bridge.radios.clock import Clock
from loraicn.bridge.radios.radio import Event, Modem, Received, Sensed, Sent
from loraicn.bridge.radios.sx1276 import registers as reg
from loraicn.errors import InputError

#: What PA_BOOST gives without the 20 dBm mode, in dBm.
MIN_POWER, MAX_POWER = 2, 17
_WATCHDOG_MARGIN = 0.1
_CHECK_INTERVAL = 1.0
#: What Semtech's and RIOT's drivers allow for the crystal to start, in seconds.
_WAKE_UP = 0.001
#: Where they calibrate the high band, and how many seconds that may take here.
_CALIBRATION_CHANNEL, _CALIBRATION_PATIENCE = 868_000_000, 0.1


class Bus(Protocol):
    clock: Clock

    def transfer(self, data: bytes) -> bytes:
        """One SPI transaction."""

    def set_reset(self, asserted: bool) -> None: ...

    def wait_for_dio0(self, until: float) -> float | None:
        """The time of a rising edge. It may return sooner without one."""

    def close(self) -> None: ...


class Sx1276:
    def __init__(self, bus: Bus, modem: Modem) -> None:
        if modem.bandwidth not in reg.BANDWIDTHS[7:]:
            raise InputError("the SX1276 driver takes a bandwidth of 125, 250 or 500 kHz")
        self.clock, self.counts = bus.clock, Counter[str]()
        self._bus, self._modem = bus, modem
        self._wanted = self._tuned = 0
        self._mode = reg.SLEEP
        self._deadline = self._next_check = self._awake_at = 0.0
        self._loaded: tuple[int, float, float] | None = None  #: Order, time and airtime.
        self._events: list[Event] = []
        self._reset()

    @property
    def busy(self) -> bool:
        return self._loaded is not None or self._mode == reg.CAD

    def listen(self, channel: int) -> None:
        self._wanted = channel
        if not self.busy:
            self._resume()

    def sense(self, channel: int) -> None:
        # CAD would end a reception, and finds only preambles anyway.
        if (
            self._mode == reg.RECEIVE
            and self._tuned == channel
            and self._read(reg.MODEM_STATUS) & 1
        ):
            self._events.append(Sensed(True))
            return
        self._stand_by(channel)
        self._start(reg.CAD, 0x80, 2 * self._modem.symbol)

    def load(self, order: int, frame: bytes, channel: int, power: float, at: float) -> None:
        self._stand_by(channel)
        self._write(reg.PA_CONFIG, 0x80 | (min(int(power), MAX_POWER) - MIN_POWER))
        self._write(reg.TX_LENGTH, len(frame))
        self._fill_fifo(frame)
        self._write(reg.DIO_MAPPING, 0x40)
        self._loaded = order, at, self._modem.airtime(len(frame))

    def fire(self, latest: float) -> None:
        if self._loaded is None:
            return
        order, at, airtime = self._loaded
        if not self._is_set_up():
            self._recover()
            return
        self.clock.spin(at - reg.SYNTHESIS_TIME)
        if self.clock.now() <= latest:
            self._start(reg.TRANSMIT, None, airtime)
            return
        self.counts["framesLate"] += 1
        self._events.append(Sent(order, None))
        self._loaded = None
        self._resume()

    def poll(self, until: float) -> list[Event]:
        working = self._mode in (reg.TRANSMIT, reg.CAD)
        limit = min(until, self._deadline) if working else until
        edge = self._bus.wait_for_dio0(self.clock.now() if self._events else limit)
        if edge is not None:
            self._serve(edge)
        elif working and self.clock.now() >= self._deadline:
            self._recover()
        elif not self.busy and self.clock.now() >= self._next_check:
            self._next_check = self.clock.now() + _CHECK_INTERVAL
            # A brown-out leaves the chip in FSK mode, and a missed edge leaves DIO0 high.
            if not self._is_in_its_mode():
                self._recover()
            elif self._read(reg.IRQ_FLAGS) & reg.RX_DONE:
                self._serve(self._bus.wait_for_dio0(self.clock.now()) or self.clock.now())
        events, self._events = self._events, []
        return events

    def close(self) -> None:
        try:
            self._set_mode(reg.SLEEP)
        finally:
            self._bus.close()

    def test_spi(self) -> bool:
        """Whether a long pattern comes back from the FIFO."""
        self._set_mode(reg.STANDBY)
        pattern = bytes(range(255))
        self._fill_fifo(pattern)
        self._write(reg.FIFO_POINTER, 0)
        return self._bus.transfer(bytes(1 + len(pattern)))[1:] == pattern

    def _fill_fifo(self, content: bytes) -> None:
        self.clock.spin(self._awake_at)
        self._write(reg.FIFO_POINTER, 0)
        self._write(reg.FIFO, *content)

    def _is_set_up(self) -> bool:
        """After a brown-out the chip would send FSK at 434 MHz."""
        return bool(self._read(reg.OP_MODE) & reg.LORA)

    def _is_in_its_mode(self) -> bool:
        if self._read(reg.OP_MODE) == reg.LORA | self._mode:
            return True
        # It may be on its way there, through standby and the synthesiser's mode.
        self._wait(_WAKE_UP)
        return self._read(reg.OP_MODE) == reg.LORA | self._mode

    def _serve(self, edge: float) -> None:
        flags = self._read(reg.IRQ_FLAGS)
        self._write(reg.IRQ_FLAGS, flags)
        if flags & reg.RX_DONE:
            self._take_frame(flags, edge)
        if flags & reg.TX_DONE and self._loaded:
            self._events.append(Sent(self._loaded[0], edge - self._loaded[2]))
            self._loaded = None
        if flags & reg.CAD_DONE:
            self._events.append(Sensed(bool(flags & reg.CAD_DETECTED)))
        if flags & (reg.TX_DONE | reg.CAD_DONE):
            self._mode = reg.STANDBY
            self._resume()

    def _take_frame(self, flags: int, end: float) -> None:
        if flags & reg.CRC_ERROR:
            self.counts["crcErrors"] += 1
            return
        self._write(reg.FIFO_POINTER, self._read(reg.RX_CURRENT))
        frame = self._bus.transfer(bytes(1 + self._read(reg.RX_LENGTH)))[1:]
        snr = int.from_bytes([self._read(reg.PACKET_SNR)], signed=True) / 4
        rssi = reg.RSSI_OFFSET + self._read(reg.PACKET_RSSI) * 17 / 16 + min(snr, 0)
        self._events.append(Received(frame, end, self._tuned, rssi, snr))

    def _resume(self) -> None:
        if self._mode == reg.RECEIVE and self._tuned == self._wanted:
            return
        self._stand_by(self._wanted or self._tuned)
        if self._wanted:
            self._start(reg.RECEIVE, 0x00, 0)
        else:
            self._set_mode(reg.SLEEP)

    def _stand_by(self, channel: int) -> None:
        """A frame that has just arrived is fetched first, as the FIFO is about to be reused."""
        # A change of mode could hide a brown-out, as it sets the LoRa bit of a sleeping chip.
        if not self._is_set_up():
            self._reset_again()
        was_receiving = self._mode == reg.RECEIVE
        self._set_mode(reg.STANDBY)
        if was_receiving and self._read(reg.IRQ_FLAGS) & reg.RX_DONE:
            self._serve(self._bus.wait_for_dio0(self.clock.now()) or self.clock.now())
        if channel != self._tuned:
            self._tune(channel)

    def _tune(self, channel: int) -> None:
        self._write(reg.FRF, *round(channel / reg.FREQUENCY_STEP).to_bytes(3))
        self._tuned = channel

    def _start(self, mode: int, dio_mapping: int | None, duration: float) -> None:
        if dio_mapping is not None:
            self._write(reg.DIO_MAPPING, dio_mapping)
        self._set_mode(mode)
        self._deadline = self.clock.now() + duration + _WATCHDOG_MARGIN

    def _recover(self) -> None:
        """As Semtech's driver does after a timeout."""
        if self._loaded:
            self._events.append(Sent(self._loaded[0], None))
        if self._mode == reg.CAD:
            self._events.append(Sensed(True))
        self._loaded = None
        self._reset_again()
        self._resume()

    def _reset_again(self) -> None:
        self.counts["chipResets"] += 1
        try:
            self._reset()
        except InputError as error:
            raise OSError(error.cause) from None

    def _reset(self) -> None:
        for asserted, hold in ((True, 0.001), (False, 0.006)):
            self._bus.set_reset(asserted)
            self._wait(hold)
        if (version := self._read(reg.VERSION)) != reg.CHIP_VERSION:
            raise InputError(
                f"no SX1276 answers: its version reads {version:#04x}, not 0x12; check the wiring"
            )
        self._calibrate_image()
        modem = self._modem
        self._write(reg.OP_MODE, reg.SLEEP)  # LoRa can be chosen only in sleep
        self._set_mode(reg.SLEEP)
        self._write(reg.TX_BASE, 0, 0)
        self._write(reg.LNA, 0x23)  # most gain, and the boost for the high band
        self._write(
            reg.MODEM_1, reg.BANDWIDTHS.index(modem.bandwidth) << 4 | (modem.coding_rate - 4) << 1
        )
        self._write(reg.MODEM_2, modem.spreading_factor << 4 | 0x04)  # with CRC
        self._write(reg.MODEM_3, (0x08 if modem.symbol > 0.016 else 0) | 0x04)  # low rate, AGC
        self._write(reg.PREAMBLE, *modem.preamble.to_bytes(2))
        self._write(reg.SYNC_WORD, modem.sync_word)
        self._write(reg.INVERT_IQ, 0x27)
        self._write(reg.INVERT_IQ_2, 0x1D)
        self._apply_errata()

    def _calibrate_image(self) -> None:
        """A reset calibrates only the low band. It leaves the FSK standby that this needs."""
        self._await_calibration()
        self._write(reg.PA_CONFIG, 0)
        self._tune(_CALIBRATION_CHANNEL)
        settings = self._read(reg.IMAGE_CAL) & ~reg.IMAGE_CAL_AUTO
        self._write(reg.IMAGE_CAL, settings | reg.IMAGE_CAL_START)
        self._await_calibration()

    def _await_calibration(self) -> None:
        deadline = self.clock.now() + _CALIBRATION_PATIENCE
        while True:
            is_overdue = self.clock.now() > deadline
            if not self._read(reg.IMAGE_CAL) & reg.IMAGE_CAL_RUNNING:
                return
            if is_overdue:
                raise InputError(
                    "the SX1276 does not finish its image calibration; check its supply"
                )
            self._wait(0.002)

    def _apply_errata(self) -> None:
        """Semtech's errata note: 2.1, sensitivity at 500 kHz, and 2.3, spurious reception."""
        optimize = self._read(reg.DETECT_OPTIMIZE)
        if self._modem.bandwidth == 500_000:
            self._write(reg.HIGH_BANDWIDTH_1, 0x02)
            self._write(reg.HIGH_BANDWIDTH_2, 0x64)
            self._write(reg.DETECT_OPTIMIZE, optimize | 0x80)
        else:
            self._write(reg.HIGH_BANDWIDTH_1, 0x03)
            self._write(reg.DETECT_OPTIMIZE, optimize & 0x7F)
            self._write(reg.IF_FREQUENCY, 0x40, 0x00)

    def _set_mode(self, mode: int) -> None:
        self._write(reg.OP_MODE, reg.LORA | mode)
        if self._mode == reg.SLEEP:
            self._awake_at = self.clock.now() + _WAKE_UP
        self._mode = mode

    def _wait(self, seconds: float) -> None:
        self.clock.spin(self.clock.now() + seconds)

    def _read(self, address: int) -> int:
        return self._bus.transfer(bytes([address, 0]))[1]

    def _write(self, address: int, *values: int) -> None:
        self._bus.transfer(bytes([reg.WRITE | address, *values]))
