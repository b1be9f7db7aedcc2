"""The last hour's airtime outlives the process. The limits are those of EU868."""

import json
import os
import signal
import time
import warnings

import pytest

import loraicn
from loraicn import InputError
from loraicn.bridge.radios import airtime_record
from loraicn.bridge.radios.airtime_record import AirtimeRecord, Emission, Epoch
from loraicn.bridge.radios.law import LawfulRadio, power_limit
from loraicn.bridge.radios.radio import Modem, Sent
from loraicn.bridge.radios.sx1276.air import Air, Signal
from loraicn.bridge.radios.sx1276.driver import Sx1276
from loraicn.bridge.radios.sx1276.emulator import Emulator

EDGES = (865_437_500, 865_562_500)


class Host:
    """Its uptime and calendar are the test's to move."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.boot, self.uptime, self.date = folder, "first", 5000.0, 1e9
        self.path = folder / "radio.airtime"
        monkeypatch.setattr(airtime_record.time, "time", lambda: self.date + self.uptime)
        monkeypatch.setattr(airtime_record, "since_boot", self.epoch)

    def epoch(self):
        return Epoch(self.boot, lambda: self.uptime)

    def run(self, *pauses):
        """A process that sends a frame of 1 s before each pause. Returns the ends that it found."""
        record = AirtimeRecord(self.folder, "radio", self.epoch(), sync=False)
        for pause in pauses:
            record.add(Emission(1, 1, *EDGES))
            self.uptime += pause
        record.close()
        self.earlier = record.earlier
        return [each.end for each in record.earlier]


@pytest.fixture
def host(tmp_path, monkeypatch):
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        yield Host(tmp_path, monkeypatch)


def test_an_hour_is_remembered_through_any_number_of_restarts(host):
    assert host.run(3000, 100) == []
    assert host.run(550) == [-3099, -99]
    assert host.run() == host.run() == [-649, -549]
    assert host.earlier[0] == Emission(-649, 1, *EDGES)


def test_the_record_stays_small_and_whole_in_a_long_run(host):
    host.run(*[100] * 1000)
    assert sum(path.stat().st_size for path in host.folder.iterdir()) < 8000
    assert host.run() == [-99 - 100 * each for each in reversed(range(36))]


@pytest.mark.parametrize("step", [-86400, 86400])
def test_setting_the_date_changes_nothing(host, step):
    host.run(100)
    host.date += step
    with pytest.warns(UserWarning, match="the date has been set"):
        assert host.run() == [-99]


@pytest.mark.parametrize(("off_for", "passed"), [(86400, 40), (-86400, 0)])
def test_after_a_reboot_only_the_uptime_is_sure_to_have_passed(host, off_for, passed):
    host.run(100, 0)
    host.boot, host.uptime, host.date = "second", 40, host.date + off_for
    with pytest.warns(UserWarning, match="before a reboot"):
        assert host.run() == [-99 - passed, min(0, 1 - passed)]


def test_a_record_from_the_future_counts_as_just_sent(host):
    host.run(100, 0)
    host.uptime = 7
    with pytest.warns(UserWarning, match="in the future"):
        assert host.run() == [-99, 0]


@pytest.mark.parametrize("cut", [1, 20, 50])
def test_a_torn_line_counts_as_a_frame_in_every_sub_band(host, cut):
    host.run(100, 100)
    host.path.write_bytes(host.path.read_bytes()[:-cut])
    with pytest.warns(UserWarning, match="torn"):
        assert host.run() == [-199, 0]
    assert host.earlier[-1] == Emission(0, 1, 0, 10**10)


@pytest.mark.parametrize(
    ("damage", "end"),
    [
        (lambda text: b"", 0),
        (lambda text: bytes(len(text)), 0),
        (lambda text: text + bytes(70), 0),
        (lambda text: b"\xff\xfe rubbish\n" * 9, 0),
        (lambda text: text.replace(b"[1,1,", b"[1,0,", 1), -100),
    ],
)
def test_a_damaged_record_uses_up_the_hour(host, damage, end):
    host.run(100, 100)
    host.path.write_bytes(damage(host.path.read_bytes()))
    with pytest.warns(UserWarning, match=r"damaged.*delete .*radio\.airtime"):
        host.run()
    host.run()  # nor does another restart forget that
    assert Emission(end, 3600, 0, 10**10) in host.earlier
    host.uptime += 3601
    assert host.run() == []


def test_a_folder_that_cannot_be_made_is_refused(host):
    host.path.touch()
    with pytest.raises(InputError, match="choose another --airtime-folder"):
        AirtimeRecord(host.path / "below", "radio", host.epoch())


def lawful(air, folder):
    record = AirtimeRecord(folder, "radio", Epoch("air", air.clock.now), sync=False)
    bands = "865-868MHz 0.01%, 869.4-869.65MHz 10%"
    chip = Sx1276(Emulator(air), Modem())
    return LawfulRadio(chip, Modem(), bands, {"": record}, lambda _, at: ("", at)), record


def goes_out(radio, channel=865_500_000):
    at = radio.clock.now() + 0.01
    radio.load(1, bytes(127), channel, 14, at)
    radio.fire(at + 0.01)
    radio.clock.spin(at + 0.3)
    (event,) = radio.poll(at)
    return event != Sent(1, None)


def test_the_last_guard_holds_back_what_the_model_should_not_have_ordered(tmp_path):
    """0.01 % of an hour is 360 ms, and a frame takes 210 ms."""
    air = Air(tmp_path, lockstep=1)
    first, _ = lawful(air, tmp_path)
    assert goes_out(first)
    first.close()
    air = Air(tmp_path, lockstep=1)
    radio, _ = lawful(air, tmp_path)
    sent = [goes_out(radio, each) for each in (865_500_000, 869_400_000, 869_525_000)]
    assert sent == [False, False, True]
    radio.clock.spin(radio.clock.now() + 3600)
    assert goes_out(radio)
    assert radio.counts == {
        "framesRecalled": 1, "framesOverDutyCycle": 1, "framesOutsideSubBands": 1,
    }  # fmt: skip


def test_a_frame_that_cannot_be_recorded_is_not_sent(tmp_path, monkeypatch):
    air = Air(tmp_path, lockstep=1)
    radio, record = lawful(air, tmp_path)
    write, before = os.write, record.path.read_bytes()
    monkeypatch.setattr(os, "write", lambda file, data: write(file, data[:10]))
    with pytest.warns(UserWarning, match="the disk is full"):
        assert not goes_out(radio)
    assert (air.recent(), record.path.read_bytes()) == ([], before)


@pytest.mark.parametrize(
    ("channel", "bandwidth", "limit"),
    [(869_525_000, 250_000, 27), (869_525_000, 500_000, 14), (869_400_000, 125_000, 14)],
)
def test_the_high_power_needs_both_edges_in_its_band(channel, bandwidth, limit):
    assert power_limit("EU868", channel, bandwidth) == limit


def test_a_bridge_that_was_killed_keeps_the_duty_cycle_when_it_restarts(start_bridge, tmp_path):
    """Beacons alone use up the 3.6 s of an hour at 868.9 MHz, after 46 of them."""
    options = ("--radio", "emulated", "--lockstep", "1", "--set", "**.commonChannel=868.9MHz")
    options += ("--set", "*.numItems=100000")
    log, first = tmp_path / "results/air/frames", start_bridge("first", "Pull", *options)
    while not log.exists() or log.read_text().count("\n") < 46:
        assert first.poll() is None, first.stderr.read()
        time.sleep(0.01)
    first.send_signal(signal.SIGKILL)
    first.wait()
    before = log.read_text().splitlines()
    with log.open("a") as file:
        file.write("[12.5, 12.")
    second = start_bridge("second", "Push", *options, "--duration", "3700")
    assert second.wait(100) == 0, second.stderr.read()
    after = log.read_text().splitlines()[len(before) + 1 :]
    signals = [Signal(*json.loads(line)) for line in before + after]
    hours = [
        sum(max(0, min(each.end, last.end) - max(each.start, last.end - 3600)) for each in signals)
        for last in signals
    ]
    assert len(after) > 10
    assert 3.5 < max(hours) <= 3.6
    figures = loraicn.scalars(tmp_path / "second").set_index("name").value
    assert figures["framesRecalled"] >= 46
    assert "framesOverDutyCycle" not in figures  # the MAC has waited by itself


@pytest.mark.parametrize("beacon_slot", [0, 2])
def test_a_restarted_gateway_of_opendsme_keeps_its_phase(start_bridge, tmp_path, beacon_slot):
    """RIOT listens only where it expects a beacon, every 960 x 2^5 symbols of 1 ms."""
    options = ("--radio", "emulated", "--lockstep", "1", "--duration", "50")
    options += ("--set", f"**.firstBeaconSlot={beacon_slot}")
    counts = []
    for name in ("first", "second"):
        bridge = start_bridge(name, "Riot", *options)
        assert bridge.wait(100) == 0, bridge.stderr.read()
        lines = (tmp_path / "results/air/frames").read_text().splitlines()
        counts.append(len(lines))
    starts = [Signal(*json.loads(line)).start for line in lines]
    assert 0 < counts[0] < counts[1]
    assert starts == pytest.approx([starts[0] + 30.72 * n for n in range(len(starts))], abs=0.04)
