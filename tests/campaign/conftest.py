import subprocess
import sys
import time
from typing import ClassVar

import pytest

from support import HEADER, cli


class Sweep:
    """200 runs, in a folder whose name would upset a shell."""

    LINES: ClassVar = (
        "[General]",
        "include common.ini",
        "repeat = 5",
        "*.numNodes = ${nodes=3, 7, 14, 30}",
        "*.interval = ${interval=20..100 step 20}s",
        '**.dataVia = ${data="cap", "cfp"}',
        "**.beaconOrder = 6",
    )

    def __init__(self, parent):
        self.ini = parent / "my study's $(files)" / "sweep.ini"
        self.ini.parent.mkdir()
        self.ini.write_text("\n".join(self.LINES))
        (self.ini.parent / "common.ini").write_text(HEADER, encoding="utf-16")
        self.folder = self.ini.parent / "results"

    def arguments(self, *options):
        return ["run", str(self.ini), "-o", str(self.folder), *options]

    def start(self, *options, **process):
        command = [sys.executable, "-m", "loraicn", *self.arguments(*options)]
        return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **process)

    def done(self):
        return len(list(self.folder.glob("*.sca")))

    def wait_for(self, runs):
        deadline = time.monotonic() + 180
        while self.done() < runs:
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def export(self):
        return cli("export", self.folder).stdout


@pytest.fixture
def sweep(tmp_path):
    return Sweep(tmp_path)


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory):
    sweep = Sweep(tmp_path_factory.mktemp("undisturbed"))
    assert cli(*sweep.arguments()).returncode == 0
    table = sweep.export()
    assert table.count("\n") == 201
    assert table.count("unschedulable") == 25
    return table
