import pytest

import loraicn
from support import cli

ALL_CFP = {f"**.{packet}Via": "cfp" for packet in ("interest", "data", "indication")}


@pytest.mark.parametrize("traffic", ["pull", "push", "indication", "fetch", "notification"])
@pytest.mark.parametrize(("nodes", "load"), [(1, 0.75), (3, 0.78), (14, 0.3), (20, 0.6)])
def test_the_plan_agrees_with_simulation(simulate, traffic, nodes, load):
    settings = ALL_CFP | {"*.traffic": traffic, "*.numNodes": nodes, "*.interval": "100s"}
    interval = 100 * loraicn.plan(settings=settings)["loads"]["guaranteed slots"] / load
    plan = loraicn.plan(settings=settings | {"*.interval": f"{interval}s"})
    run = simulate(
        f'*.traffic = "{traffic}"',
        f"*.numNodes = {nodes}",
        f"*.interval = {interval}s",
        '**.indicationVia = "cfp"',
        "*.numItems = 60000",
        "**.vector-recording = false",
    ).iloc[0]
    assert plan["problem"] is None
    assert plan["multisuperframe_order"] == run.multisuperframe_order
    assert plan["latency_mean"] == pytest.approx(run.latency_mean, rel=0.05)
    assert plan["battery_days"] == pytest.approx(run.battery_days, rel=0.05)
    assert sum(
        share for name, (share, _) in plan["duty_cycles"].items() if "gateway" in name
    ) + nodes * sum(
        share for name, (share, _) in plan["duty_cycles"].items() if "node" in name
    ) == pytest.approx(run.airtime_total / run.run_length, rel=0.05)


def test_the_example_of_section_531():
    plan = loraicn.plan(settings={"*.traffic": "push", "*.numNodes": 28, "*.interval": "120s"})
    assert plan["latency_mean"] - 0.082 == pytest.approx(21.32, abs=0.01)


@pytest.mark.parametrize(
    ("options", "verdict"),
    [
        ("--nodes 56 --interval 1min --traffic push", "overloaded: guaranteed slots"),
        ("--nodes 112 --interval 30 --interest cap --data cap", "overloaded: CAP"),
        ("--nodes 112 --interval 1h", "unschedulable: 224 slots are needed, but 112"),
        ("--nodes 7 --interest beacon --interval 126s", "overloaded: broadcast"),
        ("--interval 60s", "1.68 % of 1 % (illegal)"),
        ("--interval 60s", "14 nodes; 8 within the duty cycle"),
    ],
)
def test_verdicts(options, verdict):
    assert verdict in cli("plan", *options.split()).stdout
