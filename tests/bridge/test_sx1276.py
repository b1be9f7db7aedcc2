import sys
import types

import pytest

from loraicn import InputError
from loraicn.bridge.radios.radio import Modem, Received, Sensed, Sent
from loraicn.bridge.radios.sx1276 import registers as reg
from loraicn.bridge.radios.sx1276.air import Air
from loraicn.bridge.radios.sx1276.driver import Sx1276
from loraicn.bridge.radios.sx1276.emulator import Emulator
from loraicn.bridge.radios.sx1276.linux import BOARDS, LinuxBus

CHANNEL = 869_525_000


@pytest.fixture
def air(tmp_path):
    return Air(tmp_path, lockstep=1)


def events_of(radio, seconds=0.3):
    end, events = radio.clock.now() + seconds, []
    while radio.clock.now() < end:
        events += radio.poll(end)
    return events


def transmit(radio, frame, channel=CHANNEL, delay=0.01):
    at = radio.clock.now() + delay
    radio.load(1, frame, channel, 14, at)
    radio.fire(at + 0.01)
    return at


def test_the_registers_are_those_of_semtechs_driver(air):
    chip = Emulator(air)
    radio = Sx1276(chip, Modem(sync_word=0x17))
    radio.load(1, b"abc", CHANNEL, 14, 1)
    expected = {
        0x09: 0x8C,
        0x1D: 0x72,
        0x1E: 0x74,
        0x2F: 0x40,
        0x31: 0x43,
        0x33: 0x27,
        0x36: 3,
        0x39: 0x17,
    }
    assert {address: chip.registers[address] for address in expected} == expected
    assert chip.registers[6:9].hex() == "d9619a"
    radio.close()
    assert chip.mode == reg.SLEEP


def test_a_frame_goes_on_time_to_those_tuned_to_it(air):
    sender, same, elsewhere = (Sx1276(Emulator(air), Modem()) for _ in range(3))
    foreign = Sx1276(Emulator(air), Modem(sync_word=0x34))
    for radio, channel in ((same, CHANNEL), (foreign, CHANNEL), (elsewhere, 865_500_000)):
        radio.listen(channel)
    at = transmit(sender, bytes(10))
    assert events_of(sender) == [Sent(1, pytest.approx(at))]
    assert [(each.frame, each.rssi, each.snr) for each in events_of(same)] == [(bytes(10), -72, 9)]
    assert events_of(elsewhere) == events_of(foreign) == []


def test_cad_and_collisions(air):
    first, second, third = (Sx1276(Emulator(air), Modem()) for _ in range(3))
    third.sense(CHANNEL)
    assert events_of(third, 0.01) == [Sensed(False)]
    transmit(first, bytes(20))
    third.listen(CHANNEL)
    second.sense(CHANNEL)
    assert events_of(second, 0.02) == [Sensed(True)]
    third.sense(CHANNEL)
    transmit(second, bytes(20), delay=0)
    assert events_of(third) == [Sensed(True)]
    assert third.counts["crcErrors"] == 2


def test_a_late_frame_is_dropped(air):
    radio = Sx1276(Emulator(air), Modem())
    transmit(radio, b"late", delay=-0.02)
    assert events_of(radio) == [Sent(1, None)]
    assert (radio.counts["framesLate"], air.recent()) == (1, [])


def test_a_stuck_or_browned_out_chip_is_reset(air):
    chip = Emulator(air)
    radio = Sx1276(chip, Modem())
    radio.listen(CHANNEL)
    chip.hangs = True
    transmit(radio, b"stuck")
    assert events_of(radio) == [Sent(1, None)]
    chip.brown_out()
    events_of(radio, 2)
    assert (radio.counts["chipResets"], chip.mode) == (2, reg.RECEIVE)


def test_a_frame_that_is_loaded_from_sleep_goes_out_whole(air):
    chip = Emulator(air)
    radio = Sx1276(chip, Modem())
    transmit(radio, b"first")
    events_of(radio)
    assert chip.mode == reg.SLEEP
    transmit(radio, b"second")
    assert [bytes.fromhex(each.frame) for each in air.recent()] == [b"first", b"second"]
    assert chip.misuses == {}


def test_the_test_of_spi_waits_for_the_crystal(air):
    assert Sx1276(Emulator(air), Modem()).test_spi()


def test_the_image_is_calibrated_after_every_reset(air):
    chip = Emulator(air)
    radio = Sx1276(chip, Modem())
    radio.listen(CHANNEL)
    chip.brown_out()
    events_of(radio, 2)
    assert (radio.counts["chipResets"], chip.mode, chip.misuses) == (1, reg.RECEIVE, {})


def test_a_chip_on_its_way_to_receiving_is_not_reset(air):
    radio = Sx1276(Emulator(air), Modem())
    radio.listen(CHANNEL)
    radio.poll(radio.clock.now())
    assert radio.counts["chipResets"] == 0


@pytest.mark.parametrize("steps_before", range(4))
def test_no_frame_goes_out_with_the_settings_that_a_brown_out_left(air, steps_before):
    chip = Emulator(air)
    radio = Sx1276(chip, Modem(sync_word=0x17))
    steps = [
        lambda: radio.listen(CHANNEL),
        lambda: radio.listen(0),
        lambda: radio.load(1, b"abc", CHANNEL, 14, radio.clock.now() + 0.05),
        lambda: radio.fire(float("inf")),
    ]
    for step in [*steps[:steps_before], chip.brown_out, *steps[steps_before:]]:
        step()
    (sent,) = events_of(radio)
    on_air = [(each.tuning[0], each.framing[0], each.frame) for each in air.recent()]
    # A frame that was already in the FIFO is lost with it.
    assert on_air == ([] if steps_before == 3 else [(0xD9619A, 0x17, "616263")])
    assert (sent.start is None, chip.misuses) == (steps_before == 3, {})


@pytest.mark.parametrize("mode", [*range(0x80, 0x88), 0x00, 0x01])
def test_it_starts_from_any_mode_that_a_killed_process_left(air, mode):
    chip = Emulator(air)
    Sx1276(chip, Modem(spreading_factor=12, sync_word=0x34))
    chip.transfer(bytes([reg.WRITE | reg.OP_MODE, mode]))
    chip.transfer(bytes([reg.WRITE | reg.IRQ_MASK, 0xFF]))
    radio, sender = Sx1276(chip, Modem()), Sx1276(Emulator(air), Modem())
    radio.listen(CHANNEL)
    transmit(sender, b"again")
    assert [each.frame for each in events_of(radio)] == [b"again"]


def test_a_calibration_that_never_ends_is_named(air):
    chip = Emulator(air)
    answer = chip.transfer
    chip.transfer = lambda data: b"\0\x22" if data[0] == reg.IMAGE_CAL else answer(data)
    with pytest.raises(InputError, match="image calibration"):
        Sx1276(chip, Modem())


def test_a_missing_chip_is_named(air):
    chip = Emulator(air)
    chip.transfer = lambda data: bytes(len(data))
    with pytest.raises(InputError, match="version reads 0x00"):
        Sx1276(chip, Modem())


class AdafruitWiring:
    """CircuitPython's SPI bus and reset pin, on an emulated chip."""

    def __init__(self, chip):
        self.chip, self.pending = chip, b""

    def try_lock(self):
        return True

    def configure(self, **_settings):
        self.pending = b""

    def write(self, data, end=None):
        self.pending += bytes(data[:end])

    def readinto(self, buffer, end=None):
        count = len(buffer) if end is None else end
        buffer[:count], self.pending = self.chip.transfer(self.pending + bytes(count))[1:], b""

    def unlock(self):
        if self.pending:
            self.chip.transfer(self.pending)

    def switch_to_output(self, value):
        self.chip.set_reset(not value)

    value = property(fset=switch_to_output)


@pytest.fixture
def adafruit(monkeypatch):
    # Its board support would look for real pins, and is wanted only for annotations.
    for name, attribute in (("busio", "SPI"), ("digitalio", "DigitalInOut")):
        monkeypatch.setitem(sys.modules, name, types.SimpleNamespace(**{attribute: object}))
    import adafruit_rfm9x

    def make(air):
        wiring = AdafruitWiring(Emulator(air))
        return adafruit_rfm9x.RFM9x(wiring, None, wiring, CHANNEL / 1e6)

    return make


def test_adafruits_driver_works_on_the_emulator_and_talks_to_ours(adafruit, tmp_path):
    air = Air(tmp_path)
    theirs, other, ours = adafruit(air), adafruit(air), Sx1276(Emulator(air), Modem())
    other.listen()
    ours.listen(CHANNEL)
    assert theirs.send(b"hello", keep_listening=True)
    assert other.receive() == b"hello"
    assert [each.frame for each in events_of(ours, 0.1) if isinstance(each, Received)] == [
        b"\xff\xff\0\0hello"
    ]
    ours.load(1, b"\xff\xff\0\0back", CHANNEL, 14, ours.clock.now())
    ours.fire(float("inf"))
    assert theirs.receive(timeout=5) == b"back"


def test_the_linux_bus_drives_the_pins_of_its_board(monkeypatch, tmp_path):
    """With stand-ins for spidev and gpiod, so it cannot show that the kernel agrees."""
    chip, levels, settings = Emulator(Air(tmp_path)), {}, {}
    space = types.SimpleNamespace

    def set_value(pin, high):
        levels[pin] = "floats" if high and settings[pin].get("drive") == "open drain" else high
        if pin == 17:
            chip.set_reset(not high)

    def request_lines(_path, config, consumer):
        settings.update(config)
        return request

    def xfer2(data):
        return list(chip.transfer(bytes(data))) if levels[25] is False else [0] * len(data)

    line = space(
        Direction=space(INPUT=0, OUTPUT=1),
        Edge=space(RISING=0),
        Drive=space(OPEN_DRAIN="open drain"),
        Bias=space(PULL_UP=0),
        Value=space(ACTIVE=True, INACTIVE=False),
    )
    request = space(set_value=set_value, release=lambda: None)
    device = space(open=lambda *_: None, xfer2=xfer2, close=lambda: None)
    monkeypatch.setitem(sys.modules, "spidev", space(SpiDev=lambda: device))
    monkeypatch.setitem(
        sys.modules,
        "gpiod",
        space(line=line, LineSettings=dict, request_lines=request_lines),
    )
    radio = Sx1276(LinuxBus(BOARDS["dragino"]), Modem())
    assert radio.test_spi()
    radio.close()
    assert (chip.mode, levels) == (reg.SLEEP, {17: "floats", 25: True})
