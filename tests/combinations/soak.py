"""Judges many mixes: `soak.py [COUNT [FIRST]]`. `soak.py 1 SEED` prints that mix's ini file."""

import faulthandler
import functools
import gc
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from extras import OWN_NED
from invariants import HEADER, Outcome, judge
from mixes import mix_of

from loraicn import paths
from loraicn.model import assignments
from loraicn.model.library import Library
from loraicn.model.study import Study

#: A mix takes a fraction of a second, so one that takes this long hangs.
PATIENCE = 120


def share_ned():
    """All mixes use the same NED files, so a worker can resolve them once for all."""
    Study.library = Library([paths.NED, OWN_NED])
    find = assignments.deep_assignments
    found = functools.cache(lambda ancestry, name: tuple(find(list(ancestry), name)))
    assignments.deep_assignments = lambda ancestry, name: iter(found(tuple(ancestry), name))
    outcome_of(0)
    gc.freeze()
    gc.set_threshold(100_000, 5, 50)


def outcome_of(seed):
    faulthandler.dump_traceback_later(PATIENCE, exit=True)
    try:
        with tempfile.TemporaryDirectory() as folder:
            return judge(mix_of(seed), Path(folder))
    except Exception as error:
        return Outcome(faults=[f"crashed: {error!r}"])
    finally:
        faulthandler.cancel_dump_traceback_later()


def summarise(seeds, outcomes):
    """The faults, the share of mixes that ran, and that of lossless ones that needed a warning."""
    pairs = list(zip(seeds, outcomes, strict=True))
    lossless = [each for _, each in pairs if each.must_deliver]
    return (
        [f"mix {seed}: {fault}" for seed, each in pairs for fault in each.faults],
        sum(each.ran for _, each in pairs) / len(pairs),
        sum(each.needed_warning for each in lossless) / max(1, len(lossless)),
    )


def main(count=20_000, first=0):
    seeds = range(first, first + count)
    if count == 1:
        print(f"{HEADER}{mix_of(first)}")
    with ProcessPoolExecutor(initializer=share_ned) as pool:
        faults, ran, warned = summarise(seeds, pool.map(outcome_of, seeds, chunksize=20))
    print(*faults, sep="\n")
    print(f"{count} mixes, {len(faults)} faults; {ran:.1%} ran,", end=" ")
    print(f"and {warned:.1%} of the lossless ones needed a warning")
    return bool(faults) or ran < 0.8 or warned > 0.1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
