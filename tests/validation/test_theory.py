import pytest

from support import DATA_AIRTIME, SLOT


def test_push_in_the_cfp_is_a_queue_with_one_departure_per_multisuperframe(simulate):
    period = 64 * SLOT
    table = simulate(
        '*.traffic = "push"',
        "*.numNodes = 28",
        "*.numItems = 100000",
        f"*.interval = {period}s / ${{rho=0.1..0.7 step 0.1}}",
        "**.vector-recording = false",
    )
    assert list(table.latency_mean) == pytest.approx(
        list(period / (2 * (1 - table.rho)) + DATA_AIRTIME), rel=0.03
    )
