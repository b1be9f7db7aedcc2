"""Registration, delay-tolerant retrieval and host-centric sessions."""

from effects.effect import Between, Effect, near
from effects.measures import (
    count,
    delivered,
    gaps,
    latency,
    lifetime,
    name,
    of_first,
    of_frames,
    size,
    total,
)
from effects.scenarios import ALOHA, HOP, INTERNET, LATE, PULL, PUSH, SUPERFRAME, idle
from support import DATA_SIZE, SLOT

#: The node has registered within 30 s, and is asked at 100 s.
REGISTERED = f"{PULL}; {LATE}; **.registration = true"
SILENT = f"{REGISTERED}; **.sendRegistration = false"
AT_LEAST_TWICE = f"{REGISTERED}; {ALOHA}; **.registrationJitter = 0s; {idle(500)}"
CROWD = f"*.numNodes = 20; {ALOHA}; {idle(1001)}"
WAITING = f'{INTERNET}; **.wait = "fixed"'
COAP = f'{PULL}; {LATE}; **.protocol = "coap"'
LAYER = "**.convergence"
#: A MAC header, 41 bytes of IP and UDP, and CoAP's header with a token of two bytes (RFC 7252).
COAP_FRAME = 11 + 41 + 6
#: A GET has an option of one byte and a path of four.
GET = COAP_FRAME + 5
#: DTLS adds 29 bytes and OSCORE 14 to a request (Gundogan et al., Table II).
GETS = {"coap": GET, "coap-dtls": GET + 29, "coap-oscore": GET + 14}

request_size = of_first(size, "Interest /001")
request_lifetime = of_first(lifetime, "Interest /001")
mean_wait = total("waitSent:mean")


def last_to_speak(run):
    """When the last node sent its first frame."""
    return max({frame.radio: frame.start for frame in reversed(run.sent(by="node"))}.values())


def wait_over_need(run):
    """By how much the WAIT outlasts the end of the node's slot. It is sent 40 ms after 100 s."""
    return mean_wait(run) - (run.sent("Data /n0")[0].start + SLOT - 100 - HOP)


# fmt: off
EFFECTS = [
    # A node registers its prefix, and only then is it asked.
    Effect("Stack.registration", REGISTERED, of_frames(name, "Interest"),
           {False: ["/001/seq=0"], True: ["/reg/001", "/001/seq=0"]}),
    Effect("NodeConvergence.sendRegistration", REGISTERED,
           of_frames(name, "Interest"), {False: [], True: ["/reg/001", "/001/seq=0"]}),
    Effect("NodeConvergence.prefix", REGISTERED, of_frames(name, "Interest"),
           {"/001": ["/reg/001", "/001/seq=0"], "/room": ["/reg/room"]}, on=LAYER),
    # A gateway that trusts the association asks a node that never registers.
    Effect("GatewayConvergence.registerOnAssociation", SILENT,
           delivered, {False: 0, True: 1}),
    # It registers again that long after the answer.
    Effect("NodeConvergence.refreshInterval", AT_LEAST_TWICE,
           gaps("Interest"), {"200s": [near(200, 0.2)] * 2, "300s": [near(300, 0.2)]}),
    # The last of twenty nodes begins in the later half of the jitter.
    Effect("NodeConvergence.registrationJitter", f"{REGISTERED}; {CROWD}",
           last_to_speak, {"200s": Between(100, 200), "1000s": Between(500, 1000)}),
    Effect("HostSession.handshakeJitter", f'{COAP}; {CROWD}; **.protocol = "coap-oscore"',
           last_to_speak, {"200s": Between(100, 200), "1000s": Between(500, 1000)}),
    # The layer writes its lifetime into the Interests on the link.
    Effect("NodeConvergence.retrievalLifetime", f'{REGISTERED}; *.traffic = "fetch"',
           of_first(lifetime, "Interest /000"), {"600s": 600.0, "45s": 45.0}),
    Effect("GatewayConvergence.lifetimePerNode", f"{REGISTERED}; *.numNodes = 3",
           request_lifetime, {"10s": 30.0, "25s": 75.0}),
    Effect("GatewayConvergence.minimumLifetime", REGISTERED,
           request_lifetime, {"nan s": near(2 * SUPERFRAME, 1e-3), "1s": 10.0, "90s": 90.0}),
    # A registration that has expired leaves no route.
    Effect("GatewayConvergence.registrationLifetime", f"{REGISTERED}; **.registrationJitter = 0s",
           delivered, {"95s": 0, "105s": 1}),
    # The router knows the host, and the site's prefix or that of each node.
    Effect("GatewayConvergence.announcedPrefix", f"{INTERNET}; *.numNodes = 3; {idle(200)}",
           total("fibSize:last", "router"), {"/n0": 1, "/": 3}, on="**.gateway.convergence"),
    # Without WAIT the host gives up after 7 s, and the node's slot is 30 s away.
    Effect("GatewayConvergence.wait", f"{WAITING}; **.multisuperframeOrder = 7",
           lambda run: [run.total("waitSent:count"), delivered(run)],
           {"none": [0, 0], "fixed": [1, 1], "estimated": [1, 1]}),
    Effect("GatewayConvergence.wait", WAITING,
           wait_over_need, {"estimated": near(0, 1e-3), "fixed": Between(32 - 2 * SUPERFRAME, 32)}),
    # The host comes back after the WAIT, and finds the Data in the gateway's cache.
    Effect("GatewayConvergence.fixedWait", WAITING,
           latency, {f"{each}s": near(each + 4 * HOP, 1e-3) for each in (32, 50)}),

    # Packets have the sizes of the protocol's messages.
    Effect("Stack.protocol", f"{PULL}; {LATE}",
           request_size, {"ndn": 32, **GETS}, on="*.*"),
    Effect("Stack.protocol", f"{PUSH}; {LATE}",
           of_first(size), {"ndn": DATA_SIZE, "mqtt-sn": 11 + 41 + 7 + 4}, on="*.*"),
    Effect("HostSession.protocol", COAP,
           request_size, GETS, on=LAYER),
    # Pushing is Observe, for which the server registers after each boot. A GET needs no handshake.
    Effect("FlowEnd.traffic", COAP,
           count("Indication /handshake"), {"push": 2, "pull": 0}, on="*.*"),
    Effect("HostSession.ipHeaderSize", COAP,
           request_size, {"41B": GET, "11B": GET - 30}),
    Effect("HostSession.resourceSize", COAP,
           request_size, {"4B": GET, "12B": GET + 8}),
]
