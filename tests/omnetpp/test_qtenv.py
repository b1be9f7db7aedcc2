"""`loraicn gui` with the real Qtenv, on a virtual screen."""

import os
import shutil
import subprocess
import sys

import pytest

import loraicn

pytestmark = [
    pytest.mark.omnetpp,
    pytest.mark.skipif(
        not all(map(shutil.which, ("Xvfb", "xdotool"))),
        reason="OMNeT++'s Qtenv needs Xvfb and xdotool",
    ),
]

#: Qtenv would evaluate this in a display string, and stop with an error.
NAME = "$nothing <b>$"
STUDY = """[General]
network = loraicn.networks.Campus
simtime-resolution = ns
*.stations = readFile("stations.csv")
*.numItems = 60
**.shadowing = 6dB
*.interval = ${interval=30, 60, 120}s
"""


@pytest.fixture
def screen():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def test_a_run_that_ends_in_qtenv_joins_the_sweep_with_the_embedded_hosts_figures(screen, tmp_path):
    (tmp_path / "stations.csv").write_text(f"name,role,x,y\nmast,gateway,0,0\n{NAME},node,90,0\n")
    (tmp_path / "study.ini").write_text(STUDY)
    expected = loraicn.run(tmp_path / "study.ini", output=tmp_path / "expected", jobs=1)
    environment = os.environ | {"DISPLAY": screen, "HOME": str(tmp_path)}

    def press(title, key):
        search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", title]
        words = [*search, "windowfocus", "--sync", "sleep", "2", "key", "--window", "0", key]
        # It reports a failure if the key closes the window before it is released.
        subprocess.run(words, env=environment, check=False, timeout=120)

    command = [sys.executable, "-m", "loraicn", "gui", "study.ini", "-r", "1", "-o", "watched"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True
    ) as gui:
        try:
            press("General #1", "F7")
            press("^(Confirm|Error)", "Return")
            line = next(each for each in gui.stderr if each.startswith("General run 1"))
            press("General #1", "ctrl+q")
            assert gui.wait(60) == 0
        finally:
            gui.kill()
    assert f"60 items, success {100 * expected.success[1]:.4g} %" in line
    assert line.endswith("added to watched\n")
    watched = loraicn.export(tmp_path / "watched").set_index("run")
    for column in ("delivered", "latency_mean", "run_length", "frames_sent"):
        assert watched[column][1] == pytest.approx(expected[column][1])
    assert set(loraicn.export(tmp_path / "watched", per="node").name) == {NAME}
