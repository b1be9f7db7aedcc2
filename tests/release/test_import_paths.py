"""The modules of the bridge can be imported by the paths that they had in earlier releases."""

import importlib

import pytest

NAMES = {
    "air": "Air Lockstep Signal",
    "airtime_record": "AirtimeRecord Emission since_boot",
    "clock": "Clock DriftingClock WallClock",
    "counter_clock": "CounterClock",
    "emulator": "Emulator",
    "follower": "Follower",
    "forwarders": "FORWARDERS Forwarder PowerSearch",
    "gateway_conf": "GatewayConf",
    "gateway_needs": "beacon_period require_forwarder",
    "host": "RealTimeHost quantile",
    "law": "LawfulRadio power_limit",
    "link": "GUARD Link",
    "linux": "BOARDS Board LinuxBus",
    "listening": "listen parse_address",
    "model": "BridgedModel",
    "ndn": "NdnServer NdnServers parse_address",
    "radio": "Event Modem Radio Received Sensed Sent",
    "registers": "CHIP_VERSION",
    "semtech": "FORWARDERS Forwarder PULL_DATA SAME_CHANNEL SemtechRadio TX_ERRORS",
    "setup": "RadioOptions check open_radio",
    "sx1276": "Bus Sx1276",
    "tally": "Tally",
    "timebase": "Timebase",
}


@pytest.mark.parametrize("former", NAMES)
def test_a_former_module_has_its_names(former):
    module = importlib.import_module(f"loraicn.bridge.{former}")
    assert set(NAMES[former].split()) - set(vars(module)) == set()


def test_both_paths_lead_to_one_class():
    from loraicn.bridge import radio
    from loraicn.bridge.radios.radio import Modem

    assert radio.Modem is Modem


def test_a_module_that_never_existed_is_not_found():
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("loraicn.bridge.radios.setup")
