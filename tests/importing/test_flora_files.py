import numpy as np
import pytest

import loraicn
from support import air_of, per


def test_stations_keep_their_places_and_rates(imported, results, verdicts):
    study = imported("flora")
    table = results(study)
    (warning,) = table.attrs["warnings"]
    assert len(table) == 2 and "beyond the 129 m" in warning
    nodes = per(table, "node").groupby("x")[["items", "success"]].mean()
    # At 14 dBm FLoRa's path loss lets SF7 reach 129 m, and SF12 reach 545 m.
    assert dict(nodes.success.round(1)) == {700: 1, 1050: 1, 1300: 0}
    # FLoRa leaves at least 171 s between two frames at SF12, and 8 s at SF7.
    expected = [43200 / (300 + least) for least in (171.2, 7.8, 7.8)]
    assert list(nodes["items"]) == pytest.approx(expected, rel=0.2)
    assert {key for key, verdict in verdicts(study).items() if verdict != "carried over"} == {
        "**.loRaGW[0].packetForwarder.destPort",
        "**.loRaNodes[7].**.initialX",
    }
    assert "unsupported" not in verdicts(study).values()


def test_a_frame_lasts_as_long_as_floras(imported):
    # FLoRa's transmitter gives SF7 at 4/5 12.25 + 8 + 8 + 6 x 5 symbols.
    study = imported("flora", "**.initialLoRaSF = 7", "sim-time-limit = 1h")
    assert {round(each.end - each.start, 6) for each in air_of(study.ini)} == {0.059648}


def test_a_sweep_of_nodes_gets_a_table_for_each_size(imported, results):
    table = results(imported("flora", "**.numberOfNodes = ${1..3}", "repeat = 1"))
    places = per(table, "node").groupby("numberOfNodes").x.apply(list)
    assert dict(places) == {1: [1050], 2: [1050, 1300], 3: [1050, 1300, 700]}


@pytest.mark.parametrize(
    ("lines", "reach"),
    [
        (['**.deploymentType = "circle"', "**.maxGatewayDistance = 80", "**.gatewayX = 1000"], 80),
        (["**.loRaNodes[*].**.initialX = uniform(960m, 1040m)"], 40),
        (
            [
                "**.loRaNodes[*].**.initialX = default",
                "**.constraintAreaMinX = 980m",
                "**.constraintAreaMaxX = 1020m",
            ],
            20,
        ),
    ],
)
def test_random_places_stay_random(imported, results, lines, reach):
    more = "**.gatewayY = 0", "**.numberOfNodes = 40", "sim-time-limit = 10min"
    nodes = per(results(imported("flora", *lines, *more)), "node")
    assert nodes.x.nunique() == 80
    assert 0.8 * reach < np.hypot(nodes.x - 1000, nodes.y).max() <= reach


def test_pure_aloha_follows_its_formula(imported, results):
    lines = (
        "**.numberOfNodes = 200",
        "**.loRaNodes[*].**.initialX = uniform(950m, 1050m)",
        "**.initialLoRaSF = 7",
        "**.timeToNextPacket = exponential(40s)",
        "**.timeToFirstPacket = exponential(40s)",
        "**.alohaChannelModel = true",
        "sim-time-limit = 20min",
    )
    load = 199 * 0.059648 / (40 + 7.808)
    success = results(imported("flora", *lines)).success.mean()
    assert success == pytest.approx(np.exp(-2 * load), abs=0.025)


# The node at 300 m has 14 dBm and needs -124 dBm. Oulu's law loses 115 dB there, and Hata's 109 dB.
@pytest.mark.parametrize(
    ("lines", "arrives"),
    [
        (['**.pathLoss.typename = "LoRaPathLossOulu"'], True),
        (['**.pathLoss.typename = "LoRaPathLossOulu"', "**.B = 152.5"], False),
        (['**.pathLoss.typename = "LoRaPathLossOulu"', "**.B = 151.5"], True),
        (['**.pathLossType = "LoRaHataOkumura"', "**.K1 = 156"], True),
        (['**.pathLossType = "LoRaHataOkumura"', "**.K1 = 157"], False),
        (["**.gamma = 1.2"], True),
    ],
)
def test_laws_of_path_loss(imported, results, lines, arrives):
    nodes = per(results(imported("flora", *lines, "repeat = 1")), "node")
    assert (nodes[nodes.x == 1300].success.item() > 0.9) == arrives


def test_adr_needs_server_and_device(imported, results):
    lines = "**.evaluateADRinNode = true", "**.evaluateADRinServer = ${adr = false, true}"
    table = results(imported("flora", *lines, "**.d0 = 4km", "repeat = 1"))
    scalars = loraicn.scalars(table.attrs["folder"]).query("name == 'adrChange:count'")
    assert list(scalars.groupby("run").value.sum() > 0) == [False, True]
    (warning,) = table.attrs["warnings"]
    assert "evaluateADRinNode" in warning and "(run 0)" in warning


def test_the_cloud_becomes_the_backhaul(theirs, imported, results, verdicts):
    cloud = theirs("flora").with_name("cloud.xml")
    rule = '<c><traffic src="**" dest="**" delay="{}" drop="uniform(0,1) &lt; {}"/></c>'
    lines = '**.ipv4Delayer.config = xmldoc("cloud.xml")', "**.numberOfNodes = 1"
    cloud.write_text(rule.format("250ms", 0))
    table = results(imported("flora", *lines))
    assert table.latency_max.max() == pytest.approx(3 * 0.25 + 0.059648, abs=0.001)

    for text in rule.format("exponential(1s)", 0), rule.format("1ms", 0.1), "<c>":
        cloud.write_text(text)
        assert verdicts(imported("flora", *lines))["**.ipv4Delayer.config"] == "unsupported"


@pytest.mark.parametrize("key", ["**.myMedium.pathLoss.sigma", "*.myNodes[0].mobility.initialX"])
def test_a_known_name_on_an_unknown_module_is_unsupported(imported, verdicts, key):
    assert verdicts(imported("flora", f"{key} = 5"))[key] == "unsupported"
