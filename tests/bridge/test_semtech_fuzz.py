"""No datagram on the packet forwarder's port ends the bridge."""

import base64
import json
import math
import random
import signal
import socket
from collections import Counter

import pytest
from stock_gateway import CHANNEL, EUI, rxpk

import loraicn
from loraicn.bridge.radios.radio import Modem, Received, Sent
from loraicn.bridge.radios.semtech.datagrams import TX_ERRORS
from loraicn.bridge.radios.semtech.forwarders import FORWARDERS
from loraicn.bridge.radios.semtech.server import SemtechRadio

ODD = [
    None, True, -1, 0, 2**32 - 1, 2**32, 10**400, -(10**400), 1e308, 0.5, math.nan, math.inf,
    -math.inf, "", "?", "NaN", "\ud800", "é" * 300, "QQ", [], [[]], [1], {}, {"a": 1},
    base64.b64encode(bytes(256)).decode(),
]  # fmt: skip


def spoil(rng, fields):
    for key in rng.sample(list(fields), rng.choice([0, 0, 1, 2])):
        fields[key] = rng.choice(ODD)
        if rng.random() < 0.2:
            del fields[key]
    return fields


def datagram(rng, counter, token):
    kind = rng.choice([0, 0, 0, 0, 2, 5, 5, rng.randrange(256)])
    if kind == 5:
        answer = {"error": rng.choice(["NONE", *TX_ERRORS]), "warn": "TX_POWER", "value": 14}
        content = {"txpk_ack": spoil(rng, answer), "other": 0}
    else:
        packets = [
            rxpk(rng.randbytes(rng.choice([0, 1, 5, 30, 255])), (counter + shift) % 2**32)
            for shift in rng.choices([0, 0, -999_000, 999_000, 2**31], k=rng.choice([1, 1, 3, 20]))
        ]
        status = spoil(rng, {"rxfw": rng.randrange(9), "rxnb": 0})
        content = {"rxpk": [spoil(rng, each) for each in packets], "stat": status}
    body = json.dumps(spoil(rng, content) if rng.random() < 0.9 else rng.choice(ODD)).encode()
    whole = bytearray([rng.choice([1, 2, 2]), *token, kind]) + EUI + body
    match rng.randrange(12):
        case 0:
            del whole[rng.randrange(len(whole)) :]
        case 1:
            whole[rng.randrange(len(whole))] = rng.randrange(256)
        case 2:
            whole[12:] = rng.choice([b"[" * 20_000, b"9" * 5000, rng.randbytes(40), b""])
    return bytes(whole)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("forwarder", ["reference", "sx1302", "esp-1ch"])
def test_the_radio_gives_only_sound_events(forwarder):
    rng, events, token, now = random.Random(forwarder), [], b"ab", 1000.0
    radio = SemtechRadio(
        ("127.0.0.1", 0), [EUI], FORWARDERS[forwarder], Modem(), CHANNEL, beacon_period=3.0
    )
    radio.clock.now = lambda: now
    with socket.socket(type=socket.SOCK_DGRAM) as gateway, radio.socket:
        gateway.connect(radio.socket.getsockname())
        for order in range(1000):
            now += rng.choice([0, 0, 0.001, 0.2, 0.2, 3, 5000 * (order % 50 == 0)])
            radio.load(order, rng.choice([b"\x40beacon", b"\x41data"]), CHANNEL, 14, now + 0.07)
            try:
                while True:
                    answer = gateway.recv(4096, socket.MSG_DONTWAIT)
                    token = answer[1:3] if answer[3] == 3 else token
            except BlockingIOError:
                sent = datagram(rng, round(now * 1e6), token)
            for _ in range(rng.choice([1, 1, 2])):
                gateway.send(sent)
                events += [(now, each) for each in radio.poll(now)]
        now += 100
        events += [(now, each) for each in radio.poll(now)]
    answered = Counter(each.order for _, each in events if isinstance(each, Sent))
    assert answered == dict.fromkeys(range(1000), 1)
    for time, each in events:
        if isinstance(each, Received):
            assert len(each.frame) <= 255
            assert time - 5 < each.end <= time + 1e-6
            assert abs(each.rssi) + abs(each.snr) < 1000
    assert max(radio.counts.values()) < 2**53
    for name in ("uplinks", "downlinks", "datagramsMalformed", "gatewayRestarts"):
        assert radio.counts[name] > 50, name


def test_the_bridge_outlives_them_and_a_kill(start_bridge, tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        address = probe.getsockname()
    options = ("--radio", "semtech-udp", "--eui", EUI.hex(), "--listen")

    def start(name):
        bridge = start_bridge(name, "OneChannel", *options, f"127.0.0.1:{address[1]}")
        assert any("items delivered" in line for line in bridge.stderr)
        return bridge

    first = start("first")
    rival = start_bridge("rival", "OneChannel", *options, "127.0.0.1:0")
    assert rival.wait(60) == 2
    assert f"in use by another bridge, process {first.pid};" in rival.stderr.read()
    first.kill()
    first.wait()
    bridge, rng = start("second"), random.Random(1)
    with socket.socket(type=socket.SOCK_DGRAM) as gateway:
        gateway.connect(address)
        gateway.settimeout(30)
        for step in range(300):
            gateway.send(datagram(rng, 2**32 - 150_000 + 1000 * step, b"ab"))
            gateway.send(b"\2ok\2" + EUI)
            while gateway.recv(4096) != b"\2ok\4":
                pass
    bridge.send_signal(signal.SIGTERM)
    assert bridge.wait(30) == 0, bridge.stderr.read()
    figures = loraicn.scalars(tmp_path / "second").set_index("name").value
    assert min(figures["datagramsMalformed"], figures["uplinks"]) > 50
