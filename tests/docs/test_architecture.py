"""The tree is as docs/architecture.md says."""

import re

import pytest

from support import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text()


def folders_under(root):
    return re.findall(rf"^\| `{root}/(\w+)`", PAGE, re.MULTILINE)


@pytest.mark.parametrize(
    ("root", "suffixes", "dependency"),
    [
        ("src/core", (".h", ".cc"), r'#include "core/(\w+)/'),
        ("scripts/loraicn", (".py",), r"from loraicn\.(\w+)"),
    ],
)
def test_a_layer_uses_only_those_listed_before_it(root, suffixes, dependency):
    layers = folders_under(root)
    present = [path.name for path in (ROOT / root).iterdir() if path.is_dir()]
    assert sorted(layers) == sorted(set(present) - {"__pycache__"})
    for rank, layer in enumerate(layers):
        for path in (ROOT / root / layer).rglob("*"):
            if path.suffix in suffixes:
                assert not set(re.findall(dependency, path.read_text())) & set(layers[rank + 1 :])


def test_a_part_of_the_bridge_uses_only_those_named_before_it():
    bridge = ROOT / "scripts/loraicn/bridge"
    (row,) = re.findall(r"^\| `scripts/loraicn/bridge` .*", PAGE, re.MULTILINE)
    parts = re.findall(r"`(\w+)/`", row)
    assert sorted(parts) == sorted(path.parent.name for path in bridge.glob("*/__init__.py"))
    for path in bridge.rglob("*.py"):
        part = path.relative_to(bridge).parts[0]
        later = parts[parts.index(part) + 1 :] if part in parts else parts
        assert not set(re.findall(r"from loraicn\.bridge\.(\w+)", path.read_text())) & set(later)


def test_every_folder_of_tests_is_described():
    rows = re.findall(r"^\| (`.*?`) \|", PAGE.partition("## Tests")[2], re.MULTILINE)
    present = {path.parent.name for path in (ROOT / "tests").glob("*/*[tT]est*") if path.is_file()}
    assert set(re.findall(r"\w+", " ".join(rows))) == present - {"__pycache__"}


def test_the_core_knows_no_host_and_does_no_io():
    forbidden = r'#include ("(?!core/)|<(omnetpp|inet|nanobind|[fi]o?stream|cstdio|ctime))'
    sources = [path for path in (ROOT / "src/core").rglob("*") if path.is_file()]
    assert [path for path in sources if re.search(forbidden, path.read_text())] == []
