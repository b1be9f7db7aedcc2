"""Nodes whose own lines say the same are built once, and nobody can tell."""

import random

import pytest

import loraicn
from loraicn.model.blueprints import Blueprints
from loraicn.model.patterns import pattern
from support import cli, network_of

QUIET = "**.vector-recording = false"


def test_a_line_for_each_node_costs_what_its_different_values_cost(write_ini, monkeypatch):
    made, make = [], Blueprints._make
    monkeypatch.setattr(Blueprints, "_make", lambda *args: made.append(args) or make(*args))
    work = []
    for nodes in (6, 120):
        lines = [f"*.node[{i}].radio.x = {i % 3}m" for i in range(nodes)]
        network_of(write_ini(*lines, f"*.numNodes = {nodes}", QUIET))
        work.append(len(made))
        made.clear()
    assert work[0] == work[1]


@pytest.mark.parametrize("seed", range(25))
def test_each_value_and_its_line_are_those_of_the_first_match(write_ini, seed):
    chance = random.Random(seed)
    forms = ["*.site[{0}].node[*]", "*.site[{0}].**", "*.site[*].node[{0}]", "**.node[{0}..{1}]"]
    keys = []
    for form in chance.choices(forms, k=5):
        for first in chance.sample(range(4), k=2):
            keys.append(f"{form.format(first, first + 1)}.radio.{chance.choice('xxy')}")
    lines = {key: chance.choice((1, 1, 2)) for key in keys} | {"**.radio.x": 0, "**.radio.y": 0}
    ini = write_ini(
        *(f"{key} = {value}m" for key, value in lines.items()),
        *("network = loraicn.networks.Internet", "*.numSites = 4", "*.numNodes = 5", QUIET),
    )
    radios = [each for each in network_of(ini).root.walk() if each.name == "radio"]
    assert len(radios) == 24
    for radio in radios:
        for name in "xy":
            first = next(key for key in lines if pattern(key).matches(f"{radio.path}.{name}"))
            assert radio.values[name] == lines[first]
            assert [each.line for each in radio.origins(name)] == [2 + list(lines).index(first)]


def test_an_error_names_the_line_of_the_node_that_has_it(write_ini):
    lines = [f"*.node[{i}].radio.x = 1m * int(6 / (parentIndex() - 4))" for i in range(6)]
    with pytest.raises(loraicn.InputError, match=r"ini:6: "):
        network_of(write_ini(*lines, "*.numNodes = 6", QUIET))


def test_only_the_lines_that_set_nothing_are_called_dead(write_ini, tmp_path):
    ini = write_ini(
        *(f"*.node[{i}].radio.x = 5m" for i in range(5)),
        "**.radio.y = 1m",
        *(f"*.node[{i}].radio.y = 5m" for i in range(3)),
        *("*.numNodes = 4", "*.numItems = 4", QUIET),
    )
    warnings = cli("run", ini, "-o", tmp_path / "results").stderr
    assert warnings.count("matches no module") == 1
    assert "ini:6: *.node[4].radio.x matches no module" in warnings
    assert warnings.count("is hidden by **.radio.y") == 3


@pytest.mark.parametrize(
    ("cause", "complaint"),
    [
        ("*.node[4..].app.gap = 10s", "is hidden by"),
        ('*.node[4].traffic = "none"', "matches no module"),
        ('*.node[*].traffic = index == 4 ? "none" : "push"', "matches no module"),
    ],
)
def test_a_line_is_dead_even_if_its_twins_are_not(write_ini, tmp_path, cause, complaint):
    lines = [f"*.node[{i}].app.gap = 100s" for i in range(5)]
    ini = write_ini(cause, *lines, '*.traffic = "push"', "*.numNodes = 5", "*.numItems = 4", QUIET)
    warnings = cli("run", ini, "-o", tmp_path / "results").stderr
    assert f"ini:7: *.node[4].app.gap {complaint}" in warnings
    assert warnings.count("app.gap " + complaint) == 1
