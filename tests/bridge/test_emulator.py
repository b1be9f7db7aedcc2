"""The emulated SX1276 does not forgive what Semtech's and RIOT's drivers take care to avoid."""

import pytest

from loraicn import InputError
from loraicn.bridge.radios.sx1276 import registers as reg
from loraicn.bridge.radios.sx1276.air import Air
from loraicn.bridge.radios.sx1276.emulator import Emulator

LORA_SLEEP = [(reg.OP_MODE, 0x00), (reg.OP_MODE, 0x80)]
LORA_STANDBY = [*LORA_SLEEP, (reg.OP_MODE, 0x81)]
TUNE = (reg.FRF, 0xD9, 0x00, 0x00)  # 868 MHz
CALIBRATE = (reg.IMAGE_CAL, 0x42)
RECEIVE = [*LORA_SLEEP, TUNE, (reg.OP_MODE, 0x85)]


@pytest.fixture
def air(tmp_path):
    return Air(tmp_path, lockstep=1)


def play(chip, steps):
    """A step is a write, a pause in seconds, or the state of reset."""
    for step in steps:
        if isinstance(step, bool):
            chip.set_reset(step)
        elif isinstance(step, float):
            chip.clock.spin(chip.clock.now() + step)
        else:
            chip.transfer(bytes([reg.WRITE | step[0], *step[1:]]))
    return chip


def read(chip, address):
    return chip.transfer(bytes([address, 0]))[1]


@pytest.mark.parametrize(
    ("steps", "misuse"),
    [
        ([True, 0.001, False, 0.006, TUNE, CALIBRATE, 0.011, *RECEIVE], None),
        ([*LORA_STANDBY, 0.001, (reg.FIFO, 1)], None),
        ([*LORA_STANDBY, (reg.FIFO, 1)], "before the crystal"),
        ([*LORA_SLEEP, 0.001, (reg.FIFO, 1)], "FIFO in sleep"),
        ([*LORA_SLEEP, (reg.OP_MODE, 0x85), 0.001, (reg.FIFO, 1)], "outside standby"),
        ([(reg.FIFO, 1)], "FIFO in FSK"),
        ([(reg.OP_MODE, 0x83)], "sending or receiving in FSK"),
        (RECEIVE, "without an image calibration"),
        ([CALIBRATE, 0.011, *RECEIVE], "without an image calibration"),
        ([*LORA_STANDBY, 0.001, TUNE, CALIBRATE, 0.011, *RECEIVE], "without an image calibration"),
        ([(reg.OP_MODE, 0x00), TUNE, CALIBRATE], "calibration outside standby"),
        ([TUNE, CALIBRATE, 0.005, *LORA_SLEEP], "during an image calibration"),
        ([True, False], "too short"),
        ([True, 0.001, TUNE], "during a reset"),
        ([True, 0.001, False, 0.004, TUNE], "during a reset"),
    ],
)
def test_misuses(air, steps, misuse):
    found = list(play(Emulator(air), steps).misuses)
    assert [misuse in each for each in found] == ([True] if misuse else []), found


def test_the_mode_passes_through_standby_and_the_synthesiser(air):
    chip = play(Emulator(air), RECEIVE)
    modes = [read(play(chip, [pause]), reg.OP_MODE) for pause in (0.0, 280e-6, 100e-6)]
    assert modes == [0x81, 0x84, 0x85]


def test_a_calibration_shows_while_it_runs(air):
    chip = play(Emulator(air), [CALIBRATE])
    assert [read(play(chip, [0.006]), reg.IMAGE_CAL) for _ in range(2)] == [0x22, 0x02]


def test_a_new_frequency_waits_for_the_next_change_of_mode(air):
    receiver = play(Emulator(air), [*LORA_SLEEP, (reg.OP_MODE, 0x85), 0.001, TUNE])
    send = [*LORA_STANDBY, TUNE, (reg.OP_MODE, 0x83), 0.1]
    play(Emulator(air), send)
    assert read(receiver, reg.IRQ_FLAGS) == 0
    play(receiver, [(reg.OP_MODE, 0x81), (reg.OP_MODE, 0x85)])
    play(Emulator(air), send)
    assert read(receiver, reg.IRQ_FLAGS) & reg.RX_DONE


def test_a_place_in_the_lockstep_is_free_again_once_its_process_has_gone(tmp_path):
    (tmp_path / "clock").write_bytes(b"\xff" * 99)
    stays, goes = Air(tmp_path, lockstep=2), Air(tmp_path, lockstep=2)
    with pytest.raises(InputError, match="already in lockstep"):
        Air(tmp_path, lockstep=2)
    goes.close()
    stays.clock.spin(50)
    assert Air(tmp_path, lockstep=2).clock.now() == 50
