"""Flows, their patterns and arrivals, and what applications declare."""

from effects.effect import Between, Effect, Refused, near
from effects.layers.mapping import DOWNWARD_WAYS, WAYS, way_of
from effects.measures import (
    count,
    delivered,
    kind,
    listening,
    name,
    of_first,
    of_frames,
    size,
    source,
    total,
)
from effects.scenarios import (
    ALOHA,
    AT_ONCE,
    FETCH,
    INTERNET,
    PULL,
    PUSH,
    STAR,
    SUPERFRAME,
    idle,
    lasting,
)
from support import DATA_SIZE, SLOT

FLOW, PATTERN, NODE_APP, SERVER = "**.flow[0]", "**.pattern", "*.node[0].app", "*.host"
ADAPTIVE = '**.accessPolicy.typename = "AdaptiveAccess"'
BRIEFLY = "sim-time-limit = 300s"
#: The traffic begins when the nodes have registered, and the host waits for their slots.
POLLED = f"{INTERNET}; **.startTime = 100s"
PUSHED = f"{PUSH}; **.startTime = 100s; *.interval = 100s"
PEERS = f'{INTERNET}; *.numSites = 3; *.traffic = "peer"; {BRIEFLY}'
#: The pattern asks for no slot, and a node without one sends in the CAP.
UNDECLARED = f'{PUSH}; **.pattern.nodesSend = ""'
ON_ITS_OWN = f"{NODE_APP}.inFlow = false"
TWO_SUPERFRAMES = idle(2 * SUPERFRAME)
#: The component /f0 has a type, a length and two letters.
FLOW_DATA_SIZE = DATA_SIZE + 4

creations = total("created:count")


def further(pattern, number=1):
    return f'{STAR}; *.traffic = "none"; **.numFlows = {number}; **.flow[*].traffic = "{pattern}"'


def asked_for(run):
    return next(name(each) for each in run.sent("Interest") if "/reg" not in each.label)


def created(run):
    """When each delivered item was created."""
    return sorted(round(a - b, 6) for a, b in zip(run.arrivals, run.latencies, strict=True))


def regularity(run):
    """How many of two nodes' times differ, and how many spans from one to the next but one."""
    times = created(run)
    return [len(set(times)), len({round(b - a, 4) for a, b in zip(times, times[2:], strict=False)})]


def spread(run):
    """How far the items lie apart, once each is moved back to the first period of 100 s."""
    places = [time - 100 * number for number, time in enumerate(created(run))]
    return round(max(places) - min(places), 4)


def ends(owner, scenario, on):
    """What a station's end of a flow and a host's have in common."""
    two = f"{scenario}; *.numNodes = 2; *.numItems = 6; **.gap = exponential(interval)"
    bursts = f'{scenario}; {lasting(4100)}; *.interval = 20s; **.arrivals = "burst"'
    return [
        Effect(
            f"{owner}.arrivals",
            two,
            regularity,
            {"poisson": [6, 4], "periodic": [6, 1], "burst": [3, 2], "trace": Refused("no table")},
            on,
        ),
        Effect(
            f"{owner}.jitter",
            f'{scenario}; *.numItems = 30; **.arrivals = "periodic"',
            spread,
            {"0s": 0, "40s": Between(20, 40)},
            on,
        ),
        Effect(f"{owner}.burstShare", bursts, creations, {1: near(200, 57), 0.2: near(40, 26)}, on),
        Effect(
            f"{owner}.trace",
            f"{scenario}; {lasting(400)}",
            created,
            {"time,node\n3,1\n70.5,1": [103, 170.5], "time,node\n9,1": [109]},
            on,
        ),
        Effect(
            f"{owner}.label",
            scenario,
            lambda run: [label for label, items in run.per_flow("items").items() if items],
            {"soil": ["soil"], "air": ["air"]},
            on,
        ),
        Effect(
            f"{owner}.deadline",
            # Ends with one label must agree on the deadline, so these get a label of their own.
            f'{scenario}; {on}.label = "timed"',
            lambda run: sum(run.per_flow("inTime").values()),
            {"10ms": 0, "100s": 1},
            on,
        ),
    ]


def twins(parameter, on, names):
    return Effect(parameter, PEERS, asked_for, names, on)


# fmt: off
EFFECTS = [
    *ends("FlowEnd", PUSHED, "*.*"),
    *ends("Server", POLLED, SERVER),
    # Each flow makes an item at 10 s. The frame of the higher priority takes the first slot.
    Effect("Stack.numFlows", f'{PUSH}; {lasting(11)}; **.flow[*].traffic = "push"',
           creations, {0: 1, 2: 3}),
    Effect("FlowEnd.priority", f'{further("push", 2)}; *.numItems = 2', of_frames(name, "Data"),
           {1: ["/001/f0/seq=0", "/001/f1/seq=0"], -1: ["/001/f1/seq=0", "/001/f0/seq=0"]},
           on=FLOW),
    Effect("Server.numFlows",
           f'{POLLED}; **.numFlows = 1; **.flow[0].traffic = "pull"; *.numItems = 2',
           delivered, {1: 2, 0: Refused("no other end")}, on=SERVER),

    # A further flow has nodes, ways and a payload of its own.
    Effect("Flow.nodes", f'{further("push")}; *.numNodes = 3; *.numItems = 3',
           lambda run: {source(each) for each in run.sent("Data")},
           {"": {1, 2, 3}, "2..3": {2, 3}, "1 3": {1, 3}}, on=FLOW),
    Effect("Flow.interestVia", further("pull"),
           way_of("Interest"), {each: each for each in DOWNWARD_WAYS}, on=FLOW),
    Effect("Flow.dataVia", further("fetch"),
           way_of("Data"), {"": "cfp", **{each: each for each in DOWNWARD_WAYS}}, on=FLOW),
    Effect("Flow.indicationVia", further("indication"), way_of("Indication"),
           {each: each if each in ("cap", "cfp") else Refused("indicationVia") for each in WAYS},
           on=FLOW),
    Effect("Flow.payloadSize", further("push"),
           of_first(size), {"-1B": FLOW_DATA_SIZE, "54B": FLOW_DATA_SIZE + 50}, on=FLOW),

    # A peer asks the node with its own address under another site's prefix.
    twins("Site.peerPrefix", "*.site[0]", {"/n1": "/n1/001/seq=0", "/n2": "/n2/001/seq=0"}),
    twins("Stack.peerPrefix", "*.site[0].*", {"/n1": "/n1/001/seq=0", "/n2": "/n2/001/seq=0"}),
    twins("Stack.twinPrefix", "*.site[0].*", {"/n1/001": "/n1/001/seq=0", "/n2/a": "/n2/a/seq=0"}),

    # A pattern names the application at each kind of station.
    Effect("Pattern.nodeApp", f"{PUSH}; {BRIEFLY}",
           count("Data"), {"Publisher": 1, "Producer": 0}, on=PATTERN),
    Effect("Pattern.serverApp", f"{PULL}; {BRIEFLY}",
           count("Interest"), {"Requester": 1, "": 0}, on=PATTERN),
    Effect("Pattern.hostApp", f"{INTERNET}; {BRIEFLY}",
           count("Data /n0/001/seq"), {"Requester": 1, "": 0}, on=PATTERN),
    Effect("Pattern.relayApp", f'{INTERNET}; *.traffic = "push"',
           delivered, {"Custodian": 1, "": 0}, on=PATTERN),
    Effect("Pattern.responderApp", PEERS,
           delivered, {"Producer": 1, "": 0}, on=PATTERN),
    # Slots and listening follow from the packets that it names.
    Effect("Pattern.nodesSend", PUSH,
           way_of("Data"), {"data": "cfp", "indication": "cap"}, on=PATTERN),
    Effect("Pattern.nodesExpect", f"{PUSH}; {TWO_SUPERFRAMES}",
           listening, {"": SLOT, "interest": 3 * SLOT, "indication": 17 * SLOT}, on=PATTERN),
    Effect("Pattern.usualDataVia", FETCH,
           way_of("Data"), {each: each for each in WAYS}, on=PATTERN),
    # In a star, a node is its own twin.
    Effect("Pattern.nodesAsk", FETCH, asked_for,
           {"server": "/000/seq=0", "own": "/000/001/seq=0", "twin": Refused("ask itself")},
           on=PATTERN),
    # Nobody takes Data that the pattern does not announce.
    Effect("Pattern.nodesAnnounce", f'{AT_ONCE}; **.downlinkPackets = "interest"',
           lambda run: [kind(run.air[0]), delivered(run)],
           {"push": ["Data", 1], "indication": ["Indication", 1], "nothing": ["Data", 0]},
           on=PATTERN),
    Effect("Pattern.interestsCarry", f"{PULL}; {ALOHA}", of_first(size, "Interest"),
           {"retrieval": 32, "control": 42, "notification": 44}, on=PATTERN),
    Effect("Pattern.hostProtocols", f'{PUSH}; **.protocol = "coap"',
           delivered, {"coap": 1, "mqtt-sn": Refused("coap has no pattern")}, on=PATTERN),

    # An application outside a flow declares its own packets.
    Effect("App.inFlow", UNDECLARED,
           way_of("Data"), {True: "cap", False: "cfp"}, on=NODE_APP),
    Effect("App.sends", f"{UNDECLARED}; {ON_ITS_OWN}",
           way_of("Data"), {"": "cap", "data": "cfp"}, on=NODE_APP),
    Effect("App.expects", f"{PUSH}; {ON_ITS_OWN}; {TWO_SUPERFRAMES}",
           listening, {"": SLOT, "interest": 3 * SLOT}, on=NODE_APP),
    Effect("App.itemSize", AT_ONCE,
           of_first(size), {"-1B": DATA_SIZE, "54B": DATA_SIZE + 50}, on=NODE_APP),
    # The slot comes 2.3 s after the request, which is more than a fifth of its deadline.
    Effect("AdaptiveAccess.requestShare", f"{FETCH}; {ADAPTIVE}; **.deadline = 6s",
           way_of("Interest"), {1: "cfp", 0.2: "cap"}),
]
