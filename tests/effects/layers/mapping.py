"""The mapping of faces onto the MAC."""

from effects.effect import Effect, Refused
from effects.measures import (
    count,
    delivered,
    destination,
    listening,
    of_first,
    of_frames,
    size,
    total,
)
from effects.scenarios import BROADCAST, BURST, FETCH, PULL, PUSH, STAR, SUPERFRAME, idle
from support import DATA_SIZE, SLOT

INDICATED = f'{STAR}; *.traffic = "indication"'
#: The Data has 328 bytes, and a frame has room for 116, or for 111 of a fragment.
LARGE = f"{PUSH}; **.payloadSize = 300B; **.fragmentation = true"
IN_BEACONS = f'{PULL}; {BURST}; **.interestVia = "beacon"'
#: The node asks for thirty names. The Interests are all in before the second beacon.
ANSWERS_IN_BEACONS = (
    f'{FETCH}; {BURST}; **.dataVia = "beacon"; **.interestVia = "cap"; **.capQueueCapacity = 30'
)
FLOODED = f'{PULL}; *.numNodes = 2; **.interestAddressing = "broadcast"'
WAYS = ("cap", "cfp", "beacon", "indirect")
DOWNWARD_WAYS = (*WAYS, "pending")

most_per_broadcast = total("broadcastPackets:max", "gateway")


def way_of(packet):
    """Judged by the slot and the address of the frame that carries the packet."""

    def measure(run):
        frame = next(each for each in run.air if packet in each.label)
        slot = round(frame.start / SLOT, 6) % 16
        if run.sent("Poll"):
            return "pending"
        if 1 <= slot < 9:
            return "indirect" if destination(frame) == BROADCAST else "cap"
        return "cfp" if slot else "beacon"

    return measure


# fmt: off
EFFECTS = [
    # Each kind of packet goes its way, but nodes send no beacons.
    Effect("FaceMapping.interestVia", PULL,
           way_of("Interest"), {each: each for each in DOWNWARD_WAYS}),
    Effect("FaceMapping.dataVia", FETCH,
           way_of("Data"), {each: each for each in DOWNWARD_WAYS}),
    Effect("FaceMapping.indicationVia", INDICATED, way_of("Indication"),
           {each: each if each in ("cap", "cfp") else Refused("indicationVia") for each in WAYS}),
    # A learned face is the broadcast address until the first Data has come.
    Effect("FaceMapping.interestAddressing", f"{PULL}; *.numItems = 2",
           of_frames(destination, "Interest"),
           {"unicast": [1, 1], "broadcast": [BROADCAST] * 2, "learned": [BROADCAST, 1]}),
    Effect("FaceMapping.dataAddressing", PULL,
           of_frames(destination, "Data"), {"unicast": [0], "broadcast": [BROADCAST]}),
    # The second node repeats the Interest for the first.
    Effect("FaceMapping.forwardOverheard", FLOODED,
           count("Interest /001", "node[1]"), {False: 0, True: 1}),
    # The grammar in Compression.h: 2 bytes of dispatch, 7 of name, a length and the content.
    Effect("FaceMapping.compression", PUSH,
           of_first(size), {False: DATA_SIZE, True: 11 + 2 + 7 + 1 + 4}),
    Effect("FaceMapping.fragmentation", LARGE,
           lambda run: [count("Data")(run), delivered(run)], {True: [3, 1], False: Refused("127")}),
    # The fragments of three nodes take turns, and a node's are one superframe apart.
    Effect("FaceMapping.reassemblyBuffers", f"{LARGE}; *.numNodes = 3; *.numItems = 3",
           delivered, {1: 1, 2: 2, 128: 3}),
    Effect("FaceMapping.reassemblyTimeout", LARGE,
           delivered, {"7.7s": 0, "8s": 1}),
    # A node that is said to send no Data gets no slot for it.
    Effect("FaceMapping.uplinkPackets", PUSH,
           way_of("Data"), {"data": "cfp", "indication": "cap"}),
    # In its first two superframes a node listens to the beacon, and for what the gateway sends.
    Effect("FaceMapping.downlinkPackets", f"{PUSH}; {idle(2 * SUPERFRAME)}",
           listening, {"": SLOT, "interest": 3 * SLOT, "indication": 17 * SLOT}),
    # The gateway has a route to the prefix of each node's mapping.
    Effect("FaceMapping.prefix", f'{PULL}; *.gateway.app.prefixes = "/room"',
           count("Interest"), {"/001": 0, "/room": 1}, on="*.node[0].mapping"),
    # Of a burst, one broadcast is filled, and the backlog goes in later ones.
    Effect("FaceMapping.interestsPerBroadcast", IN_BEACONS,
           most_per_broadcast, {2: 2, 5: 5}),
    Effect("FaceMapping.interestBacklog", IN_BEACONS,
           delivered, {0: 5, 22: 27, 40: 30}),
    Effect("FaceMapping.dataPerBroadcast", ANSWERS_IN_BEACONS,
           most_per_broadcast, {2: 2, 6: 6}),
    Effect("FaceMapping.dataBacklog", ANSWERS_IN_BEACONS,
           delivered, {0: 6, 10: 16, 40: 30}),
]
