"""Custody at the gateway, and the tenants that share one."""

from effects.effect import Effect, near
from effects.layers.networks import beginning, quota, size_of
from effects.measures import delivered, latency, of_first, size, total
from effects.scenarios import HOP, INTERNET, LATE, STAR, lasting
from support import DATA_SIZE

#: The reading is made at 100 s, and is at the gateway within 8 s. The first poll goes at 200 s.
CUSTODY = f'{INTERNET}; *.traffic = "custody"; **.pollGap = pollInterval; **.pollInterval = 200s'
TENANTS = (
    f"{STAR}; network = loraicn.networks.Tenants; {LATE}; *.numTenants = 1; "
    '**.flow[*].traffic = "push"'
)
#: The names /h/f0 and /001 are two bytes apart.
SIGNED = f'{TENANTS}; **.flow[*].traffic = "fetch"; *.scheme = "Ed25519"'
answer = of_first(lambda frame: size(frame) - DATA_SIZE - 2, "Data /h")

# fmt: off
EFFECTS = [
    Effect("Keeper.custodyTime", CUSTODY,
           delivered, {"5min": 1, "1min": 0}),
    Effect("Keeper.nodePrefixes", f'{CUSTODY}; **.wait = "none"',
           delivered, {"/n0/001": 1, "/n0/002": 0}),
    Effect("LatestPoller.prefixes", CUSTODY,
           delivered, {"/n0/001": 1, "/n0/002": 0}, on="*.host.app[0]"),
    # A poll crosses two wires, there and back.
    Effect("LatestPoller.pollInterval", CUSTODY,
           latency, {f"{each}s": near(each - 100 + 2 * HOP, 1e-3) for each in (200, 300)}),
    Effect("LatestPoller.pollGap", CUSTODY,
           latency, {f"{each}s": near(each - 100 + 2 * HOP, 1e-3) for each in (150, 250)}),
    Effect("LatestPoller.startTime", CUSTODY, latency,
           {f"{each}s": near(each + 100 + 2 * HOP, 1e-3) for each in (0, 30)}, on="*.host.app[0]"),

    size_of("Tenants", TENANTS),
    quota("Tenants", TENANTS),
    beginning("Tenants", TENANTS),
    Effect("Tenants.numTenants", f"{TENANTS}; {lasting(150)}",
           lambda run: sorted(run.per_flow("delivered")), {1: ["f0"], 2: ["f0", "f1"]}, on="*"),
    Effect("Tenants.interval", f"{TENANTS}; {lasting(650)}",
           total("created:count"), {"100s": 6, "200s": 3}, on="*"),
    Effect("Tenants.scheme", SIGNED,
           answer, {"": 0, "Ed25519": 64}, on="*"),
    Effect("Tenants.signsReadings", SIGNED,
           answer, {False: 0, True: 64}, on="*"),
]
