"""A few hundred mixes. `make soak` judges 20,000."""

import pandas as pd
import pytest
from extras import OWN_NED
from invariants import HEADER, Outcome, busiest_hours, delivery, judge
from mixes import Mix, mix_of
from soak import summarise

import loraicn
from loraicn.results.columns import LOSSES
from support import cli


@pytest.mark.parametrize("first", [0, 200])
def test_mixes_keep_the_invariants(first, tmp_path):
    seeds = range(first, first + 200)
    faults, ran, warned = summarise(seeds, [judge(mix_of(seed), tmp_path) for seed in seeds])
    assert faults == []
    assert ran >= 0.8
    assert warned <= 0.1


def test_late_data_that_answers_only_a_relayed_copy_counts_as_expired(simulate):
    """The host gives up within 7 s, long before most beacons, and the second node relays."""
    row = simulate(
        "network = loraicn.networks.Campus",
        '*.traffic = "control"',
        "*.numNodes = 2",
        "*.numGateways = 1",
        "*.numItems = 40",
        "*.interval = 4800s",
        '**.interestVia = "beacon"',
        '**.dataVia = "cap"',
        "**.registration = false",
        "**.forwardOverheard = true",
        '**.interestAddressing = "learned"',
        '**.formation = "dynamic"',
        "**.startTime = 3600s",
    ).iloc[0]
    assert row.lost_expired > 30
    assert row.lost_aggregated == 0


def test_a_warning_excuses_only_the_loss_that_it_names():
    row = dict.fromkeys(LOSSES, 0) | {"items": 40, "lost_total": 30, "lost_too_large": 30}
    named, other = Outcome(), Outcome()
    delivery(Mix(0), row, ["a packet is too large for its frame"], named)
    delivery(Mix(0), row, ["an Interest expired before its Data came"], other)
    assert (named.faults, len(other.faults)) == ([], 1)


def test_the_busiest_hour_slides():
    frame = lambda start: pd.Series(  # noqa: E731
        {"radio": "a", "address": 1, "channel": 865.5e6, "start": start, "end": start + 18}
    )
    assert max(busiest_hours([frame(3000), frame(3500), frame(6000), frame(9700)])) == 1.5


@pytest.mark.omnetpp
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("first", range(0, 600, 100))
def test_both_hosts_give_the_same_values(first, tmp_path):
    compared = 0
    for seed in range(first, first + 100):
        if compared == 50:
            break
        ini = tmp_path / f"mix{seed}.ini"
        ini.write_text(f"{HEADER}**.param-recording = false\n{mix_of(seed)}")
        try:
            ours = loraicn.run(ini, output=tmp_path / f"embedded{seed}", jobs=1)
        except loraicn.InputError:
            continue
        theirs = loraicn.run(ini, output=tmp_path / f"omnetpp{seed}", jobs=1, engine="omnetpp")
        pd.testing.assert_frame_equal(ours, theirs, rtol=1e-9, obj=f"mix {seed}")
        compared += 1
    assert compared == 50


def test_a_node_that_joins_again_does_not_set_routes_circling_in_a_ring(write_ini, tmp_path):
    ini = write_ini(
        f'ned-path = "{OWN_NED}"',
        "network = Shortcuts",
        *("*.numSites = 2", "*.numRouters = 2", "*.numNodes = 2", "*.numItems = 20"),
        '**.formation = "dynamic"',
        "**.registration = false",
        '*.site[1].node[0].outages = "1000s..1010s"',
        "**.startTime = 3000s",
    )
    assert cli("run", ini, "-o", tmp_path / "out", timeout=60).returncode == 0
    assert list(loraicn.export(tmp_path / "out", per="node").delivered > 0) == [True] * 4


def test_a_gateway_holds_a_pushed_reading_that_its_admission_would_refuse(simulate):
    row = simulate(
        "network = loraicn.networks.Campus",
        *('*.traffic = "push"', "*.numNodes = 1", "*.numItems = 20", "*.interval = 600s"),
        *("**.registration = false", '**.dataVia = "cfp"', '**.admission = "twoLru"'),
    ).iloc[0]
    assert row.success == 1
