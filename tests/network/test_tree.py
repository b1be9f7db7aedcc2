"""Relays, and DSME cluster trees: what they deliver, when, and at what cost."""

import pytest

import loraicn
from support import DATA_AIRTIME, SLOT, air_of, frames_of, per, scalar

TREE = ("network = loraicn.networks.Tree", "**.shadowing = 0dB", "*.interval = 10min")
CHAIN = (*TREE, '*.parents = "0 1 2"', "*.numItems = 90")
PUSH = '*.traffic = "push"'
SUPERFRAME = 16 * SLOT
BEACON_INTERVAL = 16 * SUPERFRAME


@pytest.mark.parametrize("link_layer", ["dsme", "aloha"])
@pytest.mark.parametrize(
    ("traffic", "per_hop"),
    [("push", 1), ("pull", 2), ("notification", 2), ("control", 2), ("indication", 3)],
)
def test_every_hop_counts(simulate, link_layer, traffic, per_hop):
    run = simulate(f'*.traffic = "{traffic}"', f'**.linkLayer = "{link_layer}"', *CHAIN)
    nodes = per(run, "node")
    assert list(nodes.hops) == [1, 2, 3]
    assert list(nodes.parent) == [0, 1, 2]
    assert run.success[0] == 1
    assert run.transmissions[0] == pytest.approx(
        per_hop * (nodes.hops * nodes["items"]).sum() / run["items"][0]
    )


def test_a_relay_answers_from_its_cache(simulate):
    """Both leaves ask for the same names, so one of them is served in one hop."""
    lines = ('*.traffic = "fetch"', '*.parents = "0 1 1"', '*.node[0].app.typename = ""', *TREE)
    cached, uncached = (
        simulate(*lines, "*.numItems = 100", f"*.node[0].forwarder.cacheCapacity = {capacity}")
        for capacity in (100, 0)
    )
    hits = scalar(cached, "cacheHit:sum", "node[0]").sum()
    assert hits > 35
    assert cached.transmissions[0] == pytest.approx(uncached.transmissions[0] - hits / 50, abs=0.1)


def test_an_overheard_interest_that_is_sent_on_counts_for_its_item(write_ini, simulate):
    lines = (
        '**.interestAddressing = "broadcast"',
        "**.forwardOverheard = true",
        '**.dataVia = "cap"',
        "**.capAck = false",
        '*.parents = "0 0 1 2"',
        "*.numItems = 20",
        "**.maxBackoffs = 100",
        *TREE,
    )
    packets = [f for f in frames_of(write_ini(*lines)) if f.label.startswith(("Interest", "Data"))]
    assert len(packets) > 20 * 4
    assert simulate(*lines).transmissions[0] * 20 == pytest.approx(len(packets), rel=0.05)


@pytest.mark.parametrize("hops", [1, 3, 6])
def test_ordered_cells_take_half_a_cycle_and_their_span(simulate, hops):
    run = simulate(
        f'*.parents = "{" ".join(map(str, range(hops)))}"',
        '*.traffic = "none"',
        "**.numFlows = 1",
        '**.flow[0].traffic = "push"',
        f'**.flow[0].nodes = "{hops}"',
        "**.multisuperframeOrder = 5",
        "*.interval = 10h",
        "*.numItems = 400",
        *TREE[:2],
    )
    cycle = 4 * SUPERFRAME
    span = (hops - 1) * SLOT + DATA_AIRTIME
    # Four standard errors of a uniform wait.
    assert run.latency_mean[0] == pytest.approx(cycle / 2 + span, abs=4 * cycle / (12 * 400) ** 0.5)
    assert span < per(run, "node").latency_max.max() < cycle + span + 0.02


def test_the_answer_to_a_poll_comes_in_the_same_cycle(simulate):
    run = simulate("**.multisuperframeOrder = 6", "**.gap = uniform(5min, 10min)", *CHAIN)
    assert run.latency_max[0] < 8 * SUPERFRAME + 6 * SLOT


@pytest.mark.parametrize("way", ["cap", "beacon", "indirect"])
def test_a_relay_serves_its_children_in_each_way(simulate, way):
    run = simulate(f'**.interestVia = "{way}"', '**.dataVia = "cap"', *CHAIN)
    assert run.success[0] == 1
    assert run.transmissions[0] == pytest.approx(4)


def test_a_relay_carries_a_flow_in_which_it_has_no_part(simulate):
    run = simulate(
        '*.traffic = "none"',
        "**.numFlows = 2",
        '**.flow[0].traffic = "push"',
        '**.flow[1].traffic = "control"',
        '**.flow[1].interestVia = "beacon"',
        '**.flow[1].dataVia = "cap"',
        '**.flow[*].nodes = "3"',
        *CHAIN,
    )
    assert list(per(run, "flow").success) == [1, 1]


@pytest.mark.parametrize(("healing", "welcome"), [("true", 1), ("false", 0)])
def test_a_relay_listens_only_in_its_own_slots(simulate, healing, welcome):
    """Its parent's beacon, its child's cell, and with healing the slot after its own beacon."""
    run = simulate(
        PUSH,
        f"**.healing = {healing}",
        "**.multisuperframeOrder = 7",
        "*.interval = 1000d",
        f"sim-time-limit = {100 * BEACON_INTERVAL:.6f}s",
        '*.parents = "0 1"',
        *TREE[:2],
    )
    relay, leaf = scalar(run, "listenTime:last", "node")
    assert relay == pytest.approx(100 * (2 + welcome) * SLOT, rel=0.01)
    assert leaf == pytest.approx(100 * SLOT, rel=0.01)


def test_a_relay_keeps_the_duty_cycle(simulate):
    """Unchecked, it would send for 3 x 240 x 82 ms = 59 s an hour, where 36 s are allowed."""
    lines = (PUSH, "*.interval = 15s", "*.numItems = 1500", *CHAIN[:2], CHAIN[3])
    assert 0.98 < simulate(*lines).duty_cycle_load[0] <= 1
    assert simulate('**.dutyCycle = "report"', *lines).duty_cycle_load[0] > 1.5


#: Node 3 hangs below node 1, has a child of its own, and also hears the relay 2.
FORK = (
    '*.parents = "0 0 1 3 2"',
    '**.links = "sender,receiver,loss\\n'
    + "\\n".join(
        f"{a},{b},100\\n{b},{a},100" for a, b in [(0, 1), (0, 2), (1, 3), (3, 4), (2, 5), (2, 3)]
    )
    + '"',
    "**.recordItems = true",
    "*.numItems = 400",
    *TREE,
)
DEATH = 7200


@pytest.mark.parametrize("clocks", ["ideal", "drifting"])
@pytest.mark.parametrize("traffic", ["push", "pull"])
def test_a_subtree_moves_when_its_relay_dies(simulate, traffic, clocks):
    run = simulate(
        f'*.node[0].outages = "{DEATH}s..1000h"',
        f'*.traffic = "{traffic}"',
        f'**.clocks = "{clocks}"',
        "**.clockDrift = uniform(-20, 20)",
        *FORK,
    )
    assert list(per(run, "node").parent[1:]) == [0, 2, 3, 2]
    items = per(run, "item")
    # Four missed beacons, a scan, and the wait for the new parent's beacon.
    healed = items[(items.created > DEATH + 7 * BEACON_INTERVAL) & (items.station != "node[0]")]
    assert len(healed) > 200
    assert set(healed.fate) == {"delivered"}


def test_without_healing_a_subtree_waits_for_its_relay(simulate):
    run = simulate(PUSH, "**.healing = false", '*.node[0].outages = "2h..6h"', *FORK)
    items = per(run, "item")
    below = items[items.station.isin(["node[2]", "node[3]"])]
    assert "delivered" not in set(below[below.created.between(2 * 3600, 6 * 3600)].fate)
    assert set(below[below.created > 6 * 3600 + 3 * BEACON_INTERVAL].fate) == {"delivered"}


def test_a_tree_outlives_its_gateway(simulate):
    items = per(simulate(PUSH, '*.gateway.outages = "1h..3h"', *FORK), "item")
    assert set(items[items.created > 4 * 3600].fate) == {"delivered"}


#: Neighbours have 13 dB to spare, and the next but one 7 dB, which is less than linkMargin.
LINE = (
    "*.numNodes = 5",
    "*.node[*].radio.x = parent.address * 27m",
    "**.radio.y = 0m",
    "**.startTime = 2h",
    "*.numItems = 100",
    *TREE,
)


@pytest.mark.parametrize("link_layer", ["dsme", "aloha"])
def test_a_tree_forms_itself_over_good_links(simulate, link_layer):
    run = simulate(f'**.linkLayer = "{link_layer}"', *LINE)
    hops = list(per(run, "node").hops)
    assert run.success[0] == 1
    assert hops[:3] == [1, 2, 3]
    # In DSME a node settles for a weak link if no better parent appears in three scans.
    assert hops == [1, 2, 3, 4, 5] or link_layer == "dsme"


def test_nodes_join_by_frames_on_the_air(write_ini):
    requests = [f for f in air_of(write_ini(*LINE)) if "ssociation request" in f.label]
    assert {frame.address for frame in requests} == {1, 2, 3, 4, 5}


def test_a_node_that_hears_nobody_is_reported(write_ini):
    with pytest.warns(UserWarning, match="no chain of links|never joined") as warned:
        run = loraicn.run(
            ini := write_ini("*.node[4].radio.x = 5km", *LINE), output=ini.parent / "o"
        )
    assert len(warned) >= 2
    assert run.nodes_unjoined[0] == 1


def test_a_slow_leaf_leaves_its_relay_fast(write_ini):
    air = air_of(write_ini(PUSH, "*.node[2].radio.spreadingFactor = 9", *CHAIN))
    factors = {(f.address, f.spreading_factor) for f in air if f.label.startswith("Data")}
    assert factors == {(1, 7), (2, 7), (3, 9)}


def test_a_table_gives_a_trees_cells(write_ini):
    table = "sender,receiver,slot,channel\\n1,0,0,0\\n2,1,3,0\\n3,2,5,1"
    air = frames_of(write_ini(PUSH, f'**.schedule = "{table}"', *CHAIN))
    slots = {(f.station, round(f.start / SLOT) % 16) for f in air if f.label.startswith("Data")}
    assert slots == {("node[0]", 9), ("node[1]", 12), ("node[2]", 14)}


def test_another_scheduler_plans_a_tree(simulate):
    assert simulate('*.scheduler.typename = "DemandScheduler"', *CHAIN).success[0] == 1


@pytest.mark.parametrize(
    "text",
    [
        "0 1 1",
        "0, 1, 1",
        "0\r\n1\r\n1\r\n",
        "node,parent\n3,1\n1,0\n2,1\n",
        "\ufeffParent;Node;note\r\n0;1;barn\r\n1;2;\r\n1;3;\r\n",
        "1,0\n2,1\n3,1",
    ],
)
def test_parents_as_people_write_them(simulate, tmp_path, text):
    (tmp_path / "parents.csv").write_text(text, encoding="utf-8", newline="")
    run = simulate('*.parents = readFile("parents.csv")', "*.numItems = 3", *TREE)
    assert list(per(run, "node").parent) == [0, 1, 1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('*.parents = "0 3 2"', "loop that never reaches the root: 2 -> 3 -> 2"),
        ('*.parents = "0 2"', "loop that never reaches the root: 2 -> 2"),
        ('*.parents = "0 7 2"', "node 2 has the unknown parent 7"),
        ('*.parents = "0 -1"', '"-1" is not an address'),
        ('*.parents = "parents.csv"', "readFile"),
        ('*.parents = "node,parent\\n1,0\\n2,9"', "line 3 of the table: node 2 has the unknown"),
        ('*.parents = "node,parent\\n1,0\\n1,0"', "line 3 of the table: node 1 has a parent"),
        ('*.parents = "node,parent\\n0,0\\n1,0"', "line 2 of the table: 0 is the root"),
        ('*.parents = "node,parent\\n1,0\\n5,1"', "line 3 of the table: there is no node 5"),
        ('**.linkLayer = "lorawan"', "LoRaWAN cannot"),
        ('**.profile = "opendsme"', 'must be "standard"'),
        ('**.formation = "dynamic"', "leave out parents"),
        ("*.node[1].isSink = true", "no sinks"),
        ("*.node[2].mac.gatewayAddress = 0", "parents"),
        ("*.gateway.address = 9", "has the address 0"),
        ("**.registration = true", "registration"),
    ],
)
def test_bad_input_is_refused_with_its_line(write_ini, line, cause):
    ini = write_ini(line, *CHAIN[:3], *CHAIN[3:4] * ("parents" not in line))
    with pytest.raises(loraicn.InputError, match=rf"{ini.name}:2: .*{cause}"):
        loraicn.run(ini, output=ini.parent / "o")


def test_a_parent_out_of_range_is_refused_with_both_lines(write_ini):
    ini = write_ini('*.parents = "node,parent\\n1,0\\n2,1"', "*.node[1].radio.x = 300m", *TREE)
    with pytest.raises(
        loraicn.InputError, match=r":2: .*line 3 of the table: node 2 is out of range of its parent"
    ):
        loraicn.run(ini, output=ini.parent / "o")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("**.multisuperframeOrder = 3", "the link from 8 to 7 needs 1 cell"),
        ("**.beaconOrder = 5", "relay 4 finds no beacon slot"),
    ],
)
def test_a_tree_that_does_not_fit_says_where(write_ini, line, cause):
    ini = write_ini(line, '*.parents = "0 1 2 3 4 5 6 7"', PUSH, *TREE)
    with pytest.raises(loraicn.InputError, match=rf":2: .*{cause}"):
        loraicn.run(ini, output=ini.parent / "o")


@pytest.mark.parametrize("flows", [0, 1])
def test_a_plan_is_refused(write_ini, flows):
    ini = write_ini(f"**.numFlows = {flows}", '**.flow[0].traffic = "push"', *CHAIN)
    with pytest.raises(loraicn.InputError, match="one hop only"):
        loraicn.plan(ini)


def test_a_relay_that_has_stopped_its_beacons_keeps_no_packet_for_them(simulate):
    run = simulate(
        '**.interestVia = "beacon"',
        '**.mutedNodes = "1"',
        "**.muteTime = 10min",
        "**.hopRetransmissions = 9",
        "**.hopRetransmitAfter = 100s",
        "sim-time-limit = 100h",
        "*.interval = 20s",
        *CHAIN,
    )
    assert run.delivered[0] > 0
    assert run.under_way[0] == 0


def test_spare_cells_do_not_stretch_the_cycle_until_the_queues_overflow(write_ini):
    """With them, the 6 x 7.86 / 8 = 5.9 frames of 7 slots would need MO 9, and queues of 200."""
    ini = write_ini(PUSH, "*.interval = 8s", '**.dutyCycle = "report"', *CHAIN[:2], CHAIN[3])
    with pytest.warns(UserWarning, match="only for their mean traffic"):
        run = loraicn.run(ini, output=ini.parent / "o")
    assert run.success[0] > 0.95


def test_a_cycle_that_is_too_long_for_a_queue_is_warned_of(write_ini):
    ini = write_ini(
        PUSH, "*.interval = 1min", "**.multisuperframeOrder = 9", *CHAIN[:2], *CHAIN[3:]
    )
    with pytest.warns(UserWarning, match="more frames gather at station 1"):
        loraicn.run(ini, output=ini.parent / "o")


def test_a_relay_without_a_parent_loses_its_items_to_the_link(simulate):
    run = simulate(PUSH, '*.gateway.outages = "1h..3h"', *CHAIN)
    assert (run.lost_no_route[0], run.lost_link_down[0] > 20) == (0, True)


SITE = "node,role,parent,x,y\\n0,gateway,,0,0\\n1,,0,25,0\\n2,,1,45,15"


def test_one_sheet_has_parents_and_places(simulate):
    nodes = per(simulate(f'*.parents = "{SITE}"', f'*.positions = "{SITE}"', *TREE), "node")
    assert (list(nodes.parent), list(nodes.x)) == ([0, 1], [25, 45])


def test_a_tree_of_a_sheet_has_formed_itself_when_its_traffic_starts(simulate):
    run = simulate(f'*.positions = "{SITE}"', "*.numItems = 50", *TREE)
    assert (len(per(run, "node")), run.success[0]) == (2, 1)


@pytest.mark.parametrize("rows", ["2,40,0\\n1,20,0\\n3,60,0", "0,0,0\\n1,20,0\\n2,40,0\\n3,60,0"])
def test_places_in_another_order_than_their_numbers_are_warned_of(write_ini, rows):
    ini = write_ini(f'*.positions = "node,x,y\\n{rows}"', *CHAIN)
    with pytest.warns(
        UserWarning, match="line 2 of the table: its column node has ., but it places"
    ):
        loraicn.run(ini, output=ini.parent / "o")


def test_an_update_at_2_4_ghz_does_not_wait_as_on_lora(simulate):
    run = simulate(
        '**.linkLayer = "ieee802154"', "**.updates = true", '**.image = "module"', *CHAIN
    )
    assert run.update_100[0] < 60


def test_a_notification_counts_although_only_an_overheard_copy_has_arrived(simulate):
    """Node 1 overhears node 3, so the copy from node 2 finds that Interest pending there."""
    run = simulate(
        '*.traffic = "notification"',
        '**.interestAddressing = "broadcast"',
        '**.dataVia = "beacon"',
        "*.interval = 3h",
        *CHAIN,
    )
    assert run.success[0] > 0.95
