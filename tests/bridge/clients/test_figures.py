"""With clients, a figure is right or comes with a warning, and so does a setting."""

import pytest

from client_rig import COMMON, QUIET, SECOND, Script, data_frame, run_clients, transmit
from loraicn import _native
from support import airtime

PUSH = ('*.traffic = "push"', "*.numNodes = 1", "**.shadowing = 0dB", '**.dataVia = "cap"')
INTERNET = ("network = loraicn.networks.Internet", *PUSH)


def tlv(kind, value):
    return bytes([kind, len(value)]) + value


def sent(packet):
    return transmit(data_frame(1, 0, packet), COMMON)


def reading(width=4):
    """Data named /001/seq=7."""
    name = tlv(7, tlv(8, b"001") + tlv(58, (7).to_bytes(width, "big")))
    return tlv(6, name + tlv(21, b"21") + tlv(22, tlv(27, b"\0")) + tlv(23, bytes(32)))


def recorded_warnings(outcome):
    return [name for _, name, _ in outcome.scalars if name.startswith("warning: ")]


@pytest.mark.parametrize("width", [1, 2, 4, 8])
def test_an_announced_item_is_its_packet_whatever_the_width_of_its_number(write_ini, width):
    plan = {0: "item /001/seq=7", 2 * SECOND: sent(reading(width))}
    outcome = run_clients(write_ini(*PUSH), Script("node[0]", plan), seconds=5)
    assert outcome.total("created:count") == outcome.total("delivered:last") == 1
    assert outcome.total("latency:mean") == pytest.approx(2 + airtime(len(reading(width)) + 11))
    assert not recorded_warnings(outcome)
    assert outcome.total("station:gateway", "node[0]") == 0
    assert outcome.total("station:hops", "node[0]") == 1


@pytest.mark.parametrize("packet", [reading(), _native.encode_interest("/001/seq=7", 1, 60)])
def test_a_misspelt_announcement_is_named(write_ini, packet):
    plan = {0: "item /1/seq=7\nitem /1/seq=8", SECOND: sent(packet)}
    outcome = run_clients(write_ini(*PUSH), Script("node[0]", plan), seconds=5)
    (warning,) = recorded_warnings(outcome)
    assert "node[0] announced 2 items that it never sent, such as /1/seq=7" in warning
    assert "sent 1 that it had not announced, such as /001/seq=7" in warning


def test_an_item_that_stays_in_a_client_is_lost_at_its_radio(write_ini):
    ini = write_ini("**.recordItems = true", "*.numNodes = 3", "*.interval = 20s", PUSH[0])
    plan = {n * 30 * SECOND: f"item /001/seq={n}" for n in range(4)}
    outcome = run_clients(ini, Script("node[0]", plan), seconds=300)
    assert outcome.total("lostLinkLoss@node:node[0]") == 4
    places = [name for _, name, _ in outcome.scalars if name.startswith("number@where:")]
    assert places == ["number@where:node[0].radio"]
    assert not recorded_warnings(outcome)


@pytest.mark.parametrize(
    ("registers", "second", "is_served"), [(False, 9, False), (True, 9, True), (True, 3700, False)]
)
def test_a_client_is_told_to_register(write_ini, registers, second, is_served):
    plan = {SECOND: sent(_native.encode_interest("/reg/n0/001", 1, 60))} if registers else {}
    in_cap = second // 7.86432 * 7.86432 + 1
    plan[round(in_cap * SECOND)] = sent(_native.encode_data("/n0/001/seq=0", b"21"))
    node = Script("site[0].node[0]", plan)
    outcome = run_clients(write_ini(*INTERNET), node, seconds=second + 200)
    assert node.facts["register"] == "/reg/n0/001"
    assert outcome.total("delivered:last") == is_served
    told = ["/reg/n0/001 in the CAP, and again within 3600 s" in each for each in outcome.warnings]
    assert told == ([] if is_served else [True])


def test_a_station_whose_frames_nobody_can_read_is_named(write_ini):
    node = Script("node[0]", {SECOND: transmit(data_frame(1, 0, reading())[:-2], COMMON)})
    (warning,) = run_clients(write_ini(*PUSH), node, seconds=5).warnings
    assert "no frame of node[0] was one of IEEE 802.15.4" in warning
    assert "register" not in node.facts


@pytest.mark.parametrize(("payload", "counts"), [(b"\xaa" * 50, False), (reading(), True)])
def test_the_duty_cycle_of_an_extra_radio_counts_if_it_has_items(write_ini, payload, counts):
    outcome = run_clients(write_ini(*PUSH), Script("a@1,0", {SECOND: sent(payload)}), seconds=5)
    length = airtime(len(payload) + 11)
    assert outcome.total("airtime@869.4-869.65MHz", ".a.") == pytest.approx(length)
    assert outcome.total("dutyCycle:last", ".a.") == pytest.approx(counts * length / 5)
    assert outcome.total("dutyCycleLoad:last", ".a.") == pytest.approx(counts * length / 5 / 0.1)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('*.node[0].outages = "1s..2s"', "outages do not switch a client off"),
        ('*.node[*].outages = "1s..2s"', "up to the program of node[0]"),
        ('**.dutyCycle = "enforce"', "the duty cycle is not enforced on a client"),
        ('**.scheme = "Ed25519"', "the security scheme costs a client no bytes"),
        ("*.node[0].forwarder.cacheCapacity = 3", "cacheCapacity is set only for"),
        ('*.node[0].mac.typename = "DsmeMac"', "mac.typename is set only for"),
        ("**.updates = true", "whether the update has reached node[0] is not known"),
        ('**.formation = "dynamic"', "whether and when node[0] joined"),
        ("*.node[*].forwarder.cacheCapacity = 3", None),
        ("*.node[0].radio.transmitPower = 3dBm", None),
        ('*.node[0].prefix = "/mine"', None),
    ],
)
def test_what_does_not_reach_a_client_is_named(write_ini, line, words):
    ini = write_ini(line, "*.numNodes = 2", *QUIET[1:])
    outcome = run_clients(ini, Script("node[0]"), seconds=1)
    assert [words in each for each in outcome.warnings] == ([True] if words else [])
    assert {f"warning: {each}" for each in outcome.warnings} <= set(recorded_warnings(outcome))
