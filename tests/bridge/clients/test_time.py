"""Virtual time is repeatable, and real time follows the clock."""

import random
import time

import pytest

from client_rig import (
    COMMON,
    FREE,
    MS,
    QUIET,
    Raw,
    Script,
    run_clients,
    transmit,
    until_closed,
)
from support import airtime

BUSY = ('*.traffic = "push"', '**.dataVia = "cap"', "*.numNodes = 4", "*.interval = 5s")


def chatterer(name, dawdles):
    """It senses and sends at random, at times that often are those of another."""
    draw = random.Random()

    def react(script, event):
        if dawdles and len(script.events) % 20 == 0:
            time.sleep(0.002)
        if event.kind == "welcome":
            draw.seed(script.facts["seed"])
            script.plan = {each * 250 * MS: f"cad {COMMON}" for each in draw.sample(range(240), 80)}
            return f"listen {COMMON}"
        if event.kind == "cad" and event.words == ["clear"]:
            return transmit(draw.randbytes(draw.randrange(1, 60)), COMMON)
        return None

    return Script(name, react=react)


def test_a_run_is_the_same_whatever_the_clients_speed_and_order(write_ini):
    def run(names, slow, seed=0):
        clients = {name: chatterer(name, name == slow) for name in names}
        ini = write_ini(f"seed-set = {seed}", "**.frameLoss = 0.1", *BUSY)
        outcome = run_clients(ini, *clients.values(), seconds=60)
        assert outcome.total("client:framesCollided") > 10 < outcome.total("client:cadsBusy")
        events = {name: each.events for name, each in clients.items()}
        return outcome.capture, repr(outcome.scalars), events

    names = ("node[2]", "a@10,0", "node[0]", "b@0,10")
    first = run(names, None)
    assert first == run(names[::-1], "a@10,0") == run(sorted(names), "node[0]")
    assert first[0] != run(names, None, seed=1)[0]


@pytest.fixture
def bridge(serve):
    return serve("--client", "a", "--client", "b")


def test_real_time_follows_the_clock(bridge):
    """No bound here depends on how quick the machine is."""
    with bridge.connect("b 5 0") as receiver:
        receiver.send(f"listen {FREE}")
        before = time.monotonic()
        with bridge.connect("a 0 0") as sender:
            assert "mode=real" in sender.read() and "mode=real" in receiver.read()
            sender.send(f"wait {300 * MS}")
            assert sender.read()[0] == "wake"
            sender.send(transmit(b"hello"))
            kind, end, start, *_, frame = receiver.read()
            assert time.monotonic() - before >= int(end) / 1e9
            assert (kind, bytes.fromhex(frame)) == ("frame", b"hello")
            assert int(start) >= 300 * MS
            assert int(end) - int(start) == round(airtime(5) * 1e9)
            assert sender.read() == ["sent", end]
            sender.send("wait 0")
            assert int(sender.read()[1]) >= int(end)


def test_in_real_time_a_client_may_come_again_but_not_twice(bridge):
    with bridge.connect("b 5 0") as receiver:
        with bridge.connect("a 0 0") as first:
            first.read()
            with bridge.connect("b 0 0") as twin:
                assert twin.read()[2] == "name"
            first.send("nonsense")
            assert first.read()[2] == "syntax"
        receiver.read()
        receiver.send(f"listen {FREE}\nwait 0")
        receiver.read()
        with bridge.connect("a 0 0") as second:
            assert int(second.read()[1]) > 0
            second.send(transmit(b"back"))
            assert receiver.read()[-1] == b"back".hex()


def test_a_client_that_does_not_read_holds_up_nobody(write_ini):
    stream = transmit(bytes(255))

    def deaf(link):
        link.sendall(f"listen {FREE}\n".encode())
        until_closed(link)
        sender.session.stopping = True

    sender = Script("a@0,0", react=lambda _, event: event.kind in ("welcome", "sent") and stream)
    outcome = run_clients(write_ini(*QUIET), sender, Raw("deaf@5,0", deaf), speed=1000)
    assert outcome.total("client:droppedDeaf", "deaf") == outcome.total("client:dropped") == 1
