"""CPU time per event over the reference points, beside that of the bare event loop."""

import tempfile
import time
from pathlib import Path

from loraicn import _native, paths
from loraicn.engines.simulation import Simulation
from loraicn.model.network import Network
from loraicn.model.study import Request, Study


def main() -> None:
    study = Study(Request(paths.SIMULATIONS / "mappings/reference.ini", "General"))
    seconds, events = 0.0, 0
    with tempfile.TemporaryDirectory() as folder:
        for run in study.sweep.runs:
            simulation = Simulation(Network(run, study.library))
            simulation.require_set_up()
            started = time.process_time()
            simulation.record(Path(folder, "run"))
            seconds += time.process_time() - started
            events += simulation.native.event_count()
    floor = _native.idle_event_cost(events)
    print(
        f"{events:,} events: {1e9 * seconds / events:.0f} ns each; bare loop {1e9 * floor:.0f} ns"
    )


if __name__ == "__main__":
    main()
