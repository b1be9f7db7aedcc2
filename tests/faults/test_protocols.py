"""Signatures, host-centric protocols and updates work on every network and link layer."""

import pytest

from fault_studies import ALOHA, CAMPUS, INTERNET, LORAWAN, UPDATE, traffic
from support import airtime, frames_of, scalar

ED25519 = '**.scheme = "Ed25519"'
SIGNATURE, SIGNING, VERIFYING = 64, 0.017, 0.040
LATE = "**.startTime = 1h"


def longest_frame(ini, station):
    frames = [each for each in frames_of(ini) if each.start > 3600 and each.station == station]
    return max(each.size for each in frames if "beacon" not in each.label.lower())


@pytest.mark.parametrize("protocol", ["coap", "coap-dtls", "coap-oscore", "mqtt-sn"])
def test_behind_a_gateway_a_reading_has_the_frame_that_it_has_in_a_star(
    write_ini, simulate, protocol
):
    lines = [f'**.protocol = "{protocol}"', LATE, *traffic("push", nodes=2)]
    assert simulate(INTERNET, *lines).success[0] == 1
    sizes = [longest_frame(write_ini(*each, *lines), "node[0]") for each in ([INTERNET], [])]
    assert sizes[0] == sizes[1]


@pytest.mark.parametrize(
    ("protocol", "header"),
    # RFC 7252: header, token, a path of one option and the payload marker. MQTT-SN: PUBLISH.
    [("ndn", 0), ("coap", 4 + 2 + (1 + 3) + 1), ("mqtt-sn", 7)],
)
def test_headers_take_airtime_over_lorawan(write_ini, protocol, header):
    lines = [f'**.protocol = "{protocol}"', "**.ipHeaderSize = 0B", "**.resourceSize = 3B"]
    ini = write_ini(*lines, LORAWAN, LATE, "**.payloadSize = 10B", *traffic("notification"))
    frame = [each for each in frames_of(ini) if each.station == "node[0]"][-20:]
    longest = max(frame, key=lambda each: each.size)
    # LoRaWAN 1.0 adds MHDR, FHDR, FPort and MIC.
    assert longest.size == 1 + 7 + 1 + header + 10 + 4
    assert longest.end - longest.start == pytest.approx(airtime(longest.size))


@pytest.mark.parametrize(
    ("pattern", "sender"), [("notification", "node[0]"), ("control", "gateway")]
)
def test_an_interest_with_a_payload_carries_a_signature(write_ini, pattern, sender):
    lines = [LATE, '**.interestVia = "cfp"', *traffic(pattern)]
    plain, signed = (longest_frame(write_ini(*each, *lines), sender) for each in ([], [ED25519]))
    assert signed - plain == 2 + SIGNATURE


def test_an_interest_that_only_asks_carries_none(write_ini):
    lines = [LATE, *traffic("pull")]
    assert longest_frame(write_ini(ED25519, *lines), "gateway") == longest_frame(
        write_ini(*lines), "gateway"
    )


@pytest.mark.parametrize(
    ("lines", "seconds"),
    [
        # Each of these is answered with an ACK, which is Data and so is signed.
        (traffic("notification"), SIGNING + VERIFYING),
        (traffic("control"), VERIFYING + SIGNING),
        ([INTERNET, *traffic("control")], VERIFYING + SIGNING),
        ([INTERNET, *traffic("fetch")], VERIFYING),
        ([INTERNET, "*.numSites = 2", *traffic("peer")], SIGNING + VERIFYING),
        (
            [
                "*.node[0].numExtraApps = 1",
                '*.node[0].extraApp[0].typename = "Producer"',
                '*.node[0].extraApp[0].prefix = "/001/extra"',
                '*.gateway.app.prefixes = "/001/extra"',
                *traffic("pull"),
            ],
            SIGNING,
        ),
    ],
    ids=["notification", "command", "command of a host", "Data of a host", "peer", "extra"],
)
def test_nodes_pay_for_each_item(simulate, lines, seconds):
    table = simulate(ED25519, LATE, "warmup-period = 1h", "*.interval = 1h", *lines)
    assert table.success[0] == 1
    assert scalar(table, "cryptoTime:sum", "node").sum() == pytest.approx(20 * seconds)


@pytest.mark.parametrize(
    "lines",
    [[ALOHA], [LORAWAN], [INTERNET], [INTERNET, "*.numSites = 2"], [CAMPUS], [INTERNET, ED25519]],
    ids=["ALOHA", "class A", "Internet", "two sites", "Campus", "signed"],
)
def test_an_update_reaches_every_node(simulate, lines):
    table = simulate(*lines, *UPDATE, *traffic("push", nodes=3, items=3, interval="100s"))
    assert table.updated[0] == 1
    assert table.update_100[0] <= table.run_length[0] - 600
