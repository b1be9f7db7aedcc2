"""A folder of results runs again without the files that made it, and a changed number is found."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import click
import pandas as pd
import pytest

import loraicn
from loraicn import InputError
from loraicn.campaign.recipe import keep_inputs, unpack_inputs
from loraicn.campaign.repeating import repeat
from loraicn.campaign.runner import Observer
from loraicn.campaign.store import Store
from loraicn.cli.stored_study import request_of
from loraicn.model.study import Request, Study
from support import ROOT, cli

STUDY = """[General]
network = Mine
simtime-resolution = ns
*.numItems = 500
**.latency.result-recording-modes = +vector
include ../shared/places.ini
[Config A]
repeat = 2
*.interval = ${interval=20, 40}s
[Config B]
*.traffic = "push"
"""
PLACES = """*.numNodes = 2
*.placement.typename = "CsvPlacement"
**.positions = readFile("places.csv")
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Results from inside the study's own folder, of which nothing else is left."""
    home = tmp_path_factory.mktemp("home")
    files = {
        "study/omnetpp.ini": STUDY,
        "study/Mine.ned": "import loraicn.networks.Star;\nnetwork Mine extends Star {}\n",
        "shared/places.ini": PLACES,
        "shared/places.csv": "x;y\r\n10;0\r\n0;30\r\n",
    }
    for name, text in files.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text)
    for config in "AB":
        words = ("-c", config, "-j1", "-o", "results", "--set", "*.numItems=30")
        result = cli("run", "omnetpp.ini", *words, cwd=home / "study")
        assert result.returncode == 0, result.stderr
    moved = shutil.move(home / "study/results", tmp_path_factory.mktemp("elsewhere"))
    shutil.rmtree(home)
    return Path(moved)


@pytest.fixture
def folder(original, tmp_path):
    return Path(shutil.copytree(original, tmp_path / "copy"))


def repeated(folder, **options):
    return list(repeat(folder, Observer(), workers=1, **options))


def file_of(folder, number, suffix=".sca"):
    stems = json.loads((folder / "campaign.json").read_text())["sweeps"]["A"]["stems"]
    return folder / f"{stems[number]}{suffix}"


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(), count=1, flags=re.MULTILINE)
    assert count
    path.write_text(text)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_runs_elsewhere_and_leaves_the_folder_alone(folder, tmp_path):
    before = contents(folder)
    result = cli("rerun", folder, "-j2", "-o", tmp_path / "new", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert re.fullmatch(
        r"A: 4 of 4 run\(s\) agree.*\nB: 1 of 1 .*\nThe numbers agree in all 5 run\(s\)\.\n",
        result.stdout,
    )
    assert contents(folder) == before
    new = loraicn.export(tmp_path / "new")
    pd.testing.assert_frame_equal(new, loraicn.export(folder))
    assert list(new["items"]) == [30] * 5
    # The new folder runs again too, and what an output already has is not passed off as computed.
    assert not any(each.differences for each in repeated(tmp_path / "new", configs=("B",)))
    assert [each.reused for each in repeated(folder, output=tmp_path / "new")] == [4, 1]


def test_a_changed_figure_is_named(folder):
    edit(file_of(folder, 2), r" delivered:last 30$", " delivered:last 29")
    result = cli("rerun", folder, "-c", "A", "-j1")
    assert result.returncode == 1
    assert "run 2: delivered was 29 and is 30; 1 of " in result.stdout
    assert result.stdout.endswith("The numbers differ in 1 of 4 run(s).\n")
    assert loraicn.rerun(folder, "A", jobs=1, tolerance=0.04).agrees.all()
    table = loraicn.rerun(folder, "A", jobs=1, filter="$interval == 40")
    assert dict(zip(table.run, table.agrees, strict=True)) == {2: False, 3: True}


@pytest.mark.parametrize(
    ("suffix", "pattern", "replacement", "named"),
    [
        (".sca", r"^(scalar \S+ station:y) 30$", r"\1 31", "station:y was 31 and is 30"),
        (".sca", r"^scalar ", "scalar Mine gone 4\nscalar ", "Mine gone was 4 and is absent"),
        (".sca", r"^(bin\s+\S+\s+)[1-9]$", r"\g<1>77", "a bin of Mine.ledger latency"),
        (".vec", r"^(\d+\s+\d+\s+\S+\s+)", r"\g<1>9", "a value of Mine.ledger latency:vector"),
    ],
)
def test_every_kind_of_result_is_compared(folder, suffix, pattern, replacement, named):
    edit(file_of(folder, 1, suffix), pattern, replacement)
    (agreement,) = repeated(folder, configs=("A",), run_filter="0,1")
    assert list(agreement.differences) == [1]
    assert named in agreement.differences[1]


def test_runs_without_whole_results_are_counted_apart(folder):
    file_of(folder, 0).unlink()
    file_of(folder, 1).write_text(file_of(folder, 1).read_text()[:900])
    (agreement,) = repeated(folder, configs=("A",))
    assert (agreement.runs, agreement.without_results, agreement.differences) == ([2, 3], 2, {})
    with pytest.raises(InputError, match="no selected run has results"):
        repeated(folder, configs=("A",), run_filter="0,1")


def test_settings_from_python_and_open_ended_repetitions(write_ini, tmp_path):
    ini = write_ini("*.numNodes = 1", "*.numItems = 20", "*.interval = ${interval=5, 6, 7}s")
    places = {name: pd.DataFrame({"x": [x], "y": [0]}) for name, x in (("near", 9), ("far", 9e4))}
    settings = {"**.positions": places, "*.interval": [30]}
    with pytest.warns(UserWarning):
        table = loraicn.run(
            ini, output=tmp_path / "out", jobs=1, settings=settings, until={"items": 1}
        )
    ini.unlink()
    (agreement,) = repeated(tmp_path / "out")
    assert agreement.runs == list(table.run) and len(table) == 6
    assert (agreement.without_results, agreement.differences) == (0, {})


def test_the_documents_that_omnetpp_reads_go_along(write_ini, tmp_path):
    (tmp_path / "a.xml").write_text("<a/>")
    study = Study(Request(write_ini('**.a = xmldoc("a.xml", "a")', '**.b = readJSON("no.json")')))
    store, warnings = Store(tmp_path / "out"), []
    with store.locked(print):
        keep_inputs(study, "1", store, warnings.append)
    assert len(warnings) == 1 and "study0.ini:3: the results will lack no.json" in warnings[0]
    record = dict.fromkeys(("command", "stems", "variables"), ()) | {"inputs": {}, "units": {}}
    sweeps = {"General": record | {"description": "", "versions": {"settings": "1"}}}
    (store.path / "campaign.json").write_text(json.dumps({"format": 1, "sweeps": sweeps}))
    (tmp_path / "a.xml").unlink()
    value = Study(unpack_inputs(store.path, "General", tmp_path / "new")).sweep.find("**.a").value
    assert Path(re.fullmatch(r'xmldoc\("(.*)", "a"\)', value)[1]).read_text() == "<a/>"


@pytest.mark.omnetpp
def test_the_other_host_agrees(folder):
    (agreement,) = repeated(folder, configs=("A",), engine="omnetpp")
    assert (agreement.differences, agreement.changes["engine"]) == ({}, ("embedded", "omnetpp"))


def rewrite(folder, change):
    path = folder / "inputs/A.zip"
    with zipfile.ZipFile(path) as archive:
        index = json.loads(archive.read("study.json"))
    change(index)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("study.json", json.dumps(index))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda index: index.update(format=2), "needs a newer loraicn"),
        (lambda index: index.update(settings="other"), "not the inputs of the results"),
        (lambda index: index.pop("study"), "it is damaged"),
        (lambda index: index["study"].update(ned=[["../a.ned", ""]]), "it is damaged"),
        (lambda index: index["study"].update(overrides=["repeat=3"]), "not those that its inputs"),
    ],
)
def test_inputs_that_do_not_fit_are_refused(folder, change, message):
    rewrite(folder, change)
    with pytest.raises(InputError, match=message):
        repeated(folder)


def test_other_refusals(folder, tmp_path):
    (folder / "inputs/B.zip").write_bytes((folder / "inputs/B.zip").read_bytes()[:99])
    for place, options, message in (
        (folder, {}, r"B\.zip: it is damaged"),
        (folder, {"output": folder}, "another folder"),
        (folder, {"configs": ("a",)}, "did you mean A"),
        (folder, {"tolerance": float("nan")}, "the tolerance is nan"),
        (tmp_path, {}, "has no campaign.json"),
        (tmp_path / "none", {}, "no such folder"),
        (ROOT / "tests/release/stored", {}, "as in the results of loraicn 0.1.0"),
    ):
        with pytest.raises(InputError, match=message):
            repeated(place, **options)


def test_a_folder_stands_for_its_study_in_gui(folder):
    with click.Context(click.Command("gui")):
        study = Study(request_of(folder, "A", ("*.numNodes=1",)))
        assert str(study.sweep.runs[3]) == "Run 3: $interval=40, $repetition=1"
        values = [study.sweep.find(key).value for key in ("*.numItems", "*.numNodes")]
        assert values == ["30", "1"]
    assert not study.ini.path.exists()
    assert "choose a configuration with -c: A, B" in cli("gui", folder).stderr


def test_the_log_of_a_folder_is_that_of_its_files(write_ini, tmp_path):
    inis = [write_ini("*.numNodes = 2"), tmp_path / "more.ini"]
    inis[1].write_text("[General]\n*.interval = ${interval=7, 9}s\n")
    study = (*inis, "--*.numItems=3")
    assert cli("run", *study, "-j1", "-o", tmp_path / "out").returncode == 0
    expected = cli("log", *study, "-r1").stdout
    inis[1].unlink()
    assert "delivered" in expected and cli("log", tmp_path / "out", "-r1").stdout == expected


def test_messages_cite_the_users_lines_and_not_their_copies(write_ini, tmp_path):
    (tmp_path / "more.ini").write_text("# A comment.\n\n*.node[99].address = 4\n*.numNodes = 9")
    lines = ("*.numNodes = 3", "load-libs = ../build/omnetpp/loraicn", "include more.ini")
    ini, folder = write_ini(*lines, "*.numItems = 5", "*.numItems = 6"), tmp_path / "out"
    with pytest.warns(UserWarning) as first:
        loraicn.run(ini, output=folder)
    with pytest.warns(UserWarning) as again:
        loraicn.rerun(folder)
    said = [str(each.message) for each in again]
    assert said[0].startswith(f"{tmp_path / 'more.ini'}:3: ") and f" at {ini}:5;" in said[1]
    assert said == [str(each.message) for each in first]
