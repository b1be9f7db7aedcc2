"""A channel between two stations does what it says, and any other is refused or left to OMNeT++."""

import pytest

import loraicn
from loraicn import InputError
from loraicn.engines.simulation import Simulation
from loraicn.errors import UnsupportedError
from support import network_of
from two_hosts import DIRECT, THROUGH_A_WIRE, write_two_hosts

FAMILY = """import loraicn.base.Ledger; import loraicn.stations.*;
network Net {
    parameters: double step @unit(s) = default(10ms);
    types:
        channel Slow extends ned.DatarateChannel { delay = default(1s); }
    submodules:
        ledger: Ledger { numItems = 20; }
        a: Host { app[0].typename = "Requester"; app[0].prefixes = "/b"; **.interval = 5s; }
        r[3]: Router;
        b: Host { app[0].typename = "Producer"; app[0].prefix = "/b"; }
    connections:
        a.wire++ <--> access: Slow <--> r[0].wire++;
        for i = 1..2 { r[i - 1].wire++ <--> { delay = i * parent.step; } <--> r[i].wire++; }
        r[2].wire$o++ --> b.wire$i++;
        r[2].wire$i++ <-- b.wire$o++;
}
"""
PAIRS = """import loraicn.base.Ledger; import loraicn.stations.Host;
module Pair {
    parameters: double distance @unit(s);
    submodules:
        a: Host { app[0].typename = "Requester"; app[0].prefixes = "/b"; **.gap = 5s; }
        b: Host { app[0].typename = "Producer"; app[0].prefix = "/b"; }
    connections: a.wire++ <--> { delay = parent.distance; } <--> b.wire++;
}
network Net {
    submodules:
        ledger: Ledger { numItems = 60; }
        pair[6]: Pair { distance = index < 3 ? 0.1s : 0.3s; }
}
"""


def run(ini, engine="embedded"):
    return loraicn.run(ini, output=ini.parent / engine, jobs=1, engine=engine).iloc[0]


def test_delays_add_up_along_the_path(tmp_path, engine):
    ini = write_two_hosts(tmp_path, "", "**.access.delay = 300ms", "*.step = 20ms")
    (tmp_path / "net.ned").write_text(FAMILY)
    assert run(ini, engine).latency_mean == pytest.approx(2 * (0.3 + 0.02 + 0.04))
    modules = set(loraicn.scalars(tmp_path / engine).module)
    assert {"Net.a_r0", "Net.r0_r1", "Net.r1_r2", "Net.b_r2"} <= modules


def test_each_element_of_a_vector_has_its_own_channel(tmp_path, engine):
    ini = write_two_hosts(tmp_path, "", "**.interval = 5s")
    (tmp_path / "net.ned").write_text(PAIRS)
    assert run(ini, engine).latency_mean == pytest.approx(0.1 + 0.3)


def test_half_the_rate_doubles_the_time_of_sending(tmp_path):
    channel = DIRECT.format("ned.DatarateChannel { delay = 0.1s; }")
    # With even gaps, no packet waits for another.
    ini = write_two_hosts(tmp_path, channel, "**.gap = 5s", "**.datarate = ${4, 8}kbps")
    slow, fast = loraicn.run(ini, output=tmp_path / "out", jobs=1).itertuples()
    # The names and the content alone have more than 20 bytes.
    assert fast.latency_mean - 0.2 > 20 * 8 / 8000
    assert slow.latency_mean - 0.2 == pytest.approx(2 * (fast.latency_mean - 0.2))


def lossy(tmp_path, channel):
    ini = write_two_hosts(tmp_path, DIRECT.format(channel), "**.retransmissions = 0")
    ned = tmp_path / "net.ned"
    ned.write_text(ned.read_text().replace("numItems = 20", "numItems = 2000"))
    return ini


def test_the_interest_and_the_data_must_both_get_through(tmp_path):
    assert run(lossy(tmp_path, "{ per = 0.2; }")).success == pytest.approx(0.8**2, abs=0.035)


@pytest.mark.omnetpp
def test_both_hosts_lose_the_same_packets(tmp_path):
    ini = lossy(tmp_path, "{ per = 0.1; ber = 0.001; datarate = 1kbps; delay = 50ms; }")
    ours, theirs = run(ini), run(ini, "omnetpp")
    assert 0.3 < ours.success < 0.7
    assert (ours.success, ours.latency_mean) == pytest.approx((theirs.success, theirs.latency_mean))


def test_a_sweep_of_a_channel_is_not_taken_for_idle(tmp_path, recwarn):
    ini = write_two_hosts(
        tmp_path, DIRECT.format("ned.DelayChannel"), "**.channel.delay = ${1, 2}s"
    )
    table = loraicn.run(ini, output=tmp_path / "out", jobs=1)
    assert list(table.latency_mean) == pytest.approx([2, 4])
    assert not recwarn.list


@pytest.mark.parametrize(
    ("connections", "line", "message"),
    [
        (THROUGH_A_WIRE.format("{ datarate = 1kbps; }"), "", "ned:9: .*datarate is modelled only"),
        (THROUGH_A_WIRE.format("Lossy"), "", "ned:9: .*ber is modelled only"),
        (DIRECT.format("{ delay = uniform(0s, 1s); }"), "", "ned:9: .*cannot be random"),
        (DIRECT.format("{ disabled = true; }"), "", "ned:9: .*disabled channel"),
        (DIRECT.format("{ dealy = 1s; }"), "", "ned:9: .*did you mean delay"),
        (DIRECT.format("Lossy"), "**.channel.per = 2", "ini:3: .*from 0 to 1"),
        (
            DIRECT.format("Lossy"),
            "*.a.wire$o[0].channel.delay = 1s",
            "ini:3: .*differ by direction",
        ),
        ("a.wire$o++ --> b.wire$i++;", "", "ned:9: .*none that leads back"),
    ],
)
def test_what_is_not_modelled_is_refused_with_its_line(tmp_path, connections, line, message):
    with pytest.raises(InputError, match=message) as caught:
        Simulation(network_of(write_two_hosts(tmp_path, connections, line)))
    assert not isinstance(caught.value, UnsupportedError)


def test_a_delay_beside_a_wire_is_left_to_omnetpp(tmp_path):
    ini = write_two_hosts(tmp_path, THROUGH_A_WIRE.format("{ delay = 10ms; }"))
    with pytest.raises(UnsupportedError, match=r"net\.ned:9: .*two forwarders"):
        Simulation(network_of(ini))
