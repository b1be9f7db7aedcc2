"""Several flows on one network: their slots, ways, arrivals and sizes, and what is refused."""

import numpy as np
import pandas as pd
import pytest

import loraicn
from fault_studies import INTERNET, set_up, traffic
from support import SLOT, frames_of, per

STEADY = "**.shadowing = 0dB"
PATTERNS = ["pull", "push", "indication", "fetch", "multicast", "notification", "control"]
#: The frame of /001/f0/seq=0 without its content: 11 bytes of MAC, 15 of name, 13 of other TLVs.
DATA_OVERHEAD = 39


def flows(*patterns, nodes=1, items=20, interval="600s"):
    """A network that has these flows and no other traffic."""
    return [
        *traffic("none", nodes, items, interval),
        f"**.numFlows = {len(patterns)}",
        *(f'**.flow[{index}].traffic = "{each}"' for index, each in enumerate(patterns)),
        STEADY,
    ]


def period(frame):
    """A superframe has the beacon's slot, eight of the CAP and seven guaranteed ones."""
    return "cfp" if round(frame.start / SLOT, 6) % 16 >= 9 else "cap"


def data_of(ini):
    return [each for each in frames_of(ini) if each.label.startswith("Data")]


@pytest.fixture
def creations(simulate):
    """By node, the times at which a flow makes its items."""

    def run(pattern, *lines, nodes=3, items=30):
        scenario = flows(pattern, nodes=nodes, items=items, interval="100s")
        table = simulate(*lines, "**.recordItems = true", "**.startTime = 50s", *scenario)
        return {
            node: rows.created.to_numpy() for node, rows in per(table, "item").groupby("station")
        }

    return run


def test_only_the_nodes_of_a_flow_get_slots(simulate):
    """One superframe has seven guaranteed slots, and pulling takes two for each node."""
    table = simulate(
        "**.multisuperframeOrder = 3",
        '**.flow[0].nodes = "1..${last=3,4}"',
        *flows("pull", nodes=20),
    )
    assert list(table.status) == ["ok", "unschedulable"]
    assert table.success[0] == 1


def test_each_flow_has_its_own_nodes_and_way(write_ini):
    ini = write_ini(
        '**.flow[0].nodes = "1 2"',
        '**.flow[1].nodes = "2..3"',
        '**.flow[1].dataVia = "cap"',
        *flows("push", "push", nodes=4, items=60),
    )
    seen = {(each.station, each.label.split("/")[2], period(each)) for each in data_of(ini)}
    assert seen == {
        ("node[0]", "f0", "cfp"),
        ("node[1]", "f0", "cfp"),
        ("node[1]", "f1", "cap"),
        ("node[2]", "f1", "cap"),
    }


@pytest.mark.parametrize("urgent", [0, 1])
def test_a_higher_priority_empties_its_backlog_first(write_ini, urgent):
    scenario = flows("push", "push", items=10, interval="1ms")
    ini = write_ini(f"**.flow[{urgent}].priority = 1", "**.gap = interval", *scenario)
    order = [each.label.split("/")[2] for each in data_of(ini)]
    assert order == [f"f{urgent}"] * 5 + [f"f{1 - urgent}"] * 5


@pytest.mark.parametrize("scheme", ["", "Ed25519"])
@pytest.mark.parametrize("network", ["Star", "Internet"])
def test_every_pattern_works_as_a_further_flow(simulate, network, scheme):
    patterns = PATTERNS + ["peer"] * (network == "Internet")
    table = simulate(
        *([INTERNET, "*.numSites = 2"] if network == "Internet" else []),
        f'**.scheme = "{scheme}"',
        '**.arrivals = "periodic"',
        "**.startTime = 600s",
        "**.interestLifetime = 300s",
        "**.pitLifetime = 300s",
        *(f'**.flow[{index}].label = "{each}"' for index, each in enumerate(patterns)),
        *flows(*patterns, items=80, interval="1h"),
    )
    rows = per(table, "flow").set_index("flow")
    assert rows.success.to_dict() == dict.fromkeys(patterns, 1)
    assert rows["items"].min() >= 3


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_further_flow_is_signed(write_ini, pattern):
    """An Ed25519 signature has 64 bytes."""
    plain, signed = (
        sum(each.size for each in frames_of(write_ini(line, *flows(pattern, items=1))))
        for line in ('**.scheme = ""', '**.scheme = "Ed25519"')
    )
    assert signed - plain >= 64


@pytest.mark.parametrize("pattern", ["push", "pull"])
def test_periodic_items_keep_a_phase_for_each_node(creations, pattern):
    times = creations(pattern, '**.arrivals = "periodic"').values()
    assert len({each[0] for each in times}) == 3
    for each in times:
        assert 50 <= each[0] < 150
        assert np.diff(each) == pytest.approx([100] * 9)


def test_jitter_does_not_add_up(creations):
    (times,) = creations("push", '**.arrivals = "periodic"', "**.jitter = 20s", nodes=1).values()
    assert 10 < np.ptp(times - 100 * np.arange(30)) <= 20


@pytest.mark.parametrize("pattern", ["push", "pull"])
def test_all_nodes_share_the_events_of_bursts(creations, pattern):
    first, second, third = creations(pattern, '**.arrivals = "burst"').values()
    assert list(first) == list(second) == list(third)
    assert len(set(np.diff(first))) == 9


def test_each_report_of_a_burst_has_a_delay_of_its_own(creations):
    """Independent delays leave a Poisson process one, so no two reports fall together."""
    lines = ['**.arrivals = "burst"', "**.jitter = 1000s", "*.numItems = 1000"]
    (times,) = creations("push", *lines, nodes=1).values()
    gaps = np.diff(times)
    assert gaps.min() > 0
    assert (gaps < 100).mean() == pytest.approx(1 - np.exp(-1), abs=0.06)


def test_a_deadline_that_no_schedule_keeps_is_unschedulable_for_a_joining_node_too(simulate):
    lines = ['**.formation = "dynamic"', '**.scheduler.typename = "DemandScheduler"']
    table = simulate(*lines, "**.startTime = 1h", "**.deadline = ${d=60s, 5s}", *flows("push"))
    assert list(table.status) == ["ok", "unschedulable"]


@pytest.mark.parametrize("pattern", ["push", "pull", "fetch", "notification", "control"])
def test_a_trace_gives_the_times_of_each_node(creations, tmp_path, pattern):
    (tmp_path / "trace.csv").write_text("time,node\n0,3\n12.5,1\n12.5,3\n400,1\n")
    times = creations(pattern, '**.flow[0].trace = readFile("trace.csv")')
    assert {node: list(each) for node, each in times.items()} == {
        "node[0]": [62.5, 450],
        "node[2]": [50, 62.5],
    }


@pytest.mark.parametrize("pattern", ["push", "pull", "indication"])
def test_a_trace_gives_the_size_of_each_item(write_ini, pattern):
    trace = r'**.flow[0].trace = "time,node,size\n10,1,30\n100,1,1\n200,1,55"'
    sizes = [each.size for each in data_of(write_ini(trace, *flows(pattern, items=3)))]
    assert sizes == [DATA_OVERHEAD + each for each in (30, 1, 55)]


def test_a_payload_is_drawn_for_each_item(write_ini):
    ini = write_ini("**.flow[0].payloadSize = intuniform(10, 13) * 1B", *flows("push", items=60))
    assert {each.size - DATA_OVERHEAD for each in data_of(ini)} == {10, 11, 12, 13}


def extra(station, kind, **parameters):
    lines = {"typename": f'"{kind}"', **parameters}
    return [
        f"*.{station}.numExtraApps = 1",
        *(f"*.{station}.extraApp[0].{name} = {value}" for name, value in lines.items()),
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (
            extra("node[0]", "Requester", prefixes='"/cfg"', interval="600s")
            + extra("gateway", "Producer", prefix='"/cfg"'),
            {("node[0]", "Interest"), ("gateway", "Data")},
        ),
        (
            extra("gateway", "Requester", prefixes='"/001/cfg"', interval="600s")
            + extra("node[0]", "Producer", prefix='"/001/cfg"'),
            {("gateway", "Interest"), ("node[0]", "Data")},
        ),
        (
            extra("node[0]", "Publisher", prefix='"/001/cfg"', interval="600s"),
            {("node[0]", "Data")},
        ),
    ],
    ids=["node asks", "gateway asks", "second publisher"],
)
def test_an_extra_application_gets_slots(write_ini, simulate, lines, expected):
    study = [*lines, *traffic("push"), STEADY]
    frames = [each for each in frames_of(write_ini(*study)) if "/cfg" in each.label]
    assert {(each.station, each.label.split()[0]) for each in frames} == expected
    assert {period(each) for each in frames} == {"cfp"}
    assert simulate(*study).success[0] == 1


@pytest.mark.parametrize(
    ("line", "others", "cause"),
    [
        ('**.flow[0].nodes = "7"', flows("push", nodes=3), "names no node"),
        ('**.flow[0].nodes = "1 7"', flows("push", nodes=3), "no such node"),
        ('**.flow[0].nodes = "1 two"', flows("push", nodes=3), "neither an address"),
        ('*.node[*].flow[0].traffic = "push"', flows("pull"), "no other end"),
        ('**.flow[0].traffic = "push"', ["*.gateway.numFlows = 0", *flows("push")], "no other end"),
        (
            '**.flow[0].traffic = "pull"',
            ["**.multisuperframeOrder = 3", *flows("pull", nodes=4)],
            "slots",
        ),
        (r'**.flow[0].trace = "time,node\n9,1\n5,1"', flows("push"), "line 3.*sort the rows"),
        (r'**.flow[0].trace = "time,node\n9,2"', flows("push"), "not one of the flow's nodes"),
    ],
)
def test_a_bad_flow_is_refused_with_its_line(write_ini, line, others, cause):
    with pytest.raises(loraicn.InputError, match=rf"study0\.ini:2: .*{cause}"):
        set_up(write_ini(line, *others))


@pytest.mark.omnetpp
def test_both_hosts_give_the_same_flows(simulate):
    study = [
        "**.flow[0].payloadSize = intuniform(1, 60) * 1B",
        '**.flow[1].arrivals = "burst"',
        '**.flow[1].dataVia = "cap"',
        "**.flow[1].deadline = 3s",
        '**.flow[2].nodes = "2..3"',
        "**.flow[2].payloadSize = uniform(1B, 40B)",
        *flows("push", "push", "control", nodes=4, items=100),
    ]
    ours, theirs = (simulate(*study, engine=each) for each in ("embedded", "omnetpp"))
    assert ours.airtime_total[0] == pytest.approx(theirs.airtime_total[0])
    pd.testing.assert_frame_equal(per(ours, "flow"), per(theirs, "flow"))
