"""Kietzmann, dissertation, FU Berlin 2023, chapter 5; and the authors' simulator."""

import pandas as pd
import pytest

import loraicn
from support import PUBLISHED, ROOT, SLOT

STUDY = ROOT / "simulations/mappings"


def check_table_51(table):
    rows = table.groupby(table.run // 3)[["latency_mean", "success"]].mean()
    published = pd.read_csv(ROOT / "simulations/published.csv").query("source == 'table-5.1'")
    for (case, figures), row in zip(
        published.groupby("case", sort=False), rows.itertuples(), strict=True
    ):
        latency, _, loss = figures.published.astype(float)
        in_cap = "cap" in case
        assert row.latency_mean == pytest.approx(latency, rel=0.10 if in_cap else 0.05), row
        assert 100 * (1 - row.success) == pytest.approx(loss, abs=2.5), row
    assert (table["items"] == table.delivered + table.lost_total).all()


def test_table_51(tmp_path):
    check_table_51(loraicn.run(STUDY / "omnetpp.ini", "Table51", output=tmp_path, jobs=1))


@pytest.mark.inet
def test_table_51_over_inet_and_flora(tmp_path):
    ini = ROOT / "simulations/inet/omnetpp.ini"
    check_table_51(
        loraicn.run(ini, "Star", filter="$repetition == 0", output=tmp_path, engine="omnetpp")
    )


def test_every_point_of_the_authors_simulator(tmp_path):
    reference = pd.read_csv(STUDY / "reference.csv")
    table = loraicn.run(STUDY / "reference.ini", output=tmp_path, settings={"repeat": 3}, jobs=1)
    assert (table["items"] == table.delivered + table.lost_total).all()
    for expected, (_, runs) in zip(
        reference.itertuples(), table.groupby(table.run // 3), strict=True
    ):
        point = runs.iloc[0]
        same = {"interval": "interval_s", "data": "data_via"}
        for name in ("traffic", "nodes", "interval", "data", "mo", "items"):
            assert point[name] == getattr(expected, same.get(name, name))
        assert runs.success.mean() == pytest.approx(
            expected.success, abs=expected.success_tolerance
        ), expected
        assert runs.latency_mean.mean() == pytest.approx(
            expected.latency_mean_s, rel=expected.latency_tolerance
        ), expected


def test_the_beacon_serves_five_nodes_and_no_more(tmp_path):
    table = loraicn.run(STUDY / "omnetpp.ini", "Beacon", output=tmp_path, jobs=1).query(
        "data == 'cfp'"
    )
    served = table.delivered / (table.run_length / (256 * SLOT))
    assert (table[table.nodes <= 4].success > 0.999).all()
    assert served[table.nodes >= 7].between(4.9, 5).all()


def test_without_alternation_push_in_the_cap_is_five_times_faster(simulate):
    lines = (
        '*.traffic = "push"',
        '**.dataVia = "cap"',
        "**.multisuperframeOrder = 5",
        "*.numItems = 10000",
    )
    table = simulate(*lines, '**.capReduction = ${"off", "alternating"}', PUBLISHED)
    assert list(table.latency_mean) == pytest.approx([1.36, 7.0], rel=0.08)


def test_the_grid_has_the_published_1440_runs():
    configs = ("Pull", "Push", "Indication", "Fetch", "Multicast")
    grid = pd.concat({name: loraicn.runs(STUDY / "omnetpp.ini", name) for name in configs})
    uplink_slot = (grid.data == "cfp") | (grid.indication == "cfp")
    assert len(grid) - ((grid.nodes == 112) & (grid.interest == "cfp") & uplink_slot).sum() == 1440
