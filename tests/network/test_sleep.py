"""Pending frames, skipped beacons and muting."""

from collections import Counter

import pytest

import loraicn
from support import SLOT, air_of, frames_of, per, scalar

SUPERFRAME = 16 * SLOT
BEACON_INTERVAL = 16 * SUPERFRAME
STEADY = "**.shadowing = 0dB"
PENDING = ('**.interestVia = "pending"', STEADY)
PUSH = ('*.traffic = "push"', STEADY)
#: Every node is asked before the second beacon.
BURST = ("**.gap = 1s", "**.startTime = 1s", "**.pendingCapacity = 99", *PENDING)


def refused(ini, words):
    with pytest.raises(loraicn.InputError, match=f"ini:2: .*{words}"):
        loraicn.run(ini, output=ini.with_suffix(""), jobs=1)


def test_a_pending_frame_waits_half_a_beacon_interval(simulate, engine):
    lines = ('**.dataVia = "cap"', "*.interval = 30min", "*.numItems = 2000", *PENDING)
    table = simulate(*lines, engine=engine)
    assert table.success[0] > 0.99
    assert table.latency_mean[0] == pytest.approx(BEACON_INTERVAL / 2, rel=0.06)


def test_an_idle_node_costs_what_an_idle_pushing_node_costs(simulate):
    day = ("sim-time-limit = 1d", "*.numItems = -1", "*.numNodes = 2")
    polled = simulate('*.gateway.app.prefixes = "/001"', *day, *PENDING)
    pushing = simulate("*.node[1].app.gap = 2d", *day, *PUSH)
    power = [list(scalar(each, "meanPower:last")) for each in (polled, pushing)]
    assert power[0][1] == pytest.approx(power[1][1])
    assert power[0][0] > 2 * power[0][1]


def test_a_listed_node_polls_for_each_frame(write_ini):
    frames = frames_of(write_ini("*.numNodes = 1", "*.numItems = 2", '**.dataVia = "cfp"', *BURST))
    in_cap = [each for each in frames if 0 <= each.start - BEACON_INTERVAL < 9 * SLOT]
    exchange = ["Poll", "ACK", "Interest", "ACK"]
    assert [each.label.split()[0] for each in in_cap] == ["Beacon", *exchange, *exchange]
    assert [each.size for each in in_cap[:2]] == [34 + 1 + 2, 12]


def test_a_poll_is_the_standard_s_data_request(write_ini):
    air = air_of(write_ini("*.numNodes = 1", "*.numItems = 1", *BURST))
    (poll,) = [each.wire for each in air if each.label == "Poll"]
    assert (poll[0] & 7, poll[9:-2]) == (3, b"\x04")


def test_a_beacon_lists_seven_nodes_and_only_those_wake(write_ini):
    frames = frames_of(write_ini("*.numNodes = 17", "*.numItems = 17", *BURST))
    polls = {
        (each.start // BEACON_INTERVAL, each.station) for each in frames if each.label == "Poll"
    }
    assert Counter(beacon for beacon, _ in polls) == {1: 7, 2: 7, 3: 3}


def test_seven_dead_nodes_do_not_block_the_rest(simulate):
    lines = ("*.numNodes = 8", "*.numItems = 8", '*.node[0..6].outages = "0s..1d"', *BURST)
    table = simulate(*lines)
    assert (table.delivered[0], table.lost_expired[0]) == (1, 7)
    assert table.latency_max[0] < 3 * BEACON_INTERVAL


def test_a_frame_stays_pending_until_it_is_acknowledged(simulate):
    lossy = ("**.frameLoss = 0.2", "**.maxFrameRetries = 0", "**.maxMissedBeacons = 99")
    lines = ('*.traffic = "fetch"', '**.dataVia = "pending"', "*.numNodes = 1", "*.interval = 1h")
    # Only the one Interest, in its slot, can be lost for good.
    assert simulate(*lines, *lossy, STEADY).success[0] == pytest.approx(0.8, abs=0.06)


@pytest.mark.parametrize(
    "lines",
    [
        ["network = loraicn.networks.Internet"],
        ['*.traffic = "indication"'],
        ['*.traffic = "control"', '**.scheme = "Falcon512"'],
        ['**.formation = "dynamic"', "**.startTime = 30min"],
        ['**.clocks = "drifting"', "**.clockDrift = 20", "**.skipBeacons = 3"],
        ['**.capReduction = "on"', "**.multisuperframeOrder = 5"],
        ['**.dutyCycle = "enforce"'],
        ["**.capAck = false", "*.numNodes = 1"],
    ],
    ids=lambda lines: lines[0],
)
def test_pending_frames_go_with_other_features(simulate, lines):
    table = simulate(*lines, "*.numNodes = 4", "*.numItems = 60", "*.interval = 20min", *PENDING)
    assert table.success[0] >= 0.95


def test_an_outage_of_the_gateway_loses_its_pending_frames(simulate):
    table = simulate("*.numItems = 14", '*.gateway.outages = "60s..61s"', *BURST)
    assert table.lost_link_down[0] == 14


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('**.linkLayer = "aloha"', "only DSME"),
        ('**.linkLayer = "lorawan"', "only DSME"),
        ('**.profile = "opendsme"', "profile has none"),
        ('*.traffic = "fetch"', "the nodes send that packet"),
        ('**.interestAddressing = "broadcast"', "one receiver"),
    ],
)
def test_pending_frames_are_refused_where_they_cannot_work(write_ini, line, words):
    refused(write_ini('**.interestVia = "pending"', line), words)


@pytest.mark.parametrize("skipped", [0, 3, 15])
def test_a_node_listens_to_one_beacon_in_so_many_and_ever_earlier(simulate, skipped):
    lines = (f"sim-time-limit = {160 * BEACON_INTERVAL - 1:.6f}s", "**.gap = 1d", "*.numNodes = 1")
    table = simulate(f"**.skipBeacons = {skipped}", *lines, *PUSH)
    heard = 160 // (skipped + 1)
    early = 20e-6 * skipped * BEACON_INTERVAL
    assert scalar(table, "listenTime:last", "node").item() == pytest.approx(
        heard * SLOT + (heard - 1) * early
    )


@pytest.mark.parametrize("clocks", ["ideal", "drifting"])
@pytest.mark.parametrize("drift", [-20, 20])
def test_the_guard_keeps_a_skipping_node_in_step(simulate, clocks, drift):
    """In 48 intervals the clock is 121 ms off, which is three times guardTime."""
    lines = (f'**.clocks = "{clocks}"', f"**.clockDrift = {drift}", "**.skipBeacons = 47", *PUSH)
    lines += ("*.numNodes = 2", "*.interval = 5min", "*.numItems = 200")
    table = simulate(*lines)
    assert (table.success[0], scalar(table, "syncLost:count").sum()) == (1, 0)
    assert simulate("**.clockTolerance = 0", *lines).success[0] < 0.99


def test_a_skipping_node_that_misses_its_beacon_takes_the_next(simulate):
    outage = f'*.gateway.outages = "{47.5 * BEACON_INTERVAL:.0f}s..{49.5 * BEACON_INTERVAL:.0f}s"'
    lines = ('**.clocks = "drifting"', "**.clockDrift = -20", "**.skipBeacons = 47", outage)
    table = simulate(*lines, "*.numNodes = 1", "*.numItems = 300", *PUSH)
    assert scalar(table, "syncLost:count").sum() == 0


def test_skipping_is_refused_with_broadcasts(write_ini):
    refused(write_ini("**.skipBeacons = 1", '**.interestVia = "indirect"'), "would miss")


def test_a_guard_that_leaves_no_room_in_the_slot_is_unschedulable(write_ini):
    ini = write_ini("**.skipBeacons = 100", '**.clocks = "drifting"', *PUSH)
    refused(ini, "too long for slots")


@pytest.mark.parametrize(
    ("line", "words"),
    [("**.clockTolerance = 1", "raise clockTolerance"), ('*.traffic = "pull"', "receive slots")],
)
def test_too_small_a_guard_is_warned_of(write_ini, tmp_path, line, words):
    lines = ('**.clocks = "drifting"', "**.clockDrift = 20", "**.skipBeacons = 31", *PUSH)
    with pytest.warns(UserWarning) as caught:
        loraicn.run(write_ini(line, "*.numItems = 5", *lines), output=tmp_path, jobs=1)
    assert any(words in str(each.message) for each in caught)


MUTING = ("*.numNodes = 3", "*.numItems = 180", "**.gap = 60s", "**.startTime = 30min", STEADY)
AT_A_TIME = ('**.mutedNodes = "2"', "**.muteTime = 3630s", *MUTING)


@pytest.mark.parametrize(
    "lines",
    [
        PUSH,
        ('**.dataVia = "cap"', "**.maxBackoffs = 20", "**.maxFrameRetries = 9", *PUSH),
        ('**.formation = "dynamic"', *PUSH),
        ("network = loraicn.networks.Internet", *PUSH),
        ('*.gateway.outages = "5000s..5001s"', '*.node[1].outages = "4510s..4511s"', *PUSH),
        ("**.skipBeacons = 3", *PUSH),
        ('*.traffic = "pull"',),
        ("network = loraicn.networks.Internet",),
        ("network = loraicn.networks.Internet", '**.protocol = "coap"'),
        PENDING,
    ],
    ids=lambda lines: " ".join(lines[:2]),
)
def test_a_muted_node_s_items_stop_and_others_go_on(simulate, engine, lines):
    table = simulate(*lines, *AT_A_TIME, engine=engine)
    first, muted, third = per(table, "node").itertuples()
    assert (first.success, third.success) == (1, 1)
    assert muted.delivered in (28, 29, 30)
    assert table.lost_refused[0] + table.lost_no_route[0] >= 20
    assert scalar(table, "nodeMuted:count").sum() == 1


def test_a_muted_node_is_told_once_and_falls_silent(write_ini):
    frames = frames_of(write_ini(*AT_A_TIME, *PUSH))
    (notice,) = [each for each in frames if each.label == "Disassociation"]
    assert 3630 < notice.start < 3630 + BEACON_INTERVAL + SUPERFRAME
    later = [each for each in frames if each.station == "node[1]" and each.start > notice.start]
    assert [each.label for each in later] == ["ACK"]


def test_muting_ends_the_registration(simulate):
    table = simulate("network = loraicn.networks.Internet", *AT_A_TIME, *PUSH)
    assert scalar(table, "registeredNodes:last").item() == 2


def test_a_node_is_muted_for_its_rate(simulate):
    lines = ("**.muteAbove = 20", "**.muteWindow = 10min", "*.node[1].app.gap = 10s")
    assert list(per(simulate(*lines, *MUTING, *PUSH), "node").delivered) == [22, 20, 22]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (['**.mutedNodes = "99"'], "no such node"),
        (['**.mutedNodes = "0"'], "no such node"),
        (['**.mutedNodes = "one"'], "not an address"),
        (["**.muteAbove = 5", '**.profile = "opendsme"'], "standard profile"),
    ],
)
def test_bad_muting_is_refused(write_ini, lines, words):
    refused(write_ini(*lines), words)
