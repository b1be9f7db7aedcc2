"""The event loop's instructions per item, which unlike its time are the same in every try."""

import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest

from loraicn import _native

#: For the runs of paths.ini, with GCC 12 on x86-64. If a change is meant, write its counts here.
RECORDED = {
    "pull in the CAP": 23300,
    "pull in the CFP": 16950,
    "push in the CFP": 10760,
    "LoRaWAN": 11760,
}
ITEMS = 2000


def is_as_recorded():
    library = Path(_native.__file__).parent / "lib/libloraicn.so"
    compiler = re.search(rb"GCC: \([^)]*\) (\d+)", library.read_bytes())
    return platform.machine() == "x86_64" and compiler is not None and compiler[1] == b"12"


@pytest.mark.needs("valgrind")
def test_an_item_costs_no_more_instructions_than_are_recorded(tmp_path):
    callgrind = [
        *("valgrind", "--tool=callgrind", f"--callgrind-out-file={tmp_path}/counts"),
        "--toggle-collect=loraicn::embedded::EventLoop::advance(*",
        "--dump-before=loraicn::embedded::Simulation::finish()",
    ]
    ini = Path(__file__).with_name("paths.ini")
    run = [sys.executable, "-m", "loraicn", "run", ini, "-j", "1", "-o", tmp_path / "results"]
    subprocess.run([*callgrind, *run], capture_output=True, check=True)
    counted = {
        name: int(re.search(r"summary: (\d+)", (tmp_path / f"counts.{n}").read_text())[1]) // ITEMS
        for n, name in enumerate(RECORDED, start=1)
    }
    # A count that is too low fails too, so that a gain is recorded and cannot be lost unseen.
    assert counted == pytest.approx(RECORDED, rel=0.05 if is_as_recorded() else 0.4)
