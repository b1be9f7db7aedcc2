"""Radios, the medium, placements and interferers."""

from math import hypot, log10, sqrt
from statistics import fmean, stdev

from effects.effect import Between, Effect, near
from effects.measures import count, delivered, duration, gaps, of_first
from effects.scenarios import ALOHA, AT_ONCE, JAMMED, PUSH, lasting
from support import DATA_AIRTIME, SYMBOL, airtime

#: The loss is 100 dB at the node's 2 m, and grows by 20 dB per decade.
LOSS = f"{AT_ONCE}; **.referenceLoss = 100dB; **.referenceDistance = 2m; **.pathLossExponent = 2"
#: The loss is 100 dB times the logarithm of the distance, so the power tells that within 1.2 %.
SURVEY = (
    f"{PUSH}; **.referenceLoss = 0dB; **.referenceDistance = 1m; **.pathLossExponent = 10; "
    "**.sensitivity = -300dBm"
)
MOVING = f"{SURVEY}; {ALOHA}; *.node[0].radio.x = 3m; *.node[0].radio.y = 4m"
FIXED_GATEWAY = f"{SURVEY}; *.gateway.radio.x = 0m; *.gateway.radio.y = 0m"
GRID = f'{SURVEY}; *.placement.typename = "GridPlacement"'
TABLE = f'{SURVEY}; *.placement.typename = "CsvPlacement"; **.positions = "x,y\\n3,4\\n9,12"'
DISC = f'{SURVEY}; *.placement.typename = "DiscPlacement"; *.numNodes = 50; *.numItems = 50'
#: Two nodes at the same distance send at the same instant.
CLASH = f"{AT_ONCE}; *.numNodes = 2; *.numItems = 2"
#: The second starts 2.5 symbols before the first ends, which leaves it 5.5 of its preamble's 8.
GRAZE = f"{CLASH}; *.node[1].app.startTime = {DATA_AIRTIME - 2.5 * SYMBOL:.9f}s"
THREE_CHANNELS = f'{PUSH}; **.linkLayer = "lorawan"; *.numNodes = 3; *.numItems = 3; ' + "; ".join(
    f'*.node[{index}].mac.uplinkChannels = "868.{1 + 2 * index}MHz"' for index in range(3)
)
HOUR_OF_FRAMES = f'{AT_ONCE}; {lasting(3000)}; **.dutyCycle = "enforce"'
NODE = "*.node[0].radio"


def power(run):
    return run.powers[0]


def distances(run):
    return [10 ** ((14 - each) / 100) for each in run.powers]


def distance(run):
    return distances(run)[0]


def metres(value):
    return near(value, 0.012 * value)


# fmt: off
EFFECTS = [
    # The time on air follows Semtech's formula.
    Effect("Transceiver.spreadingFactor", AT_ONCE,
           of_first(duration), {each: airtime(factor=each) for each in (7, 9, 12)}),
    Effect("Transceiver.bandwidth", AT_ONCE,
           of_first(duration), {"125kHz": airtime(), "250kHz": airtime(hertz=250e3)}),
    Effect("Transceiver.codingRate", AT_ONCE,
           of_first(duration), {f"4/{each}": airtime(coding=each) for each in (5, 6, 7, 8)}),
    Effect("Transceiver.preambleSymbols", AT_ONCE,
           of_first(duration), {8: DATA_AIRTIME, 20: DATA_AIRTIME + 12 * SYMBOL}),
    # At -124.5 dBm, a frame is too weak for SF7, but not for SF8 or half the bandwidth.
    Effect("Transceiver.spreadingFactor", f"{LOSS}; **.referenceLoss = 138.5dB",
           delivered, {7: 0, 8: 1}),
    Effect("Transceiver.bandwidth", f"{LOSS}; **.referenceLoss = 138.5dB",
           delivered, {"125kHz": 0, "62.5kHz": 1}),
    # A frame arrives with the radiated power, less the loss.
    Effect("Transceiver.transmitPower", LOSS,
           power, {"14dBm": -86, "2dBm": -98}),
    Effect("Radio.sensitivity", LOSS,
           delivered, {"-86.1dBm": 1, "-85.9dBm": 0}),
    # Of frames that come at once on different channels, each demodulator takes one.
    Effect("Transceiver.demodulators", THREE_CHANNELS,
           delivered, {1: 1, 2: 2, 8: 3}, on="*.gateway.radio"),
    # As many frames go as fit the band's share of an hour.
    Effect("Transceiver.subBands", HOUR_OF_FRAMES,
           count(), {f"863-870MHz {each}%": 36 * each // DATA_AIRTIME for each in (0.1, 0.2)}),

    # The node is at (3, 4), and its frame ends after 10.1 s.
    Effect("Radio.x", MOVING,
           distance, {"3m": metres(5), "-20m": metres(hypot(20, 4))}, on=NODE),
    Effect("Radio.y", MOVING,
           distance, {"4m": metres(5), "20m": metres(hypot(3, 20))}, on=NODE),
    Effect("Radio.velocityX", MOVING,
           distance, {"0mps": metres(5), "-2mps": metres(hypot(17.2, 4))}, on=NODE),
    Effect("Radio.velocityY", MOVING,
           distance, {"0mps": metres(5), "2mps": metres(hypot(3, 24.2))}, on=NODE),
    Effect("Radio.travelTime", f"{MOVING}; {NODE}.velocityX = 2mps",
           distance, {"1s": metres(hypot(5, 4)), "5s": metres(hypot(13, 4))}, on=NODE),
    # The rings have 6, 12 and 18 places, and are 2 m apart.
    Effect("Radio.place", SURVEY,
           distance, {6: metres(2), 7: metres(4), 18: metres(4), 19: metres(6)}, on=NODE),
    Effect("RingPlacement.spacing", SURVEY,
           distance, {"2m": metres(2), "30m": metres(30)}),
    # The first place is 2 m east of the centre.
    Effect("Placement.centreX", FIXED_GATEWAY,
           distance, {"0m": metres(2), "10m": metres(12)}),
    Effect("Placement.centreY", FIXED_GATEWAY,
           distance, {"0m": metres(2), "10m": metres(hypot(2, 10))}),
    # In a disc, the mean distance from the centre is two thirds of the radius.
    Effect("DiscPlacement.radius", DISC, lambda run: [fmean(distances(run)), max(distances(run))],
           {f"{r}m": [near(2 * r / 3, r / 7), Between(0.9 * r, 1.012 * r)] for r in (15, 60)}),
    # The first place is a corner of the centred square.
    Effect("GridPlacement.spacing", GRID,
           distance, {f"{each}m": metres(1.5 * each * sqrt(2)) for each in (5, 20)}),
    Effect("GridPlacement.columns", GRID,
           distance, {each: metres((each - 1) / 2 * 5 * sqrt(2)) for each in (2, 7)}),
    # The first row is node 1's, or the gateway's.
    Effect("CsvPlacement.positions", TABLE,
           distance, {"x,y\n3,4": metres(5), "y,x\n-12,5": metres(13)}),
    Effect("CsvPlacement.firstPlace", TABLE,
           distance, {1: metres(5), 0: metres(10)}),

    # The loss is L(d0) + 10 n log10(d / d0).
    Effect("Medium.referenceLoss", LOSS,
           power, {"100dB": -86, "120dB": -106}),
    Effect("Medium.referenceDistance", LOSS,
           power, {"2m": -86, "0.2m": -106, "40m": round(-86 + 20 * log10(20))}),
    Effect("Medium.pathLossExponent", f"{LOSS}; **.spacing = 20m",
           power, {2: -106, 3.5: -121}),
    # Shadowing is drawn anew for each frame.
    Effect("Medium.shadowing", f"{LOSS}; *.numItems = 300",
           lambda run: stdev(run.powers), {"0dB": 0, "6dB": near(6, 1.1)}),
    Effect("Medium.frameLoss", f"{AT_ONCE}; *.numItems = 300",
           delivered, {0: 300, 0.3: near(210, 34), 1: 0}),
    # The stronger frame survives with a margin of 1 dB, of 6 dB, or never.
    Effect("Medium.captureMatrix", f"{CLASH}; {NODE}.transmitPower = 12.5dBm",
           delivered, {"flora": 1, "goursaud": 0, "none": 0}),
    Effect("Medium.captureMatrix", f"{CLASH}; {NODE}.transmitPower = 7.5dBm",
           delivered, {"flora": 1, "goursaud": 1, "none": 0}),
    # A frame survives if enough of its preamble is undisturbed.
    Effect("Medium.lockSymbols", GRAZE,
           delivered, {5: 1, 6: 0}),
    Effect("Transceiver.preambleSymbols", f"{GRAZE}; **.lockSymbols = 6",
           delivered, {8: 0, 9: 1}, on="*.node[1].radio"),

    # An interferer destroys what is on its channel.
    Effect("Jammer.frequency", f"{AT_ONCE}; {JAMMED}",
           delivered, {"869.525MHz": 0, "868.1MHz": 1}),
    Effect("Jammer.frameSize", f"{AT_ONCE}; {JAMMED}",
           of_first(duration, "noise"), {"10B": airtime(10), "200B": airtime(200)}),
    Effect("Jammer.pause", f"{AT_ONCE}; {JAMMED}", lambda run: gaps("noise")(run)[0],
           {f"{each}s": each + airtime(255) for each in (1, 3)}),
]
