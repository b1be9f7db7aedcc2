"""Tables of stations and of links, and what is wrong with them."""

import math

import pytest

import loraicn
from support import airtime, scalar

CAMPUS = (
    "network = loraicn.networks.Campus",
    '*.stations = readFile("stations.csv")',
    "**.shadowing = 0dB",
    "*.numItems = 100",
    "*.startTime = 1h",
)
PUSH = '*.traffic = "push"'
FIELD = """name,role,lat,lon,sf
barn,gateway,48.0000,11.0000,
silo,gateway,48.0000,11.0040,
well,node,48.0005,11.0000,
gate,node,48.0000,11.0030,8
pond,node,47.9998,11.0041,
"""


@pytest.fixture
def nodes(tmp_path, simulate):
    def run(table, *lines, encoding="utf-8"):
        (tmp_path / "stations.csv").write_text(table, encoding=encoding, newline="")
        return loraicn.export(simulate(*lines, PUSH, *CAMPUS).attrs["folder"], per="node")

    return run


def test_degrees_under_x_and_y_are_warned_of(tmp_path, write_ini):
    (tmp_path / "stations.csv").write_text(FIELD.replace("lat,lon", "y,x"))
    with pytest.warns(UserWarning, match=r"ini:\d+: .*within a metre"):
        loraicn.run(write_ini(PUSH, *CAMPUS), output=tmp_path / "out", jobs=1)


def test_degrees_become_the_metres_of_the_ellipsoid(nodes):
    """There, WGS 84 has 111,190 m in a degree of latitude and 74,625 m in one of longitude."""
    at = nodes(FIELD).set_index("name")[["x", "y"]].T
    assert at.well.y - at.gate.y == pytest.approx(0.0005 * 111_190, abs=0.02)
    assert at.gate.x - at.well.x == pytest.approx(0.003 * 74_625, abs=0.02)


def test_two_tables_share_one_map(tmp_path, simulate):
    (tmp_path / "gateways.csv").write_text("lat,lon\n48,11\n")
    (tmp_path / "nodes.csv").write_text("lat,lon\n48.002,11\n48.0021,11\n")
    table = simulate(
        "network = loraicn.networks.Campus",
        "*.numGateways = 1",
        "*.numNodes = 2",
        '*.*lacement.typename = "CsvPlacement"',
        '*.gatewayPlacement.positions = readFile("gateways.csv")',
        '*.placement.positions = readFile("nodes.csv")',
        "**.shadowing = 0dB",
        PUSH,
    )
    # 222 m is twice the range.
    assert table.delivered[0] == 0


def test_a_node_takes_its_row_and_the_best_gateway(nodes):
    found = nodes(FIELD).set_index("name").loc[["well", "gate", "pond"]]
    assert list(found.spreading_factor) == [7, 8, 7]
    assert found.gateway["gate"] == found.gateway["pond"] != found.gateway["well"]
    assert list(found.success) == [1, 1, 1]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (FIELD.replace("\n", "\r\n"), "utf-8-sig"),
        (FIELD.replace(",", ";").replace(".", ","), "utf-8"),
        (FIELD.replace(",", "\t"), "utf-8"),
        (FIELD.replace("name,role,lat,lon,sf", "Name, Type, Latitude, Longitude, SF"), "utf-8"),
        (FIELD.replace("well", '"well"') + ",,,,\n\n", "utf-8"),
    ],
    ids=["from Excel", "decimal commas", "tabs", "other headings", "quotes and empty rows"],
)
def test_a_table_as_people_save_it(nodes, text, encoding):
    assert nodes(text, encoding=encoding).equals(nodes(FIELD))


def test_the_table_says_which_flows_a_node_has(nodes):
    table = "role,x,y,flows\ngateway,0,0,\nnode,5,0,soil\nnode,0,5,soil rain\nnode,5,5,"
    lines = ['*.traffic = "none"', "**.numFlows = 2", '**.flow[*].traffic = "push"']
    lines += ['**.flow[0].label = "soil"', '**.flow[1].label = "rain"']
    lines += ['**.flow[*].arrivals = "periodic"', "*.numItems = 99"]
    found = nodes(table, *lines).set_index("station")["items"]
    assert list(found.filter(like="node")) == [33, 66, 0]


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("48.0005,11.0000", "11.0000,48.0005", "line 4 of .*swapped"),
        ("48.0005,11.0000", "4.80005,11.0000", "line 4 of .* km from the others"),
        ("48.0005,11.0000", "148.0005,11.0000", "line 4 of .*-90 to 90"),
        ("48.0005,11.0000", "48.0005,", "line 4 of .*lon is blank"),
        (FIELD, "", "stations.csv is empty"),
        ("gateway", "base station", 'no row of the table has "gateway"'),
        ("sf\nbarn,gateway,48.0000,11.0000,", "gain\nbarn,gateway,48,11,6", "line 2 of .*EIRP"),
        ("11.0030,8", "11.0030,13", "line 5 of .*from 7 to 12"),
    ],
)
def test_a_wrong_row_is_named(nodes, old, new, complaint):
    with pytest.raises(loraicn.InputError, match=rf"ini:\d+: .*{complaint}"):
        nodes(FIELD.replace(old, new), '**.region = "EU868"', "**.transmitPower = 12dBm")


@pytest.mark.parametrize(
    ("old", "new", "doubt"),
    [
        ("sf", "antena gain", 'line 1 of .*"antena gain" is not read; did you mean antenna gain'),
        ("sf", "flwos", 'line 1 of .*"flwos" is not read; did you mean flows'),
        ("silo,gateway", "silo,gatway", "line 3 of .*did you mean gateway"),
    ],
)
def test_a_slip_of_the_pen_is_pointed_out(tmp_path, write_ini, old, new, doubt):
    (tmp_path / "stations.csv").write_text(FIELD.replace(old, new))
    with pytest.warns(UserWarning, match=doubt):
        loraicn.run(write_ini(PUSH, *CAMPUS), output=tmp_path / "results")


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("well,shed,100", 'no station "shed"'),
        ("well,barn,-100", "must not be negative"),
        ("well,well,100", "no link to itself"),
        ("barn,well,90", "line 2 gives the same link"),
    ],
)
def test_a_wrong_link_is_named(nodes, row, complaint):
    with pytest.raises(loraicn.InputError, match=rf"ini:2: .*line 3 of .*{complaint}"):
        nodes(FIELD, rf'**.links = "sender,receiver,loss\nbarn,well,100\n{row}"')


def test_a_measured_link_changes_at_its_time_and_an_unlisted_pair_has_none(simulate):
    rows = r"sender,receiver,loss,from\n1,0,100,0\n1,0,150,305"
    lines = '**.linkLayer = "aloha"', "*.numNodes = 2", "*.interval = 10s", "**.gap = interval"
    table = simulate(f'**.links = "{rows}"', PUSH, *lines, "*.numItems = 100")
    assert (table.delivered[0], table.lost_too_weak[0]) == (30, 70)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("**.transmitPower = 20dBm", "allows 16 dBm"),
        ("**.gtsChannel = 868.1MHz", "subBands"),
        ("**.payloadSize = 60B", "dwell"),
    ],
)
def test_what_a_region_forbids_is_refused_with_its_line(write_ini, line, complaint):
    lines = '**.region = "AS923"', "**.spreadingFactor = 9"
    ini = write_ini(line, PUSH, *lines)
    with pytest.raises(loraicn.InputError, match=rf"ini:2: .*{complaint}"):
        loraicn.run(ini, output=ini.with_suffix(""))


def test_a_plan_gives_each_nodes_margin(tmp_path, write_ini):
    (tmp_path / "stations.csv").write_text("role,x,y\ngateway,0,0\nnode,40,0\nnode,0,400\n")
    plan = loraicn.plan(write_ini(PUSH, *CAMPUS))
    margins = [137 - 127.41 - 20.8 * math.log10(each / 40) for each in (40, 400)]
    assert [each["margin"] for each in plan["nodes"]] == pytest.approx(margins)
    assert plan["unreachable"] == ["node[1]"]


@pytest.mark.parametrize(("layer", "size"), [("lorawan", 17), ("dsme", 39)])
def test_a_plan_knows_a_nodes_duty_cycle(tmp_path, write_ini, layer, size):
    (tmp_path / "stations.csv").write_text("role,x,y,sf\ngateway,0,0,\nnode,40,0,9\n")
    lines = f'**.linkLayer = "{layer}"', "*.interval = 15s"
    plan = loraicn.plan(write_ini(PUSH, *lines, *CAMPUS))
    load = plan["gateways"]["gateway[0]"]["loads"]["a node's duty cycle"]
    assert load == pytest.approx(airtime(size, 9) / 15 / 0.01)
    assert "a node's duty cycle" in plan["problem"]


def test_a_node_dies_with_its_battery(simulate):
    lines = "**.batteryRunsOut = true", "**.batteryCapacity = 1mAh", "**.sleeps = false"
    table = simulate(PUSH, *lines, "*.numNodes = 1", "*.interval = 10s", "**.gap = interval")
    life = 1e-3 * 3600 * 3.3 / 0.038
    assert scalar(table, "batteryEmptyAt:min").iloc[0] == pytest.approx(life, rel=0.03)
    assert table.delivered[0] == pytest.approx(life / 10, abs=2)


def test_a_name_in_a_table_is_not_taken_for_a_variable(simulate, tmp_path, engine):
    (tmp_path / "places.csv").write_text("name,x,y\n${a} b,10,0\n")
    table = simulate(
        "*.numNodes = 1",
        "*.numItems = 3",
        '*.placement.typename = "CsvPlacement"',
        '**.positions = readFile("places.csv")',
        engine=engine,
    )
    assert loraicn.export(table.attrs["folder"], per="node")["name"].tolist() == ["${a} b"]
