"""Every shipped configuration runs, on both hosts, cut short."""

import warnings

import pytest

import loraicn
from loraicn.model.ini import IniFile
from support import ROOT

SMALLER = {"city": {"*.numNodes": 5}}


def configurations():
    for path in sorted((ROOT / "simulations").glob("*/*.ini")):
        ini = IniFile(path)
        if ini.sections["General"].find("network") and path.parent.name != "inet":
            yield from (
                pytest.param(path, name, id=f"{path.parent.name}/{path.stem}-{name}")
                for name in ini.configs()[len(ini.configs()) > 1 :]
            )


@pytest.mark.parametrize(("ini", "config"), list(configurations()))
def test_study(ini, config, engine, tmp_path):
    count = len(loraicn.runs(ini, config))
    sample = ",".join(map(str, range(0, count, count // 12 * 2 + 1)))
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        table = loraicn.run(
            ini,
            config,
            filter=sample,
            output=tmp_path,
            settings={"**.ledger.numItems": 60} | SMALLER.get(ini.parent.name, {}),
            engine=engine,
            jobs=1,
        )
    ran = table[table.status != "unschedulable"]
    assert set(ran.status) == {"ok"}
    assert (ran["items"] == ran.delivered + ran.lost_total).all()
    assert ran.delivered.sum() > 0
