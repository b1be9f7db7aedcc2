"""Kietzmann, dissertation, FU Berlin 2023, chapter 4."""

import pytest

import loraicn
from support import ROOT

INI = ROOT / "simulations/face-mapping/omnetpp.ini"


def test_wake_ups_are_flat_with_unicast_and_linear_with_broadcast(tmp_path):
    table = loraicn.run(INI, "WakeUps", output=tmp_path, jobs=1)
    wakeups = table.pivot(index="nodes", columns="faces", values="wakeups")
    nodes = wakeups.index.to_numpy()
    assert list(wakeups["unicast"]) == pytest.approx([50] * 4, rel=0.01)
    assert list(wakeups["broadcast"]) == pytest.approx(50 * nodes, rel=0.01)
    # Only the first Interest to each other node is overheard.
    assert list(wakeups["learned"]) == pytest.approx(50 + nodes - 1, rel=0.02)
    assert (wakeups["common prefix"] > 4 * wakeups["broadcast"]).all()


def test_beside_an_interferer_unicast_loses_less(tmp_path):
    table = loraicn.run(INI, "Interferer", output=tmp_path, jobs=1)
    lost = 1 - table.groupby(["interest", "data"]).success.mean()
    for mixed in (lost["broadcast", "unicast"], lost["unicast", "broadcast"]):
        assert lost["broadcast", "broadcast"] > mixed > 10 * lost["unicast", "unicast"]
