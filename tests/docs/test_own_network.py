import math

import pandas as pd
import pytest

import loraicn
from support import ROOT

INI = ROOT / "simulations/own-network/omnetpp.ini"


def test_each_sensor_is_heard_as_its_distance_allows(tmp_path, engine):
    table = loraicn.run(INI, output=tmp_path, engine=engine, jobs=1)
    for row in table.itertuples():
        budget = 14 - {7: -123, 9: -129}[row.sf]
        margins = [budget - 7.7 - 37.6 * math.log10(k * row.spacing) for k in range(1, 9)]
        heard = [(1 + math.erf(margin / 4 / math.sqrt(2))) / 2 for margin in margins]
        assert row.success == pytest.approx(sum(heard) / 8, abs=0.015)


@pytest.mark.omnetpp
def test_both_hosts_agree(tmp_path):
    tables = [loraicn.run(INI, output=tmp_path / e, engine=e) for e in ("embedded", "omnetpp")]
    pd.testing.assert_frame_equal(*tables)
