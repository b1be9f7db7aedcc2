"""A gateway and a node, each a process with the real driver on an emulated chip."""

import json
import signal

import pytest

import loraicn
from loraicn.bridge.radios.sx1276.air import Signal
from support import ROOT, cli

INI = ROOT / "simulations/bridge/omnetpp.ini"
NODE = ("--station", "site[0].node[0]", "--clock-offset", "1234.567", "--clock-drift", "40")


@pytest.fixture
def pair(start_bridge, tmp_path):
    def run(config, *options, gateway=()):
        common = ("--radio", "emulated", "--lockstep", "2", *options)
        processes = [
            start_bridge("gateway", config, *gateway, *common),
            start_bridge("node", config, *NODE, *common),
        ]
        for process in processes:
            assert process.wait(200) == 0, process.stderr.read()
        return [loraicn.export(tmp_path / name).iloc[0] for name in ("gateway", "node")]

    return run


def figure(folder, name):
    return loraicn.scalars(folder).set_index("name").value[name]


@pytest.mark.parametrize("config", ["Pull", "Push"])
def test_they_do_as_the_simulation_does(pair, config, tmp_path):
    gateway, node = pair(config, "--set", "*.numItems=150", "--duration", "4000")
    simulated = loraicn.run(
        INI, config, output=tmp_path / "pure", settings={"*.numItems": 150}
    ).iloc[0]
    assert figure(tmp_path / "gateway", "registeredNodes:last") == 1
    assert gateway.delivered >= 0.99 * 150
    latency = gateway.latency_mean + (node.latency_mean if config == "Push" else 0)
    assert latency == pytest.approx(simulated.latency_mean, rel=0.10)
    # 40 ppm over a beacon interval of 7.86 s, until the node has learned the rate.
    assert figure(tmp_path / "node", "beaconError:max") == pytest.approx(40e-6 * 7.864, rel=0.05)
    assert figure(tmp_path / "node", "beaconError:p50") < 1e-5
    assert figure(tmp_path / "gateway", "ackTurnaround:max") < 0.086


def test_a_node_finds_its_gateway_again_after_an_outage(pair, tmp_path):
    outage = ("--set", '**.gateway.outages="100s..200s"', "--set", "warmup-period=260s")
    gateway, _ = pair("Pull", "--set", "*.numItems=30", "--duration", "900", gateway=outage)
    assert figure(tmp_path / "node", "beaconSearches") >= 2
    assert (gateway.success, gateway["items"] > 10) == (1, True)


def test_the_firmware_profile_on_the_air(pair, tmp_path):
    gateway, _ = pair("Riot", "--set", "*.numItems=3", "--duration", "700")
    assert gateway.delivered == 3
    capture = next(tmp_path.glob("gateway/*.pcap")).read_bytes()
    # openDSME's beacon: to everyone in PAN 0x23 from address 0, with BO 5 and SO 3.
    assert bytes.fromhex("2300ffff000035c80005") in capture
    assert bytes.fromhex("07080803726567080131") in capture  # /reg/1
    assert bytes.fromhex("070608013108013214001504") in capture  # Data /1/2, empty MetaInfo
    lines = (tmp_path / "results/air/frames").read_text().splitlines()
    assert {Signal(*json.loads(line)).framing[0] for line in lines} == {0x17}


def test_the_duty_cycle_holds_whatever_the_study_says(pair):
    lax = ('**.dutyCycle="report"', '**.subBands="860-870MHz 100%"', "**.gap=4s", "*.numItems=800")
    gateway, _ = pair(
        "Pull", *(word for each in lax for word in ("--set", each)), "--duration", "2200"
    )
    assert gateway.duty_cycle == pytest.approx(0.01, rel=0.005)
    assert gateway.duty_cycle_load <= 1


def test_ctrl_c_leaves_results(start_bridge, tmp_path):
    process = start_bridge("out", "Pull", "--radio", "emulated")
    assert "items delivered" in process.stderr.readline()
    process.send_signal(signal.SIGINT)
    assert process.wait(20) == 0
    assert list(loraicn.export(tmp_path / "out").status) == ["ok"]
    assert next(tmp_path.glob("out/*.pcap")).stat().st_size >= 24


def test_check(tmp_path):
    result = cli("bridge", "--check", "--radio", "emulated", "--lockstep", "1", cwd=tmp_path)
    assert (result.returncode, result.stdout.count("ok  ")) == (0, 4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-c Pull --radio semtech-udp --eui 0102030405060708", "hears one channel"),
        ("-c OneChannel --radio semtech-udp", "needs --eui"),
        (
            "-c OneChannel --radio semtech-udp --eui 0102030405060708 --set **.cadSymbols=8",
            "has no CAD",
        ),
        (
            "-c OneChannel --radio semtech-udp --eui 0102030405060708"
            " --set **.channelDiversity=hopping",
            "cannot hop",
        ),
        (
            "-c OneChannel --radio semtech-udp --eui 0102030405060708 --forwarder esp-1ch",
            "always 0x34",
        ),
        (
            "-c OneChannel --radio semtech-udp --eui 0102030405060708 --forwarder single-chan",
            "cannot transmit",
        ),
        (
            "-c Pull --radio emulated --set **.gtsChannel=915MHz --set **.subBands='900-930MHz_9%'",
            "subBands",
        ),
        ("-c Pull --station site[0].gatewy", "did you mean site[0].gateway"),
    ],
)
def test_refusals(options, message, tmp_path):
    result = cli(
        "bridge",
        INI,
        *(word.replace("_", " ").replace("'", '"') for word in options.split()),
        cwd=tmp_path,
    )
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr
    assert not (tmp_path / "results/bridge").exists()
