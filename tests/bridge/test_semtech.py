import base64
import json
import signal
import socket
import subprocess

import pytest
from stock_gateway import CHANNEL, EUI, rxpk
from strangers import with_fcs

import loraicn
from loraicn import _native
from loraicn.bridge.radios.radio import Modem, Sent
from loraicn.bridge.radios.semtech.counter_clock import CounterClock
from loraicn.bridge.radios.semtech.datagrams import TX_ERRORS
from loraicn.bridge.radios.semtech.forwarders import FORWARDERS
from loraicn.bridge.radios.semtech.server import SemtechRadio
from support import ROOT


@pytest.mark.needs("cargo")
def test_the_semtech_udp_crate_registers_a_node_through_the_bridge(start_bridge, tmp_path):
    target = ROOT / "build/forwarder"
    manifest = ROOT / "tests/bridge/forwarder/Cargo.toml"
    subprocess.run(
        ["cargo", "build", "-q", "--manifest-path", manifest, "--target-dir", target], check=True
    )
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    options = ("--radio", "semtech-udp", "--listen", address, "--eui", EUI.hex(), "--lead", "0.3s")
    bridge = start_bridge(
        "out", "OneChannel", *options, "--duration", "90", "--set", "**.beaconOrder=2"
    )
    bridge.stderr.readline()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        ["timeout", "80", target / "debug/forwarder", address], **pipes
    ) as client:
        downlinks = (json.loads(line) for line in client.stdout)
        beacon = next(downlinks)
        assert (beacon["imme"], beacon["ipol"], base64.b64decode(beacon["data"])[:2]) == (
            True,
            False,
            b"\x40\xa8",
        )
        interest = _native.encode_interest("/reg/n0/001", 1, float("inf"))
        uplink = with_fcs(bytes.fromhex("41a807230000000100") + interest)
        print(json.dumps(rxpk(uplink, 2**32 - 1000)), file=client.stdin, flush=True)
        answer = next(each for each in downlinks if b"ACK\0" in base64.b64decode(each["data"]))
        assert 0.2e6 < answer["tmst"] < 10e6
        client.stdin.close()
    bridge.send_signal(signal.SIGTERM)
    assert bridge.wait(20) == 0
    figures = loraicn.scalars(tmp_path / "out").set_index("name").value
    assert figures["uplinks"] == figures["registeredNodes:last"] == 1
    assert "datagramsMalformed" not in figures


class Bench:
    """A gateway's socket opposite the radio, on a clock that the test moves."""

    def __init__(self, forwarder="reference"):
        self.radio = SemtechRadio(("127.0.0.1", 0), [EUI], FORWARDERS[forwarder], Modem(), CHANNEL)
        self.radio.clock, self.time, self.tokens = self, 1000.0, 0
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(5)

    def now(self):
        return self.time

    def send(self, datagram):
        self.socket.sendto(datagram, self.radio.socket.getsockname())
        return self.radio.poll(self.time + 1)

    def push(self, content, eui=EUI):
        self.tokens += 1
        return self.send(
            b"\2" + self.tokens.to_bytes(2) + b"\0" + eui + json.dumps(content).encode()
        )

    def downlink(self, order, delay=0.1, size=10):
        self.send(b"\2ab\2" + EUI)
        self.radio.load(order, b"\x41" * size, CHANNEL, 14, self.time + delay)

    def txpk(self):
        while (datagram := self.socket.recv(4096))[3] != 3:
            pass
        return datagram[1:3], json.loads(datagram[4:])["txpk"]


def test_wrap_and_restart():
    bench = Bench()
    bench.push({"rxpk": [rxpk(b"a", 2**32 - 50_000)]})
    bench.downlink(1)
    assert bench.txpk()[1]["tmst"] == 50_000
    bench.time += 2.03
    (event,) = (each for each in bench.push({"rxpk": [rxpk(b"b", 1_950_000)]}) if len(each) > 2)
    assert event.end == pytest.approx(1002.0, abs=0.031)
    bench.time += 60
    bench.push({"rxpk": [rxpk(b"c", 3_000_000)]})
    bench.downlink(2)
    assert bench.txpk()[1]["tmst"] == 3_100_000
    assert (bench.radio.counts["counterWraps"], bench.radio.counts["gatewayRestarts"]) == (1, 1)


def test_drift_is_followed_through_network_jitter():
    clock = CounterClock()
    for step in range(64):
        time = 30.0 * step
        clock.observe(round(time * (1 + 50e-6) * 1e6) % 2**32, time + 0.002 + 0.02 * (step * 7 % 4))
    assert clock.tmst_at(2100) == pytest.approx((2100 - 0.002) * (1 + 50e-6) * 1e6, abs=1000)


def test_lost_duplicated_malformed_and_foreign_datagrams_are_counted():
    bench = Bench()
    bench.push({"stat": {"rxfw": 0}})
    assert len(bench.push({"rxpk": [rxpk(b"a", 5)]})) == 1
    bench.tokens -= 1
    assert bench.push({"rxpk": [rxpk(b"a", 5)]}) == []
    bench.push({"stat": {"rxfw": 3}})
    assert bench.push({"rxpk": [rxpk(b"b", 9)]}, eui=bytes(8)) == []
    for junk in (
        b"",
        b"\2a",
        b"\7ab\0" + EUI,
        b"\2ab\0" + EUI + b"{",
        b"\2ab\0" + EUI + b"[" * 5000,
    ):
        bench.send(junk)
    for content in (
        [],
        {"rxpk": [{}]},
        {"rxpk": [rxpk(b"a", -1)]},
        {"rxpk": [rxpk(b"a", 1) | {"data": "?"}]},
    ):
        bench.push(content)
    bench.downlink(1)
    bench.time += 40
    assert bench.radio.poll(0) == [Sent(1, 1000.1)]
    assert dict(bench.radio.counts) == {
        "uplinks": 1, "datagramsDuplicated": 1, "uplinksLost": 2, "datagramsFromStrangers": 1,
        "datagramsMalformed": 9, "keepAlives": 1, "downlinks": 1, "downlinksUnconfirmed": 1,
        "gatewayTimeouts": 1,
    }  # fmt: skip


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("error", TX_ERRORS)
def test_tx_ack_errors(error):
    bench = Bench()
    bench.push({"rxpk": [rxpk(b"a", 5)]})
    bench.downlink(7)
    bench.time += 0.08  # too late for another try
    body = json.dumps({"txpk_ack": {"error": error}}).encode()
    assert bench.send(b"\2" + bench.txpk()[0] + b"\5" + EUI + body) == [Sent(7, None)]
    assert bench.radio.counts[f"txError:{error}"] == 1


def test_the_quirks_of_the_esp_forwarder():
    bench = Bench("esp-1ch")
    bench.push({"rxpk": [rxpk(b"a", 5)]})
    bench.downlink(1)
    assert bench.send(b"\2" + bench.txpk()[0] + b"\5" + bytes(8)) == [Sent(1, 1000.1)]
    bench.downlink(2, size=100)
    bench.downlink(3, delay=0.01)
    assert (bench.radio.counts["downlinksTooLong"], bench.radio.counts["framesLate"]) == (1, 1)
