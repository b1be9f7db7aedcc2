import itertools

import pytest

from support import SYMBOL, frames_of, scalar

WAN = ('**.linkLayer = "lorawan"', "*.numNodes = 1", "**.shadowing = 0dB")


def test_an_acknowledgement_comes_in_the_first_window_or_else_the_second(write_ini):
    frames = frames_of(
        write_ini(
            '*.traffic = "push"',
            "**.confirmed = true",
            '**.dutyCycle = "enforce"',
            '*.gateway.radio.subBands = "865-868.6MHz 0.02%, 869.4-869.65MHz 10%"',
            "*.numItems = 40",
            *WAN,
        )
    )
    assert {(frame.station, frame.size) for frame in frames} == {
        ("node[0]", 13 + 4),
        ("gateway", 12),
    }
    delays = [
        round(ack.start - up.end, 4) for up, ack in zip(frames[::2], frames[1::2], strict=True)
    ]
    # 0.72 s an hour are 17 acknowledgements of 41.2 ms.
    assert delays[:18] == [1] * 17 + [2]


def test_an_unanswered_confirmed_uplink_goes_eight_times_and_counts_once(simulate):
    lines = ("*.gateway.radio.transmitPower = -30dBm", "**.spacing = 20m", "*.interval = 1h")
    table = simulate('*.traffic = "push"', "**.confirmed = true", *lines, *WAN)
    assert scalar(table, "airtime:count", "node").item() == 8 * 500
    assert scalar(table, "replySent:count", "node[0].mapping").item() == table.delivered[0] == 500


def test_class_a_waits_for_an_uplink(simulate):
    table = simulate("*.interval = 2h", "**.pollInterval = 200s", "*.numItems = 2000", *WAN)
    assert table.success[0] == 1
    assert table.latency_mean[0] == pytest.approx(100, rel=0.05)


@pytest.mark.parametrize("periodicity", [2, 5])
def test_class_b_waits_for_a_ping_slot(simulate, periodicity):
    period = 0.96 * 2**periodicity
    lines = ('**.deviceClass = "B"', f"**.pingPeriodicity = {periodicity}", "*.interval = 1h")
    table = simulate(*lines, "*.numItems = 2000", *WAN)
    # Across a beacon, the gap is a period, 5.12 s, and the difference of two uniform offsets.
    squares = (122.88 / period - 1) * period**2 + (period + 5.12) ** 2 + period**2 / 6
    assert table.success[0] == 1
    assert table.latency_mean[0] == pytest.approx(squares / 2 / 128 + 0.1, rel=0.05)
    per_beacon = 122.88 / period * 8 * SYMBOL + 0.051456
    listening = scalar(table, "listenTime:last", "node").item()
    assert listening == pytest.approx(
        per_beacon * table.run_length[0] / 128 + 2000 * 0.05, rel=0.02
    )


@pytest.mark.parametrize("device_class", "AB")
def test_confirmed_downlinks_survive_losses(simulate, device_class):
    lines = (f'**.deviceClass = "{device_class}"', "**.frameLoss = 0.2", "*.interval = 10min")
    table = simulate(*lines, "**.confirmed = ${false, true}", *WAN)
    assert list(table.success) == pytest.approx([0.8**2, 1], abs=0.05)


def test_a_gateway_hears_as_many_frames_at_once_as_it_has_demodulators(simulate):
    table = simulate(
        '*.traffic = "push"',
        "*.numNodes = 3",
        '*.node[0].**.uplinkChannels = "868.1MHz"',
        '*.node[1].**.uplinkChannels = "868.3MHz"',
        '*.node[2].**.uplinkChannels = "868.5MHz"',
        "**.gap = 60s",
        "*.numItems = 30",
        "*.gateway.radio.demodulators = ${1, 2, 8}",
        *WAN,
    )
    assert list(table.delivered) == [10, 20, 30]


def test_a_gateway_is_deaf_while_it_sends(write_ini, simulate):
    lines = ('*.traffic = "push"', "*.numNodes = 50", "*.interval = 20s", "**.confirmed = true")
    lines = (*lines, "**.maxTransmissions = 1", *WAN)
    frames = frames_of(write_ini(*lines))
    ups, downs = ([f for f in frames if (f.station == "gateway") == down] for down in (False, True))
    missed = {
        up
        for up, down in itertools.product(ups, downs)
        if up.start < down.end and down.start < up.end
    }
    assert simulate(*lines).lost_not_listening[0] == len(missed) > 10
