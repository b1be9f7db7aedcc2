"""Kietzmann, dissertation, FU Berlin 2023, chapter 6. docs/validation.md has the derivations."""

import functools

import numpy as np
import pytest

import loraicn
from support import ROOT

INI = ROOT / "simulations/delay-tolerance/omnetpp.ini"
CYCLE = 30.72
#: When the Data reaches the forwarder, after the forwarder sent the first Interest.
ARRIVAL = np.linspace(0, CYCLE, 100_000) + 0.48 + 0.092 + 0.04


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    @functools.cache
    def run(config):
        table = loraicn.run(INI, config, output=tmp_path_factory.mktemp(config), jobs=1)
        return table.set_index(list(table.columns[3 : table.columns.get_loc("items")]))

    return run


def test_vanilla_1(study):
    table = study("Vanilla1")
    assert (table.latency_max <= 4).all()
    for recovery in ("INR", "CR"):
        lossless, lossy = table.success[recovery]
        assert lossless == pytest.approx((ARRIVAL + 0.04 < 4).mean(), abs=0.015)
        assert 0.10 - 0.05 < lossless < 0.16 + 0.05
        assert 0.02 - 0.05 < lossless - lossy < 0.06 + 0.05


def polling_cost(hop_retransmissions):
    """Packets per item in Vanilla 2: polls at 0, 15, 30 and 45 s, each pending for 4 s."""
    failed = np.ceil((ARRIVAL - 4) / 15)
    pending = np.clip(ARRIVAL - 15 * failed, 0, None)
    repeats = hop_retransmissions * failed + np.minimum(hop_retransmissions, np.floor(pending))
    # Data that met no PIT entry crosses the backhaul a second time.
    return (6 + 2 * failed + repeats + (pending == 0)).mean()


def test_vanilla_2(study, tmp_path):
    table = study("Vanilla2")
    assert table.transmissions["CR", 0] == pytest.approx(9, rel=0.10)
    assert table.transmissions["CR", 0] == pytest.approx(polling_cost(0), rel=0.01)
    assert table.transmissions["INR", 0] == pytest.approx(polling_cost(3), rel=0.01)
    loraicn.run(INI, "Vanilla2", output=tmp_path, settings={"**.vector-recording": True}, jobs=1)
    assert (loraicn.vectors(tmp_path, "latency").value % 15 < 4.1).all()


def test_vanilla_3(study):
    table = study("Vanilla3")
    assert (table.xs(0, level="loss").success == 1).all()
    assert (table.xs(0, level="loss").latency_max < 32).all()
    assert table.success["INR", 0.05] == pytest.approx(0.94, abs=0.05)
    # With CR, nothing repairs the two crossings of the backhaul.
    assert table.success["CR", 0.05] == pytest.approx(0.95**2, abs=0.02)
    polls = np.floor((ARRIVAL + 0.04) / 15).mean()
    assert table.transmissions["CR", 0] == pytest.approx(6 + polls, rel=0.01)


def test_delay_tolerant_retrieval(study):
    table = study("Retrieval")
    assert list(table.xs(0, level="loss").transmissions) == [10, 10]
    assert table.latency_mean["fixed", 0] == pytest.approx(32 + 8 * 0.02, abs=0.001)
    assert (table.success >= 0.99).all()
    assert (table.latency_mean["estimated"] <= 0.6 * table.latency_mean["fixed"]).all()
    assert (table.frames_sent["estimated"] <= table.frames_sent["fixed"]).all()


def test_reflexive_push(study):
    table = study("ReflexivePush")
    assert (table.success[0], table.transmissions[0]) == (1, 9)
    assert table.latency_max[0] < 32
    assert table.success[0.05] > 0.995
    assert 9 < table.transmissions[0.05] <= 10.5


def test_table_62(study):
    table = study("Energy")
    assert list(table.power_mean * CYCLE) == pytest.approx([1247.46, 51.42, 30.83], rel=0.12)
    assert list(table.battery_days) == pytest.approx([10, 230, 384], rel=0.12)
