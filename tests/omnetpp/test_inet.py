import os
from pathlib import Path

import pytest

import loraicn
from loraicn.model.parser import parse_ned
from support import DATA_AIRTIME, ROOT

pytestmark = pytest.mark.inet


def run(config, folder, **options):
    table = loraicn.run(
        ROOT / "simulations/inet/omnetpp.ini", config, output=folder, engine="omnetpp", **options
    )
    assert (table["items"] == table.delivered + table.lost_total).all()
    return table


def test_losses_vanish_without_the_interferers(tmp_path):
    table = run("Interference", tmp_path)
    assert table.lost_total[0] == 0
    assert 10 < table.lost_collision[1] < table.lost_collision[2] == table.lost_total[2]


def test_a_node_walks_out_of_range_and_inet_counts_its_energy(tmp_path):
    watts = {
        "sleep": 0,
        "receiverIdle": 0,
        "receiverBusy": 0,
        "receiverReceiving": 0,
        "transmitterIdle": 0,
        "transmitterTransmitting": 1,
    }
    table = run(
        "Mobile",
        tmp_path,
        settings={f"**.{state}PowerConsumption": f"{power}W" for state, power in watts.items()},
    )
    assert list(table.lost_too_weak > 100) == [False, True]

    scalars = loraicn.scalars(tmp_path).query("run == 0").set_index(["module", "name"]).value
    frames = scalars["InetStar.node[1].wlan.mac.driver", "airtime:count"]
    assert scalars[
        "InetStar.node[1].energyStorage", "residualEnergyCapacity:last"
    ] == pytest.approx(-frames * DATA_AIRTIME)


def test_our_grammar_reads_all_of_floras_ned_and_inets():
    paths = [
        path
        for root in ("INET_ROOT", "FLORA_ROOT")
        for path in Path(os.environ[root], "src").rglob("*.ned")
    ]
    unread = []
    for path in paths:
        try:
            parse_ned(path)
        except loraicn.InputError as error:
            unread.append(str(error))
    assert len(paths) > 1000
    assert unread == []
