"""The conditions that pick the runs of a plot."""

import pandas as pd
import pytest

import loraicn
from loraicn.plots import selection

#: Two repetitions of four points.
POINTS = pd.DataFrame(
    {
        "config": "General",
        "nodes": [7, 14, 28, 56],
        "gap": ["30s", "1min", "90s", "0.5h"],
        "period": [1, 2, 3, 4],
        "power": ["-3dBm", "2dBm", "14dBm", "20dBm"],
        "design": ["a", "b", "a, b", "<c>"],
        "success": [1, 0.99, 0.9, 0.5],
        "latency_mean": [0.2, 1, 60, 600],
        "status": "ok",
    }
)
TABLE = pd.concat(
    [POINTS.assign(repetition=0), POINTS.assign(repetition=1, success=[1, 0.99, 1, 0.5])]
)
TABLE.attrs = {"units": {"period": "min"}}


@pytest.mark.parametrize(
    ("where", "nodes"),
    [
        ("nodes=7,28", [7, 28]),
        (["nodes=7", "$nodes == 28, 56"], [7, 28, 56]),
        ("nodes!=7,28", [14, 56]),
        (["nodes>7", "nodes <= 28"], [14, 28]),
        (["nodes=>14", "nodes =< 28"], [14, 28]),
        ("gap>=60s", [14, 28, 56]),
        ("gap=60s,30min", [14, 56]),
        ("period<3", [7, 14]),
        ("period<180s", [7, 14]),
        ("period=2min", [14]),
        ("power>2", [28, 56]),
        ("power<10mW", [7, 14]),
        ("design=a, b", [28]),
        ("design=a,b", [7, 14]),
        ('design=b,"a, b"', [14, 28]),
        ("design=<c>", [56]),
        ("success>=99%", [7, 14]),
        ("success>0.94", [7, 14, 28]),
        ("latency_mean<1min", [7, 14]),
        ({"nodes": ">14"}, [28, 56]),
        ({"nodes": [">7", "<56"], "design": "!=b"}, [28]),
        ({"nodes": POINTS.nodes.to_numpy()[:2]}, [7, 14]),
    ],
)
def test_a_condition_picks_whole_points(where, nodes):
    assert list(selection.load(TABLE, where).nodes) == nodes * 2


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("nodes", "not a condition"),
        ("nodes=", "no run has nodes = ;"),
        ("nodes=7,8", "no run has nodes = 8; there are 7, 14, 28, 56"),
        ("nodes>56", "no run has nodes > 56"),
        ("nodes<7,14", "takes one number"),
        ("nodes<many", "needs a number"),
        ("nodes<7s", "have no unit"),
        ("gap>45", "give the number a unit"),
        ("gap>45m", "gap > 45m: "),
        ("period=2s", "no run has period = 2s"),
        ("design>1", "a is not a number"),
        ("success<99", "at most 1"),
        ("success=1", "a result takes <"),
        ("sucess>0.5", "did you mean success"),
        ("latency_mean<0.1", "the means are from 0.2 to 600"),
        ("flow=alarms", "needs the folder"),
    ],
)
def test_a_bad_condition_is_refused(where, message):
    with pytest.raises(loraicn.InputError, match=message):
        selection.load(TABLE, where)


def test_a_result_that_no_run_has_is_warned_of():
    with pytest.warns(UserWarning, match="no selected run has a value of latency_mean"):
        selection.figure(TABLE.assign(latency_mean=float("nan")), "latency_mean")
