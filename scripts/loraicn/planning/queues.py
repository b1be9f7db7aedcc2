"""Waiting for a guaranteed slot. Times are in multi-superframes."""

import numpy as np
from scipy.stats import poisson


def slot_wait(load: float, phases: int = 1) -> float:
    """The mean wait in a queue that sends one frame per multi-superframe.

    With Poisson arrivals, the Markov chain of Kietzmann 2023, section 5.3.1, gives
    1 / (2 (1 - load)). A node that gets every n-th event of a Poisson stream has the same chain
    over `phases` = n events per frame, which is solved here by iteration.
    """
    if phases == 1:
        return 1 / (2 * (1 - load))
    # The queue's tail falls off as exp(-2 (1 - load) x); x counts events.
    size = 2 * phases + int(min(12 / (1 - load), 600) + 8 * phases**0.5)
    arrivals = poisson.pmf(np.arange(size), load * phases)
    state = np.zeros(size)  # events left just after a slot
    state[:phases] = 1 / phases
    for _ in range(20_000):
        before = np.convolve(state, arrivals)
        after = before[phases : phases + size].copy()
        after[:phases] += before[:phases]
        change = np.abs(after - state).sum()
        state = after / after.sum()
        if change < 1e-7:
            break
    events = float(state @ np.arange(size)) + load * phases / 2
    # Events short of a whole frame are uniform on 0 to phases - 1; the rest is Little's law.
    return (events - (phases - 1) / 2) / phases / load


def round_trip_wait(rate: float) -> float:
    """From an indication to the slot of its Data, if both queue for the node's one slot.

    The indication waits w1 = 1/2 + rate (w1 + w2). Its Data joins the queue one cycle later, behind
    the Data of earlier indications and behind new ones: w2 = 2 rate (w1 + 1).
    """
    first = (0.5 + 2 * rate**2) / (1 - rate - 2 * rate**2)
    return first + 1 + 2 * rate * (first + 1)
