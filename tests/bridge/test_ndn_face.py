import asyncio
import signal
import socket

import pytest
from ndn.app import NDNApp
from ndn.encoding import (
    ContentType,
    InterestParam,
    MetaInfo,
    Name,
    make_data,
    make_interest,
    parse_data,
    parse_interest,
)
from ndn.security import KeychainDigest
from ndn.transport.stream_face import UnixFace
from ndn.types import InterestNack

import loraicn

QUIET = ("--set", "*.host.numApps=0")


def wait_for(seconds, process):
    """Until the model has reached that time."""
    while int(process.stderr.readline().split()[0]) < seconds:
        pass


def test_a_python_ndn_application_fetches_a_reading_by_way_of_wait(start_bridge, tmp_path):
    bridge = start_bridge("out", "Pull", "--ndn", "unix:ndn.sock", "--speed", "2", *QUIET)
    wait_for(15, bridge)
    app, answers = NDNApp(UnixFace(str(tmp_path / "ndn.sock")), KeychainDigest()), []

    async def fetch():
        try:
            with pytest.raises(InterestNack):
                await app.express_interest("/n0/999/seq=1")
            while not answers or answers[-1][0] == ContentType.NACK:
                _, meta, content = await app.express_interest("/n0/001/seq=1")
                answers.append((meta and meta.content_type, bytes(content)))
                await asyncio.sleep(float(bytes(content)[5:-1] or 0) / 2)
        finally:
            app.shutdown()

    app.run_forever(after_start=fetch())
    assert answers[0][1].startswith(b"WAIT+")
    assert answers[-1][1] == bytes(4)
    with socket.socket(socket.AF_UNIX) as vandal:
        vandal.connect(str(tmp_path / "ndn.sock"))
        vandal.sendall(b"\x05\x02ab\x05\xfe\xff\xff\xff\xff")
        assert vandal.recv(1) == b""
    bridge.send_signal(signal.SIGINT)
    assert bridge.wait(20) == 0
    assert loraicn.scalars(tmp_path / "out").set_index("name").value["ndnPacketsMalformed"] == 2
    assert not (tmp_path / "ndn.sock").exists()


def test_the_firmwares_names_over_tcp(start_bridge):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = (
        "*.traffic=push",
        "**.servedPrefixes=/h",
        "**.gap=200s",
        "**.gateway.app.retransmitAfter=100s",
        "**.gateway.app.interestLifetime=100s",
    )
    options = (word for each in settings for word in ("--set", each))
    bridge = start_bridge("out", "Riot", "--ndn", f"tcp:{port}", "--speed", "60", *QUIET, *options)
    bridge.stderr.readline()
    with socket.create_connection(("127.0.0.1", port), timeout=60) as client:

        def ask(uri):
            client.sendall(make_interest(uri, InterestParam(nonce=1)))
            name, _, content, _ = parse_data(client.recv(4096))
            return Name.to_str(name), bytes(content)

        assert Name.to_str(parse_interest(client.recv(4096))[0]) == "/RNP/1/0"
        assert ask("/RPT/1/0") == ("/RPT/1/0", bytes(4))
        client.sendall(make_data("/RNP/1/0", MetaInfo(), b"ACK\0"))
        assert ask("/1/77") == ("/1/77", b"WAIT+32\0\0\0\0\0")
        assert ask("/9/1") == ("/9/1", b"NCK" + bytes(9))
