"""Clients in the place of stations, and what the ledger makes of their packets."""

import pytest

from client_rig import COMMON, MS, SECOND, Script, data_frame, run_clients, transmit
from loraicn import _native
from support import airtime

SLOT = 491_520_000
SUPERFRAME = 16 * SLOT
STEADY = ("*.numNodes = 2", "**.shadowing = 0dB", "*.interval = 40s", "**.gap = interval")
IN_CAP = ('**.dataVia = "cap"', '**.interestVia = "cap"')
PUSH = ('*.traffic = "push"', *STEADY)


def reading(name, size=4):
    return _native.encode_data(name, bytes(size))


def name_in(frame):
    return _native.decode_packet(frame[9:-2])["label"].split()[1]


def in_cap(source, destination, packet):
    return transmit(data_frame(source, destination, packet), COMMON)


def answering(script, event):
    """A node that answers in its own slot."""
    facts = script.facts
    if event.kind == "welcome":
        return f"listen {facts['receive'].split(':')[1]}"
    if event.kind == "frame" and event.frame[5:7] == int(facts["address"]).to_bytes(2, "little"):
        slot, channel = map(int, facts["send"].split(":"))
        start = event.time - (event.time - slot * SLOT) % SUPERFRAME + SUPERFRAME
        answer = data_frame(int(facts["address"]), 0, reading(name_in(event.frame)))
        script.plan[start] = transmit(answer, channel)
    return None


def test_pulled_items_of_a_client_and_of_a_simulated_node_stand_side_by_side(write_ini):
    lines = ('*.traffic = "pull"', "*.numItems = 20", *STEADY)
    outcome = run_clients(write_ini(*lines), Script("node[0]", react=answering))
    for node in ("node[0]", "node[1]"):
        assert outcome.total(f"delivered@node:{node}") == outcome.total(f"items@node:{node}") == 10
        # Half a superframe's wait for the slot, and then the next slot.
        assert outcome.total(f"latencyMean@node:{node}") < (SUPERFRAME + 2 * SLOT) / 1e9
    assert outcome.total("client:framesSent") == 10


@pytest.mark.parametrize(
    ("name", "react", "cause"),
    [
        ("node[0]", None, "NotListening"),
        ("node[0]@500,0", answering, "TooWeak"),
        ("node[0]", lambda *both: both[1].kind == "welcome" and answering(*both), "LinkLoss"),
    ],
)
def test_why_a_pulled_item_was_lost(write_ini, name, react, cause):
    lines = ('*.traffic = "pull"', "*.numItems = 6", *STEADY)
    outcome = run_clients(write_ini(*lines), Script(name, react=react))
    assert outcome.total(f"lost{cause}@node:node[0]") == 3
    assert outcome.total("delivered:last") == 3


@pytest.mark.parametrize("name", ["node[0]", "stranger@3,3"])
def test_a_pushed_item_starts_when_it_is_made_or_else_first_sent(write_ini, name):
    packets = [reading(f"/001/seq={number}") for number in range(3)]
    plan = {
        1 * SECOND: in_cap(1, 0, packets[0]),
        2 * SECOND: in_cap(1, 0, packets[0]),
        2_500 * MS: "item /001/seq=1\nitem /001/seq=2",
        3 * SECOND: in_cap(1, 0, packets[1]),
    }
    ini = write_ini("*.node[*].app.startTime = 1d", *IN_CAP, *PUSH)
    outcome = run_clients(ini, Script(name, plan), seconds=200)
    row = f"@node:{name.partition('@')[0]}"
    assert [outcome.total(each + row) for each in ("items", "delivered", "lostLinkLoss")] == [
        3,
        2,
        1,
    ]
    length = airtime(len(packets[0]) + 11)
    assert outcome.total(f"latencyMax{row}") == pytest.approx(0.5 + length)
    assert outcome.total(f"latencyMean{row}") == pytest.approx(0.25 + length)
    assert outcome.total("created:count") == 3


def test_a_push_in_fragments_is_one_item(write_ini):
    packet = reading("/001/seq=0", 150)
    plan = {
        (1 + index) * SECOND: in_cap(1, 0, bytes([0xC0, 0, 9, index, 2]) + piece)
        for index, piece in enumerate((packet[:100], packet[100:]))
    }
    ini = write_ini("**.fragmentation = true", *IN_CAP, *PUSH)
    outcome = run_clients(ini, Script("node[0]", {0: "item /001/seq=0"} | plan), seconds=10)
    assert outcome.total("created:count") == outcome.total("delivered@node:node[0]") == 1
    assert outcome.total("latencyMax@node:node[0]") == pytest.approx(
        2 + airtime(len(packet) - 100 + 16)
    )


def test_a_push_reaches_the_host_after_a_registration(write_ini):
    plan = {
        1 * SECOND: in_cap(1, 0, _native.encode_interest("/reg/n0/001", 1, 60)),
        9 * SECOND: in_cap(1, 0, reading("/n0/001/seq=0")),
    }
    ini = write_ini("network = loraicn.networks.Internet", *IN_CAP, "*.numNodes = 1", PUSH[0])
    outcome = run_clients(ini, Script("site[0].node[0]", plan), seconds=20)
    assert outcome.total("created:count") == outcome.total("delivered@node:site[0].node[0]") == 1
    # The trigger, the Interest and the Data each cross two wires of 20 ms.
    assert outcome.total("latency:mean") == pytest.approx(airtime(43) + 0.12, abs=0.01)


def test_each_fetch_of_a_client_is_an_item(write_ini):
    plan = {0: f"listen {COMMON}"} | {
        SECOND + n * SUPERFRAME: in_cap(1, 0, _native.encode_interest("/000/seq=0", n, 60))
        for n in range(3)
    }
    ini = write_ini('*.traffic = "fetch"', *IN_CAP, *STEADY)
    outcome = run_clients(ini, Script("node[0]", plan), seconds=30)
    assert outcome.total("items@node:node[0]") == outcome.total("delivered@node:node[0]") == 3


def beacon_of(ini):
    listener = Script("a@1,1", {0: f"listen {COMMON}"})
    run_clients(ini, listener, seconds=1)
    return listener.frames[0]


def coordinator(ini, phase, drift=0, beacons=12):
    """It sends the beacons that the simulated gateway would, and listens in the first GTS."""
    beacon, interval = transmit(beacon_of(ini), COMMON), round(SUPERFRAME * (1 + drift))
    return Script(
        "gateway",
        {phase + n * interval: beacon for n in range(beacons)},
        lambda script, event: event.kind == "welcome" and "listen 865500000",
    )


@pytest.mark.parametrize(
    ("phase", "drift"), [(0, 0), (1_234_567_891, 0), (SECOND, 1e-4), (SECOND, -1e-4)]
)
def test_simulated_nodes_follow_the_beacons_of_a_client(write_ini, phase, drift):
    ini = write_ini("**.beaconOrder = 3", "*.interval = 15s", "*.numNodes = 1", *PUSH[::2])
    gateway = coordinator(ini, phase, drift, 40)
    outcome = run_clients(ini, gateway, seconds=300)
    starts = [int(each.words[0]) for each in gateway.got("frame")]
    assert len(starts) >= 10
    for start in starts:
        # Without following, the drift would come to 30 ms.
        assert (start - phase) % round(SUPERFRAME * (1 + drift)) == pytest.approx(
            9 * SLOT, abs=2 * MS if drift else 0
        )
    assert outcome.total("delivered@node:node[0]") == len(starts)
    assert [each.time for each in gateway.events] == sorted(each.time for each in gateway.events)
    assert not outcome.warnings


@pytest.mark.parametrize(("moved", "recovers_at"), [([3], 0), (range(3, 12), 4)])
def test_one_late_beacon_moves_nothing_and_a_restart_is_followed(write_ini, moved, recovers_at):
    ini = write_ini("**.beaconOrder = 3", "*.interval = 9s", "*.numNodes = 1", *PUSH[::4])
    gateway = coordinator(ini, 0)
    for number in moved:
        gateway.plan[number * SUPERFRAME + SECOND] = gateway.plan.pop(number * SUPERFRAME)
    outcome = run_clients(ini, gateway, seconds=90)
    starts = [int(each.words[0]) for each in gateway.got("frame")]
    settled = {each % SUPERFRAME for each in starts if each > recovers_at * SUPERFRAME}
    assert settled == {9 * SLOT + SECOND * bool(recovers_at)}
    assert not outcome.warnings


def test_a_coordinator_may_have_an_address_of_its_own(write_ini):
    lines = ("**.beaconOrder = 3", *PUSH)
    gateway = coordinator(write_ini("*.gateway.address = 2571", *lines), SECOND)
    outcome = run_clients(write_ini(*lines), gateway, seconds=90)
    assert {frame[5:7] for frame in gateway.frames} == {(2571).to_bytes(2, "little")}
    assert outcome.total("created:count") == outcome.total("delivered:last") == 4


def test_a_client_pulls_from_a_simulated_node(write_ini):
    ini = write_ini("**.beaconOrder = 3", '*.traffic = "pull"', "*.numNodes = 1")
    gateway = coordinator(ini, 777 * MS)
    for number in range(3):
        interest = data_frame(0, 1, _native.encode_interest(f"/001/seq={number}", number, 60))
        # A little early, as a real clock may be.
        gateway.plan[777 * MS + number * SUPERFRAME + 9 * SLOT - 4 * MS] = transmit(
            interest, 865_500_000
        )
    outcome = run_clients(ini, gateway, seconds=60)
    assert list(map(name_in, gateway.frames)) == [f"/001/seq={number}" for number in range(3)]
    assert outcome.total("items@node:node[0]") == outcome.total("delivered@node:node[0]") == 3


def test_beacons_of_other_orders_are_followed_and_named(write_ini):
    gateway = coordinator(write_ini("**.beaconOrder = 3", *PUSH), SECOND)
    outcome = run_clients(write_ini("**.beaconOrder = 5", *PUSH), gateway, seconds=90)
    assert outcome.total("delivered:last") == 4
    assert {int(each.words[0]) % SUPERFRAME for each in gateway.got("frame")} == {
        SECOND + 9 * SLOT,
        SECOND + 10 * SLOT,
    }
    (warning,) = outcome.warnings
    assert "(3, 3), but the study has (3, 5)" in warning


def test_a_beacon_interval_of_another_length_is_named(write_ini):
    ini = write_ini("**.beaconOrder = 3", *PUSH)
    (warning,) = run_clients(ini, coordinator(ini, 0, 1 / 1.024 - 1), seconds=60).warnings
    assert "check that symbolDuration" in warning


def test_the_wired_side_goes_with_the_gateway(write_ini):
    ini = write_ini("network = loraicn.networks.Internet", "*.numNodes = 1")
    outcome = run_clients(ini, Script("site[0].gateway"), seconds=1000)
    assert outcome.total("created:count") == 0
    assert not [path for path, _, _ in outcome.scalars if ".host" in path or "gateway.mac" in path]


def test_another_site_goes_on_beside_a_client_gateway(write_ini):
    ini = write_ini(
        "network = loraicn.networks.Internet", "*.numSites = 2", "*.numItems = 12", *STEADY
    )
    outcome = run_clients(ini, Script("site[0].gateway"))
    assert outcome.total("delivered@node:site[1].node[0]") == 3
    assert outcome.total("lostNoRoute@node:site[0].node[0]") == 3
