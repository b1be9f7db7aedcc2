"""LoRaWAN with several gateways and rates, class C and multicast."""

import pytest

import loraicn
from support import ROOT, air_of, airtime, frames_of, scalar

LORAWAN = ('**.linkLayer = "lorawan"', "**.shadowing = 0dB", "*.interval = 10min")
#: A device at 10 m from one gateway, and 50 m from the other.
TWO = (
    "network = loraicn.networks.Campus",
    r'*.stations = "role,x,y\ngateway,0,0\ngateway,60,0\nnode,10,0"',
    "**.sendRegistration = false",
    "**.registerOnAssociation = true",
    "*.numItems = 50",
    *LORAWAN,
)
PUSH = '*.traffic = "push"'


def test_an_uplink_that_two_gateways_hear_counts_once(simulate):
    table = simulate(PUSH, *TWO)
    assert (table["items"][0], table.delivered[0]) == (50, 50)
    assert scalar(table, "duplicateUplink:count").sum() == 50


def test_a_realistic_device_sends_nothing_but_its_readings(simulate):
    lines = [each for each in TWO if "egist" not in each]
    table = simulate(PUSH, *lines, f"include {ROOT}/simulations/templates/realistic.ini")
    assert (table.frames_sent[0], table.lost_refused[0]) == (50, 0)


@pytest.mark.parametrize("off", [0, 1])
@pytest.mark.parametrize("traffic", ["push", "control"])
def test_either_gateway_can_do_without_the_other(simulate, off, traffic):
    lines = f'*.gateway[{off}].outages = "1s..1000d"', f'*.traffic = "{traffic}"'
    assert simulate(*lines, '**.deviceClass = "C"', *TWO).success[0] == 1


def test_the_gateway_with_the_best_link_answers(write_ini):
    frames = frames_of(write_ini(PUSH, "**.confirmed = true", *TWO))
    assert {each.station for each in frames} == {"node[0]", "gateway[0]"}


def test_a_gateway_hears_all_spreading_factors_at_once(simulate):
    lines = "*.numNodes = 6", "*.node[*].radio.spreadingFactor = 7 + parentIndex()"
    at_once = "**.gap = interval", '**.uplinkChannels = "868.1MHz"', "*.numItems = 60"
    assert simulate(PUSH, *lines, *at_once, *LORAWAN).success[0] == 1


def test_a_device_that_hears_no_downlink_goes_slower_by_itself(write_ini):
    """ADR_ACK_LIMIT is 64 and ADR_ACK_DELAY 32. The first delay restores the power."""
    lines = "**.adr = true", "*.numNodes = 1", "*.node[0].radio.x = 9km", "*.numItems = 170"
    frames = frames_of(write_ini(PUSH, *lines, *LORAWAN))
    durations = [round(each.end - each.start, 6) for each in frames]
    expected = [round(airtime(17, each), 6) for each in (7, 8, 9)]
    assert [durations.index(each) for each in expected] == [0, 129, 161]


def test_class_c_listens_its_battery_empty_in_ten_days(simulate):
    """2,800 mAh at 3.3 V, and the 38 mW of a listening board."""
    table = simulate(PUSH, '**.deviceClass = "C"', *LORAWAN)
    assert table.battery_days[0] == pytest.approx(2.8 * 3.3 / 0.038 / 24, rel=0.02)


def test_a_multicast_update_costs_no_more_downlinks_for_more_devices(simulate):
    table = simulate(
        PUSH,
        "*.numNodes = ${2, 20}",
        "**.updates = true",
        '**.image = "femto-container"',
        '**.delivery = ${"unicast", "multicast"}',
        '**.deviceClass = "C"',
        *LORAWAN,
    )
    assert list(table.updated) == [1] * 4
    few_alone, few_together, many_alone, many_together = table.airtime_gateway
    assert many_together - few_together < (many_alone - few_alone) / 2


def test_us915_answers_on_a_wide_channel_of_its_own(write_ini):
    """Uplink channel n is answered on 923.3 MHz + 0.6 MHz * (n mod 8), at 500 kHz."""
    lines = '**.region = "US915"', "**.confirmed = true", "*.numNodes = 1", "*.numItems = 40"
    air = air_of(write_ini(PUSH, *lines, *LORAWAN))
    for uplink, answer in zip(air[::2], air[1::2], strict=True):
        number = round((uplink.channel - 902.3e6) / 200e3)
        assert answer.channel == 923.3e6 + 600e3 * (number % 8)
        assert answer.end - answer.start == pytest.approx(airtime(12, hertz=500e3))


@pytest.mark.parametrize(
    ("region", "factor", "largest"),
    [("EU868", 12, 51), ("EU868", 9, 115), ("US915", 10, 11), ("US915", 9, 53), ("IN865", 7, 242)],
)
def test_a_region_limits_the_payload(write_ini, simulate, region, factor, largest):
    lines = PUSH, f'**.region = "{region}"', f"**.spreadingFactor = {factor}", *LORAWAN
    lines += "*.numNodes = 1", "*.numItems = 5"
    assert simulate(f"**.payloadSize = {largest}B", *lines).success[0] == 1
    ini = write_ini(f"**.payloadSize = {largest + 1}B", *lines)
    with pytest.raises(loraicn.InputError, match=r"ini:2: "):
        loraicn.run(ini, output=ini.with_suffix(""))
