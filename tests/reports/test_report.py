import struct
import subprocess

import pytest

from loraicn.plots.timeline import draw_timeline
from support import SLOT, cli, frames_of, network_of


def test_reproduce(tmp_path):
    assert cli("reproduce", "-o", tmp_path, "--items", "20").returncode == 0
    page = (tmp_path / "report.html").read_text()
    for heading in (
        "Chapter 3",
        "Figure 3.7",
        "Table 4.1",
        "Chapter 4",
        "Table 5.1",
        "Table 6.2",
        "Figure 5.5",
        "Figure 5.6",
        "Figure 6.6",
        "Figure 6.7",
    ):
        assert f"<h2>{heading}" in page
    assert "<td>10</td><td>10.0</td>" in page
    assert page.count("<img") == 7


@pytest.mark.needs("tshark")
def test_tshark_decodes_a_capture(write_ini, tmp_path):
    ini = write_ini('*.traffic = "indication"', '**.interestVia = "beacon"', "*.numItems = 60")
    assert cli("capture", ini, "-o", tmp_path / "a.pcap").returncode == 0
    fields = ("frame.time_epoch", "wpan.fcs_ok", "wpan-tap.ch_num", "wpan.frame_type")
    others = (
        "zbee_nwk",
        "zbee_nwk_gp",
        "zbee_beacon",
        "lwm",
        "6lowpan",
        "thread_bcn",
        "zbip_beacon",
    )
    command = [
        "tshark",
        "-r",
        tmp_path / "a.pcap",
        "-T",
        "fields",
        *(f"-e{each}" for each in fields),
    ]
    command += [word for each in others for word in ("--disable-protocol", each)]
    rows = [line.split("\t") for line in subprocess.check_output(command, text=True).splitlines()]
    assert [float(row[0]) for row in rows] == pytest.approx([each.start for each in frames_of(ini)])
    assert {row[1] for row in rows} <= {"1", "True"}
    assert {(row[2], int(row[3], 16)) for row in rows} == {
        ("26", 0),
        ("26", 1),
        ("26", 2),
        ("11", 1),
    }
    assert struct.unpack_from("<I", (tmp_path / "a.pcap").read_bytes(), 20) == (283,)


def test_the_timeline_has_a_bar_for_each_frame(write_ini):
    ini = write_ini('**.interestVia = "cap"', "*.interval = 10s")
    figure = draw_timeline(network_of(ini), 0, 30, None)
    starts = [bars[0].get_x() for axes in figure.axes for bars in axes.containers]
    assert starts == pytest.approx(
        [each.start for each in frames_of(ini) if each.start < 64 * SLOT]
    )
