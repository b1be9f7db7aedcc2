"""OMNeT++'s own tools on our files, and ours on theirs."""

import subprocess

import pandas as pd
import pytest

import loraicn
from loraicn.model.ini import IniFile
from support import ROOT, cli

pytestmark = pytest.mark.omnetpp
MAPPINGS = ROOT / "simulations/mappings/omnetpp.ini"
SHORT = ("--**.numItems=200", "--repeat=1")


def tool(*command, cwd=None):
    result = subprocess.run(
        list(map(str, command)), capture_output=True, text=True, check=False, cwd=cwd
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def test_every_ned_file_loads_without_a_warning():
    assert tool("opp_nedtool", "validate", ROOT / "ned", ROOT / "ned-inet") == ""


@pytest.mark.parametrize(
    "ini",
    sorted((ROOT / "simulations").glob("[!i]*/omnetpp.ini")),
    ids=lambda path: path.parent.name,
)
def test_runs_are_numbered_alike(ini):
    for config in IniFile(ini).configs():
        assert (
            tool("opp_run", "-s", "-c", config, "-q", "runs", ini).strip()
            == cli("runs", ini, "-c", config).stdout.strip()
        )


def test_opp_runall_gives_results_that_we_read_and_that_equal_ours(tmp_path):
    theirs = tmp_path / "theirs"
    command = (
        "opp_run",
        "-u",
        "Cmdenv",
        "-c",
        "Table51",
        MAPPINGS,
        f"--result-dir={theirs}",
        "--check-signals=true",
    )
    output = tool("opp_runall", "-j2", *command, *SHORT, cwd=tmp_path)
    assert "arning" not in output and "undisposed" not in output

    settings = {"**.numItems": 200, "repeat": 1}
    ours = loraicn.run(MAPPINGS, "Table51", output=tmp_path / "ours", settings=settings, jobs=1)
    pd.testing.assert_frame_equal(loraicn.export(theirs), ours)
    mine, other = (
        loraicn.scalars(folder).set_index(["run", "module", "name"]).sort_index()
        for folder in (tmp_path / "ours", theirs)
    )
    pd.testing.assert_frame_equal(mine, other, rtol=1e-12)

    curves = [
        loraicn.cdf(folder, where={"run": 3}).axes[0].lines[0].get_xydata()
        for folder in (theirs, tmp_path / "ours")
    ]
    assert curves[0] == pytest.approx(curves[1])
    assert (
        cli(
            "plot", "heatmap", theirs, "--x", "data", "--y", "interest", "-o", tmp_path / "a.png"
        ).returncode
        == 0
    )


def test_opp_scavetool_reads_the_embedded_hosts_files(simulate, tmp_path):
    table = simulate('description = "with \\"quotes\\" and spaces"', '**.dataVia = ${via="cap"}')
    files = [*table.attrs["folder"].glob("*.sca"), *table.attrs["folder"].glob("*.vec")]
    tool("opp_scavetool", "export", "-F", "CSV-R", "-o", tmp_path / "all.csv", *files)
    rows = pd.read_csv(tmp_path / "all.csv")
    by_name = rows[rows.type.isin(["scalar", "vector", "histogram"])].set_index("name")
    assert by_name.value["latency:mean"] == pytest.approx(table.latency_mean[0])
    assert len(by_name.vecvalue["latency:vector"].split()) == table.delivered[0]
    assert sum(map(float, by_name.binvalues["latency:distribution"].split())) == table.delivered[0]
    assert list(rows[rows.type == "itervar"].attrvalue) == ['"cap"']


@pytest.mark.parametrize("resolution", ["us", "ps"])
def test_other_resolutions_agree_too(simulate, resolution):
    lines = (f"simtime-resolution = {resolution}", '**.dataVia = "cap"')
    pd.testing.assert_frame_equal(simulate(*lines), simulate(*lines, engine="omnetpp"))


def test_the_view_and_the_log_do_not_change_results(simulate):
    lines = ('**.dataVia = "cap"', "*.numItems = 100", "*.interval = 10s", "*.numInterferers = 1")
    watched = simulate(*lines, "cmdenv-fake-gui = true", engine="omnetpp")
    assert watched.frames_collided[0] > 0
    pd.testing.assert_frame_equal(simulate(*lines), watched)
