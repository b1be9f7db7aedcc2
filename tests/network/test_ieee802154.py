"""IEEE 802.15.4 at 2.4 GHz against closed forms, and beside the features of LoRa."""

import io
import math
import struct
import warnings
from itertools import pairwise

import pytest

import loraicn
from loraicn.bridge.hardware.model import BridgedModel
from loraicn.model.study import Request
from loraicn.results.pcap import Pcap
from support import air_of, cli, frames_of, scalar

LAYER = '**.linkLayer = "ieee802154"'
ONE = (LAYER, "*.numNodes = 1", '*.traffic = "push"', "**.gap = interval")
BYTE, BACKOFF, CCA, TURNAROUND, ACK_WAIT = 32e-6, 320e-6, 128e-6, 192e-6, 864e-6


def at(module, x, y=0):
    return f"*.{module}.radio.x = {x}m", f"*.{module}.radio.y = {y}m"


@pytest.fixture
def warnings_of(write_ini):
    def run(*lines):
        ini = write_ini(*lines, "*.numItems = 20")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            table = loraicn.run(ini, output=ini.with_suffix(""), jobs=1)
        messages = (str(each.message) for each in caught)
        return table, "\n".join(each for each in messages if "is hidden by" not in each)

    return run


@pytest.mark.parametrize(
    "traffic", ["pull", "push", "indication", "fetch", "notification", "control"]
)
def test_one_line_gives_a_star_that_delivers_without_a_warning(warnings_of, traffic):
    table, warned = warnings_of(LAYER, f'*.traffic = "{traffic}"', "**.spacing = 20m")
    assert (table.success[0], warned) == (1, "")


@pytest.mark.parametrize("network", ["Internet", "Campus"])
def test_other_networks_deliver_in_an_indoor_medium(warnings_of, network):
    table, warned = warnings_of(
        LAYER, f"network = loraicn.networks.{network}", '*.medium.typename = "IndoorMedium"'
    )
    assert (table.success[0], warned) == (1, "")


def test_an_update_fills_the_smaller_frames(write_ini):
    lines = ("**.updates = true", '*.traffic = "none"', "*.numNodes = 1", "**.imageSize = 500B")
    assert max(each.size for each in frames_of(write_ini(LAYER, *lines))) == 127


def test_frames_have_the_sizes_and_times_of_the_standard(write_ini):
    lines = (*ONE, "*.numItems = 1", "**.payloadSize = 80B")
    data, ack = frames_of(write_ini(*lines))
    (broadcast,) = frames_of(write_ini('**.dataAddressing = "broadcast"', *lines))
    assert (data.size, broadcast.size, ack.size) == (104 + 23, 104 + 17, 5)
    assert data.end - data.start == pytest.approx(133 * BYTE)
    assert ack.start - data.end == pytest.approx(TURNAROUND)
    assert ack.end - ack.start == pytest.approx(11 * BYTE)


def test_the_calibration_gives_a_push_of_7_ms(simulate):
    """Kietzmann 2023, Figure 3.5c, with a prefix of 24 bytes and a reading of 32."""
    table = simulate(*ONE, f'**.networkPrefix = "/{"p" * 19}"', "**.payloadSize = 32B")
    assert table.latency_mean[0] == pytest.approx(7e-3, abs=0.2e-3)


def test_a_retry_follows_the_wait_for_the_ack_and_a_new_back_off(write_ini):
    frames = frames_of(write_ini(*ONE, "**.frameLoss = 1", "*.numItems = 40"))
    gaps = [b.start - a.end for a, b in pairwise(frames) if a.label == b.label]
    assert len(gaps) == 4 * 40
    periods = {round((each - ACK_WAIT - CCA - TURNAROUND) / BACKOFF, 3) for each in gaps}
    assert periods == set(range(8))


def test_retries_and_duplicates_under_loss(simulate):
    loss, items = 0.5, 4000
    table = simulate(*ONE, f"**.frameLoss = {loss}", f"*.numItems = {items}")
    acknowledged = (1 - loss) ** 2
    tries = (1 - (1 - acknowledged) ** 5) / acknowledged
    arrives = 1 - loss**5
    assert table.success[0] == pytest.approx(arrives, abs=0.011)
    assert table.frames_retried[0] / items == pytest.approx(tries - 1, abs=0.1)
    duplicates = scalar(table, "duplicateFrame:count").sum() / items
    assert duplicates == pytest.approx(tries * (1 - loss) - arrives, abs=0.05)


def test_two_stations_collide_only_if_they_draw_the_same_back_off(simulate):
    """A frame starts one period after its assessment did, just in time for the next to see it."""
    table = simulate("*.numNodes = 2", *ONE, "**.maxFrameRetries = 0", "*.numItems = 4000")
    lost = table.lost_collision[0] / 4000
    assert lost == pytest.approx(1 / 8, abs=0.03)


def test_a_sender_that_does_not_sense_spoils_the_frames_that_it_meets(simulate):
    """Its pauses have no memory, and each of its frames is as strong as the node's."""
    table = simulate(
        *ONE,
        "*.numInterferers = 1",
        "**.pause = exponential(10ms)",
        "**.maxFrameRetries = 0",
        "*.interval = 50ms",
        "*.numItems = 3000",
    )
    exposed = TURNAROUND + (53 + 6) * BYTE
    assert table.success[0] == pytest.approx(math.exp(-exposed / 10e-3), abs=0.03)


@pytest.mark.parametrize(("metres", "success"), [(154, 1), (156, 0)])
def test_the_range(simulate, metres, success):
    assert simulate(*ONE, *at("node[0]", metres), "*.numItems = 5").success[0] == success


@pytest.mark.parametrize(
    ("count", "metres", "is_busy"), [(1, 28, True), (1, 30, False), (2, 30, True)]
)
def test_an_assessment_adds_up_the_energy_in_the_channel(simulate, count, metres, is_busy):
    table = simulate(
        *ONE,
        *at("node[0]", 1),
        *at("interferer[*]", 1, metres),
        f"*.numInterferers = {count}",
        "**.receiverLock = false",
        "**.pause = 0s",
        "*.interval = 0.1s",
        "*.numItems = 3",
        "**.drainCheckInterval = 0.1s",
    )
    assert (table.lost_channel_busy[0], table.delivered[0]) == ((3, 0) if is_busy else (0, 3))


def test_the_next_channel_does_not_disturb(simulate):
    table = simulate(
        *ONE,
        "*.numInterferers = 1",
        "*.interferer[0].radio.channelNumber = 25",
        "**.pause = 0s",
        "*.interval = 0.1s",
        "*.numItems = 3",
        "**.drainCheckInterval = 0.1s",
    )
    assert table.success[0] == 1


def test_noise_spoils_1_percent_of_20_bytes_at_the_sensitivity(simulate):
    table = simulate(
        *ONE,
        *at("node[0]", 8),
        '*.errorModel.typename = "SnrErrorModel"',
        "**.sensitivity = -58.5dBm",
        "**.maxFrameRetries = 0",
        "**.payloadSize = 70B",
        "*.numItems = 5000",
    )
    assert table.success[0] == pytest.approx(0.99 ** (120 / 20), abs=0.013)


def test_items_are_accounted_for_through_outages_and_overload(simulate):
    table = simulate(
        LAYER,
        "*.interval = 20ms",
        "*.numItems = 2000",
        '*.node[0..3].outages = "0.1s..0.1001s, 0.2s..0.25s"',
        "**.offPeriod = 0.3s",
    )
    assert table.under_way[0] == 0
    assert min(table.delivered[0], table.lost_link_down[0], table.lost_queue_full[0]) > 0


def test_an_m3_draws_the_current_of_its_receiver(simulate):
    table = simulate(*ONE, "*.interval = 1h", "*.numItems = 3")
    assert table.power_mean[0] == pytest.approx(12.3 * 3.3, rel=1e-4)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("**.spreadingFactor = 9", "spreadingFactor is a setting of LoRa"),
        ("**.bandwidth = 250kHz", "bandwidth is a setting of LoRa"),
        ('**.region = "US915"', "region is a setting of LoRa"),
        ("**.commonChannel = 2405MHz", "set the radios' channelNumber"),
        ("*.node[0].radio.channelNumber = 11", "another channel than Star.gateway.radio"),
        ('*.medium.typename = "OuluMedium"', "this medium is set for LoRa"),
        ('*.propagation.typename = "HataPropagation"', "holds up to 1500 MHz"),
        ('*.linkLayer = "dsme"\n*.medium.typename = "IndoorMedium"', "but has LoRa radios"),
    ],
)
def test_what_does_not_hold_at_this_frequency_is_warned_of(warnings_of, line, words):
    assert words in warnings_of(line, '*.linkLayer = "ieee802154"')[1]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("**.payloadSize = 81B", "128 bytes, but IEEE 802.15.4 allows 127"),
        ("**.channelNumber = 27", "channelNumber"),
        ("**.minBackoffExponent = 6", "must not exceed maxBackoffExponent"),
        ("**.processingTime = inf s", "processingTime"),
        ('**.interestVia = "beacon"', "need DSME"),
        ('**.radio.typename = "Radio"', "needs a simulated OqpskRadio"),
        ('**.radio.typename = "OqpskRadio"\n**.linkLayer = "aloha"', "OqpskRadio needs linkLayer"),
        ("**.frameSize = 128B\n*.numInterferers = 1", "frameSize"),
    ],
)
def test_bad_input_is_refused_with_its_line(warnings_of, line, words):
    with pytest.raises(loraicn.InputError, match=rf"(?s)\.ini:[23]\b.*{words}"):
        warnings_of(line, LAYER)


@pytest.mark.parametrize("network", ["Star", "Campus"])
def test_a_plan_is_refused(write_ini, network):
    with pytest.raises(loraicn.InputError, match="a plan needs"):
        loraicn.plan(write_ini(LAYER, f"network = loraicn.networks.{network}"))


def test_a_real_radio_is_refused(write_ini):
    with pytest.raises(loraicn.InputError, match="can only be simulated"):
        BridgedModel(Request(write_ini(LAYER)), None, "node[0]", 0.01, with_face=False)


def test_a_client_is_refused(write_ini, tmp_path):
    options = ("--client", "node[0]", "--socket", f"unix:{tmp_path}/air")
    result = cli("bridge", write_ini(LAYER), *options, timeout=60)
    assert "can only be simulated" in result.stderr


def test_a_capture_has_the_channel_and_long_addresses(write_ini):
    data, _ = air_of(write_ini(*ONE, "*.numItems = 1", "**.channelNumber = 20"))
    file = io.BytesIO()
    Pcap(file).add_record(data)
    assert file.getvalue().endswith(struct.pack("<HHHBx", 3, 3, 20, 0) + data.wire)
    # Data of version 2006 with an ACK request, one PAN id and two extended addresses.
    control, _, pan, to, by = struct.unpack_from("<HBHQQ", data.wire)
    assert (control, pan, to, by) == (0xDC61, 35, 2 << 56, (2 << 56) + 1)
