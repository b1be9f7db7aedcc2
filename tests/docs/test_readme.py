"""The README's commands work as they stand, and no page links to a missing file or section."""

import re
import shlex

import pytest

import loraicn
from loraicn.cli import loraicn as group
from support import ROOT, cli

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("simulations/*/*.md")])


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page.name in ("README.md", "plots.md")],
    ids=lambda path: path.parent.name,
)
def test_commands(page, tmp_path):
    (tmp_path / "simulations").symlink_to(ROOT / "simulations")
    commands = re.findall(r"^loraicn (?!gui)(.*)", page.read_text(), re.MULTILINE)
    assert len(commands) >= 2
    for command in commands:
        words = shlex.split(command, comments=True)
        if words[0] == "run" and page.parent != ROOT:
            # A study's page repeats long runs for its intervals, which takes minutes.
            words = shlex.split(re.sub(r" --set repeat=\d+", "", command), comments=True)
            words += ["--set", "repeat=1", "--set", "**.ledger.numItems=40"]
            words += ["--set", "warmup-period=0s"]
        result = cli(*words, cwd=tmp_path)
        assert result.returncode == 0, (command, result.stderr)
        assert "-o" not in words or (tmp_path / words[words.index("-o") + 1]).exists()


def test_make_run(tmp_path):
    (tmp_path / "simulations").symlink_to(ROOT / "simulations")
    recipe = (ROOT / "Makefile").read_text().partition("\nrun:")[2].partition("\n\n")[0]
    for command in re.findall(r"/loraicn (.*)", recipe):
        assert cli(*shlex.split(command), cwd=tmp_path).returncode == 0
    assert {path.name for path in tmp_path.glob("results/*.png")} == {"success.png", "latency.png"}


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda path: str(path.relative_to(ROOT)))
def test_links(page):
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [each for each in targets if not (page.parent / each).exists()] == []
    sections = re.findall(r"\]\((?!https?:)([^)#]*\.md|)#([^)]+)", prose)
    assert [
        (file, anchor)
        for file, anchor in sections
        if anchor not in anchors_of(page.parent / file if file else page)
    ] == []


def test_the_first_steps_that_need_a_window_a_cluster_or_a_clock_are_valid(monkeypatch):
    """They are parsed and their studies are read, but nothing is started."""
    monkeypatch.chdir(ROOT)
    steps = re.findall(r"`loraicn (\w+) (simulations/[^`]*)`", (ROOT / "README.md").read_text())
    assert [name for name, _ in steps] == ["gui", "run", "bridge"]
    for name, arguments in steps:
        words = shlex.split(arguments)
        group.commands[name].make_context(name, list(words))
        assert len(loraicn.runs(words[0], words[words.index("-c") + 1])) > 0
