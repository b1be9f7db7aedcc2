"""The OMNeT++ engine gives the embedded host's results, or says why it has none."""

import re
import subprocess
import warnings

import pandas as pd
import pytest
from libraries import build_library

import loraicn
from loraicn import InputError
from loraicn.engines import make_engine
from loraicn.model import option_names
from loraicn.model.study import Request
from support import cli, network_of
from two_hosts import THROUGH_A_WIRE, write_two_hosts

pytestmark = pytest.mark.omnetpp
#: The embedded host cannot follow a study with this line, so OMNeT++ has to check it.
BEYOND = "**.vector-recording-intervals = 0s.."


def run(ini, engine="omnetpp", **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return loraicn.run(ini, output=ini.parent / engine, jobs=1, engine=engine, **options)


def assert_hosts_agree(ini, **options):
    table = run(ini, **options)
    pd.testing.assert_frame_equal(table, run(ini, "embedded", **options))
    return table


def verdict_of(ini):
    engine = make_engine("omnetpp", Request(ini))
    engine.check_study()
    return engine.check(engine.study.sweep.runs[0])


@pytest.mark.parametrize(
    "lines",
    [
        ("*.interval = uniform(30s, 90s)",),
        ("*.node[*].interval = uniform(30s, 90s)", "*.numNodes = intuniform(3, 9)"),
        ("*.node[*].interval = uniform(30s, 90s)", '*.traffic = "push"', "num-rngs = 2"),
        ('*.traffic = choose(intuniform(0, 1), "push pull")', 'rng-class = "omnetpp::cLCG32"'),
        ("**.gap = max(1s, triang(0min, 1min, 2min))", "fname-append-host = true"),
    ],
)
def test_random_values_agree_by_seed(write_ini, lines):
    table = assert_hosts_agree(write_ini(*lines, "*.numItems = 60", "repeat = 3"))
    assert table.latency_mean.nunique() == 3


def test_a_random_value_that_is_read_before_its_turn_agrees_in_every_element(tmp_path):
    (tmp_path / "net.ned").write_text("""import loraicn.phy.RingPlacement;
        simple Part extends RingPlacement { double a = b; double b = uniform(0, 1); }
        module Box { part.centreX = uniform(0m, 1m); submodules: part: Part; }
        network Net { submodules: box[3]: Box; }""")
    ini = tmp_path / "a.ini"
    ini.write_text("network = Net\n**.part.*.param-record-as-scalar = true")
    run(ini)
    theirs = loraicn.scalars(tmp_path / "omnetpp").set_index(["module", "name"]).value
    ini.write_text("network = Net")
    for box in network_of(ini).root.children.values():
        part = box.children["part"]
        for name in ("centreX", "a", "b"):
            assert part.values[name] == pytest.approx(theirs[part.path, name], rel=1e-15)


def test_settings_keep_their_order_and_their_iterations(write_ini):
    settings = {"*.numNodes": "${2, 3}", "**.numNodes": 9, "*.numItems": "${20, 30}"}
    table = assert_hosts_agree(write_ini(), settings=settings)
    assert list(table["items"]) == [20, 30, 20, 30]


@pytest.mark.parametrize("option", ["scalar-recording", "statistic-recording"])
def test_a_study_may_turn_all_recording_off(write_ini, option):
    off = [f"**.{each} = false" for each in (option, "vector-recording", "param-recording")]
    table = run(write_ini(*off, "*.numItems = 20", "*.numNodes = ${3, 200}"))
    assert list(table.status) == ["ok", "unschedulable"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("cpu-time-limit = 1us", "cpu-time-limit cut the run short"),
        ("real-time-limit = 1us", "real-time-limit cut the run short"),
        ("fingerprint = 1234-5678/tplx", "does not have the expected fingerprint"),
    ],
)
def test_a_spoilt_run_is_no_result(write_ini, tmp_path, line, message):
    result = cli("run", write_ini(line), "--engine", "omnetpp", "-o", tmp_path / "out")
    assert result.returncode == 1
    assert message in result.stderr
    assert not list((tmp_path / "out").glob("*.sca"))


def test_a_run_that_cannot_be_built_does_not_fail_the_next(write_ini, tmp_path):
    engine = make_engine("omnetpp", Request(write_ini("*.numItems = ${5, 0.5, 5}")))
    errors = [error for _, error in engine.execute(engine.study.sweep.runs, tmp_path)]
    assert [error is None for error in errors] == [True, False, True]


@pytest.mark.parametrize("beyond", [(), (BEYOND,)])
def test_the_warnings_of_components_reach_the_user(write_ini, tmp_path, beyond):
    ini = write_ini(*beyond, "*.placement.spacing = 5km", "*.numItems = 5")
    result = cli("run", ini, "--engine", "omnetpp", "-o", tmp_path / "out")
    assert result.stderr.count("warning: nodes lie beyond") == 1


def test_omnetpp_checks_what_the_embedded_host_cannot(write_ini):
    assert (
        "guaranteed slots" in verdict_of(write_ini(BEYOND, "*.numNodes = 200")).unschedulable.cause
    )
    with pytest.raises(InputError, match=r"cannot set the network up.*from 7 to 12"):
        verdict_of(write_ini(BEYOND, "**.spreadingFactor = 13"))


def test_a_line_that_only_omnetpp_refuses_stops_the_campaign_before_it_starts(write_ini):
    with pytest.raises(InputError, match=r"cannot set the network up.*constraint"):
        verdict_of(write_ini("constraint = min(1, 2) == 1"))


@pytest.mark.parametrize(
    "line", ['*.interval = convertUnit(2min, "s")', "**.result-recording-modes = -all,+sum"]
)
def test_what_omnetpp_would_miscalculate_is_refused_with_its_line(write_ini, line):
    with pytest.raises(InputError, match=r"ini:2: .*miscalculates"):
        verdict_of(write_ini(line))


@pytest.mark.parametrize(
    "line",
    [
        "**.result-recording-modes = all",
        "**.latency.result-recording-modes = +min,-max",
        "**.latency.result-recording-modes = default,-mean,last",
        "**.latency.result-recording-modes = count,timeavg",
        "*.node[*].**.result-recording-modes = -",
        "**.latency:mean.scalar-recording = false",
        "*.node[1..].**.statistic-recording = false",
    ],
)
def test_the_same_statistics_are_recorded(write_ini, tmp_path, line):
    ini = write_ini(line, "*.numNodes = 3", "*.numItems = 20", "warmup-period = 100s")
    assert_hosts_agree(ini)
    theirs, ours = (
        loraicn.scalars(tmp_path / name).set_index(["module", "name"]).value.sort_index()
        for name in ("omnetpp", "embedded")
    )
    pd.testing.assert_series_equal(ours, theirs, rtol=1e-9)


@pytest.mark.parametrize(
    "line",
    [
        "*.numNodes = [2, 3].get(1)",
        "**.latency.result-recording-modes = +psquare,+vector(count)",
        "**.spreadingFactor.param-record-as-scalar = true",
        BEYOND,
    ],
)
def test_what_is_left_to_omnetpp_works_there(write_ini, line):
    ini = write_ini(line, "*.numItems = 20")
    with pytest.raises(InputError, match="--engine omnetpp"):
        run(ini, "embedded")
    assert list(run(ini).success) == [1]


def test_beside_a_wire_a_channel_delays_and_does_nothing_else(tmp_path):
    ini = write_two_hosts(tmp_path, THROUGH_A_WIRE.format("ned.DatarateChannel { delay = 0.1s; }"))
    table = run(ini)
    assert table.success[0] == 1
    assert table.latency_mean[0] == pytest.approx(2 * (0.1 + 0.02), abs=1e-4)
    with pytest.raises(InputError, match="can only delay"):
        run(ini, settings={"**.channel.datarate": "1kbps"})


def test_an_event_log_is_kept_where_the_study_says(write_ini, tmp_path):
    run(
        write_ini("record-eventlog = true", "eventlog-file = a${repetition}.elog", "*.numItems = 3")
    )
    assert "E # 1 " in (tmp_path / "a0.elog").read_text()


def last_event(table):
    (vectors,) = table.attrs["folder"].glob("*.vec")
    return max(map(int, re.findall(r"^\d+\t(\d+)\t", vectors.read_text(), re.MULTILINE)))


@pytest.mark.parametrize("traffic", ["pull", "indication", "multicast"])
def test_each_hop_is_an_event_only_while_it_is_recorded_and_the_results_stay(simulate, traffic):
    lines = (f'*.traffic = "{traffic}"', "*.numItems = 60", "*.interval = 10s")
    express = simulate(*lines, engine="omnetpp")
    logged = simulate(*lines, "record-eventlog = true", "eventlog-file = a.elog", engine="omnetpp")
    pd.testing.assert_frame_equal(express, logged)
    assert last_event(logged) == last_event(simulate(*lines))
    assert last_event(express) < 0.75 * last_event(logged)


def test_rebuilding_a_library_of_the_study_makes_its_results_stale(write_ini, tmp_path):
    source = """cValue count(cComponent*, cValue[], int) {{ return intval_t({}); }}
        Define_NED_Function(count, "int mine()");"""
    ini = write_ini("load-libs = loraicn_mine", "*.numItems = mine()")
    with pytest.raises(InputError, match=r"ini:2: load-libs: there is no library"):
        run(ini)
    for count in (10, 20):
        build_library(tmp_path, "loraicn_mine", source.format(count))
        assert list(run(ini)["items"]) == [count]


def test_every_option_of_omnetpp_has_its_place(write_ini):
    command = make_engine("omnetpp", Request(write_ini())).command("Cmdenv")
    listing = subprocess.run(
        [command[0], "-h", "config"], capture_output=True, text=True, check=True
    )
    theirs = set(re.findall(r"^\s*(?:\S+\.)?([a-z][\w%-]+)=<", listing.stdout, re.MULTILINE))
    assert len(theirs) > 100
    assert {
        each.replace("%", "N") for each in theirs
    } <= option_names.OF_RUNS | option_names.OF_OBJECTS
