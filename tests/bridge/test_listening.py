import socket
from pathlib import Path

import pytest

from loraicn.bridge.sockets.listening import listen
from loraicn.errors import InputError


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_socket_of_a_killed_process_is_replaced():
    socket.create_server("s", family=socket.AF_UNIX).close()
    assert Path("s").is_socket()
    with listen("unix:s", "--ndn") as listener, socket.socket(socket.AF_UNIX) as client:
        client.connect("s")
        listener.accept()[0].close()
    assert not Path("s").exists()


def test_a_live_socket_is_kept_and_sees_no_client():
    with listen("unix:s", "--ndn") as first:
        with pytest.raises(InputError, match="another process"), listen("unix:s", "--ndn"):
            pass
        assert Path("s").is_socket()
        with pytest.raises(BlockingIOError):
            first.accept()


def test_a_file_is_kept():
    Path("s").write_text("mine")
    with pytest.raises(InputError, match="no socket"), listen("unix:s", "--ndn"):
        pass
    assert Path("s").read_text() == "mine"


def test_tcp_is_on_loopback_and_binds_again_at_once():
    with listen("tcp:0", "--ndn") as first, socket.create_connection(first.getsockname()):
        host, port = first.getsockname()
        first.setblocking(True)
        first.accept()[0].close()
    with listen(f"tcp:{port}", "--ndn") as second:
        assert second.getsockname() == ("127.0.0.1", port) == (host, port)


@pytest.mark.parametrize("address", ["udp:1", "unix:", "tcp:x", "unix:no/such/folder", "6363"])
def test_a_bad_address_is_refused(address):
    with pytest.raises(InputError), listen(address, "--ndn"):
        pass
