import re
import tomllib

import loraicn
from support import ROOT


def test_the_package_and_its_citation_have_one_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    cited = re.findall(r"^version: (.*)", (ROOT / "CITATION.cff").read_text(), re.MULTILINE)
    assert [project["version"]] == cited == [loraicn.__version__]
