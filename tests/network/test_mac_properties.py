"""What must hold in any DSME network, seen from the frames on the air and the MACs' logs."""

import bisect
import itertools
import re
from collections import Counter, defaultdict

from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from loraicn.engines.simulation import Simulation
from support import network_of

HOURS = 3
BANDS = {869_525_000: 0.004, None: 0.002}


@st.composite
def networks(draw):
    def one_of(*values):
        return draw(st.sampled_from(values))

    so = draw(st.integers(2, 4))
    mo = so + draw(st.integers(0, 2))
    enforce = draw(st.booleans())
    return {
        "network": "loraicn.networks.Campus",
        "seed-set": draw(st.integers(0, 1000)),
        "*.numGateways": draw(st.integers(1, 3)),
        "*.numNodes": draw(st.integers(1, 24)),
        "*.traffic": one_of('"push"', '"pull"', '"fetch"'),
        "*.interval": one_of("20s", "5min"),
        "*.numItems": -1,
        "**.superframeOrder": so,
        "**.multisuperframeOrder": mo,
        "**.beaconOrder": max(mo, so + 2) + draw(st.integers(0, 1)),
        "**.formation": one_of('"dynamic"', '"dynamic"', '"static"'),
        "**.capReduction": one_of('"off"', '"on"', '"alternating"'),
        "**.useExtraSlots": one_of("true", "false"),
        "**.numGtsChannels": draw(st.integers(1, 4)),
        "**.channelDiversity": one_of('"adaptation"', '"hopping"'),
        "**.interestVia": one_of('"cfp"', '"cap"'),
        "**.gtsAck": one_of("true", "false"),
        "**.maxCells": one_of(1, 3),
        "**.frameLoss": one_of(0, 0.1, 0.3),
        "**.shadowing": "0dB",
        "**.announceInterval": "5min",
        "**.dutyCycle": '"enforce"' if enforce else '"report"',
        "**.subBands": '"865-868MHz 0.2%, 869-870MHz 0.4%"',
    }


@settings(max_examples=40, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(settings=networks())
def test_invariants(write_ini, settings):
    ini = write_ini(*(f"{key} = {value}" for key, value in settings.items()))
    frames, log = [], []
    simulation = Simulation(network_of(ini), lambda *line: log.append(line))
    assume(simulation.set_up() is None)
    simulation.native.tap(frames.append)
    simulation.native.run(HOURS * 3600)
    check_periods(frames, simulation.native.superframes())
    check_half_duplex(frames, log)
    if settings["**.dutyCycle"] == '"enforce"':
        check_duty_cycle(frames)
    else:
        check_cells(log)


def check_periods(frames, structure):
    for frame in frames:
        first, last = (
            int(frame.start / structure.slot + 1e-7),
            int(frame.end / structure.slot - 1e-7),
        )
        in_cap = 1 <= first % 16 <= 8 and structure.has_cap(first // 16)
        assert last <= first - first % 16 + 8 if in_cap else last == first, frame.label
        assert (frame.channel == 869_525_000) == (in_cap or first % 16 == 0)


def check_half_duplex(frames, log):
    sent, lengths = defaultdict(list), defaultdict(list)
    for frame in frames:
        assert not sent[frame.radio] or sent[frame.radio][-1].end <= frame.start
        sent[frame.radio].append(frame)
        lengths[frame.end].append(frame.end - frame.start)
    for time, radio, line in log:
        if line.startswith("receives"):
            own = sent[radio]
            before = bisect.bisect_left(own, time, key=lambda frame: frame.start)
            assert before == 0 or own[before - 1].end <= time - min(lengths[time]) + 1e-9


def check_duty_cycle(frames):
    by_band = defaultdict(list)
    for frame in frames:
        by_band[frame.radio, frame.channel if frame.channel in BANDS else None].append(frame)
    for (_, band), own in by_band.items():
        totals = [0, *itertools.accumulate(frame.end - frame.start for frame in own)]
        for count, frame in enumerate(own, start=1):
            first = bisect.bisect_right(own, frame.end - 3600, key=lambda each: each.end)
            outside = max(0, frame.end - 3600 - own[first].start)
            assert totals[count] - totals[first] - outside <= 3600 * BANDS[band] + 1e-6


def check_cells(log):
    """No two senders hold one cell for as long as it takes an unannounced cell to expire, twice."""
    holders, shared_since = defaultdict(Counter), {}
    for time, path, line in log:
        change = re.fullmatch(r"(has|loses) GTS (\d+) on channel (\d+) from (\d+) to (\d+)", line)
        if not change or ("gateway" in path) != (int(change[4]) not in range(1, 65000)):
            continue
        cell = change[2], change[3]
        holders[cell][path, change[5]] += 1 if change[1] == "has" else -1
        if len(+holders[cell]) > 1:
            shared_since.setdefault(cell, time)
        else:
            assert time - shared_since.pop(cell, time) < 1800
    assert all(HOURS * 3600 - since < 1800 for since in shared_since.values())
