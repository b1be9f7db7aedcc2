import pytest

from support import scalar

LINE = (
    "network = loraicn.networks.CacheTree",
    '**.popularity = "sequence"',
    "**.retransmissions = 0",
)
DIAMOND = """
import loraicn.base.Ledger;
import loraicn.icn.Wire;
import loraicn.stations.*;
network Diamond {
    submodules:
        ledger: Ledger { numItems = 50; }
        consumer: Host; producer: Host; router[3]: Router;
        wire[6]: Wire;
    connections:
        consumer.wire++ <--> wire[0].a; wire[0].b <--> router[0].wire++;
        router[0].wire++ <--> wire[1].a; wire[1].b <--> producer.wire++;
        router[0].wire++ <--> wire[2].a; wire[2].b <--> router[1].wire++;
        router[1].wire++ <--> wire[3].a; wire[3].b <--> producer.wire++;
        router[1].wire++ <--> wire[4].a; wire[4].b <--> router[2].wire++;
        router[2].wire++ <--> wire[5].a; wire[5].b <--> router[0].wire++;
}
"""


def test_routes_follow_the_cheapest_path_in_a_mesh(simulate, tmp_path, engine):
    (tmp_path / "Diamond.ned").write_text(DIAMOND)
    table = simulate(
        "network = Diamond",
        '*.consumer.app[0].typename = "Requester"',
        '*.producer.app[0].typename = "Producer"',
        '**.prefix* = "/p"',
        "**.interval = 10s",
        "*.wire[1].cost = ${direct=1, 2.5, 9}",
        "*.wire[2].cost = ${1, 1, 5 ! direct}",
        engine=engine,
    )
    assert list(table.transmissions) == [4, 6, 8]
    assert list(table.latency_mean) == pytest.approx([0.08, 0.12, 0.16], abs=1e-5)


def test_a_packet_takes_its_length_over_the_rate(simulate):
    table = simulate(*LINE, "**.datarate = 1000bps", "**.gap = 10s", "**.payloadSize = 100B")
    interest, data = 23, 122  # /h/seq=N, a nonce and a lifetime of two bytes; 100 bytes of content
    assert table.latency_mean[0] == pytest.approx(2 * (interest + data) * 8 / 1000 + 4 * 0.02)


def test_a_slow_wire_fills_its_queue(simulate):
    lines = ("*.access[0].datarate = 184bps", "**.gap = 0.5s", "**.queueCapacity = 2")
    table = simulate(*LINE, *lines, "**.payloadSize = 1B", "**.interestLifetime = 60s")
    assert table.lost_queue_full[0] == pytest.approx(250, abs=2)


def test_each_crossing_is_a_chance_of_loss(simulate):
    table = simulate(*LINE, "**.loss = 0.1", "*.numItems = 20000")
    assert table.success[0] == pytest.approx(0.9**4, abs=0.01)
    assert table.lost_link_loss[0] == table.lost_total[0]


def test_in_network_retransmission_repairs_the_hop_above(simulate):
    lines = ("*.uplink[0].loss = 0.3", "*.router[0].forwarder.hopRetransmissions = 2")
    table = simulate(*LINE, *lines, "*.numItems = 20000")
    assert table.success[0] == pytest.approx(1 - (1 - 0.7**2) ** 3, abs=0.01)


def test_contacts(simulate):
    table = simulate(
        *LINE,
        '*.uplink[0].contacts = "0s..1min, 0.1h..7min"',
        "*.uplink[0].contactPeriod = 10min",
        '*.uplink[0].whileDown = ${"drop", "store"}',
        "**.interestLifetime = 1h",
        "*.numItems = 20000",
    )
    assert list(table.success) == pytest.approx([0.2, 1], abs=0.01)
    assert table.lost_link_down[0] == table.lost_total[0]
    assert table.latency_mean[1] == pytest.approx((300**2 + 180**2) / 2 / 600, rel=0.03)


def test_a_full_pit_drops_the_new_interest_or_the_oldest(simulate):
    table = simulate(
        *LINE,
        "**.gap = 1s",
        "*.uplink[0].delay = 1.25s",
        "*.router[0].forwarder.pitCapacity = 2",
        '**.pitOverflow = ${"drop", "overwrite"}',
        "*.numItems = 300",
    )
    # Three Interests want to be pending at once. Overwriting gives each up before its Data comes.
    assert list(table.delivered) == [200, 2]
    assert list(table.lost_pit_full) == [100, 298]
    assert scalar(table, "pitSize:max", "router").max() == 2
