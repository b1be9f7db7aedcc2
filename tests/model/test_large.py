"""Large input costs what its differences cost, and too large input is refused at once."""

import pytest

import loraicn
from loraicn.model import network
from loraicn.model.blueprints import Blueprints
from loraicn.model.ini import IniFile
from loraicn.model.iteration import Iteration
from loraicn.model.study import Request, Study
from loraicn.model.sweep import select
from support import network_of

QUIET = "**.vector-recording = false"
INTERNET = "network = loraicn.networks.Internet"


@pytest.fixture
def counted(monkeypatch):
    """Starts to count the calls of a method."""

    def count(owner, name):
        calls, real = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args: calls.append(args) or real(*args))
        return calls

    return count


def test_one_line_for_one_node_adds_the_work_of_one_node(write_ini, counted):
    made, built = counted(Blueprints, "_make"), counted(network.Network, "_add")
    work = []
    for nodes in (10, 200):
        network_of(write_ini(f"*.numNodes = {nodes}", "*.node[3].radio.x = 5m", QUIET))
        work.append((len(made), len(built) - nodes))
        made.clear()
        built.clear()
    assert work[0] == work[1]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (["*.node[3]"], {3: 1}),
        (["*.node[10..]", "*.node[..1]"], {0: 2, 1: 2, 10: 1, 11: 1}),
        (["*.node[2..4]", "*.node[4..5]", "*.node[3]"], {2: 1, 3: 1, 4: 1, 5: 2}),
        (["*.*[7]", "**de[8]"], {7: 1, 8: 2}),
        (["*.node[1*]"], {1: 1, 10: 1, 11: 1}),
        (["*.node[{2..3}]"], {2: 1, 3: 1}),
    ],
)
def test_each_node_gets_the_first_line_that_matches_it(write_ini, keys, expected):
    lines = [f"{key}.radio.x = {number}m" for number, key in enumerate(keys, start=1)]
    root = network_of(write_ini(*lines, "**.x = 0m", "*.numNodes = 12", QUIET)).root
    found = {i: root.children[f"node[{i}]"].children["radio"].values["x"] for i in range(12)}
    assert found == dict.fromkeys(range(12), 0) | expected


@pytest.mark.parametrize("other", ["**.transmitPower", "*.node[0].radio.transmitPower"])
def test_the_first_line_wins_whether_or_not_it_ends_in_a_wildcard(write_ini, other):
    keys = ["*.node[*].radio.transmitP*", other]
    for first, second in keys, reversed(keys):
        root = network_of(write_ini(f"{first} = -4dBm", f"{second} = 10dBm")).root
        assert root.children["node[0]"].children["radio"].values["transmitPower"] == -4


def test_a_pattern_in_ned_tells_nodes_apart_too(write_ini, tmp_path):
    (tmp_path / "Mine.ned").write_text(
        "network Mine extends loraicn.networks.Star { parameters: node[2..3].radio.x = 9m; }"
    )
    root = network_of(write_ini("network = Mine", "**.x = 0m", QUIET)).root
    found = [root.children[f"node[{i}]"].children["radio"].values["x"] for i in range(5)]
    assert found == [0, 0, 9, 9, 0]


@pytest.mark.parametrize(("sites", "nodes"), [(60_000, 60_000), (100, 5000), (5000, 100)])
def test_too_many_modules_are_refused_before_they_are_built(write_ini, counted, sites, nodes):
    built = counted(network.Network, "_add")
    lines = (f"*.numSites = {sites}", f"*.numNodes = {nodes}", INTERNET)
    line = 2 if sites >= nodes else 3
    with pytest.raises(loraicn.InputError, match=rf"ini:{line}: .* limit of 3,000,000 modules"):
        network_of(write_ini(*lines))
    assert len(built) < 2000


@pytest.mark.parametrize(
    "line", ["*.site[0].numNodes = 400", "*.site[*].numNodes = index == 0 ? 400 : 1"]
)
def test_one_large_site_does_not_stand_for_all(write_ini, line):
    ini = write_ini(line, "*.numSites = 20", "*.numNodes = 1", INTERNET, QUIET)
    study = Study(Request(ini))
    assert network.Network(study.sweep.runs[0], study.library, limit=5000).size > 2000


def include_twice(folder, last):
    for i in range(26):
        (folder / f"{i}.ini").write_text(f"include {i + 1}.ini\n" * 2)
    (folder / "26.ini").write_text(last)
    return folder / "0.ini"


def test_files_that_each_include_the_next_twice(tmp_path):
    entries = IniFile(include_twice(tmp_path, "*.n = 1")).sections["General"].entries
    assert [(each.key, each.value) for each in entries] == [("*.n", "1")]


def test_such_files_are_refused_if_each_inclusion_adds_an_axis(tmp_path):
    with pytest.raises(loraicn.InputError, match=r"\.ini:[12]: .* included over and over"):
        IniFile(include_twice(tmp_path, "*.n = ${1, 2}" + "\n" * 1000))


def test_a_large_sweep_expands_each_range_once_and_filters_by_value(write_ini, counted):
    expanded = counted(Iteration, "values")
    ini = write_ini("*.numNodes = ${n=1..50}", "*.interval = ${1..50}s", "repeat = 2")
    runs = Study(Request(ini)).sweep.runs
    assert [each.number for each in select(runs, "$n == 2")] == list(range(100, 200))
    assert len(expanded) < 10
    assert not any("attributes" in vars(each) for each in runs)
