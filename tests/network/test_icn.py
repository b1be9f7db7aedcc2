from collections import Counter

import pytest

from support import SLOT, frames_of, scalar


def test_the_gateway_polls_its_nodes_in_turn(write_ini):
    frames = frames_of(
        write_ini("*.numNodes = 3", "*.numItems = 7", '**.interestVia = "cap"', "*.interval = 1h")
    )
    names = [frame.label.split()[1] for frame in frames if frame.label.startswith("Interest")]
    assert names == [f"/00{i % 3 + 1}/seq={i // 3}" for i in range(7)]


def test_a_name_that_all_nodes_fetch_is_produced_once(simulate):
    table = simulate('*.traffic = "fetch"', "*.numNodes = 5", "**.gap = 60s")
    assert table.success[0] == 1
    assert scalar(table, "interestAggregated:count", "gateway").item() == 0
    assert scalar(table, "cacheHit:sum", "gateway").item() == 400


def test_an_interest_without_a_route_gets_a_nack(simulate, write_ini):
    lines = ('*.traffic = "fetch"', "*.numNodes = 2", "*.numItems = 10", '**.prefixes = "/nowhere"')
    table = simulate(*lines)
    assert table.lost_no_route[0] == 10
    assert scalar(table, "pitSize:last").sum() == 0
    assert sum(frame.label.startswith("NACK") for frame in frames_of(write_ini(*lines))) == 10


def test_data_that_comes_after_the_lifetime_is_lost(simulate):
    table = simulate(
        "*.numNodes = 1", "*.numItems = 4000", "*.interval = 1000s", "**.interestLifetime = 4s"
    )
    # The wait for the slot is uniform over a superframe, and the answer takes one slot more.
    assert table.success[0] == pytest.approx((4 - SLOT - 0.082) / (16 * SLOT), abs=0.025)
    assert (
        table.lost_expired[0] == table.lost_total[0] == scalar(table, "interestExpired:count").sum()
    )
    assert scalar(table, "pitSize:last").sum() == 0


def test_each_retransmission_is_another_chance(simulate):
    # At the edge of the range half of the Data is lost; the Interests are sent louder.
    table = simulate(
        "*.numNodes = 1",
        "*.numItems = 4000",
        "*.node[0].radio.x = 115.64m",
        "*.gateway.radio.transmitPower = 30dBm",
        "**.retransmissions = ${0, 1, 4}",
    )
    assert list(table.success) == pytest.approx([1 / 2, 3 / 4, 31 / 32], abs=0.02)
    assert table.interests_retransmitted[1] == pytest.approx(2000, rel=0.05)


def test_a_retransmission_can_be_aggregated_instead(simulate):
    lost = (
        "*.numNodes = 1",
        "*.numItems = 10",
        "*.node[0].radio.x = 9km",
        "**.retransmissions = 2",
    )
    table = simulate(*lost, "**.forwardRetransmissions = false")
    assert table.lost_aggregated[0] == 10
    assert scalar(table, "interestAggregated:count").sum() == 20


@pytest.mark.parametrize("via", ["beacon", "indirect"])
def test_one_broadcast_carries_six_data_and_the_rest_is_dropped(simulate, write_ini, via):
    lines = (
        '*.traffic = "multicast"',
        "*.numNodes = 3",
        "*.numItems = 3600",
        f'**.dataVia = "{via}"',
        f"*.interval = {256 * SLOT / 12}s",
    )
    table = simulate(*lines)
    assert table.success[0] == pytest.approx(0.5, abs=0.03)
    assert table.lost_broadcast_full[0] == table.lost_total[0]
    assert scalar(table, "broadcastPackets:max", "gateway").item() == 6
    sent = Counter(
        int(f.start / (256 * SLOT)) for f in frames_of(write_ini(*lines)) if "Data" in f.label
    )
    assert set(sent.values()) == {1}


def test_a_broadcast_holds_fewer_packets_if_they_are_large(simulate):
    table = simulate('*.traffic = "multicast"', "*.interval = 10s", "**.payloadSize = 40B")
    assert scalar(table, "broadcastPackets:max", "gateway").item() == 2
