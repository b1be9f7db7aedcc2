"""IEEE 802.15.4 at 2.4 GHz, and the processor of a device."""

from effects.effect import Effect, near
from effects.measures import count, delivered, duration, latency, megahertz, of_first, total
from effects.scenarios import DEAF, PULL, PUSH, lasting
from support import DATA_AIRTIME, DATA_SIZE, airtime

LAYER = '*.linkLayer = "ieee802154"'
CSMA = f"{PUSH}; {LAYER}"
NO_BACKOFF = f"{CSMA}; **.minBackoffExponent = 0"
JAMMED = f"{CSMA}; *.numInterferers = 1; **.pause = 0s"
#: Long addresses add 12 bytes to the frame, and the PHY puts 6 ahead of it.
DATA = (DATA_SIZE + 12 + 6) * 32e-6
#: An assessment and a turnaround.
ACCESS = 128e-6 + 192e-6
#: Two nodes at the same distance find the channel clear at the same instant, and try only once.
CLASH = f"{NO_BACKOFF}; *.numNodes = 2; *.numItems = 2; **.maxFrameRetries = 0"
#: Each of two nodes gets an Interest and an ACK, and sends one Data.
ASKED = f"{PULL}; {LAYER}; *.numNodes = 2; *.numItems = 2"
ONLY = {each: f"{ASKED}; **.{each} = 0s" for each in ("receiveTime", "forwardTime")}

processor_time = total("processorTime:last")


def backoffs(run):
    """The periods that frames have waited."""
    return {round((each - 2.2e-3 - ACCESS - DATA) / 320e-6, 2) for each in run.latencies}


# fmt: off
EFFECTS = [
    Effect("Station.linkLayer", CSMA,
           of_first(duration), {"aloha": DATA_AIRTIME, "ieee802154": DATA}, on="*.*"),
    Effect("Star.linkLayer", PUSH, of_first(duration),
           {"dsme": DATA_AIRTIME, "aloha": DATA_AIRTIME, "lorawan": airtime(17),
            "ieee802154": DATA}, on="*"),
    Effect("Interferer.linkLayer", f"{PUSH}; *.numInterferers = 1", of_first(duration, "noise"),
           {"dsme": airtime(50), "aloha": airtime(50), "lorawan": airtime(50),
            "ieee802154": 56 * 32e-6}, on="*.interferer[0]"),
    Effect("OqpskRadio.channelNumber", CSMA,
           of_first(megahertz), {11: 2405.0, 26: 2480.0}),
    # One frame is 2 dB stronger than the other, and then 4 dB.
    Effect("Medium.captureMatrix", f"{CLASH}; *.node[0].radio.transmitPower = -2dBm",
           delivered, {"flora": 1, "oqpsk": 0}),
    Effect("Medium.captureMatrix", f"{CLASH}; *.node[0].radio.transmitPower = -4dBm",
           delivered, {"goursaud": 0, "oqpsk": 1}),

    Effect("CsmaMac.processingTime", NO_BACKOFF,
           latency, {"0s": ACCESS + DATA, "5ms": 0.005 + ACCESS + DATA}),
    Effect("CsmaMac.minBackoffExponent", f"{CSMA}; *.numItems = 200",
           backoffs, {0: {0}, 3: set(range(8))}),
    # On a busy channel a frame is given up after five back-offs, each half of its window.
    Effect("CsmaMac.maxBackoffExponent", f"{JAMMED}; *.interval = 5ms; {lasting(3)}",
           total("accessFailed:sum"),
           {3: near(3 / (2.84e-3 + 5 * 3.5 * 320e-6), 16),
            5: near(3 / (2.84e-3 + (3.5 + 7.5 + 3 * 15.5) * 320e-6), 13)}),
    Effect("CsmaMac.maxBackoffs", f"{JAMMED}; *.interval = 1s; **.drainCheckInterval = 1s",
           total("channelBusy:count"), {0: 1, 4: 5}),
    Effect("CsmaMac.maxFrameRetries", f"{CSMA}; {DEAF}",
           count("Data"), {0: 1, 4: 5}),

    # Without a filter, a node also wakes for its neighbour's Interest and Data, and their ACKs.
    Effect("EnergyMeter.filtersAddresses", ASKED,
           total("driverWakeUps:last"), {True: 2 * 2, False: 2 * 6}),
    Effect("EnergyMeter.driverTime", f"{ASKED}; **.processingTime = 0s",
           processor_time, {"0s": 0, "1ms": 0.004}),
    Effect("EnergyMeter.receiveTime", ONLY["forwardTime"],
           processor_time, {"nan s": 2 * 1.1e-3, "3ms": 0.006}),
    Effect("EnergyMeter.forwardTime", ONLY["receiveTime"],
           processor_time, {"nan s": 2 * 1.1e-3, "3ms": 0.006}),
    Effect("EnergyMeter.activePower", ASKED,
           total("processingEnergy:last"), {"0mW": 0, "100mW": 0.1 * 2 * 2.2e-3}),
]
