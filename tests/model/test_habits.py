"""What users of OMNeT++ write without thinking works on the embedded host too."""

import re

import numpy as np
import pytest
from scipy import stats

import loraicn
from loraicn import _native
from loraicn.results.reader import read_scalar_file
from support import cli

PUSH = ('*.traffic = "push"', "*.numNodes = 1", "*.numItems = 40")
pytestmark = pytest.mark.filterwarnings("ignore:.*is hidden by")


def run(ini, engine="embedded"):
    return loraicn.run(ini, output=ini.parent / engine, jobs=1, engine=engine).iloc[0]


def scalar_file(folder):
    return read_scalar_file(next(folder.rglob("*.sca")))


@pytest.mark.parametrize("mean", [0.7, 12, 30, 95, 2000])
def test_poisson_has_its_distribution(mean):
    formula = _native.Formula("poisson", [_native.Formula(float(mean))])
    stream = _native.Rng.for_module(1, "test")
    draws = np.array([formula(stream) for _ in range(5000)])
    points = np.unique(draws)
    seen = (draws[:, None] <= points).mean(axis=0)
    # Kolmogorov's bound at 1 %, which is cautious for whole numbers.
    assert abs(seen - stats.poisson.cdf(points, mean)).max() < 1.63 / 5000**0.5


@pytest.mark.omnetpp
def test_the_hosts_draw_the_same_poisson_numbers_or_say_why_not(write_ini):
    ini = write_ini(*PUSH, "**.app.gap = (1 + poisson(25)) * 1s")
    assert run(ini).latency_mean == pytest.approx(run(ini, "omnetpp").latency_mean)
    with pytest.warns(UserWarning, match="logistic"):
        run(write_ini(*PUSH, "**.app.gap = poisson(90) * 1s"), "omnetpp")


def test_a_volatile_value_follows_the_time(write_ini, engine):
    ini = write_ini(
        *PUSH[:2],
        "*.numItems = 1000",
        "sim-time-limit = 3050s",
        "**.app.startTime = simTime()",
        "**.app.gap = simTime() < 1000s ? 100s : 500s",
    )
    # At 100 s to 1,000 s, and then at 1,500 s to 3,000 s.
    assert run(ini, engine)["items"] == 10 + 4


def test_a_histogram_counts_the_values_of_the_vector(write_ini, tmp_path, engine):
    run(
        write_ini(*PUSH, "*.ledger.latency.result-recording-modes = +histogram,+stats,+vector"),
        engine,
    )
    values = loraicn.vectors(tmp_path / engine, "latency:vector").value.to_numpy()
    file = scalar_file(tmp_path / engine)
    edges, counts = zip(*file.bins("Star.ledger", "latency:histogram"), strict=True)
    assert len(values) == 40
    assert 20 < len(edges) < 100
    assert list(counts) == list(np.histogram(values, [*edges, np.inf])[0])
    assert np.diff(edges[1:]) == pytest.approx(edges[2] - edges[1])
    for recorder in ("histogram", "stats"):
        block = file.text.partition(f"latency:{recorder}\n")[2]
        fields = dict(re.findall(r"field (\w+) (\S+)", block)[:7])
        assert [float(fields[each]) for each in ("mean", "stddev", "min", "max")] == pytest.approx(
            [values.mean(), values.std(ddof=1), values.min(), values.max()]
        )


def test_several_files_and_entries_on_the_command_line(tmp_path, engine):
    first = tmp_path / "a.ini"
    first.write_text("network = loraicn.networks.Star\n*.numNodes = 2\n[Other]\nrepeat = 3\n")
    second = tmp_path / "more" / "b.ini"
    second.parent.mkdir()
    second.write_text("*.numNodes = 3\n*.numItems = 7\n*.interval = 10s\n")
    out = tmp_path / "out"
    words = ("--repeat=2", "--*.numItems=9", f"--engine={engine}", "-o", out)
    result = cli("run", first, second, *words)
    assert result.returncode == 0, result.stderr
    assert "b.ini:1: *.numNodes is hidden by" in result.stderr
    table = loraicn.export(out)
    assert list(table["items"]) == [9, 9]
    assert scalar_file(out).config["*.interval"] == "10s"
    assert loraicn.export(out, per="node").station.str.startswith("node").sum() == 2 * 2


def test_a_misspelt_option_is_not_taken_for_an_entry(write_ini):
    result = cli("run", write_ini(), "--engin=omnetpp")
    assert result.returncode == 2
    assert "--engine" in result.stderr
