"""What spares a command the grammar: the cache of parsed files, and plain values."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import lark
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from loraicn.errors import InputError
from loraicn.model import grammar, parser
from loraicn.model.cache import cached
from loraicn.model.library import Library


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "loraicn"


def test_a_result_is_worked_out_once_for_its_inputs(folder):
    assert cached("x", "a", lambda: 1) == 1
    assert cached("x", "a", lambda: 2) == 1
    assert cached("x", "b", lambda: 3) == 3
    assert len(list(folder.iterdir())) == 1


@pytest.mark.parametrize(
    "damage",
    [lambda old: b"", lambda old: old[:-3], lambda old: old.replace(b"right", b"wrong")],
    ids=["empty", "cut short", "altered"],
)
def test_a_damaged_file_is_replaced(folder, damage):
    cached("x", "a", lambda: "right")
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert cached("x", "a", lambda: "anew") == "anew"
    assert cached("x", "a", lambda: "once more") == "anew"


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    cached("x", "a", lambda: 0)
    (file,) = folder.iterdir()
    file.unlink()
    file.mkdir()
    assert [cached("x", "a", lambda n=n: n) for n in (1, 2)] == [1, 2]
    file.rmdir()
    folder.rmdir()  # So no draft was left behind.
    folder.touch()
    assert [cached("x", "a", lambda n=n: n) for n in (1, 2)] == [1, 2]


def test_writers_of_one_file_each_get_their_own_result(folder):
    letters = "abc" * 40
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda each: cached("x", each, lambda: each * 50_000), letters)
    assert list(results) == [each * 50_000 for each in letters]


def test_an_edit_counts_although_size_and_time_are_as_they_were(folder, tmp_path):
    file = tmp_path / "mine.ned"
    for name in ("Old", "New", "Old"):
        file.write_text(f"module {name} {{}}")
        os.utime(file, (0, 0))
        assert Library([tmp_path]).names("module") == [name]


def test_a_new_parser_does_not_take_what_the_old_one_left(folder, tmp_path, monkeypatch):
    texts = {tmp_path / "mine.ned": "module Mine {}"}
    parsed = parser.parse_all(texts)
    monkeypatch.setattr(parser, "parse_ned", lambda *_: "anew")
    assert parser.parse_all(texts) == parsed
    monkeypatch.setattr(parser, "_CODE", "another version")
    assert parser.parse_all(texts) == ["anew"]


def test_the_tables_of_the_grammar_are_built_once(monkeypatch):
    grammar._parser.cache_clear()
    expected = grammar.expression_in("a + 1")
    grammar._parser.cache_clear()
    monkeypatch.setattr(lark.Lark, "__init__", None)
    assert grammar.expression_in("a + 1") == expected


PIECES = [
    "-",
    " ",
    "0",
    "17",
    ".",
    "5",
    "e",
    "x",
    "inf",
    "nan",
    "if",
    "s",
    "dBm",
    "true",
    '"',
    "\\",
]


@settings(max_examples=600, deadline=None)
@example("0xeif")
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join).filter(str.strip))
def test_a_plain_value_is_what_the_grammar_makes_of_it(text):
    def outcome(parse):
        try:
            return repr(parse(text))
        except InputError as error:
            return str(error)

    assert outcome(parser.parse_expression) == outcome(grammar.expression_in)


def test_a_small_run_imports_no_library_that_it_can_do_without(folder, tmp_path):
    ini = tmp_path / "study.ini"
    ini.write_text("network = loraicn.networks.Star\n*.numItems = 5\n*.interval = 30s\n")
    command = [sys.executable, "-X", "importtime", "-m", "loraicn", "run", ini, "-o"]
    for output in ("first", "second"):
        log = subprocess.run([*command, tmp_path / output], capture_output=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.decode().splitlines()}
    assert "loraicn._native" in imported
    assert not imported & {"lark", "bs4", "numpy", "rich", "subprocess", "loraicn.cli.plotting"}
