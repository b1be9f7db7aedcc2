import csv
import io

import loraicn
from support import cli, scalar


def exported(folder):
    result = cli("export", folder)
    assert result.returncode == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def test_columns(simulate, engine):
    lines = (
        "*.numNodes = ${nodes=2, 200}",
        "*.numItems = ${items=10}",
        '**.dataVia = ${"cfp"}',
        "*.interval = ${gap=1min}",
    )
    fits, too_large = exported(simulate(*lines, engine=engine).attrs["folder"])
    assert list(fits)[:15] == [
        *(
            "config",
            "run",
            "repetition",
            "nodes",
            "var_items",
            "var_0",
            "gap",
            "items",
            "delivered",
            "success",
        ),
        *("latency_mean", "latency_p50", "latency_p95", "latency_max", "status"),
    ]
    assert list(fits.values())[:10] == [
        "General",
        "0",
        "0",
        "2",
        "10",
        "cfp",
        "1min",
        "10",
        "10",
        "1",
    ]
    assert list(too_large.values())[7:15] == [""] * 7 + ["unschedulable"]


def test_the_same_seed_gives_the_same_table_at_any_number_of_jobs(write_ini, tmp_path):
    ini = write_ini("*.numNodes = ${3..8}", '**.dataVia = "cap"', "repeat = 2")
    for jobs in (1, 3):
        assert cli("run", ini, "-j", jobs, "-o", tmp_path / str(jobs)).returncode == 0
    rows = exported(tmp_path / "1")
    assert rows == exported(tmp_path / "3")
    assert len({row["latency_mean"] for row in rows}) == 12


def test_text_stays_text(simulate):
    folder = simulate('description = ${note="=1+1", "a,\\"b\\"", "-5s", "../x"}').attrs["folder"]
    assert [row["note"] for row in exported(folder)] == ["'=1+1", 'a,"b"', "-5s", "../x"]


def test_recording_can_be_changed_in_the_ini_file(simulate, engine):
    table = simulate(
        "*.gateway.mac.gtsQueueLength.result-recording-modes = +vector,+mean",
        "**.latency:vector.vector-recording = false",
        "*.node[*].**.scalar-recording = false",
        engine=engine,
    )
    assert set(loraicn.vectors(table.attrs["folder"]).name) == {"gtsQueueLength:vector"}
    assert scalar(table, "gtsQueueLength:mean").item() > 0
    assert list(scalar(table, "airtime:sum").index) == ["Star.gateway.radio"]


def test_a_failed_run_exits_with_1_and_does_not_stop_the_others(write_ini, tmp_path, engine):
    ini = write_ini("**.gap = ${60s, normal(60s, 30s), 30s}")
    result = cli("run", ini, "-o", tmp_path / "out", "-j", 1, "--engine", engine)
    assert result.returncode == 1
    assert (
        "Run 1" in result.stderr
        and "gap is -" in result.stderr
        and "(drawn for Star." in result.stderr
        and "Traceback" not in result.stderr
    )
    assert [row["status"] for row in exported(tmp_path / "out")] == ["ok", "failed", "ok"]


def test_an_empty_folder_is_bad_input(tmp_path):
    assert cli("export", tmp_path).returncode == cli("export", tmp_path / "nowhere").returncode == 2
