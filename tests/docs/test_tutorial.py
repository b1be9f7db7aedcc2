"""The tutorial's commands work as they stand, and give the figures that its text states."""

import os
import re
import subprocess
import sysconfig

import pytest

import loraicn
from support import ROOT

PAGE = (ROOT / "docs/tutorial.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def follow(folder):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return subprocess.run(
        ["bash", "-euc", "".join(blocks("sh"))],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )


def statements(results):
    """The page's words, with the figures that the results give."""
    first = loraicn.summary(results / "first").set_index(["access", "interval"])
    cap, cfp = first.loc["cap"], first.loc["cfp"]
    yield f"make {first.repetitions.sum()} runs"
    yield (
        f"the CFP delivers {100 * cfp.success[120]:.1f} % of them, after"
        f" {cfp.latency_mean[120]:.0f} s on average. The CAP delivers"
        f" {100 * cap.success[120]:.1f} %, and takes only {cap.latency_mean[120]:.1f} s."
    )
    yield (
        f"the CAP still delivers {100 * cap.success[30]:.0f} %, but the CFP only"
        f" {100 * cfp.success[30]:.0f} %, and those readings are"
        f" {cfp.latency_mean[30] / 60:.0f} minutes old"
    )

    two, four = (
        loraicn.export(results / name, per="node").groupby("name").success.mean()
        for name in ("site", "four")
    )
    yield f"which has {len(two)} sensors"
    yield (
        f"as a whole delivers {100 * two.mean():.1f} %, which hides that the node"
        f" `{two.idxmin()}` delivers only {100 * two.min():.0f} %"
    )
    yield f"The worst node now delivers {100 * four.min():.1f} %"

    night = loraicn.summary(results / "night").set_index(["access", "queue"])
    age, contending = night.age_mean["cfp"], night.loc["cap", "PriorityQueue"]
    yield f"from {age['PriorityQueue'] / 60:.0f} minutes to {age['NewestFirst']:.0f} s"
    yield (
        f"now delivers only {100 * contending.success:.0f} %, and its worst node"
        f" {100 * contending.success_worst:.0f} %"
    )


# One test, because each worker of a parallel session would follow the page anew for a fixture.
@pytest.mark.needs("c++")
def test_a_reader_gets_what_the_page_says(tmp_path):
    shell = follow(tmp_path)
    assert shell.returncode == 0, shell.stderr
    assert "warning" not in shell.stderr

    assert len(blocks("text")) >= 4
    assert [shown for shown in blocks("text") if shown not in shell.stdout] == [], shell.stdout
    prose = " ".join(PAGE.split())
    assert [each for each in statements(tmp_path / "results") if each not in prose] == []
    assert len(list(tmp_path.glob("*.png"))) == PAGE.count("![")

    # The page's two calculations by hand, with a cycle of 2^6 * 960 symbols of 1.024 ms.
    cycle = 62.91456
    first = loraicn.summary(tmp_path / "results/first").set_index(["access", "interval"])
    assert first.success["cfp", 30] == pytest.approx(30 / cycle, abs=0.01)
    night = loraicn.summary(tmp_path / "results/night").set_index(["access", "queue"])
    assert night.age_mean["cfp", "NewestFirst"] == pytest.approx(15 + cycle / 2, abs=1)
