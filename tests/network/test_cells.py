"""A cell's own spreading factor, cells between nodes, and clocks."""

import pytest

import loraicn
from support import SLOT, air_of, airtime, frames_of, scalar

PUSH = ('*.traffic = "push"', "**.shadowing = 0dB")
#: SF7 reaches 116 m, and SF9 225 m.
FAR_NODE = (*PUSH, "*.numNodes = 3", "*.node[0].radio.x = 200m", "**.commonSpreadingFactor = 9")


def data_airtimes(frames):
    return {
        (each.station, round(each.end - each.start, 6)) for each in frames if "Data" in each.label
    }


def test_a_far_node_gets_a_slow_cell_and_the_near_ones_keep_theirs(write_ini, simulate):
    lines = (*FAR_NODE, '**.linkAssignment = "spreadingFactor"', "**.linkMargin = 0dB")
    fast, slow = (round(airtime(factor=each), 6) for each in (7, 9))
    assert data_airtimes(frames_of(write_ini(*lines, "*.numItems = 60"))) == {
        ("node[0]", slow),
        ("node[1]", fast),
        ("node[2]", fast),
    }
    assert simulate(*lines).success[0] == 1
    assert simulate(*FAR_NODE).success[0] == pytest.approx(2 / 3, abs=0.07)


def test_a_frame_that_outlasts_its_slot_is_refused_with_the_remedy(write_ini):
    ini = write_ini("*.node[0].radio.spreadingFactor = 11", *PUSH)
    with pytest.raises(loraicn.InputError, match=r"ini:2: .*superframeOrder"):
        loraicn.run(ini, output=ini.with_suffix(""))


def test_a_multi_superframe_of_order_five_holds_448_cells_between_nodes(simulate):
    def pairs(count):
        return simulate(
            *PUSH,
            f"*.numNodes = {2 * count}",
            f"*.node[0..{count - 1}].isSink = true",
            f"*.node[{count}..].mac.sinkAddress = parentIndex() - {count - 1}",
            "**.multisuperframeOrder = 5",
            "**.numGtsChannels = 16",
            "**.gtsChannel = 865.1MHz",
            "*.numItems = 2000",
        )

    full = pairs(448)
    assert (full.success[0], full.transmissions[0]) == (1, 1)
    with pytest.raises(loraicn.InputError, match="needs 29 guaranteed slots"):
        pairs(449)


@pytest.mark.parametrize("way", ["beacon", "indirect"])
@pytest.mark.parametrize("traffic", ["fetch", "multicast"])
def test_a_sink_cannot_answer_with_beacons(simulate, traffic, way):
    lines = (
        f'*.traffic = "{traffic}"',
        "*.numNodes = 3",
        "*.numItems = 20",
        "*.interval = 1000s",
        "*.node[0].isSink = true",
        "*.node[1..].mac.sinkAddress = 1",
        '**.interestVia = "cfp"',
    )
    assert simulate(*lines, '**.dataVia = "cfp"').success[0] > 0.9
    with pytest.raises(loraicn.InputError, match=r"\.ini:\d+: dataVia waits for a beacon"):
        simulate(*lines, f'**.dataVia = "{way}"')


def test_a_node_without_beacons_falls_silent_until_they_are_back(write_ini):
    lines = (*PUSH, "*.numNodes = 1", "*.interval = 10s", '*.gateway.outages = "1000s..3000s"')
    starts = [each.start for each in frames_of(write_ini(*lines)) if "Data" in each.label]
    beacon_interval = 256 * SLOT
    last_heard, first_again = 7 * beacon_interval, 24 * beacon_interval
    silent = last_heard + 4 * beacon_interval + SLOT
    assert silent - 60 < max(each for each in starts if each < 3000) < silent
    assert first_again < min(each for each in starts if each > 3000) < first_again + 60


def test_drift_shifts_a_frame_by_the_time_since_the_last_beacon(write_ini):
    lines = (*PUSH, "*.numNodes = 1", '**.clocks = "drifting"', "**.clockDrift = -100")
    air = air_of(write_ini(*lines, "*.numItems = 50"))
    beacons = [each.start for each in air if "Data" not in each.label]
    for frame in (each for each in air if "Data" in each.label):
        since = frame.start - max(each for each in beacons if each < frame.start)
        assert frame.start % SLOT == pytest.approx(0.04 + 100e-6 * since, abs=1e-5)


def test_a_guard_time_costs_its_listening(simulate):
    table = simulate(
        '*.traffic = "pull"',
        "*.numNodes = 1",
        '**.clocks = "drifting"',
        "**.slotWindow = 8ms",
        "**.guardTime = ${10, 40}ms",
    )
    assert table.success.min() == 1
    short, long = scalar(table, "listenEnergy:last", "node")
    assert long > 1.5 * short
