"""HoPP: its tree, what it delivers through cuts and moves, and what it costs."""

import math
import random
from itertools import pairwise

import pytest

import loraicn
from support import frames_of, per, scalar

HOPP = ("network = loraicn.networks.Tree", '*.traffic = "hopp"', "**.shadowing = 0dB")
CSMA = '**.linkLayer = "ieee802154"'
CHAIN = '*.parents = "0 1 2"'
LINE = ((0, 1), (1, 2), (2, 3))
CLIQUE = [(a, b) for a in range(4) for b in range(a + 1, 4)]
LINK_LAYERS = ["ieee802154", "dsme", "aloha"]
HOUR = (600, 4200)
#: Each node makes 30 items in that hour, and its store holds 50.
STEADY = ("*.interval = 2min", '**.arrivals = "periodic"', "*.numItems = 200")
STORE = 50


def on(link_layer):
    return f'**.linkLayer = "{link_layer}"'


def links(pairs, cuts=None):
    """Only these pairs hear each other. `cuts` gives some a time in which they do not."""
    rows = ["sender,receiver,fer,from,until"]
    for pair in pairs:
        start, end = (cuts or {}).get(pair, ("", None))
        spans = [f"0,{start}", *([f"{end},"] if end else [])]
        rows += [f"{a},{b},0,{span}" for a, b in (pair, pair[::-1]) for span in spans]
    return '**.links = "' + "\\n".join(rows) + '"'


def total(run, name, module=""):
    return scalar(run, name, module).sum()


@pytest.mark.parametrize("link_layer", ["ieee802154", "dsme"])
def test_an_item_takes_three_packets_for_each_hop(simulate, link_layer, engine):
    run = simulate(
        on(link_layer), CHAIN, "*.interval = 1h", "*.numItems = 30", *HOPP, engine=engine
    )
    nodes = per(run, "node")
    assert list(nodes.hops) == [1, 2, 3]
    assert run.success[0] == 1
    assert run.transmissions[0] == pytest.approx(3 * (nodes.hops * nodes["items"]).sum() / 30)


def test_tree_building_counts_as_control_and_has_its_real_sizes(simulate, write_ini):
    lines = (CSMA, '*.parents = "0"', "*.interval = 1h", "*.numItems = 3", *HOPP)
    frames = frames_of(write_ini(*lines))
    control = [each for each in frames if "/localhop/" in each.label]
    assert total(simulate(*lines), "controlSent:count") == len(control)
    unicast, broadcast, header, prefix = 23, 17, 3, 5  # /000 has a type and a length
    sizes = {
        word: {each.size for each in frames if word in each.label}
        for word in ("PAM", "SOL", "Indication /001")
    }
    assert sizes == {
        "PAM": {unicast + header + 6 + prefix, broadcast + header + 6 + prefix},
        "SOL": {unicast + header + 1},
        "Indication /001": {unicast + header + 1 + 2 + prefix + 6},
    }


def test_one_hop_takes_about_15_ms_whenever_the_item_is_made(simulate):
    """Kietzmann 2023, section 3.3.5."""
    made = ("**.gap = uniform(1s, 3s)", "**.payloadSize = 32B")
    run = simulate(CSMA, '*.parents = "0"', *made, *HOPP)
    assert run.latency_mean[0] == pytest.approx(0.015, rel=0.2)
    assert run.latency_p95[0] < 0.025


@pytest.mark.parametrize("interval", [5, 30])
def test_fifty_nodes_lose_nothing(simulate, interval):
    """Kietzmann 2023, section 3.3.6."""
    grid = ('*.placement.typename = "GridPlacement"', "*.placement.spacing = 60m")
    run = simulate(
        CSMA, "*.numNodes = 50", *grid, f"*.interval = {interval}s", "*.numItems = 1500", *HOPP
    )
    assert 4 <= per(run, "node").hops.max() <= 6
    assert run.success[0] == 1


@pytest.mark.parametrize("link_layer", ["ieee802154", "dsme"])
def test_a_node_has_one_route_besides_its_own_prefix(simulate, link_layer):
    lines = (on(link_layer), CHAIN, "*.numItems = 10", "*.interval = 10min")
    assert list(scalar(simulate(*lines, *HOPP), "fibSize:last", "node")) == [2, 2, 2]
    assert list(scalar(simulate(*lines, HOPP[0]), "fibSize:last", "node")) == [4, 3, 2]


def test_listed_parents_stay_although_all_hear_the_root(simulate):
    lines = (CSMA, links(CLIQUE), "*.numNodes = 3", "*.interval = 10min", "*.numItems = 100", *HOPP)
    assert list(per(simulate(CHAIN, *lines), "node").parent) == [0, 1, 2]
    assert list(per(simulate(*lines), "node").parent) == [0, 0, 0]


@pytest.mark.parametrize("link_layer", LINK_LAYERS)
@pytest.mark.parametrize("cut", LINE)
def test_a_link_that_is_cut_for_an_hour_only_delays_items(simulate, link_layer, cut):
    run = simulate(on(link_layer), CHAIN, links(LINE, {cut: HOUR}), *STEADY, *HOPP)
    assert run.success[0] == 1
    assert run.latency_max[0] > 3400


@pytest.mark.parametrize("link_layer", LINK_LAYERS)
def test_a_child_whose_link_is_cut_finds_another_parent(simulate, link_layer):
    """In DSME only a node that has a listed child sends beacons, so node 2 has one."""
    diamond = links([(0, 1), (0, 2), (1, 3), (2, 3), (2, 4)], {(1, 3): HOUR})
    run = simulate(on(link_layer), '*.parents = "0 0 1 2"', diamond, *STEADY, *HOPP)
    assert run.success[0] == 1
    assert list(per(run, "node").parent) == [0, 0, 2, 2]
    assert run.latency_max[0] < (1500 if link_layer == "dsme" else 60)


def test_a_subtree_turns_round_when_its_way_out_is_at_the_bottom(simulate):
    ring = links([*LINE, (0, 4), (4, 5), (3, 5)], {(0, 1): (600, None)})
    run = simulate(CSMA, '*.parents = "0 1 2 0 4"', ring, *STEADY, *HOPP)
    nodes = per(run, "node")
    assert run.success[0] == 1
    assert list(nodes.parent) == [2, 3, 5, 0, 4]
    assert list(nodes.hops) == [5, 4, 3, 1, 2]


@pytest.mark.parametrize("other_parent", [False, True])
def test_data_that_is_on_the_air_at_the_cut_is_not_lost(simulate, write_ini, other_parent):
    """Its sender has deleted the name by then."""
    pairs = [(0, 1), (0, 2), (1, 3), *[(2, 3)] * other_parent]
    lines = (CSMA, '*.parents = "0 0 1"', *STEADY, *HOPP)
    data = next(
        each
        for each in frames_of(write_ini(links(pairs), *lines))
        if each.label.startswith("Data /003")
    )
    cut = round(data.start - 1e-4, 6)
    run = simulate(links(pairs, {(1, 3): (cut, cut + 3600)}), *lines)
    assert total(run, "interestRetransmitted:count", "node[0]") >= 4
    assert run.success[0] == 1


@pytest.mark.parametrize("link_layer", ["ieee802154", "aloha"])
@pytest.mark.parametrize("seed", range(3))
def test_backlogs_drain_without_loss_among_hidden_stations(simulate, link_layer, seed):
    bush = links([*LINE, (2, 4), (2, 5), (3, 6)], {(1, 2): HOUR})
    tree = ('*.parents = "0 1 2 2 2 3"', "*.numItems = 400", f"seed-set = {seed}")
    run = simulate(on(link_layer), bush, *tree, *STEADY, *HOPP)
    assert total(run, "advertIgnored:count") > 0
    assert run.success[0] == 1


@pytest.mark.parametrize("link_layer", ["ieee802154", "dsme"])
def test_a_store_that_overflows_loses_the_excess_as_a_full_queue(simulate, link_layer):
    made = "\\n".join(f"{700 + 30 * i},1" for i in range(80))
    run = simulate(
        on(link_layer),
        '*.parents = "0"',
        links(LINE[:1], {(0, 1): HOUR}),
        f'**.trace = "time,node\\n{made}"',
        *HOPP,
    )
    assert run.delivered[0] == STORE
    assert run.lost_queue_full[0] == 80 - STORE


@pytest.mark.parametrize("link_layer", LINK_LAYERS)
def test_a_partition_that_never_heals_lets_the_run_end(simulate, link_layer):
    run = simulate(on(link_layer), CHAIN, links(LINE, {(1, 2): (600, None)}), *STEADY, *HOPP)
    nodes = per(run, "node")
    assert nodes.success[0] == 1
    assert list(nodes.lost_link_down) == [0, STORE, STORE]
    assert run.under_way[0] == 0
    assert run.run_length[0] == pytest.approx(200 * 40 + 7200, abs=300)
    if link_layer != "dsme":
        assert nodes.hops.isna().tolist() == [False, True, True]


def test_a_cut_after_the_last_item_is_waited_out(simulate):
    run = simulate(CSMA, CHAIN, links(LINE, {(0, 1): HOUR}), "*.numItems = 30", *STEADY, *HOPP)
    assert run.success[0] == 1
    assert run.run_length[0] == pytest.approx(HOUR[1], abs=60)


def test_a_relay_that_is_off_loses_only_its_own_items(simulate):
    run = simulate(CSMA, CHAIN, links(LINE), '*.node[0].outages = "10min..70min"', *STEADY, *HOPP)
    nodes = per(run, "node")
    assert list(nodes.lost_total) == list(nodes.lost_link_down) == [30, 0, 0]
    assert list(nodes.hops) == [1, 2, 3]


def test_an_outage_empties_the_store(simulate):
    lines = (CSMA, '*.parents = "0"', links(LINE[:1], {(0, 1): HOUR}), *STEADY, *HOPP)
    assert simulate('*.node[0].outages = "1800s..1801s"', *lines).lost_link_down[0] == 10


def test_a_moving_node_is_handed_along(simulate):
    """It walks 400 m beside a line of relays, and a frame reaches 155 m."""
    run = simulate(
        CSMA,
        "*.numNodes = 4",
        '*.placement.typename = "CsvPlacement"',
        '**.positions = "x,y\\n100,0\\n200,0\\n300,0\\n0,30"',
        "*.node[3].radio.velocityX = 0.2mps",
        "*.interval = 20s",
        '**.arrivals = "periodic"',
        "*.numItems = 400",
        *HOPP,
    )
    assert run.success[0] == 1
    assert list(per(run, "node").hops) == [1, 2, 3, 4]
    assert total(run, "parentChanged:count", "node[3]") >= 3


@pytest.mark.parametrize("seed", range(10))
def test_a_random_mesh_with_cuts_ends_as_a_tree(simulate, seed):
    rng = random.Random(seed)
    size = rng.randint(6, 16)
    spanning = [(rng.randrange(max(0, node - 3), node), node) for node in range(1, size + 1)]
    others = {tuple(sorted(rng.sample(range(size + 1), 2))) for _ in range(size)} - set(spanning)
    # The spanning links all come back, and the others may not.
    cuts = {
        pair: (start := rng.randint(50, 600), start + rng.randint(5, 400))
        for pair in rng.sample(spanning, size // 2)
    } | {pair: (rng.randint(50, 900), None) for pair in sorted(others) if rng.random() < 0.5}
    pairs = [*spanning, *sorted(others)]
    run = simulate(
        CSMA,
        links(pairs, cuts),
        f"*.numNodes = {size}",
        f"*.numItems = {40 * size}",
        f"seed-set = {seed}",
        "**.frameLoss = 0.1",
        "*.interval = 40s",
        '**.arrivals = "periodic"',
        *HOPP,
    )
    nodes = per(run, "node")
    assert run.success[0] == 1
    parents = dict(enumerate(nodes.parent.astype(int), 1))
    for node in parents:
        path = [node]
        while path[-1] != 0:
            assert parents[path[-1]] not in path
            path.append(parents[path[-1]])
        assert all(tuple(sorted(hop)) in pairs for hop in pairwise(path))
        assert nodes.hops[node - 1] == len(path) - 1


@pytest.mark.parametrize("order", [3, 7])
def test_timers_grow_with_the_multisuperframe(simulate, order):
    run = simulate(
        CHAIN, f"**.multisuperframeOrder = {order}", "*.interval = 2h", "*.numItems = 40", *HOPP
    )
    assert run.success[0] == 1
    assert total(run, "advertRepeated:count") + run.interests_retransmitted[0] == 0
    assert total(run, "controlSent:count") == 0


@pytest.mark.parametrize(
    "lines",
    [
        ("network = loraicn.networks.Star",),
        ("network = loraicn.networks.Star", CSMA),
        ("network = loraicn.networks.Star", '**.formation = "dynamic"'),
        ("network = loraicn.networks.Star", '**.scheme = "Falcon512"'),
        ("network = loraicn.networks.Internet",),
        ("network = loraicn.networks.Campus",),
        (CHAIN, '**.scheme = "Ed25519"'),
        (CHAIN, CSMA, "**.compression = true"),
        (),
    ],
    ids=" ".join,
)
def test_it_delivers_all_in_other_settings(simulate, lines):
    run = simulate(*lines, "*.numNodes = 3", "*.interval = 20min", "*.numItems = 30", *HOPP)
    assert run.success[0] == 1


@pytest.mark.parametrize("link_layer", ["ieee802154", "dsme"])
def test_it_shares_a_tree_with_other_flows(simulate, link_layer):
    run = simulate(
        on(link_layer),
        CHAIN,
        '*.traffic = "pull"',
        "**.numFlows = 2",
        '**.flow[0].traffic = "push"',
        '**.flow[1].traffic = "hopp"',
        '**.flow[1].nodes = "3"',
        "*.interval = 1h",
        "*.numItems = 70",
        *HOPP,
    )
    flows = loraicn.export(run.attrs["folder"], per="flow")
    assert len(flows) == 3
    assert flows["items"].min() > 0
    assert run.success[0] == 1
    assert total(run, "tableSize:max", "node[0]") >= 1


@pytest.mark.parametrize("way", ["beacon", "pending"])
def test_interests_that_wait_for_a_beacon_arrive_with_a_warning(write_ini, tmp_path, way):
    ini = write_ini(f'**.interestVia = "{way}"', CHAIN, "*.interval = 1h", "*.numItems = 10", *HOPP)
    with pytest.warns(UserWarning) as warned:
        run = loraicn.run(ini, output=tmp_path / "results", jobs=1)
    assert any("repeated needlessly" in str(each.message) for each in warned)
    assert run.success[0] == 1


@pytest.mark.parametrize("first", ["hopp", "none"])
def test_several_flows_share_one_tree_and_one_store(simulate, first):
    """An outage during a cut empties that store."""
    lines = (
        f'*.traffic = "{first}"',
        "**.numFlows = 6",
        '**.flow[4..5].traffic = "hopp"',
        '**.flow[*].traffic = "none"',
        CSMA,
        "*.numNodes = 1",
        links(LINE[:1], {(0, 1): HOUR}),
        "*.interval = 10min",
        "*.numItems = 60",
        *STEADY,
        *HOPP,
    )
    run = simulate(*lines)
    assert run.success[0] == 1
    assert list(per(run, "node").hops) == [1]
    assert (scalar(run, "controlSent:count", "node[0]") > 0).sum() == 1
    flows = 3 if first == "hopp" else 2
    assert simulate('*.node[0].outages = "1800s..1801s"', *lines).lost_link_down[0] == 2 * flows


def subscriber(node, topic):
    return (
        f"**.node[{node}].numExtraApps = 1",
        f'**.node[{node}].extraApp[0].typename = "Subscriber"',
        f'**.node[{node}].extraApp[0].topic = "{topic}"',
    )


@pytest.mark.parametrize("link_layer", ["ieee802154", "dsme"])
def test_subscribers_get_the_readings_of_their_topics(simulate, link_layer):
    run = simulate(
        on(link_layer),
        CHAIN,
        "**.hopLength = 5m",
        *subscriber(1, "/"),
        *subscriber(2, "/001"),
        "**.app.startTime = 10min",
        "*.interval = 1h",
        "*.numItems = 30",
        *HOPP,
    )
    received = list(scalar(run, "readingReceived:count"))
    assert received == [30, per(run, "node")["items"][0]]
    if link_layer != "dsme":
        # Six packets of about 6 ms, which share the channel with the other subscriber's.
        assert 0.03 < total(run, "readingDelay:mean", "node[2]") < 0.06


def test_a_subscriber_catches_up_with_what_the_proxy_still_has(simulate):
    run = simulate(
        CSMA,
        '*.parents = "0 0"',
        links([(0, 1), (0, 2)], {(0, 2): HOUR}),
        *subscriber(1, "/001"),
        "**.topicCapacity = 10",
        "**.cacheCapacity = 0",
        *STEADY,
        *HOPP,
    )
    missed = total(run, "readingsMissed:sum")
    assert math.isclose(missed, 30 - 10, abs_tol=1)
    assert missed + total(run, "readingReceived:count") == per(run, "node")["items"][0]


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ((on("lorawan"), "network = loraicn.networks.Star"), "LoRaWAN does not carry"),
        (('**.protocol = "coap"',), "coap has no pattern"),
        (("**.registration = true", CHAIN), "registration"),
        (("*.node[0].isSink = true", "network = loraicn.networks.Star"), "no node can be its sink"),
        (('*.node[0].traffic = "push"', CHAIN), "neighbour 1 has no such flow"),
        ((*subscriber(0, "/"), '*.traffic = "push"', CHAIN), "a Subscriber needs"),
        ((*subscriber(0, "/"), "network = loraicn.networks.Internet"), "a Subscriber needs"),
        (("**.storeCapacity = 0", CHAIN), "storeCapacity"),
        (('**.dataAddressing = "broadcast"',), 'must be "unicast"'),
        (('**.interestAddressing = "learned"',), 'must be "unicast"'),
    ],
)
def test_what_cannot_work_is_refused_with_its_line(simulate, lines, words):
    with pytest.raises(loraicn.InputError, match=rf"\.ini:\d+: .*{words}"):
        simulate(*lines, *HOPP)
