"""Sensors and their pollers."""

from effects.effect import Effect, Refused, near
from effects.measures import delivered, name, of_first, of_frames, size, start
from effects.scenarios import ALOHA, STAR
from support import DATA_SIZE

#: Readings at 10, 20 and 30 s, and a turn every 5 s from 6 s on.
POLLED = f'{STAR}; {ALOHA}; *.traffic = "poll"; *.numItems = 3; *.gateway.app.startTime = 1s'
#: The first turn comes when all three have been made.
BELATED = f"{POLLED}; *.gateway.app.startTime = 30s"
SENSOR, POLLER = "*.node[0].app", "*.gateway.app"

names = of_frames(name, "Interest")
asked_at = of_frames(start, "Interest")
sent_at = of_frames(start, "Data")

# fmt: off
EFFECTS = [
    # An Interest waits for each reading, so that its Data leaves when it is made.
    Effect("Sensor.interval", POLLED,
           sent_at, {"10s": [10, 20, 30], "12s": [12, 24, 36]}, on=SENSOR),
    Effect("Sensor.startTime", POLLED,
           sent_at, {"0s": [10, 20, 30], "7s": [17, 27, 37]}, on=SENSOR),
    Effect("Sensor.gap", f"{POLLED}; *.numItems = 100", lambda run: sent_at(run)[-1],
           {"20s": 2000.0, "uniform(10s, 50s)": near(3000, 500)}, on=SENSOR),
    Effect("Sensor.prefix", f'{POLLED}; {POLLER}.prefixes = "/001/t"; {SENSOR}.prefix = "/001/t"',
           delivered, {"/001/t": 3, "/001/u": Refused("none has the prefix")}, on=SENSOR),
    Effect("Sensor.payloadSize", POLLED,
           of_first(size, "Data"), {"1B": DATA_SIZE, "54B": DATA_SIZE + 50}),
    Effect("Sensor.readingsKept", BELATED,
           delivered, {3: 3, 2: 2}),
    # The turns for the three come at 35, 40 and 45 s, when they are 25, 20 and 15 s old.
    Effect("Sensor.keepFor", BELATED,
           delivered, {"26s": 3, "16s": 1}),

    Effect("Poller.prefixes", f"{POLLED}; *.numNodes = 2",
           of_first(name, "Interest"), {"/001": "/001/seq=0", "/002 /001": "/002/seq=0"}),
    # By default there are two turns for each reading.
    Effect("Poller.interval", POLLED,
           of_first(start, "Interest"), {"10s": 6.0, "4s": 3.0}, on=POLLER),
    Effect("Poller.pollInterval", POLLED,
           asked_at, {"5s": [6, 11, 21], "7s": [8, 15, 22]}),
    Effect("Poller.startTime", POLLED,
           of_first(start, "Interest"), {"1s": 6.0, "3s": 8.0}, on=POLLER),
    Effect("Poller.asksFor", POLLED, names,
           {"successive": [f"/001/seq={each}" for each in range(3)],
            "latest": [f"/001/32=newest/seq={each}" for each in range(6)]}),
    Effect("Poller.namesAhead", f"{POLLED}; **.pollInterval = 1s",
           lambda run: sum(each < 10 for each in asked_at(run)), {1: 1, 3: 3}),
]
