from loraicn import paths, reference
from loraicn.model.library import Library
from loraicn.results.columns import COLUMNS
from support import ROOT, cli


def test_the_parameter_page_is_current_and_complete():
    assert (ROOT / "docs/parameters.md").read_text() == reference.markdown(), "run `make format`"
    declared = sorted(each.name for each in Library([paths.NED]).declarations())
    assert sorted(each.name for each in reference.parameters()) == declared


def test_every_column_is_described():
    page = (ROOT / "docs/results.md").read_text()
    assert [name for name in COLUMNS if f"`{name}`" not in page] == []


def test_params():
    assert "gtsQueueCapacity = 22" in cli("params", "queue").stdout
    assert "did you mean numNodes" in cli("params", "numNoeds").stderr
