"""Whole python-ndn applications, and programs that misbehave, on the sockets of one model."""

import asyncio
import contextlib
import random
import signal
import socket
import subprocess
import sys

import pytest
from Cryptodome.PublicKey import ECC
from ndn import security
from ndn.app import NDNApp
from ndn.encoding import Component, Name
from ndn.transport.stream_face import UnixFace
from ndn.types import InterestNack, ValidationFailure
from ndn_rig import HOST, NODE, STUDY, data, interest, model_with

from loraicn.bridge.sockets.ndn import NdnServers


class Bridge:
    """Its clock moves by a tenth of a second in each turn, and no Interest expires in a test."""

    def __init__(self):
        model = model_with((HOST, NODE))
        places = model.faces.by_path({HOST: "unix:host", NODE: "unix:node"})
        self.native, self.now = model.simulation.native, 0
        self.servers = NdnServers(places, 1000, pytest.fail)

    def turn(self, count=1):
        for _ in range(count):
            self.now += 0.1
            assert self.native.step_to(self.now)
            self.servers.exchange(self.native)

    def connect(self):
        client = socket.socket(socket.AF_UNIX)
        client.connect("host")
        self.turn()
        return client


@pytest.fixture
def bridge(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bridge = Bridge()
    yield bridge
    bridge.servers.close()


def converse(bridge, dialogue):
    """Between an application at the node and one at the host."""

    async def turn():
        while True:
            bridge.turn()
            await asyncio.sleep(0)

    async def main():
        apps = [NDNApp(UnixFace(each), security.KeychainDigest()) for each in ("node", "host")]
        tasks = [asyncio.create_task(each) for each in (turn(), *(app.main_loop() for app in apps))]
        while not all(app.face.running for app in apps):
            await asyncio.sleep(0)
        try:
            await dialogue(*apps)
        finally:
            for app in apps:
                app.shutdown()
            await asyncio.gather(*tasks[1:])
            tasks[0].cancel()

    asyncio.run(asyncio.wait_for(main(), 60))


def test_a_consumer_verifies_signed_data_that_has_crossed_the_link(bridge):
    key, wrong = ECC.generate(curve="P-256"), ECC.generate(curve="P-256")

    def by(verify, secret):
        async def check(_name, signature):
            return verify(secret, signature)

        return check

    schemes = {
        "digest": (security.DigestSha256Signer(), security.sha256_digest_checker),
        "hmac": (security.HmacSha256Signer("/k", b"secret"), by(security.verify_hmac, b"secret")),
        "ecdsa": (
            security.Sha256WithEcdsaSigner("/k", key.export_key(format="DER")),
            by(security.verify_ecdsa, key.public_key()),
        ),
    }

    async def dialogue(node, host):
        for producer, consumer, prefix in ((node, host, "/up"), (host, node, "/down")):

            def answer(name, _fields, parameters, app=producer):
                signer = schemes[Name.to_str(name[1:2])[1:]][0]
                app.put_data(name, bytes(parameters) * 100, signer=signer, freshness_period=1000)

            assert await producer.register(prefix, answer)
            for scheme, (_, check) in schemes.items():
                _, meta, content = await consumer.express_interest(
                    f"{prefix}/{scheme}", b"ab", check, must_be_fresh=True, lifetime=30_000
                )
                assert (meta.freshness_period, bytes(content)) == (1000, b"ab" * 100)
            with pytest.raises(ValidationFailure):
                await consumer.express_interest(
                    f"{prefix}/ecdsa", b"c", by(security.verify_ecdsa, wrong), lifetime=30_000
                )
        assert await host.unregister("/down")
        with pytest.raises(InterestNack):
            await node.express_interest("/down/digest", lifetime=30_000)

    converse(bridge, dialogue)


def test_rubbish_is_counted_and_others_go_on(bridge):
    with bridge.connect() as vandal, bridge.connect() as polite:
        vandal.sendall(b"\x05\x02ab" + b"\x05\x02\x07\x00" + data("/long", bytes(8800)))
        bridge.turn(3)
        with contextlib.suppress(ConnectionResetError):
            assert vandal.recv(1) == b""
        for byte in interest("/nobody"):
            polite.send(bytes([byte]))
            bridge.turn()
        bridge.turn()
        assert polite.recv(1) == b"\x64"
    assert bridge.servers.counts["ndnPacketsMalformed"] == 3


def test_an_application_that_does_not_read_loses_its_packets(bridge):
    refused = interest([Component.from_bytes(bytes(8000))])
    with bridge.connect() as deaf:
        for _ in range(250):
            deaf.sendall(refused)
            bridge.turn()
        assert bridge.servers.counts["ndnPacketsReceived"] == 250
        assert bridge.servers.counts["ndnPacketsDropped"] > 50


def test_damaged_packets_at_any_time_end_nothing(bridge):
    dice, faces = random.Random(5), bridge.native.ndn_faces()
    command = "/localhost/nfd/rib/register/%68%0A%07%03%08%01a%6D%03%01%00%00"
    names = [command, "/a/b", "/n0/001/seq=1", "/h/32=RNP/a", "/reg/32=add/a", "/localhop/a"]
    seeds = [interest(each, hop_limit=9, can_be_prefix=True, lifetime=2**63) for each in names]
    seeds += [data(each, b"WAIT+1", content_type=3, freshness_period=2**63) for each in names]
    seeds += [b"\x64%c\xfd\x03\x20\x00\x50%c" % (len(each) + 6, len(each)) + each for each in seeds]
    refused = 0
    for _ in range(10_000):
        packet, face, client = bytearray(dice.choice(seeds)), dice.choice(faces), dice.randint(1, 3)
        for _ in range(dice.randrange(3)):
            packet[dice.randrange(len(packet))] = dice.choice((0, 1, 8, dice.randrange(256)))
        if dice.random() < 0.01:
            face.on_connection(client, dice.random() < 0.5)
        try:
            face.on_packet(client, bytes(packet))
        except ValueError:
            refused += 1
        if dice.random() < 0.3:
            bridge.turn()
    assert 1000 < refused < 7500


def test_the_example_runs_on_a_bridge_that_was_killed_before(tmp_path):
    def start(*words):
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = subprocess.Popen([sys.executable, *map(str, words)], cwd=tmp_path, **output)
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    for stale in ("node.sock", "host.sock"):
        socket.create_server(str(tmp_path / stale), family=socket.AF_UNIX).close()
    with contextlib.ExitStack() as stack:
        faces = ("--ndn", f"{NODE}=unix:node.sock", "--ndn", "host=unix:host.sock")
        bridge = start("-m", "loraicn", "bridge", STUDY, *faces, "--speed", 10)
        assert "items delivered" in bridge.stderr.readline()
        start(STUDY.with_name("producer.py"), "node.sock")
        output, _ = start(STUDY.with_name("consumer.py"), "host.sock").communicate(timeout=120)
        assert output.splitlines()[-1].startswith("/example/temperature/v=")
        assert output.endswith(" is 21.5 C\n")
        bridge.send_signal(signal.SIGINT)
        assert bridge.wait(60) == 0
