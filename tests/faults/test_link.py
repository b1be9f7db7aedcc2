"""The MAC and the radio, where two of their features meet."""

import itertools

import pytest

from fault_studies import CAMPUS, DYNAMIC, INTERNET, traffic
from support import ACK_AIRTIME, SLOT, air_of, airtime, frames_of, scalar

CAP = ['**.interestVia = "cap"', '**.dataVia = "cap"']
TWO_PLACES = [
    CAMPUS,
    "*.numGateways = 2",
    "*.gateway[0].radio.x = 0m",
    "*.gateway[1].radio.x = 2km",
    "**.radio.y = 0m",
]


def test_without_sensing_a_radio_still_sends_one_frame_at_a_time(write_ini):
    # Back-offs of one symbol make it likely that one ends just as a frame does.
    lines = ["**.cadSymbols = 0", *CAP, *traffic("pull", nodes=14, items=3000, interval="30s")]
    frames = sorted(frames_of(write_ini(*lines)), key=lambda frame: (frame.station, frame.start))
    for one, following in itertools.pairwise(frames):
        assert one.station != following.station or one.end <= following.start + 1e-9


@pytest.mark.parametrize("diversity", ["adaptation", "hopping"])
def test_an_ack_goes_on_the_channel_of_its_frame(write_ini, diversity):
    lines = ["*.node[*].mac.gtsAck = true", f'**.channelDiversity = "{diversity}"']
    ini = write_ini(*lines, "**.numGtsChannels = 3", *traffic("push"))
    records = [each for each in air_of(ini) if "beacon" not in each.label.lower()]
    assert len(records) == 2 * 20
    for frame, ack in zip(records[::2], records[1::2], strict=True):
        assert ack.end - ack.start == pytest.approx(ACK_AIRTIME)
        assert ack.channel == frame.channel


def test_demodulators_without_channels_of_their_own_change_nothing(simulate):
    table = simulate(
        "**.gateway.radio.demodulators = ${demodulators=1, 4}",
        DYNAMIC,
        "**.startTime = 80min",
        *traffic("indication", nodes=5, interval="40min"),
    )
    assert list(table.success) == [1, 1]
    # Ten cells need two superframes of seven.
    assert list(table.multisuperframe_order) == [4, 4]


def test_a_static_node_gets_a_gateway_in_range(simulate):
    lines = ["*.node[0].radio.x = 2010m", "*.node[1].radio.x = 10m", *TWO_PLACES]
    table = simulate(*lines, *traffic("pull", nodes=2))
    assert (table.success[0], table.lost_too_weak[0]) == (1, 0)


def test_networks_far_apart_may_share_a_pan_id(simulate):
    lines = [INTERNET, "*.numSites = 2", *traffic("push", nodes=3, items=60)]
    shared, own = simulate("**.panId = 35", *lines), simulate(*lines)
    assert shared.success[0] == 1
    assert shared.latency_mean[0] == own.latency_mean[0]


@pytest.mark.parametrize("nodes", [7, 8, 10])
def test_nodes_beyond_the_slots_of_the_gateway_in_range_are_unjoined(simulate, nodes):
    lines = [DYNAMIC, "**.multisuperframeOrder = 3", "*.node[*].radio.x = 10m", *TWO_PLACES]
    table = simulate(*lines, "**.startTime = 2h", *traffic("push", nodes=nodes))
    assert table.nodes_unjoined[0] == nodes - 7


def test_a_node_out_of_range_is_unjoined_and_one_that_fails_later_is_not(simulate):
    lines = ["*.node[0].radio.x = 5km", '*.node[1].outages = "1h..100h"', DYNAMIC]
    assert simulate(*lines, *traffic("push", nodes=3, items=60)).nodes_unjoined[0] == 1


@pytest.mark.parametrize(("schedule", "pattern"), [("1,0,0,0", "push"), ("1,0,0,0", "pull")])
def test_frames_without_a_cell_go_in_the_cap(simulate, schedule, pattern):
    lines = [f'**.schedule = "{schedule}"', '**.interestVia = "cfp"']
    assert simulate(*lines, *traffic(pattern, nodes=3)).success[0] == 1


@pytest.mark.parametrize(("share", "delivered"), [(0.5, 0), (1.1, 1)])
def test_an_outage_loses_the_frame_that_it_cuts(write_ini, simulate, share, delivered):
    lines = ["**.gap = 1s", *traffic("push", items=1)]
    (frame,) = (each for each in frames_of(write_ini(*lines)) if each.station == "node[0]")
    assert frame.start == pytest.approx(9 * SLOT)
    cut = frame.start + share * airtime(frame.size)
    table = simulate(f'*.node[0].outages = "{cut:.6f}s..1h"', *lines)
    assert (table.delivered[0], table.lost_link_down[0]) == (delivered, 1 - delivered)


def test_requests_for_a_node_that_has_not_joined_are_lost_with_a_cause(simulate):
    table = simulate('**.interestVia = "beacon"', DYNAMIC, *traffic("pull", interval="60s"))
    assert table.lost_total[0] == table.lost_no_route[0] + table.lost_link_down[0] > 0
    assert table.under_way[0] == 0
    assert scalar(table, "readyAt:min", "node[0]").item() > 60


def test_overheard_interests_mislay_no_item(simulate):
    lines = ['**.interestAddressing = "learned"', "**.frameLoss = 0.3"]
    lines += ["**.forwardOverheard = true", *traffic("pull", nodes=2, items=2000, interval="60s")]
    table = simulate(*lines)
    assert table.delivered[0] + table.lost_total[0] == 2000
