"""The quick way through many result files gives what the reader gives, whatever befell them."""

import random
import shutil

import pytest

import loraicn
from loraicn.results import forms
from loraicn.results.columns import figures_of
from loraicn.results.folder import Folder
from loraicn.results.forms import FigureReader

STUDY = """network = loraicn.networks.Star
repeat = 8
*.numItems = 60
*.numNodes = ${nodes=2, 5}
*.interval = ${interval=3, 100 ! nodes}s
**.dataVia = ${via="cap", "cfp"}
"""
CREATED = b"created:count 60\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    ini = tmp_path_factory.mktemp("forms") / "study.ini"
    ini.write_text(STUDY)
    loraicn.run(ini, output=ini.parent / "results", jobs=1)
    return ini.parent / "results"


@pytest.fixture
def reader(folder):
    """It has seen all the files."""
    reader = FigureReader()
    for path in sorted(folder.glob("*.sca")):
        reader.figures_of(path)
    return reader


def outcome(read, path):
    try:
        return repr(read(path))
    except loraicn.InputError as error:
        return str(error)


def test_few_files_of_a_sweep_are_parsed(folder, monkeypatch):
    parsed, read = [], forms.read_scalar_file
    monkeypatch.setattr(forms, "read_scalar_file", lambda path: parsed.append(path) or read(path))
    files, reader = sorted(folder.glob("*.sca")), FigureReader()
    figures = list(map(reader.figures_of, files))
    assert repr(figures) == repr(list(map(figures_of, files)))
    assert {each["lost_total"] > 0 for each in figures} == {True, False}
    assert len(parsed) <= 8 < len(files)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (CREATED, b"created:count 61\n"),
        (CREATED, b"created:count 6O\n"),
        (CREATED, b"created:count \n60\n"),
        (CREATED, CREATED + b"scalar\tStar.ledger created:count 1\n"),
        (b"Star.ledger " + CREATED, b"Star.other " + CREATED),
        (b"Star.ledger latency:mean ", b""),
        (b"\nfield count", b"\nscalar\tStar.ledger lostExpired:last 3\nfield count"),
        (b"\nfield count", b"\nrun another\nfield count"),
        (b"\nconfig ", b"\nrun another\nconfig "),
        (b"items@flow:pull 60", b"items@flow:pull 6-0"),
        (b"\n", b"\r\n"),
        (b"version 3", b"version 4"),
    ],
)
def test_a_changed_file_is_taken_as_it_is_now(folder, reader, tmp_path, old, new):
    content = min(folder.glob("*.sca")).read_bytes()
    assert old in content
    (path := tmp_path / "changed.sca").write_bytes(content.replace(old, new))
    assert outcome(reader.figures_of, path) == outcome(figures_of, path)


def test_random_damage_is_taken_as_the_reader_takes_it(folder, reader, tmp_path):
    chance, path, files = random.Random(1), tmp_path / "damaged.sca", sorted(folder.glob("*.sca"))
    for _ in range(300):
        lines = chance.choice(files).read_bytes().splitlines(keepends=True)
        at = chance.randrange(len(lines))
        cut = max(0, len(lines[at]) - 1 - int(chance.expovariate(0.2)))
        sign = bytes([chance.choice(b'07-.e \t\n"x@\xff')])
        altered = lines[at][:cut] + sign + lines[at][cut + chance.randrange(2) :]
        lines[at : chance.choice([at + 1] * 9 + [None])] = chance.choice(
            [[], [lines[at]] * 2, *[[altered]] * 6]
        )
        path.write_bytes(b"".join(lines))
        assert outcome(reader.figures_of, path) == outcome(figures_of, path), lines[at - 1 : at + 2]


def test_export_follows_the_files(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "results")
    last = Folder(copy).runs[-1].path
    content = last.read_bytes()
    assert loraicn.export(copy)["items"].tolist() == [60] * 32
    last.write_bytes(content.replace(CREATED, b"created:count 99\n"))
    assert loraicn.export(copy)["items"].tolist() == [60] * 31 + [99]
    last.write_bytes(content[:-100])
    with pytest.raises(loraicn.InputError, match=rf"{last.name}: this result file is cut short"):
        loraicn.export(copy)
    last.unlink()
    assert loraicn.export(copy).attrs["missing"] == 1
    last.write_bytes(content)
    assert loraicn.export(copy)["items"].tolist() == [60] * 32
