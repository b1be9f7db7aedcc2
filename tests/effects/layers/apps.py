"""Consumers and producers."""

from math import ceil

from effects.effect import Between, Effect, Refused, near
from effects.measures import (
    delivered,
    gaps,
    kind,
    latency,
    lifetime,
    name,
    of_first,
    of_frames,
    size,
    start,
    total,
)
from effects.scenarios import ALOHA, AT_ONCE, DEAF, HOP, INTERNET, PULL, PUSH, WIRED
from support import DATA_SIZE

ASKING = f"{PULL}; {ALOHA}"
UNANSWERED = f"{ASKING}; {DEAF}; **.retransmissions = 3; **.retransmitAfter = 5s"
THREE = "*.numItems = 3"
#: Every request goes on the air, because nothing is cached.
DRAWING = (
    f'{ASKING}; *.numItems = 400; **.cacheCapacity = 0; **.popularity = "zipf"; '
    "**.catalogueSize = 4; **.zipfAlpha = 1"
)
DOWNLOADING = f'{ASKING}; *.gateway.app.typename = "Downloader"; **.numSegments = 1'
WIRED_DOWNLOAD = f'{WIRED}; *.consumer[0].app[0].typename = "Downloader"'
#: Until the node's slot comes, the gateway answers each Interest with a WAIT of one second.
KEPT_WAITING = f'{INTERNET}; **.multisuperframeOrder = 7; **.wait = "fixed"; **.fixedWait = 1s'
RELAYED = f'{INTERNET}; *.traffic = "push"'
CONSUMER, PRODUCER = "*.gateway.app", "*.node[0].app"

names = of_frames(name, "Interest")
asked_at = of_frames(start, "Interest")
pushed_at = of_frames(start, "Data")


def shares(run):
    """Of the requests for seq=0 to seq=3."""
    return [names(run).count(f"/001/seq={each}") / len(names(run)) for each in range(4)]


def zipf(alpha=1, plateau=0):
    weights = [(rank + plateau) ** -alpha for rank in (1, 2, 3, 4)]
    return [near(each / sum(weights), 0.1) for each in weights]


def timing(owner, scenario, times, on):
    """Items come a gap apart, from one gap after the start time. The gap's mean is the interval."""
    three = f"{scenario}; {THREE}"
    return [
        Effect(f"{owner}.interval", three, times, {"10s": [10, 20, 30], "4s": [4, 8, 12]}, on),
        Effect(f"{owner}.startTime", three, times, {"0s": [10, 20, 30], "7s": [17, 27, 37]}, on),
        Effect(
            f"{owner}.gap",
            f"{scenario}; *.numItems = 100",
            lambda run: times(run)[-1],
            {"3s": 300.0, "uniform(1s, 9s)": near(500, 100), "exponential(10s)": near(1000, 420)},
            on,
        ),
    ]


# fmt: off
EFFECTS = [
    *timing("Requester", ASKING, asked_at, CONSUMER),
    *timing("Downloader", DOWNLOADING, asked_at, CONSUMER),
    *timing("Publisher", AT_ONCE, pushed_at, PRODUCER),

    # An unanswered Interest is repeated until the tries or the patience run out.
    Effect("Consumer.retransmissions", UNANSWERED,
           asked_at, {0: [10], 3: [10, 15, 20, 25]}),
    Effect("Consumer.retransmitAfter", UNANSWERED,
           asked_at, {"5s": [10, 15, 20, 25], "2s": [10, 12, 14, 16]}),
    Effect("Consumer.patience", UNANSWERED,
           asked_at, {"inf s": [10, 15, 20, 25], "9s": [10, 15]}),
    # Each wait is longer by a random share of up to the jitter.
    Effect("Consumer.retransmitJitter", f"{UNANSWERED}; **.retransmissions = 60",
           lambda run: [min(gaps("Interest")(run)), max(gaps("Interest")(run))],
           {0: [5.0, 5.0], 0.4: [Between(5, 5.5), Between(6.5, 7)]}),
    # The lifetime is written into the Interest, and Data that comes after it is lost.
    Effect("Consumer.interestLifetime", ASKING,
           of_first(lifetime, "Interest"), {"inf s": None, "7s": 7.0}),
    Effect("Consumer.interestLifetime", f"{WIRED}; *.uplink[0].delay = 1s",
           delivered, {"2s": 0, "2.1s": 1}),
    # The consumer follows that many WAITs, and gives up at the next.
    Effect("Consumer.maxWaits", KEPT_WAITING,
           total("waitSent:count"), {0: 1, 4: 5}),

    # Producers are asked in turn.
    Effect("Requester.prefixes", f"{ASKING}; *.numNodes = 2; {THREE}", names,
           {"/002": ["/002/seq=0", "/002/seq=1", "/002/seq=2"],
            "/{001..2}": ["/001/seq=0", "/002/seq=0", "/001/seq=1"]}),
    Effect("Downloader.prefixes", f"{DOWNLOADING}; *.numNodes = 2; *.numItems = 2", names,
           {"/002": ["/002/seq=0/seq=0", "/002/seq=1/seq=0"],
            "/002 /001": ["/002/seq=0/seq=0", "/001/seq=0/seq=0"]}),
    Effect("Requester.ownPrefix", ASKING,
           delivered, {"/000": 1, "/001": Refused("ask itself")}),
    # A notification is delivered when it arrives, and the others when their answer does.
    Effect("Requester.purpose", WIRED,
           latency, {"retrieval": 2 * HOP, "notification": HOP, "control": 2 * HOP}),
    # A command and a notification carry their payload, behind a keyword of 4 or 6 bytes.
    Effect("Requester.purpose", ASKING,
           of_first(size, "Interest"), {"retrieval": 32, "control": 42, "notification": 44}),
    Effect("Requester.payloadSize", f'{ASKING}; *.traffic = "control"',
           of_first(size, "Interest"), {"4B": 42, "34B": 72}, on=CONSUMER),
    # Rank k has the weight (k + q)^-alpha.
    Effect("Requester.popularity", DRAWING,
           shares, {"sequence": [1 / 400] * 4, "uniform": zipf(alpha=0), "zipf": zipf()}),
    Effect("Requester.zipfAlpha", DRAWING,
           shares, {each: zipf(alpha=each) for each in (1, 2.5)}),
    Effect("Requester.zipfPlateau", DRAWING,
           shares, {each: zipf(plateau=each) for each in (0, 20)}),
    Effect("Requester.catalogueSize", DRAWING,
           lambda run: len(set(names(run))), {4: 4, 9: 9}),
    # Two producers have four names each, or four between them.
    Effect("Requester.sharedCatalogue", f"{DRAWING}; **.catalogueSize = 4; *.numNodes = 2",
           lambda run: len(set(names(run))), {False: 8, True: 4}),

    # An object takes one round trip for each window of its segments.
    Effect("SegmentConsumer.window", WIRED_DOWNLOAD,
           latency, {each: ceil(10 / each) * 2 * HOP for each in (1, 3, 10)}),
    Effect("Downloader.numSegments", WIRED_DOWNLOAD,
           latency, {each: ceil(each / 2) * 2 * HOP for each in (1, 10, 15)}),

    # A producer serves the names under its prefix, and a publisher names its items so.
    Effect("Producer.prefix", WIRED,
           delivered, {"/h": 1, "/elsewhere": 0}),
    Effect("Producer.prefix", AT_ONCE,
           of_first(name), {"/001": "/001/seq=0", "/001/t": "/001/t/seq=0"}, on=PRODUCER),
    Effect("Producer.payloadSize", AT_ONCE,
           of_first(size), {"4B": DATA_SIZE, "54B": DATA_SIZE + 50}),
    # An indication is answered by an Interest.
    Effect("Publisher.announcement", f'{AT_ONCE}; **.downlinkPackets = "interest"',
           of_frames(kind), {"indication": ["Indication", "Interest", "Data"], "push": ["Data"]}),
    # A collector takes what is pushed under its prefix.
    Effect("Collector.prefix", f"{PUSH}; *.numNodes = 2; *.numItems = 2",
           delivered, {"/": 2, "/002": 1}, on=CONSUMER),
    Effect("Collector.takePush", PUSH,
           delivered, {True: 1, False: 0}),
    # The trigger goes to the collector with this prefix.
    Effect("Custodian.destination", f'{RELAYED}; *.host.app[0].prefix = "/sink"',
           delivered, {"/sink": 1, "/h": 0}),
]
