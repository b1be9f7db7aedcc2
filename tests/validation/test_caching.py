import numpy as np
import pytest

import loraicn
from support import ROOT

INI = ROOT / "simulations/caching/omnetpp.ini"


def zipf(alpha, plateau=0):
    weights = (np.arange(1, 1001) + plateau) ** -float(alpha)
    return weights / weights.sum()


def che(popularity, capacity, occupancy):
    """Che's approximation: the characteristic time at which the cache is just full."""
    low, high = 0, 1e9
    for _ in range(80):
        time = (low + high) / 2
        low, high = (time, high) if occupancy(popularity * time).sum() < capacity else (low, time)
    return (popularity * occupancy(popularity * time)).sum()


def lru(load):
    return 1 - np.exp(-load)


def test_hit_ratios_follow_ches_approximation(tmp_path):
    table = loraicn.run(INI, "Replacement", output=tmp_path, jobs=1)
    for row in table.itertuples():
        popularity = zipf(row.alpha)
        of_lru = che(popularity, row.capacity, lru)
        if row.replacement == "lfu":
            assert of_lru < row.cache_hit_ratio < popularity[: row.capacity].sum()
        elif row.replacement == "lru":
            assert row.cache_hit_ratio == pytest.approx(of_lru, abs=0.02)
        else:
            expected = che(popularity, row.capacity, lambda load: load / (1 + load))
            assert row.cache_hit_ratio == pytest.approx(expected, abs=0.02)


def q_lru(load):
    return 0.1 * lru(load) / (np.exp(-load) + 0.1 * lru(load))


@pytest.mark.parametrize(
    ("line", "popularity", "occupancy"),
    [
        ("**.zipfPlateau = 50", zipf(0.8, 50), lru),
        ('**.popularity = "uniform"', zipf(0), lru),
        ('**.admission = "probabilistic"', zipf(0.8), q_lru),
    ],
)
def test_other_laws_and_admission_by_chance(simulate, line, popularity, occupancy):
    table = simulate("network = loraicn.networks.CacheTree", "*.numItems = 100000", line)
    assert table.cache_hit_ratio[0] == pytest.approx(che(popularity, 100, occupancy), abs=0.01)


def test_leave_copy_down_moves_a_name_one_hop_per_request(simulate):
    table = simulate(
        "network = loraicn.networks.CacheTree",
        "*.depth = 3",
        "*.fanOut = 1",
        "**.catalogueSize = 1",
        "**.gap = 10s",
        "*.numItems = 5",
        '**.admission = ${"lce", "lcd"}',
    )
    assert list(5 * table.transmissions / 2) == [4 + 1 + 1 + 1 + 1, 4 + 3 + 2 + 1 + 1]
