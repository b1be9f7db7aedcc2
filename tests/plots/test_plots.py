import pytest
from matplotlib.patches import Polygon

import loraicn
from support import cli


@pytest.fixture
def sweep(simulate):
    return simulate(
        "*.numNodes = ${nodes=60, 14}",
        "*.interval = ${interval=1min, 0.5h, 30s}",
        "*.numItems = ${600, 900 ! nodes}",
        '**.dataVia = ${data="cap", "cfp"}',
        "repeat = 2",
    )


def test_heatmap(sweep):
    *panels, bar = loraicn.heatmap(sweep.attrs["folder"], "interval", "nodes", "latency_mean").axes
    assert [axes.get_title().split() for axes in panels] == [
        ["data", "=", "cap"],
        ["data", "=", "cfp"],
    ]
    assert bar.get_ylabel() == "mean latency (s)"
    cfp = panels[1]
    assert [label.get_text() for label in cfp.get_xticklabels()] == ["30s", "1min", "0.5h"]
    assert [label.get_text() for label in cfp.get_yticklabels()] == ["14", "60"]

    means = (text for text in cfp.texts if text.get_text()[0] != "±")
    cells = {tuple(map(round, text.get_position())): float(text.get_text()) for text in means}
    expected = sweep.query(
        "data == 'cfp' and nodes == 14 and interval == '0.5h'"
    ).latency_mean.mean()
    assert cells[2, 0] == pytest.approx(expected, rel=0.005)
    assert [patch.get_y() for patch in cfp.patches if patch.get_hatch()] == [0.5] * 3
    # 14 Interests of 72 ms every 30 s or every minute are more than 1 %.
    assert sorted(patch.xy[0][0] for patch in cfp.patches if isinstance(patch, Polygon)) == [
        0.5,
        1.5,
    ]


def test_a_cdf_ends_at_the_success_ratio(sweep):
    chosen = {"nodes": 60, "interval": "60s", "data": "cap"}
    (line,) = loraicn.cdf(sweep.attrs["folder"], where=chosen).axes[0].lines
    runs = sweep.query("nodes == 60 and interval == '1min' and data == 'cap'")
    times, shares = line.get_data()
    assert runs.success.mean() < 0.9
    assert shares[0] == 0 and shares[-1] == pytest.approx(runs.success.mean())
    assert list(shares) == sorted(shares)
    assert times[-2] == pytest.approx(runs.latency_max.max(), rel=0.01)


def test_the_commands_write_each_format_and_refuse_bad_names(sweep, tmp_path):
    heatmap = ("plot", "heatmap", sweep.attrs["folder"], "--x", "interval", "--y", "nodes")
    for name, start in (("a.png", b"\x89PNG"), ("a.pdf", b"%PDF")):
        assert cli(*heatmap, "-o", tmp_path / name).returncode == 0
        assert (tmp_path / name).read_bytes().startswith(start)
    assert cli("plot", "cdf", sweep.attrs["folder"], "-o", tmp_path / "a.svg").returncode == 0
    assert "<svg" in (tmp_path / "a.svg").read_text()

    for wrong, message in (
        (["--value", "sucess"], "did you mean success"),
        (["--y", "node"], "did you mean nodes"),
    ):
        result = cli(*heatmap, *wrong, "-o", tmp_path / "b.png")
        assert result.returncode == 2 and message in result.stderr
    assert not (tmp_path / "b.png").exists()


def test_lines_over_the_depth_of_a_tree(simulate):
    """In a chain of three, the stations send 3, 2 and 1 frames for each round of pushes."""
    table = simulate(
        "network = loraicn.networks.Tree",
        '*.parents = "0 1 2 0"',
        '**.linkLayer = "aloha"',
        '*.traffic = "push"',
        "*.node[*].app.startTime = parentIndex() * 1min",
        "**.gap = 1h",
        "*.numItems = ${items=40, 80}",
    )
    folder = table.attrs["folder"]
    (axes,) = loraicn.lines(folder, "hops", "frames_sent", where={"items": 80}).axes
    assert [label.get_text() for label in axes.get_xticklabels()] == ["1", "2", "3"]
    assert list(axes.lines[0].get_ydata()) == [(60 + 20) / 2, 40, 20]
    with pytest.raises(loraicn.InputError, match="a node has no fairness"):
        loraicn.lines(folder, "hops", "fairness")
