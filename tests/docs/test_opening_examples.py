"""The example with which a page about the model opens runs as it stands, without a warning."""

import re
import shutil
import warnings

import pytest

import loraicn
from support import ROOT

PAGES = (
    "model networks flows deployments links lorawan sleep security trees hopp ieee802154 protocols"
)
#: For an example that is only a few lines to add to a study.
STAR = """[General]
network = loraicn.networks.Star
simtime-resolution = ns
*.numNodes = 4
"""


@pytest.mark.parametrize("name", PAGES.split())
def test_example(name, tmp_path):
    page = (ROOT / f"docs/{name}.md").read_text()
    example = re.search(r"```ini\n(.*?)```", page, re.DOTALL)[1]
    ini = tmp_path / "omnetpp.ini"
    ini.write_text(example if example.startswith("[General]") else STAR + example)
    shutil.copy(ROOT / "simulations/templates/realistic.ini", tmp_path)
    if stations := re.search(r"```\n(name,role.*?)```", page, re.DOTALL):
        (tmp_path / "stations.csv").write_text(stations[1])
    shorter = {} if "numItems" in example else {"*.numItems": 100}
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        table = loraicn.run(ini, output=tmp_path / "results", settings=shorter, jobs=1)
    assert set(table.status) == {"ok"}
    assert (table.success > 0.5).all()
