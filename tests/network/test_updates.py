import pytest

import loraicn
from support import ROOT, SLOT, scalar

INI = ROOT / "simulations/firmware-update/omnetpp.ini"
SMALL = (
    "**.updates = true",
    '*.traffic = "push"',
    "*.numNodes = 3",
    "*.numItems = 0",
    '**.image = "rbpf"',
)


def digest_of_image(version, size):
    """FNV-1a over the low bytes of SplitMix64."""
    state, digest, mask = version, 2166136261, 2**64 - 1
    for _ in range(size):
        state = (state + 0x9E3779B97F4A7C15) & mask
        mixed = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & mask
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & mask
        digest = (digest ^ (mixed ^ mixed >> 31) & 255) * 16777619 % 2**32
    return digest


def test_50_kb_reach_56_nodes_and_multicast_needs_a_tenth_of_the_airtime(tmp_path):
    table = loraicn.run(INI, "Delivery", filter='$image == "firmware"', output=tmp_path, jobs=1)
    table.attrs["folder"] = tmp_path
    assert list(scalar(table, "imageDigest:last")) == [digest_of_image(2, 50_000)] * 2 * 56
    assert (table.updated == 1).all()
    assert (table.duty_cycle_load <= 1).all()
    assert table.airtime_gateway[1] < table.airtime_gateway[0] / 10
    assert ((table.update_50 < table.update_90) & (table.update_90 <= table.update_100)).all()


def test_manifest_sizes(simulate):
    table = simulate('**.scheme = ${"Ed25519", "Falcon512", "Dilithium2", "Lms"}', *SMALL)
    scalars = loraicn.scalars(table.attrs["folder"])
    assert list(scalars[scalars.name == "manifestBytes:last"].value) == [483, 1085, 2839, 5175]


def test_a_lossless_update_takes_a_slot_per_segment(simulate):
    lines = (
        "*.numNodes = 1",
        '**.slotOrder = "transmitFirst"',
        "**.campaignStart = 0s",
        "**.rebootTime = 0s",
    )
    # The notification, its acknowledgement, and then 5 segments of manifest and 6 of image.
    assert simulate(*lines, *SMALL).update_100[0] == pytest.approx((10 + 16 * 12) * SLOT, abs=0.21)


@pytest.mark.parametrize("fault", ["**.forged = true", "**.version = 1"])
def test_a_forged_or_stale_manifest_is_rejected_before_the_image_is_fetched(simulate, fault):
    table = simulate(fault, '**.scheme = "Ed25519"', *SMALL)
    assert list(scalar(table, "updateRejected:count")) == [1, 1, 1]
    assert table.updated[0] == 0
    assert scalar(table, "imageDigest:last").isna().all()


def test_a_cache_spares_the_backhaul(tmp_path):
    table = loraicn.run(INI, "Cache", output=tmp_path, settings={"*.numItems": 0}, jobs=1)
    table.attrs["folder"] = tmp_path
    without, cached = scalar(table, "packetLost:count", "core")
    assert list(table.updated) == [1, 1]
    assert cached < without / 3
