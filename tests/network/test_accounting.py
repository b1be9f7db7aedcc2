"""The `simulate` fixture asserts created = delivered + lost + under way for every run."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import loraicn
from support import scalar

NODE_WAYS = st.sampled_from(["cap", "cfp"])
ALL_WAYS = st.sampled_from(["cap", "cfp", "beacon", "indirect"])


@st.composite
def networks(draw):
    traffic = draw(st.sampled_from(["pull", "push", "indication", "fetch", "multicast"]))
    downstream = traffic in ("fetch", "multicast")
    return [
        f'*.traffic = "{traffic}"',
        f'**.interestVia = "{draw(NODE_WAYS if downstream else ALL_WAYS)}"',
        f'**.dataVia = "{draw(ALL_WAYS if downstream else NODE_WAYS)}"',
        f'**.indicationVia = "{draw(NODE_WAYS)}"',
        f"*.numNodes = {draw(st.integers(1, 30))}",
        f"*.interval = {draw(st.sampled_from([1, 20, 300]))}s",
        f"**.retransmissions = {draw(st.integers(0, 2))}",
        f"**.interestLifetime = {draw(st.sampled_from(['inf', 10, 200]))} s",
        f'**.capReduction = "{draw(st.sampled_from(["off", "on", "alternating"]))}"',
        f"**.spacing = {draw(st.sampled_from([2, 40]))}m",
        f"*.numInterferers = {draw(st.integers(0, 1))}",
        f"seed-set = {draw(st.integers(0, 1000))}",
    ]


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(networks())
def test_any_network_balances_when_cut_off_and_drains_when_not(simulate, lines):
    table = simulate(*lines, "sim-time-limit = ${100, 1e8}s")
    assert table.under_way[1] == 0
    assert table["items"][1] == 500
    assert table.run_length[1] < 1e8


def test_under_way_is_what_the_queues_hold(simulate):
    table = simulate(
        '*.traffic = "push"', "*.numNodes = 3", "**.gap = 1s", "sim-time-limit = 10.5s"
    )
    # Each node has made ten items, and has had one slot.
    assert (table["items"][0], table.delivered[0], table.under_way[0]) == (30, 3, 27)


def test_traffic_can_end_by_time(simulate):
    table = simulate('*.traffic = "multicast"', "*.interval = 100s", "**.trafficDuration = 550s")
    assert (table["items"][0], table.under_way[0]) == (5 * 14, 0)


def test_a_run_without_deliveries_has_no_latency(simulate):
    table = simulate("*.numItems = ${0, 5}", "**.spacing = 9km")
    assert table.latency_mean.isna().all() and table.latency_p95.isna().all()
    assert table.success.isna()[0] and table.success[1] == 0


def test_items_of_the_warm_up_are_left_out(simulate):
    table = simulate(
        '*.traffic = "push"',
        "*.numNodes = 1",
        "*.numItems = 100",
        "**.gap = 10s",
        "warmup-period = 301s",
    )
    assert (table["items"][0], table.delivered[0]) == (70, 70)


def test_quantiles_are_within_one_percent_of_the_vector(simulate):
    table = simulate("*.numItems = 3000")
    latencies = loraicn.vectors(table.attrs["folder"], "latency").value
    assert len(latencies) == table.delivered[0]
    assert table.latency_mean[0] == pytest.approx(latencies.mean())
    assert table.latency_max[0] == latencies.max()
    assert [table.latency_p50[0], table.latency_p95[0]] == pytest.approx(
        list(latencies.quantile([0.5, 0.95])), rel=0.01
    )


def test_a_radios_states_fill_the_run(simulate):
    table = simulate('**.dataVia = "cap"', '**.interestVia = "indirect"')
    total = sum(
        scalar(table, name)
        for name in ("sleepTime:last", "listenTime:last", "cadTime:last", "airtime:sum")
    )
    assert list(total) == pytest.approx([table.run_length[0]] * 15, abs=0.1)


def test_adding_a_node_leaves_the_others_draws_alone(simulate):
    lines = (
        '*.traffic = "push"',
        "*.numItems = -1",
        "sim-time-limit = 1h",
        "**.airtime.result-recording-modes = all",
    )
    table = simulate("*.numNodes = ${3, 4}", *lines)
    sent = loraicn.vectors(table.attrs["folder"], "airtime").query("module == 'Star.node[2].radio'")
    assert len(sent) > 80
    assert list(sent[sent.run == 0].time) == list(sent[sent.run == 1].time)
