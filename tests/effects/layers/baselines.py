"""ALOHA and LoRaWAN."""

from effects.effect import Between, Effect, near
from effects.measures import (
    count,
    delivered,
    duration,
    latencies,
    listening,
    megahertz,
    of_first,
    of_frames,
    size,
    start,
    total,
)
from effects.scenarios import AT_ONCE, BURST, DEAF, FIRST_GTS, PULL, PUSH, SUPERFRAME, idle, lasting
from support import SYMBOL, airtime

LORAWAN = '**.linkLayer = "lorawan"'
UPLINK = f"{PUSH}; {LORAWAN}"
DOWNLINK = f"{PULL}; {LORAWAN}"
CLASS_B = f'{DOWNLINK}; **.deviceClass = "B"'
#: A request waits at the gateway from 10 s on, and the node's only uplink opens a window at 101 s.
ONE_WINDOW = (
    f"{DOWNLINK}; **.pollInterval = inf s; {lasting(102)}; *.node[0].numExtraApps = 1; "
    '**.extraApp[0].typename = "Publisher"; **.extraApp[0].prefix = "/own"; '
    "**.extraApp[0].interval = 100s; **.acceptUnsolicited = true"
)
WINDOW = 8 * SYMBOL


def ping_slots(run):
    """In the 128 s from one beacon to the next."""
    return (listening(run) - duration(run.air[0])) / WINDOW


# fmt: off
EFFECTS = [
    # DSME waits for its slot. ALOHA sends the same frame at once, and LoRaWAN 13 bytes and the 4.
    Effect("Station.linkLayer", PUSH, of_first(lambda frame: [start(frame), size(frame)]),
           {"dsme": [SUPERFRAME + FIRST_GTS, 39], "aloha": [10.0, 39], "lorawan": [10.0, 17]},
           on="*.*"),
    # Of a burst, the first frame goes at once, and the others wait.
    Effect("UnslottedMac.queueCapacity", f"{AT_ONCE}; {BURST}",
           delivered, {1: 2, 22: 23}),
    # A LoRaWAN gateway has that many places for each device.
    Effect("UnslottedMac.queueCapacity", f"{CLASS_B}; {BURST}; *.numNodes = 2",
           total("lostQueueFull:last"), {1: 28, 10: 10}, on="*.gateway.mac"),
    # A device that sends nothing is never reached in class A, and within a ping period in class B.
    Effect("LoRaWanMac.deviceClass", f"{DOWNLINK}; **.pollInterval = inf s",
           latencies, {"A": [], "B": [Between(0, 0.96 * 2**5 + 3)]}),
    # There are 2^(7-p) ping slots between two beacons.
    Effect("LoRaWanMac.pingPeriodicity", f"{CLASS_B}; {idle(127.9)}",
           ping_slots, {3: 16.0, 5: 4.0, 7: 1.0}),
    # After an uplink the device listens in two windows.
    Effect("LoRaWanMac.windowSymbols", UPLINK,
           listening, {8: 2 * WINDOW, 20: 40 * SYMBOL}),
    # A confirmed frame is acknowledged in the first window, or else sent again.
    Effect("LoRaWanMac.confirmed", UPLINK,
           of_frames(start, by="gateway"), {False: [], True: [11 + airtime(17)]}),
    Effect("LoRaWanMac.maxTransmissions", f"{UPLINK}; {DEAF}; **.confirmed = true",
           count("Data"), {1: 1, 8: 8}),
    # The beacon and the ping slot are on the downlink channel.
    Effect("LoRaWanMac.downlinkChannel", CLASS_B, of_frames(megahertz, by="gateway"),
           {"869.525MHz": [869.525] * 2, "867.1MHz": [867.1] * 2}),
    # Each uplink picks one of the channels.
    Effect("LoRaWanDevice.uplinkChannels", f"{UPLINK}; *.numItems = 30",
           lambda run: set(map(megahertz, run.air)),
           {"867.1MHz": {867.1}, "868.1MHz 868.5MHz": {868.1, 868.5}}),
    # A class A device that expects downlinks sends an empty uplink this often.
    Effect("LoRaWanDevice.pollInterval", f"{DOWNLINK}; {idle(2000)}",
           count("Poll"), {"20s": near(100, 4), "100s": near(20, 2), "inf s": 0}),
    # A downlink that has found no window by then is dropped.
    Effect("LoRaWanGateway.downlinkLifetime", ONE_WINDOW,
           count("Interest /001/seq=0"), {"90s": 0, "92s": 1}),
]
