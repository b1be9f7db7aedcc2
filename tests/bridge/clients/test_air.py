"""Clients as members of the medium."""

import math

import pytest

from client_rig import (
    COMMON,
    FREE,
    MS,
    QUIET,
    SECOND,
    Script,
    data_frame,
    run_clients,
    transmit,
)
from loraicn import _native
from support import airtime

SYMBOL = 1_024_000
LISTEN = {0: f"listen {FREE}"}
ONE, OTHER = b"one" * 10, b"other" * 6
LENGTH = round(airtime(30) * 1e9)


def power(metres):
    """At 14 dBm, with the path loss of Bor et al."""
    return 14 - 127.41 - 20.8 * math.log10(metres / 40)


@pytest.fixture
def air(write_ini):
    return lambda *clients, lines=(), seconds=5: run_clients(
        write_ini(*lines, *QUIET), *clients, seconds=seconds
    )


@pytest.mark.parametrize(("factor", "coding"), [(7, 5), (9, 8), (12, 5)])
def test_bytes_arrive_unchanged_after_their_airtime(air, factor, coding):
    frames = {n * 20 * SECOND: bytes(range(size)) for n, size in enumerate((1, 5, 127, 255))}
    sender = Script("a@0,0", {at: transmit(each) for at, each in frames.items()})
    receiver = Script("b", LISTEN, hello="30 40")
    modem = (f"*.*.radio.spreadingFactor = {factor}", f'*.*.radio.codingRate = "4/{coding}"')
    air(sender, receiver, lines=modem, seconds=80)
    ends = [
        at + round(airtime(len(each), factor, coding=coding) * 1e9) for at, each in frames.items()
    ]
    assert [each.time for each in sender.got("sent")] == ends
    assert [(each.time, each.words) for each in receiver.got("frame")] == [
        (end, [str(at), str(FREE), f"{power(50):.2f}", frame.hex()])
        for end, (at, frame) in zip(ends, frames.items(), strict=True)
    ]
    assert not sender.frames
    assert (receiver.facts["sf"], receiver.facts["cr"]) == (str(factor), str(coding))
    assert receiver.events[-1] == ("end", 80 * SECOND, [])


def test_range_holds_for_frames_and_for_cad(air):
    assert power(115) > -123 > power(117)
    plan = LISTEN | {10 * MS: f"cad {FREE}", SECOND: f"cad {FREE} 4"}
    near, far = Script("near@115,0", plan), Script("far@0,-117", plan)
    outcome = air(Script("a@0,0", {0: transmit(ONE)}), near, far)
    assert (near.frames, far.frames) == ([ONE], [])
    assert [each[1:] for each in near.got("cad")] == [
        (10 * MS + 2 * SYMBOL, ["busy"]),
        (SECOND + 4 * SYMBOL, ["clear"]),
    ]
    assert [each.words for each in far.got("cad")] == 2 * [["clear"]]
    assert outcome.total("client:framesTooWeak", "far") == 1


@pytest.mark.parametrize(
    ("metres", "start", "channel", "arrived"),
    [
        (20, 10 * MS, FREE, []),
        (22, 10 * MS, FREE, []),  # 0.86 dB weaker, and capture takes 1 dB
        (23, 10 * MS, FREE, [ONE]),
        (17, 10 * MS, FREE, [OTHER]),
        (20, LENGTH, FREE, [ONE, OTHER]),
        (20, 10 * MS, FREE + 200_000, [ONE]),
    ],
)
def test_collisions_and_capture(air, metres, start, channel, arrived):
    receiver = Script("r@0,0", LISTEN)
    second = Script(f"b@{metres},0", {start: transmit(OTHER, channel)})
    outcome = air(Script("a@0,20", {0: transmit(ONE)}), second, receiver)
    assert receiver.frames == arrived
    assert outcome.total("client:framesCollided") == (2 - len(arrived)) * (channel == FREE)


@pytest.mark.parametrize(
    ("plan", "hears"),
    [
        ({}, False),
        ({SECOND + 3 * SYMBOL: f"listen {FREE}"}, True),  # five symbols of the preamble are left
        ({SECOND + 3 * SYMBOL + 1: f"listen {FREE}"}, False),
        (LISTEN | {SECOND + 20 * MS: f"listen {FREE}"}, True),
        (LISTEN | {SECOND + 20 * MS: f"sleep\nlisten {FREE}"}, False),
        (LISTEN | {SECOND + LENGTH - 1: "sleep"}, False),
        (LISTEN | {SECOND + LENGTH: "sleep"}, True),
        (LISTEN | {SECOND + 20 * MS: transmit(b"x", COMMON)}, False),
        (LISTEN | {SECOND - 100 * MS: transmit(b"x", COMMON)}, True),
        (LISTEN | {SECOND + 20 * MS: f"cad {FREE}"}, True),
        (LISTEN | {SECOND + 20 * MS: f"cad {COMMON}", SECOND + 30 * MS: f"cad {FREE}"}, False),
    ],
)
def test_a_radio_hears_only_what_it_listened_to(air, plan, hears):
    receiver = Script("b@10,0", plan)
    air(Script("a@0,0", {SECOND: transmit(ONE)}), receiver)
    assert receiver.frames == hears * [ONE]


def test_a_transmission_abandons_a_cad(air):
    client = Script("a@0,0", {0: f"cad {FREE}", MS: transmit(ONE)})
    air(client)
    assert [each.kind for each in client.events] == ["welcome", "wake", "sent", "end"]


def test_shadowing_is_drawn_for_each_frame(air):
    receiver = Script("b@10,0", LISTEN)
    sender = Script("a@0,0", {n * 100 * MS: transmit(b"x") for n in range(400)})
    air(sender, receiver, lines=["*.medium.shadowing = 2dB"], seconds=41)
    errors = [float(each.words[2]) - power(10) for each in receiver.got("frame")]
    # Four standard errors.
    assert sum(errors) / 400 == pytest.approx(0, abs=0.4)
    assert math.sqrt(sum(each**2 for each in errors) / 400) == pytest.approx(2, abs=0.3)


def test_a_client_hears_and_senses_a_simulated_gateway(air):
    client = Script("a@50,0", {0: f"listen {COMMON}", 10 * MS: f"cad {COMMON}"})
    air(client)
    (beacon,) = client.got("frame")
    assert (beacon.frame[0] & 7, beacon.time) == (0, round(airtime(len(beacon.frame)) * 1e9))
    assert beacon.words[2] == f"{power(50):.2f}"
    assert client.got("cad")[0].words == ["busy"]


PUSHING = ('*.traffic = "push"', '**.dataVia = "cap"', "*.numItems = 5", "*.interval = 20s")


def jammer(place):
    """It never pauses."""
    line = transmit(bytes(255), COMMON)
    return Script(f"jammer@{place}", {0: line}, lambda _, event: event.kind == "sent" and line)


def test_unreadable_frames_occupy_the_air(air):
    outcome = air(jammer("0,1"), lines=PUSHING, seconds=None)
    assert outcome.total("lostChannelBusy:last") == 5
    assert outcome.total("client:framesUnreadable") == outcome.total("client:framesSent") > 100


def test_a_hidden_client_spoils_the_frames_of_a_simulated_node(air):
    hidden = ("*.node[0].radio.x = 100m", "*.node[0].radio.y = 0m", *PUSHING)
    assert air(jammer("-50,0"), lines=hidden, seconds=None).total("lostCollision:last") == 5
    assert air(jammer("-500,0"), lines=hidden, seconds=None).total("delivered:last") == 5


def test_a_simulated_gateway_acknowledges_after_its_turnaround(air):
    frame = data_frame(1, 0, _native.encode_data("/001/seq=0", b"21.5"), 77, wants_ack=True)
    node = Script("node[0]", {SECOND: f"listen {COMMON}\n{transmit(frame, COMMON)}"})
    air(node, lines=PUSHING)
    (ack,) = node.got("frame")
    assert (ack.frame[0] & 7, ack.frame[2]) == (2, 77)
    assert int(ack.words[0]) == node.got("sent")[0].time + 12 * SYMBOL


def test_a_listener_changes_nothing_for_the_simulated_stations(air):
    lossy = ("**.frameLoss = 0.3", "*.numItems = 40", *PUSHING)
    captures = [
        air(Script("a@5,5", plan), lines=lossy, seconds=None).capture
        for plan in ({}, {0: f"listen {COMMON}"})
    ]
    assert captures[0] == captures[1]
    assert len(captures[0]) > 4000
