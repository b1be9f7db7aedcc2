"""Signatures, updates, pending frames, skipped beacons and muting over several hops."""

import pytest

import loraicn
from support import SLOT, frames_of, per, scalar

TREE = ("network = loraicn.networks.Tree", "**.shadowing = 0dB", "*.interval = 20min")
CHAIN = (*TREE, '*.parents = "0 1 2"', "*.numItems = 60")
PUSH = '*.traffic = "push"'
UPDATE = ("**.updates = true", '**.image = "module"', PUSH)
BEACON_INTERVAL = 256 * SLOT


@pytest.mark.parametrize("traffic", ["push", "pull", "notification", "control", "fetch"])
@pytest.mark.parametrize("scheme", ["Ed25519", "Falcon512"])
def test_only_the_ends_sign_and_verify(simulate, scheme, traffic):
    table = simulate(f'**.scheme = "{scheme}"', f'*.traffic = "{traffic}"', *CHAIN)
    assert table.success[0] == 1
    per_item = 2 if traffic in ("notification", "control") else 1
    operations = scalar(table, "cryptoTime:count", "node")
    assert list(operations) == list(per_item * per(table, "node")["items"])


def test_a_relay_verifies_the_certificates_of_its_parent_and_its_children(simulate):
    lines = ('**.scheme = "Ed25519"', "**.verifyNeighbours = true", '*.parents = "0 1 1"')
    table = simulate(*lines, *CHAIN)
    assert list(scalar(table, "certificateVerified:count")) == [1, 3, 1, 1]
    assert table.success[0] == 1


@pytest.mark.parametrize("link_layer", ["dsme", "aloha", "ieee802154"])
@pytest.mark.parametrize("scheme", ["", "Falcon512"])
def test_an_update_reaches_the_leaves(simulate, link_layer, scheme):
    lines = (
        f'**.linkLayer = "{link_layer}"',
        f'**.scheme = "{scheme}"',
        "**.signsReadings = false",
    )
    table = simulate(*lines, "**.segmentSize = 73B", *UPDATE, *CHAIN)
    assert table.updated[0] == 1
    assert scalar(table, "imageDigest:last").nunique() == 1


def test_relays_serve_an_update_from_their_caches(write_ini):
    frames = frames_of(write_ini("**.imageSize = 850B", '*.parents = "0 1 1 1"', *UPDATE, *CHAIN))
    senders = [each.station for each in frames if each.label.startswith("Data /fw/32=all/i")]
    assert 10 <= senders.count("gateway") <= 20
    assert senders.count("node[0]") >= 30


def test_a_pending_frame_waits_for_a_beacon_at_each_hop(simulate):
    table = simulate('**.interestVia = "pending"', *CHAIN)
    assert table.success[0] == 1
    latency = list(per(table, "node").latency_mean)
    assert latency == sorted(latency)
    assert latency[0] == pytest.approx(BEACON_INTERVAL / 2, abs=25)
    assert latency[2] < 3 * BEACON_INTERVAL


def test_a_relay_sleeps_while_nothing_is_pending(simulate):
    """With cells it listens in one slot more, of each multi-superframe."""
    pending, in_cells = (
        list(scalar(simulate(f'**.interestVia = "{via}"', *CHAIN), "meanPower:last"))
        for via in ("pending", "cfp")
    )
    assert all(less < more for less, more in zip(pending, in_cells, strict=True))


def test_only_leaves_skip_beacons(simulate):
    lines = ("**.healing = false", PUSH, *CHAIN)
    usual, skipping = (simulate(f"**.skipBeacons = {each}", *lines) for each in (0, 9))
    saved = scalar(usual, "listenTime:last", "node") - scalar(skipping, "listenTime:last", "node")
    beacons = usual.run_length[0] / BEACON_INTERVAL
    assert list(saved) == pytest.approx([0, 0, 0.9 * beacons * SLOT], rel=0.02)
    assert skipping.success[0] == 1


@pytest.mark.parametrize("traffic", ["push", "pull"])
def test_a_relay_mutes_its_child(simulate, traffic):
    table = simulate('**.mutedNodes = "3"', f'*.traffic = "{traffic}"', *CHAIN)
    assert list(per(table, "node").success) == [1, 1, 0]
    assert table.lost_refused[0] >= table.lost_total[0] - 1
    assert list(scalar(table, "nodeMuted:count")) == [0, 0, 1, 0]


def test_the_child_of_a_muted_relay_finds_another_parent(simulate):
    lines = ('**.mutedNodes = "2"', "**.muteTime = 5min", "**.startTime = 1h", PUSH)
    table = per(simulate(*lines, *CHAIN), "node")
    assert list(table.success) == [1, 0, 1]
    assert table.parent[2] in (0, 1)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("**.skipBeacons = 3", "may be a parent"),
        ("**.muteAbove = 3", "mute a relay"),
        ('*.gateway.mac.mutedNodes = "3"', "only its parent"),
        ('**.delivery = "multicast"', "would not pass"),
    ],
)
def test_what_a_tree_cannot_do_is_refused(write_ini, tmp_path, line, words):
    with pytest.raises(loraicn.InputError, match=f"ini:2: .*{words}"):
        loraicn.run(write_ini(line, *UPDATE, *CHAIN), output=tmp_path, jobs=1)
