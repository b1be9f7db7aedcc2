"""Maps, Pareto fronts, figures over time and by flow, and the options of their look."""

import itertools
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.text import Text

import loraicn
from loraicn.cli import loraicn as command
from loraicn.plots.scatter import pareto_front
from support import HEADER, NEEDS_NO_BEACON, ROOT

NAMES = [r"$\nosuch{x}$", "<b>&amp;_50%"]
STATIONS = f"""name,role,x,y,flows
$mast$,gateway,0,0,
well,,30,40,readings alarms
barn,,-20,10,readings alarms
{NAMES[0]},,900,0,readings
{NAMES[1]},,905,5,readings alarms
idle,,10,-30,
"""
STUDY = f"""[General]
network = loraicn.networks.Campus
repeat = 2
*.stations = readFile("stations.csv")
*.traffic = "none"
*.numItems = -1
*.startTime = 10min
**.trafficDuration = 70min
**.sendRegistration = false
**.registerOnAssociation = true
**.numFlows = 2
**.flow[*].traffic = "push"
**.flow[0].label = "readings"
**.flow[0].interval = ${{gap=1, 2}}min
**.flow[0].arrivals = "periodic"
**.flow[0].dataVia = "cfp"
**.flow[1].label = "alarms"
**.flow[1].interval = 3min
**.flow[1].dataVia = "cap"
**.superframeOrder = ${{so=3, 4}}
**.recordItems = true
**.gtsQueueLength.result-recording-modes = +vector
{NEEDS_NO_BEACON}
"""
ONE = {"gap": 1, "so": 3}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Two of its nodes are far out of range, and one has no flow."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "stations.csv").write_text(STATIONS)
    (folder / "a.ini").write_text(STUDY + HEADER.replace("*.numItems = 500", ""))
    with pytest.warns(UserWarning):
        loraicn.run(folder / "a.ini", output=folder / "results", jobs=1)
    return folder / "results"


def rows(site, per):
    return loraicn.export(site, per).query("gap == 1 and so == 3")


def legend(figure):
    return [text.get_text() for text in figure.legends[0].texts]


def plot(*arguments):
    return CliRunner().invoke(command, ["plot", *map(str, arguments)], catch_exceptions=False)


def test_a_map_has_the_nodes_where_they_stand(site):
    figure = loraicn.node_map(site, "latency_mean", where=ONE)
    axes, bar = figure.axes
    dots = axes.collections[0]
    means = rows(site, "node").groupby(["x", "y"]).latency_mean.mean().dropna()
    shown = dict(zip(map(tuple, dots.get_offsets()), dots.get_array(), strict=True))
    assert shown == pytest.approx(means.to_dict())
    assert set(shown) == {(30, 40), (-20, 10)}
    assert bar.get_ylabel() == "mean latency (s)"
    across, up = axes.transData.transform((100, 100)) - axes.transData.transform((0, 0))
    assert across == pytest.approx(up)
    (links,) = (each for each in axes.collections if isinstance(each, LineCollection))
    assert [each.tolist() for each in links.get_segments()][:2] == [
        [[30, 40], [0, 0]],
        [[-20, 10], [0, 0]],
    ]
    (ring,) = axes.patches
    assert ring.center == (0, 0) and 50 < ring.radius < 900
    assert legend(figure)[:4] == ["gateway", "node without a value", "delivered nothing", "link"]


def test_names_stay_text_and_apart(site, tmp_path):
    with mpl.rc_context({"svg.fonttype": "none", "text.usetex": True}):
        figure = loraicn.node_map(site, output=tmp_path / "a.svg", where=ONE, names=2)
    texts = {each.text for each in ElementTree.parse(tmp_path / "a.svg").iter()}
    assert {f"{NAMES[0]}: 0 %", f"{NAMES[1]}: 0 %", "$mast$"} <= texts
    figure.savefig(tmp_path / "a.png")
    boxes = [Text.get_window_extent(each) for each in figure.axes[0].texts]
    assert len(boxes) == 3
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))


def test_a_map_of_one_flow(site):
    axes = loraicn.node_map(site, "items", where=ONE | {"flow": "alarms"}, links=False).axes[0]
    alarms = rows(site, "item").query("flow == 'alarms'").station.value_counts() / 2
    assert sorted(axes.collections[0].get_array()) == sorted(alarms)
    assert axes.get_title().split() == ["flow", "=", "alarms"]


def test_repetitions_that_stand_elsewhere_are_not_averaged(simulate):
    runs = simulate("repeat = 2", '*.placement.typename = "DiscPlacement"', "*.numItems = 50")
    axes = loraicn.node_map(runs.attrs["folder"], "items").axes[0]
    first = loraicn.export(runs.attrs["folder"], "node").query("repetition == 0")
    assert axes.get_title().split() == ["repetition", "=", "0"]
    assert sorted(axes.collections[0].get_array()) == sorted(first["items"])


def test_the_front_is_that_of_the_definition():
    places = list(map(tuple, np.random.default_rng(1).integers(0, 8, (25, 2))))
    for signs in itertools.product((1, -1), repeat=2):
        gains = np.array(places) * signs
        beaten = [
            any((other >= each).all() and (other > each).any() for other in gains) for each in gains
        ]
        assert sorted(pareto_front(places, signs)) == [
            i for i, lost in enumerate(beaten) if not lost
        ]


def test_a_scatter_knows_which_way_is_better():
    table = pd.DataFrame(
        {
            "config": "General",
            "repetition": 0,
            "nodes": [1, 2, 3, 4, 5],
            "items": 10,
            "success": [1, 0.9, 0.8, 0.5, 0],
            "latency_mean": [9, 2, 5, 1, np.nan],
            "duty_cycle_load": [0, 0, 0, 2, 0],
            "status": "ok",
        }
    )

    def front(*columns, **more):
        figure = loraicn.scatter(table, *columns, **more)
        assert "breaks the duty cycle" in legend(figure)
        return figure.axes[0].lines[-1].get_xydata().tolist()

    with pytest.warns(UserWarning, match=r"1 point\(s\) lack"):
        assert front("latency_mean", "success") == [[1, 50], [2, 90], [9, 100]]
    assert front("nodes", "success") == [[1, 100]]
    assert len(front("nodes", "success", maximise="nodes")) == 5


@pytest.mark.parametrize("axis", ["x", "y"])
def test_a_wide_interval_takes_an_axis_below_zero_only_if_a_run_is(axis):
    """Two runs at 1 s and 9 s give 5 s, give or take 51 s."""
    table = pd.DataFrame(
        {
            "config": "General",
            "nodes": [1, 1, 2, 2],
            "repetition": [0, 1, 0, 1],
            "items": 10,
            "success": [1, 1, 0.8, 0.8],
            "latency_mean": [1, 9, 2, 3],
            "duty_cycle_load": 0,
            "status": "ok",
        }
    )
    table["gain"] = table.latency_mean - 2

    def limits(column):
        columns = (column, "success") if axis == "x" else ("success", column)
        return getattr(loraicn.scatter(table, *columns).axes[0], f"get_{axis}lim")()

    low, high = limits("latency_mean")
    assert low == 0
    assert high > 55
    assert limits("gain")[0] < -47


def test_items_over_time(site):
    """Four nodes read once a minute, and two of them are out of range."""
    readings = ONE | {"flow": "readings"}
    axes = loraicn.over_time(site, "items", window="10min", where=readings).axes[0]
    minutes, counts = axes.lines[0].get_data()
    assert (minutes[0], minutes[-1], set(counts)) == (10, 70, {40})
    assert axes.get_ylabel() == "items created per 10 min"
    shares = loraicn.over_time(site, window=600, where=readings).axes[0].lines[0].get_ydata()
    items = rows(site, "item").query("flow == 'readings'")
    expected = 100 * (items.fate == "delivered").groupby(items.created // 600).mean()
    assert list(shares[::2]) == pytest.approx(list(expected))
    whole = loraicn.over_time(site, "latency_p95", window="2h", where=ONE).axes[0].lines[0]
    assert whole.get_ydata()[0] == pytest.approx(rows(site, None).latency_p95.mean(), rel=0.01)


def test_a_vector_over_time(site):
    axes = loraicn.over_time(site, "gtsQueueLength", module="node[0]", where=ONE).axes[0]
    (line,) = axes.lines
    points = loraicn.vectors(site, "gtsQueueLength").query("run == 0")
    points = points[points.module == "Campus.node[0].mac"]
    assert line.get_xydata() == pytest.approx(np.c_[points.time / 60, points.value])
    assert (line.get_drawstyle(), axes.get_ylabel()) == ("steps-post", "frames that wait for a GTS")


def test_plots_by_flow(site):
    flows = rows(site, "flow").groupby("flow", sort=False)
    success = flows.delivered.sum() / flows["items"].sum()
    curves = loraicn.cdf(site, by="flow", where=ONE).axes[0].lines
    assert [each.get_ydata()[-1] for each in curves] == pytest.approx(list(success))
    assert [each.get_xdata()[-2] for each in curves] == pytest.approx(
        list(flows.latency_max.max()), rel=0.01
    )
    bars = loraicn.losses(site, per="flow", where=ONE).axes[0].patches
    lost = [sum(bar.get_width() for bar in bars[row::2]) for row in (0, 1)]
    assert lost == pytest.approx(list(100 * (1 - success)))
    for results in (site, loraicn.export(site, "flow")):
        line = loraicn.lines(results, "flow", "latency_mean", where=ONE).axes[0].lines[0]
        assert list(line.get_ydata()) == pytest.approx(list(flows.latency_mean.mean()))
    panel = loraicn.heatmap(site, "gap", "so", "latency_mean", where="flow=alarms").axes[0]
    assert float(panel.texts[0].get_text()) == pytest.approx(flows.latency_mean.mean().alarms, 0.01)
    assert (panel.get_xlabel(), panel.get_ylabel()) == ("interval (min)", "superframe order")
    assert len(loraicn.difference(site, 3, 4, "gap", "repetition", of="so", per="flow").axes) == 3
    panels = loraicn.scatter(site, "power_mean", "latency_mean", per="flow").axes
    assert [axes.get_xlabel() for axes in panels] == ["mean power of a node, all flows (mW)"] * 2


def test_the_only_flow_has_the_curve_of_its_run(simulate):
    folder = simulate("*.numItems = 30").attrs["folder"]
    curves = [loraicn.cdf(folder, per=per).axes[0].lines[0].get_xydata() for per in (None, "flow")]
    assert (curves[0] == curves[1]).all()
    with pytest.raises(loraicn.InputError, match="recordItems = true"):
        loraicn.over_time(folder)


PLOTS = {
    "heatmap": ("gap", "so"),
    "difference": (3, 4, "gap", "repetition"),
    "lines": ("gap",),
    "scatter": ("success", "latency_mean"),
    "node_map": (),
    "over_time": (),
    "cdf": (),
    "losses": (),
    "transmissions": (),
}


@pytest.mark.parametrize("name", PLOTS)
def test_every_plot_draws_on_the_users_axes(site, name):
    figure = Figure((5, 3))
    other, axes = figure.subplots(1, 2)
    more = {"of": "so"} if name == "difference" else {"where": ONE}
    words = {"title": r"$\bad$", "xlabel": r"$\worse$", "ylabel": "up"}
    assert getattr(loraicn, name)(site, *PLOTS[name], ax=axes, **words, **more) is figure
    figure.draw_without_rendering()
    assert (axes.get_title(), axes.get_xlabel(), axes.get_ylabel()) == tuple(words.values())
    assert axes.has_data() and not other.has_data()
    assert (list(figure.get_size_inches()), figure.legends) == ([5, 3], [])


def test_limits_and_size(site):
    figure = loraicn.heatmap(site, "gap", "so", xlim=(2, None), vlim=(40, None), size=(4, 2))
    assert figure.axes[0].get_xlim() == (0.5, 1.5)
    assert figure.axes[1].get_ylim() == (40, 100)
    assert list(figure.get_size_inches()) == [4, 2]
    axes = loraicn.cdf(site, xlim=(1, 5), ylim=(None, 0.7)).axes[0]
    assert (axes.get_xlim(), axes.get_ylim()) == ((1, 5), (0, 0.7))
    with pytest.raises(loraicn.InputError, match=r"4 panel\(s\), but ax has 1"):
        loraicn.node_map(site, ax=Figure().subplots())
    with pytest.raises(TypeError, match="did you mean title"):
        loraicn.cdf(site, titel="a")


def test_the_users_style_goes_first(site):
    own = {"font.size": 14, "axes.prop_cycle": mpl.cycler(color=["#112233"]), "image.cmap": "gray"}
    with mpl.rc_context(own):
        before = dict(mpl.rcParams)
        axes = loraicn.cdf(site, where=ONE).axes[0]
        assert loraicn.node_map(site, where=ONE).axes[0].collections[0].cmap.name == "gray"
        assert dict(mpl.rcParams) == before
    assert (axes.xaxis.label.get_fontsize(), axes.lines[0].get_color()) == (14, "#112233")
    assert loraicn.cdf(site, where=ONE).axes[0].xaxis.label.get_fontsize() == 9


@pytest.mark.parametrize(
    "words",
    [
        "map --value link_margin --where so=3 --no-coverage --xlim -50,50 --vlim ,20 --names 1",
        "scatter --x gap --y latency_mean --by so --maximise gap --size 5x4 --title Mine",
        "time --value latency --where so>3",
    ],
)
def test_the_commands(site, tmp_path, words):
    assert plot(*words.split(), site, "-o", tmp_path / "a.png").exit_code == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("map --value fairness", "a node has no fairness"),
        ("map --value battery_days --per flow", "for one flow of a node there is no battery_days"),
        ("map --vlim 200,", "vlim must be a lower and a higher"),
        ("cdf --xlim nan,1", "xlim must be a lower and a higher"),
        ("cdf --log --xlim 0,1", "must be above 0"),
        ("cdf --size 9000x1", "1 to 100 inches"),
        ("cdf --where flow=alarm", "there are readings, alarms"),
        ("losses --ylim 0,1", "no value on that axis is a number"),
        ("scatter --x success --y sucess", "did you mean success"),
        ("scatter --x gap --y success --maximise so", "neither x nor y"),
        ("time --window 1ms", "the window must be at least"),
        ("time --window 0", "above 0 s"),
        ("time --value sucess", "did you mean success"),
        ("time --value pitSize", r"\*\*.pitSize.result-recording-modes = \+vector"),
        ("time --value latency --module node[0]", "has not recorded latency, as ledger has"),
        ("transmissions --where flow=alarms", "all flows together"),
    ],
)
def test_bad_options(site, tmp_path, words, message):
    with pytest.raises(loraicn.InputError, match=message):
        plot(*words.split(), site, "-o", tmp_path / "a.png")
    assert not (tmp_path / "a.png").exists()


def test_a_result_of_the_first_release_has_no_map():
    with pytest.raises(loraicn.InputError, match="run the study again"):
        loraicn.node_map(ROOT / "tests/release/stored", where="config=Contention")


def test_a_spreadsheet_becomes_a_map_of_its_weak_node(tmp_path):
    """Hata's loss at 9 km leaves too little margin even at SF10."""
    table = "Name;Role;x;y\r\nTürm;gateway;0;0\r\nnah;;300,5;0\r\nWäldchen;;0;9000\r\n"
    (tmp_path / "mine.csv").write_bytes(table.encode("cp1252"))
    ini = loraicn.new(tmp_path / "site", stations=tmp_path / "mine.csv")
    with pytest.warns(UserWarning):
        loraicn.run(ini, output=tmp_path / "results", jobs=1)
    texts = [each.get_text() for each in loraicn.node_map(tmp_path / "results").axes[0].texts]
    assert [text.partition(":")[0] for text in texts] == ["Wäldchen", "Türm"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("x,y\n1,2\n", 'no row of the table has "gateway"'),
        ("", ".* is empty"),
        ("role,x,y\ngateway,0,0\n,1,far\n", "line 3 of the table: y is"),
        ("role,x,y,flows\ngateway,0,0,\n,1,1,alarms\n", ".* leave out the column flows"),
    ],
)
def test_a_bad_table_starts_no_study(tmp_path, table, message):
    (tmp_path / "mine.csv").write_text(table)
    with pytest.raises(loraicn.InputError, match=f"mine.csv: {message}"):
        loraicn.new(tmp_path / "site", stations=tmp_path / "mine.csv")
    assert not (tmp_path / "site").exists()
