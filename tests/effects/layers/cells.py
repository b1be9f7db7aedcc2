"""The rates of cells, cells between nodes, the choice of a gateway, and clocks."""

from effects.effect import Effect, Refused, near
from effects.layers.phy import NODE, power
from effects.measures import count, delivered, duration, megahertz, of_first, of_frames, start
from effects.scenarios import CAMPUS, CAP, DEAF, FIRST_GTS, PUSH, SUPERFRAME
from support import BEACON_AIRTIME, airtime

#: A frame arrives at -120 dBm, which is 3, 6 and 9 dB above the sensitivity of SF7, SF8 and SF9.
FAR = (
    f"{PUSH}; **.referenceLoss = 134dB; **.referenceDistance = 2m; **.linkMargin = 5dB; "
    "**.commonSpreadingFactor = 9"
)
#: Here it is 27 dB above that of SF7.
NEAR = f"{FAR}; **.referenceLoss = 110dB; **.linkMargin = 20dB"
#: Node 2 is a sink, at 2 m from node 1.
SINK = f"{PUSH}; *.numNodes = 2; *.node[1].isSink = true; *.node[0].mac.sinkAddress = 2"
#: The node stands beside the second of two gateways, and in range of both.
BETWEEN = (
    f"{CAMPUS}; *.gateway[*].radio.y = 0m; *.gateway[0].radio.x = 0m; "
    f"*.gateway[1].radio.x = 20m; {NODE}.x = 18m; {NODE}.y = 0m"
)
DRIFTING = f'{PUSH}; **.clocks = "drifting"'
SLOT_START = SUPERFRAME + FIRST_GTS
GUARD = 0.04
HOPPING = f'{PUSH}; **.channelDiversity = "hopping"; **.numGtsChannels = 4'


def receiver(frame):
    return int.from_bytes(frame.wire[5:7], "little")


def at(seconds):
    return near(seconds, 2e-6)


# fmt: off
EFFECTS = [
    # The beacon is slower, and the cell keeps its time and its rate.
    Effect("Pan.commonSpreadingFactor", PUSH,
           lambda run: [duration(run.air[0]) > 1.5 * BEACON_AIRTIME, start(run.sent("Data")[0]),
                        duration(run.sent("Data")[0])],
           {0: [False, SLOT_START, airtime()], 8: [True, SLOT_START, airtime()]}),
    Effect("Pan.linkAssignment", FAR,
           of_first(duration), {"given": airtime(), "spreadingFactor": airtime(factor=8)}),
    Effect("Pan.linkAssignment", NEAR,
           power, {"spreadingFactor": -96, "spreadingFactorAndPower": -103}),
    Effect("Pan.linkMargin", f'{FAR}; **.linkAssignment = "spreadingFactor"', of_first(duration),
           {"2dB": airtime(), "5dB": airtime(factor=8), "8dB": airtime(factor=9)}),
    Effect("Pan.gatewayChoice", BETWEEN,
           lambda run: run.total("station:gateway", "node") > 0,
           {"inTurn": False, "strongest": True}),

    # A node's items go to its sink, which has none of its own.
    Effect("Mac.sinkAddress", SINK,
           of_frames(receiver, "Data"), {2: [2], -1: [0]}, on="*.node[0].mac"),
    Effect("Stack.isSink", SINK,
           delivered, {True: 1, False: Refused("isSink = true")}, on="*.node[1]"),
    Effect("FaceMapping.isSink", SINK,
           delivered, {True: 1, False: Refused("isSink = true")}, "*.node[1]", "Stack.isSink"),
    # Without an acknowledgement to wait for, a frame goes once.
    Effect("DsmeMac.capAck", f"{CAP}; {DEAF}",
           count("Data"), {True: 4, False: 1}),

    # A frame keeps the guard time from the start of its slot, by the sender's clock.
    Effect("Pan.clocks", PUSH,
           of_first(start), {"ideal": SLOT_START, "drifting": SLOT_START + GUARD}),
    Effect("DsmeMac.clockOffset", DRIFTING, of_first(start),
           {"0ms": at(SLOT_START + GUARD), "10ms": at(SLOT_START + GUARD - 0.01)}, "*.node[0].mac"),
    Effect("DsmeMac.clockOffset", f"{DRIFTING}; **.guardTime = 20ms",
           delivered, {"15ms": 1, "30ms": 0}, on="*.node[0].mac"),
    Effect("Pan.timeOffset", PUSH,
           of_first(start), {"0s": SLOT_START, "1s": SLOT_START + 1}),
    Effect("Pan.timeDrift", PUSH,
           of_first(start), {0: SLOT_START, 100: at(SLOT_START / 1.0001)}),
    # Nine slots and one multi-superframe lead to the third entry.
    Effect("Pan.hoppingSequence", HOPPING,
           of_first(megahertz), {"0 1 2 3": 865.9, "3 2 1 0": 865.7, "0 1 2": Refused("once")}),
]
