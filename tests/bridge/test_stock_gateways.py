"""The bridge's side of a concentrator: its sync words, channels, powers and queue."""

import contextlib
import json
import warnings

import pytest
from stock_gateway import CHANNEL, EUI, StockGateway, retuned_conf, sample_conf

from loraicn import InputError
from loraicn.bridge.hardware import setup
from loraicn.bridge.hardware.model import BridgedModel
from loraicn.bridge.radios.radio import Modem, Received, Sensed, Sent
from loraicn.model.study import Request
from support import ROOT

BEACON, DATA = b"\x40\xa8beacon", b"\x41\xa8data"
#: The beacon interval of the study: 16 slots of 60 symbols of 1.024 ms, times 2^3.
INTERVAL = 7.86432


class Desk:
    """The radio as the command opens it, opposite a gateway."""

    def __init__(self, folder, stack):
        self.folder, self.stack, self.orders = folder, stack, 0

    def open(self, kind, conf, *lines, gain=0, gives_conf=False, profile=None):
        ini, path = self.folder / "study.ini", self.folder / "global_conf.json"
        head = f"include {ROOT}/simulations/bridge/omnetpp.ini\n[Config Desk]\nextends = OneChannel"
        ini.write_text("\n".join([head, *lines, ""]))
        text = conf if isinstance(conf, str) else json.dumps(conf, indent=1)
        path.write_text(text.replace("{", '{ /* a "comment" */', 1))
        options = setup.RadioOptions(
            "semtech-udp", None, gain, "", "", "127.0.0.1:0", (EUI.hex(),), profile or kind,
            self.folder, 1, 0, 0, 0, gateway_conf=path if gives_conf else None,
        )  # fmt: skip
        model = BridgedModel(Request(ini, "Desk"), None, None, options.lead, False)
        model.simulation.require_set_up()
        self.radio = self.stack.enter_context(contextlib.closing(setup.open_radio(options, model)))
        self.lead, self.power = options.lead, 14 - gain
        self.gateway = StockGateway(kind, conf, Modem().airtime)
        self.stack.callback(self.gateway.socket.close)
        self.gateway.time += self.radio.clock.now()
        return self.gateway.attach(self.radio)

    def send(self, frame, pause=0.3):
        """Returns the time for which the frame was ordered."""
        self.orders, at = self.orders + 1, self.gateway.time + self.lead
        self.radio.load(self.orders, frame, CHANNEL, self.power, at)
        self.gateway.run(pause)
        return at


@pytest.fixture
def desk(tmp_path):
    with contextlib.ExitStack() as stack, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "a gateway with the sample")
        yield Desk(tmp_path, stack)


@pytest.mark.parametrize("kind", ["reference", "sx1302"])
def test_a_sync_word_that_no_concentrator_has_is_refused(desk, kind):
    with pytest.raises(InputError, match=r"study\.ini:4: .*always 0x12 or 0x34"):
        desk.open(kind, retuned_conf(kind), "**.syncWord = 0x17")
    desk.open(kind, retuned_conf(kind), "**.syncWord = 0x17", profile="other")


def test_the_sample_file_hears_nothing_and_the_bridge_says_what_to_change(desk):
    with pytest.warns(UserWarning, match="lorawan_public set to false.*channel on 869.525 MHz"):
        gateway = desk.open("reference", sample_conf("reference"))
    gateway.hear(DATA)
    assert gateway.events == []


@pytest.mark.parametrize("kind", ["reference", "sx1302"])
@pytest.mark.parametrize("gives_conf", [False, True])
def test_a_study_that_fits_the_sample_file_is_heard_without_a_warning(desk, kind, gives_conf):
    warnings.simplefilter("error", UserWarning)
    lines = ("**.syncWord = 0x34", "**.commonChannel = 868.1MHz", "**.gtsChannel = 868.1MHz")
    gateway = desk.open(kind, sample_conf(kind), *lines, gives_conf=gives_conf)
    gateway.hear(DATA, 0x34, 868_100_000)
    assert [each.frame for each in gateway.events] == [DATA]


@pytest.mark.parametrize(
    ("conf", "message"),
    [
        (sample_conf("reference"), r":3: .*set lorawan_public to false, or \*\*.syncWord = 0x34"),
        (sample_conf("reference", lorawan_public=False), r":17: .*only on 867.1, .* 868.5 MHz"),
        (retuned_conf("reference", radio_0={"tx_enable": False}), r":6: no radio .* sends on"),
        (retuned_conf("sx1302"), ":2: this file needs --forwarder sx1302"),
        (retuned_conf("reference", antenna_gain="high"), ":2: a value is amiss"),
        (retuned_conf("reference", tx_lut_0={}), ":2: 'rf_power' is missing"),
        ('{\n"SX1301_conf": ,}', ":2: Expecting value"),
        ("[]", ": it sets up no"),
    ],
)
def test_a_gateways_file_is_refused_with_its_line(desk, conf, message):
    with pytest.raises(InputError, match=r"global_conf\.json" + message):
        desk.open("reference", conf, gives_conf=True)


@pytest.mark.parametrize(
    ("gain", "own_gain", "gives_conf", "power", "refusals"),
    [
        (0, 0, False, 14, 0),
        (5, 0, False, 6, 0),
        (7, 0, False, 6, 0),
        (0, 5, False, 6, 3),  # it makes 9, 8 and 7 dBm of the first three
        (5, 2, False, 6, 2),
        (0, 5, True, 6, 0),
        (3, 3, True, 11, 0),  # the one antenna counts once
    ],
)
def test_the_power_is_one_of_the_table(desk, gain, own_gain, gives_conf, power, refusals):
    conf = retuned_conf("reference", antenna_gain=own_gain)
    gateway = desk.open("reference", conf, gain=gain, gives_conf=gives_conf)
    gateway.hear(DATA)
    for _ in range(2):
        desk.send(DATA)
    assert [each.power for each in gateway.on_air] == [power] * 2
    assert desk.radio.counts["txError:TX_POWER"] == refusals
    assert [each.order for each in gateway.events if isinstance(each, Sent)] == [1, 2]


def test_a_gateway_that_takes_no_power_is_named(desk):
    gateway = desk.open("reference", retuned_conf("reference", powers=[20, 27]))
    gateway.hear(DATA)
    with pytest.warns(UserWarning, match="refuses every power up to 14 dBm"):
        desk.send(DATA)
    assert (gateway.on_air, gateway.events[-1]) == ([], Sent(1, None))


def test_an_sx1302_that_would_round_its_power_up_beyond_the_law(desk):
    """Its table starts at 12 dBm, and 868.1 MHz allows 14 dBm with the antenna's gain."""
    lines = ("**.commonChannel = 868.1MHz", "**.gtsChannel = 868.1MHz")
    with pytest.raises(InputError, match=r"study\.ini:4: the gateway's least power is 12 dBm"):
        desk.open("sx1302", retuned_conf("sx1302"), *lines, gain=3)
    # Under the wrong profile, only its answer shows that.
    gateway = desk.open("sx1302", sample_conf("sx1302"), *lines, gain=3, profile="reference")
    with pytest.warns(UserWarning, match="needs --forwarder sx1302"):
        gateway.hear(DATA, 0x34, 868_100_000)
    with pytest.warns(UserWarning, match="sent at 12 dBm, where 11 dBm are lawful"):
        desk.send(DATA)
    desk.send(DATA)
    assert (len(gateway.on_air), desk.radio.counts["downlinksTooStrong"]) == (1, 1)


def test_the_lead_of_an_sx1302_leaves_20_ms_for_the_network(desk):
    gateway = desk.open("sx1302", retuned_conf("sx1302"))
    gateway.hear(DATA)
    desk.radio.load(1, DATA, CHANNEL, 14, gateway.time + desk.lead)
    gateway.time += 0.0199
    gateway.exchange()
    assert len(gateway.on_air) == 1


def test_frames_that_come_too_late_are_met_with_the_remedy(desk):
    gateway = desk.open("sx1302", retuned_conf("sx1302"), profile="other")
    gateway.hear(DATA)
    desk.radio.load(1, DATA, CHANNEL, 14, gateway.time + desk.lead)
    gateway.time += 0.015
    with pytest.warns(UserWarning, match="raise --lead"):
        gateway.exchange()


@pytest.mark.parametrize("kind", ["reference", "sx1302"])
@pytest.mark.parametrize("uplink_after", [0.5, INTERVAL - 0.5])
def test_beacons_keep_their_slot_at_the_first_uplink(desk, kind, uplink_after):
    gateway = desk.open(kind, retuned_conf(kind))
    slots = [desk.send(BEACON, INTERVAL), desk.send(BEACON, uplink_after)]
    gateway.hear(DATA)
    gateway.run(INTERVAL - uplink_after)
    slots += [desk.send(BEACON, INTERVAL), desk.send(BEACON)]
    # An openDSME node opens its receiver 40 symbols before the slot.
    assert [each.start for each in gateway.on_air] == pytest.approx(slots[1:], abs=0.005)
    assert sorted(each.order for each in gateway.events if isinstance(each, Sent)) == [1, 2, 3, 4]


def test_beacons_return_to_their_slot_after_the_gateway_restarts(desk):
    """No node would ever send the uplink that shows the new counter."""
    gateway = desk.open("reference", retuned_conf("reference"))
    gateway.hear(DATA)
    gateway.booted_at = gateway.time - (gateway.counter / 1e6 + 2000)
    slots = [desk.send(BEACON, INTERVAL) for _ in range(3)]
    gateway.hear(DATA)
    slots.append(desk.send(BEACON))
    assert [each.start for each in gateway.on_air] == pytest.approx([slots[2], slots[3]], abs=0.005)


def test_a_frame_too_close_behind_another_is_not_reported_as_sent(desk):
    gateway = desk.open("reference", retuned_conf("reference"))
    gateway.hear(DATA)
    for gap in (0.01, 0, 0.04, 0.3):
        desk.send(DATA, Modem().airtime(len(DATA)) + gap)
    sent = [each.start for each in gateway.events if isinstance(each, Sent) and each.start]
    assert sent == pytest.approx([each.start for each in gateway.on_air], abs=1e-5)
    assert (len(sent), desk.radio.counts["downlinksTooClose"]) == (3, 1)


def test_a_cad_that_a_frame_provokes_finds_the_channel_clear(desk):
    gateway = desk.open("reference", retuned_conf("reference"))
    desk.radio.sense(CHANNEL)
    gateway.hear(DATA)
    assert [type(each) for each in gateway.events] == [Sensed, Received]
    assert gateway.events[0] == Sensed(False)
