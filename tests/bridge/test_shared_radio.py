"""One real radio for many nodes, and one gateway for real and simulated nodes."""

import itertools
import re

import pytest
import strangers
from desk import COMMON, INI, LEAD

import loraicn
from loraicn.bridge.hardware.model import BridgedModel
from loraicn.errors import InputError
from loraicn.model.study import Request

NODES = "site[0].node[*]"
GTS_BAND = "865-868MHz"


def address_at(burst, place):
    return int.from_bytes(burst.frame[place : place + 2], "little")


def data_frames(side):
    return [each for each in side.sent if each.frame[0] & 7 == strangers.DATA]


def busiest_hour(bursts):
    return max(
        sum(
            each.end - max(each.start, last.end - 3600)
            for each in bursts
            if last.end - 3600 < each.end <= last.end
        )
        for last in bursts
    )


def test_fifty_nodes_on_one_radio_do_as_in_the_simulation(desk, tmp_path):
    gateway = desk.add("Load", "*.numItems=200")
    nodes = desk.add("Load", "*.numItems=200", station=NODES)
    desk.run(3000)
    simulated = loraicn.run(INI, "Load", output=tmp_path / "pure", settings={"*.numItems": 200})
    assert gateway.figures["registeredNodes:last"] == 50
    assert {address_at(each, 7) for each in data_frames(nodes)} == set(range(1, 51))
    assert gateway.row.delivered == simulated.delivered.item() == 200
    latency = gateway.row.latency_mean + nodes.row.latency_mean
    assert latency == pytest.approx(simulated.latency_mean.item(), rel=0.02)
    assert all(one.end <= other.start for one, other in itertools.pairwise(nodes.sent))
    assert (nodes.figures["cadConflicts"] > 0, nodes.figures["transmitConflicts"]) == (True, 0)
    assert desk.warnings == []


def test_the_duty_cycle_is_the_radios_and_not_each_nodes(desk):
    # Alone, each node would use a quarter of its 1 %.
    settings = "*.numNodes=10", "*.interval=33s", "*.numItems=-1", "**.beaconOrder=5"
    desk.add("Push", *settings)
    nodes = desk.add("Push", *settings, station=NODES)
    desk.run(4200)
    used = busiest_hour([each for each in nodes.sent if each.channel != COMMON])
    assert 35.8 < used <= 36
    assert nodes.figures[f"realDutyCycle@{GTS_BAND}"] == pytest.approx(used / 3600, rel=1e-4)
    assert nodes.row.duty_cycle == pytest.approx(used / 3600, rel=1e-4)
    assert re.search(rf"duty cycle {GTS_BAND} 3[56]\.\d of 36 s", nodes.host.status())
    assert (nodes.figures["dutyCycleWait:count"] > 0, nodes.figures["framesDropped"]) == (True, 0)
    assert desk.warnings == [
        f"the real radio has used up its duty cycle in {GTS_BAND}, so frames wait"
    ]


def test_of_two_frames_at_once_one_goes_and_the_other_is_tried_again(desk):
    settings = "*.numNodes=8", "*.numItems=40", "**.cadSymbols=0", "**.registrationJitter=1s"
    gateway = desk.add("Push", *settings, "*.startTime=200s")
    nodes = desk.add("Push", *settings, "*.startTime=200s", station=NODES)
    desk.run(500)
    assert nodes.figures["transmitConflicts"] > 0
    assert (gateway.figures["registeredNodes:last"], gateway.row.delivered) == (8, 40)


def test_a_slot_wins_the_receiver_over_a_scan(desk):
    settings = "*.numNodes=2", "*.numItems=-1", "**.formation=dynamic", "*.interval=4s"
    polled = '*.host.prefixes="/n0/001"'
    gateway = desk.add("Pull", *settings, polled)
    restarts = '**.node[1].outages="100s..101s, 150s..151s, 200s..201s"'
    nodes = desk.add("Pull", *settings, restarts, station=NODES)
    desk.run(300)
    assert nodes.figures["listenConflicts"] > 0
    assert gateway.row.delivered > 40
    assert gateway.row.lost_link_loss == 0


def test_a_sleeping_node_does_not_hear_by_anothers_receiver(desk):
    awake = "**.node[0].mapping.interestVia=cap"
    nodes = desk.add("Pull", "*.numNodes=2", "**.sendRegistration=false", awake, station=NODES)
    desk.play(1, strangers.beacon(0, 2, 2, 3))
    for node in (1, 2):
        ask = strangers.interest(strangers.name("n0", f"00{node}", 0))
        desk.play(1 + 0.6 * node, strangers.frame(0, node, ask, sequence=node))
    desk.run(3)
    assert [each.frame for each in nodes.sent] == [strangers.acknowledgement(1)]
    assert nodes.figures["framesWhileAsleep"] == 1


def test_a_pushed_item_that_asks_for_an_acknowledgement_is_delivered_only_by_one(desk):
    settings = "**.gtsAck=true", "*.numItems=-1", "*.interval=10s"
    desk.add("Push", *settings, "**.gtsChannel=866.5MHz")
    nodes = desk.add("Push", *settings, station=NODES)
    desk.run(300)
    assert (nodes.row.delivered, nodes.row.lost_link_loss > 3) == (0, True)


@pytest.mark.parametrize("formation", ["static", "dynamic"])
@pytest.mark.parametrize("config", ["Pull", "Push"])
def test_real_and_simulated_nodes_share_a_gateway(desk, config, formation):
    settings = (
        "*.numNodes=4", "*.startTime=150s", "*.numItems=-1", "**.trafficDuration=600s",
        "**.beaconOrder=4", f"**.formation={formation}",
    )  # fmt: skip
    real = "site[0].node[1], site[0].node[3]"
    gateway = desk.add(config, *settings, real=real)
    desk.add(config, "**.trafficDuration=650s", *settings, station=real)
    desk.run(800)
    assert gateway.figures["registeredNodes:last"] == 4
    assert (gateway.row.success, gateway.row.delivered > 70) == (1, True)
    # Nothing for a simulated node goes on the real air, not even an acknowledgement.
    assert {address_at(each, 5) for each in data_frames(gateway)} == {2, 4}
    for before, burst in itertools.pairwise(desk.bursts):
        if burst.frame[0] & 7 == strangers.ACK:
            assert (before.frame[2], before.sender is burst.sender) == (burst.frame[2], False)


def test_a_real_frame_cannot_pass_for_a_simulated_nodes(desk):
    gateway = desk.add("Pull", "*.numItems=5", real="none")
    desk.play(16.3, strangers.frame(1, 0, strangers.interest(strangers.name("reg", "other"))))
    desk.run(300)
    assert (gateway.figures["framesFromOwnAddresses"], gateway.row.delivered) == (1, 5)
    assert "address of a station that is not real" in desk.warnings[0]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"station": "site[0].*"}, "site[0].gateway is a gateway"),
        ({"station": "**.node[0]"}, "are in different networks"),
        ({"station": "site[0].node[0],site[0].node[7]"}, "no station site[0].node[7]"),
        ({"station": NODES, "lead": None}, "names 2 stations, but that needs --radio"),
        ({"station": NODES}, "--set **.node[1].radio.transmitPower=10dBm: site[0].node[0] and"),
        ({"station": NODES, "real": "site[0].node[0]"}, "--real is for a gateway"),
        ({"real": "site[1].node[0]"}, "not one of the other stations in the network of site[0]"),
        ({"real": "none", "lead": None}, "--real needs --radio"),
    ],
)
def test_refusals(given, message):
    settings = "*.numSites=2", "*.numNodes=2", "**.node[1].radio.transmitPower=10dBm"
    options = {"station": None, "lead": LEAD, "with_face": False} | given
    with pytest.raises(InputError, match=re.escape(message)):
        BridgedModel(Request(INI, "Pull", settings), None, **options)
