"""The networks that effects start from, and the figures that their results are made of."""

from support import SLOT

#: One node creates one item, after exactly 10 s, and the air is steady.
STAR = (
    "network = loraicn.networks.Star; simtime-resolution = ns; sim-time-limit = 5h; "
    "*.numNodes = 1; *.numItems = 1; *.interval = 10s; **.gap = interval; **.shadowing = 0dB"
)
PUSH = f'{STAR}; *.traffic = "push"'
PULL = f'{STAR}; *.traffic = "pull"'
FETCH = f'{STAR}; *.traffic = "fetch"'
CAP = f'{PUSH}; **.dataVia = "cap"'
#: Frames go at the instant at which their packet is made, so they show an application's timing.
ALOHA = '**.linkLayer = "aloha"'
AT_ONCE = f"{PUSH}; {ALOHA}"
#: Here the traffic starts at once, and the item comes when the node has long been registered.
LATE = "**.startTime = 0s; *.interval = 100s"
INTERNET = f"{PULL}; network = loraicn.networks.Internet; {LATE}"
CAMPUS = f"{PUSH}; network = loraicn.networks.Campus; *.numGateways = 2; {LATE}"
#: A consumer, one router and a producer. The wires take 20 ms each way, and no time per byte.
WIRED = (
    "network = loraicn.networks.CacheTree; simtime-resolution = ns; sim-time-limit = 5h; "
    '*.numItems = 1; *.interval = 10s; **.gap = interval; **.popularity = "sequence"; '
    "**.retransmissions = 0; **.datarate = 1e15bps"
)

#: Thirty items before the first frame can go.
BURST = "*.numItems = 30; *.interval = 10us"
#: An item for the first guaranteed slot of the run.
EARLY = "*.interval = 0.1s"
DEAF = "**.frameLoss = 1"
#: A transmitter beside the node that never pauses. It is on the channel of the CAP.
JAMMED = "*.numInterferers = 1; **.pause = 0s; **.frameSize = 255B"

SUPERFRAME = 16 * SLOT
BEACON_INTERVAL = 16 * SUPERFRAME
FIRST_GTS = 9 * SLOT
HOP = 0.04  #: There and back on one wire.
BROADCAST = 0xFFFF


def lasting(seconds):
    """Items keep coming, and the run ends at this time."""
    return f"*.numItems = -1; sim-time-limit = {seconds:.9f}s"


def idle(seconds):
    return f"{lasting(seconds)}; *.interval = 1d"
