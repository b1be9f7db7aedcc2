"""After a study, no table holds anything that its traffic put there."""

import pytest

import loraicn
from loraicn.model.ini import IniFile
from support import ROOT

INIS = [
    ROOT / f"simulations/{name}/omnetpp.ini"
    for name in ("delay-tolerance", "face-mapping", "caching")
]


@pytest.mark.parametrize(
    ("ini", "config"),
    [pytest.param(ini, config, id=config) for ini in INIS for config in IniFile(ini).configs()],
)
def test_pit_fib_and_temporary_routes(ini, config, tmp_path):
    def sizes(folder, settings):
        loraicn.run(ini, config, output=tmp_path / folder, settings=settings, jobs=1)
        return loraicn.scalars(tmp_path / folder).set_index(["name", "run", "module"]).value

    used = sizes("used", {"**.ledger.numItems": 300})
    idle = sizes("idle", {"**.startTime": "inf s", "sim-time-limit": "1000s"})
    assert used["pitSize:max"].max() > 0
    assert (used["pitSize:last"] == 0).all()
    assert used["fibSize:last"].equals(idle["fibSize:last"])
