"""Settings without effect are named, and nothing else is."""

import re
import shutil
import warnings

import pytest

import loraicn
from loraicn.campaign import review
from loraicn.campaign.runner import Campaign, Observer
from loraicn.model.dead_lines import idle_overrides
from loraicn.model.network import first_network
from loraicn.model.study import Request
from support import PUBLISHED, ROOT, cli

BASE = """[General]
network = loraicn.networks.Star
simtime-resolution = ns
*.numNodes = 2
*.numItems = 20
"""
SEEDS = "seed-set = ${repetition}"
LORAWAN = ('*.traffic = "push"', '**.linkLayer = "lorawan"')


@pytest.fixture
def said(tmp_path, monkeypatch):
    """The warnings for a.ini, which has these lines, from line 1 on, and then BASE."""
    monkeypatch.chdir(tmp_path)

    def run(*lines, config="General", **options):
        (tmp_path / "a.ini").write_text("\n".join([*lines, BASE]))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            table = loraicn.run("a.ini", config, **{"output": "out", "jobs": 1} | options)
        assert "failed" not in set(table.status)
        return [str(each.message) for each in caught if "stale" not in str(each.message)]

    return run


def assert_only(messages, *patterns):
    assert len(messages) == len(patterns), messages
    for message, pattern in zip(messages, patterns, strict=True):
        assert re.match(pattern, message), message


DEAD = {
    "**.confirmed = true": "matches no module; none in the selected runs has a parameter confirmed",
    "**.frameSize = 9B": "matches no module",
    "*.numGateways = 4": "matches no module",
    '*.dataVia = "cap"': r"matches no module; .* try \*\*\.dataVia",
    "*.node[2].radio.x = 5m": "matches no module; .* check the path and its index",
    "*.gateway.mac.address = 3": "has no effect; .* fixes the value",
    '*.medum.typename = "BorMedium"': "matches no submodule",
    "*.leger.*.vector-recording = false": "matches no statistic",
    "*.placement.radius = ${r=10, 5000}m": "matches no module",
}


def test_each_line_that_sets_nothing_is_named(said, engine):
    assert_only(
        said(*DEAD, engine=engine),
        *(
            rf"a.ini:{number}: {re.escape(line.split()[0])} {why}"
            for number, (line, why) in enumerate(DEAD.items(), start=1)
        ),
    )


@pytest.mark.parametrize(
    ("lines", "pattern"),
    [
        (
            ["**.beaconOrder = 7", "*.pan.beaconOrder = 8"],
            r"a.ini:2: .* hidden by \*\*.beaconOrder",
        ),
        (
            ["*.interval = 9s", "*.interval = 8s"],
            r"a.ini:2: .* is hidden by \*.interval at a.ini:1",
        ),
        (["repeat = 1", "repeat = 2"], "a.ini:2: repeat is hidden"),
        (["*.ledger.numItems = 9"], r"a.ini:6: \*.numItems sets a value that nothing reads"),
        (["record-eventlog = true"], "a.ini:1: record-eventlog is ignored"),
    ],
)
def test_a_line_that_others_defeat(said, lines, pattern):
    assert_only(said(*lines), pattern)


def test_set_is_a_line_like_any_other(said):
    assert_only(said(settings={"**.confirmed": True}), r"--set \*\*.confirmed=true: .* no module")
    assert_only(said("*.ledger.numItems = 9", settings={"*.numItems": 5}), "--set .* nothing reads")


def test_of_a_single_run_only_set_is_judged(write_ini):
    overrides = ("*.dataVia=cap", "*.numNodes=2")
    network = first_network(Request(write_ini("**.confirmed = true"), overrides=overrides))
    assert_only(idle_overrides(network), r"--set \*.dataVia=cap: .* try \*\*.dataVia")


def test_included_files_count_if_they_are_the_users(said, tmp_path):
    (tmp_path / "b.ini").write_text("**.beaconOrder = 7\n**.confirmed = true\n")
    assert_only(said("**.beaconOrder = 8", "include b.ini"), r"b.ini:2: \*\*.confirmed")
    assert_only(said("include b.ini", "**.beaconOrder = 8")[1:], "a.ini:2: .* is hidden")
    shutil.copy(ROOT / "simulations/mappings/published.ini", tmp_path)
    for include in (PUBLISHED, "include published.ini"):
        lines = ('*.medium.typename = "OuluMedium"', '*.placement.typename = "DiscPlacement"')
        assert not [each for each in said(*lines, include) if not each.startswith("a.ini")]


def test_overriding_a_base_section_is_no_fault(said):
    lines = ("*.interval = 9s", "[A]", "*.numItems = 9", "**.gap = 5s", '**.dataVia = "cap"')
    assert said(*lines, config="A", settings={"**.dataVia": "cfp"}) == []


def test_a_line_for_another_configuration_is_no_fault(said):
    lines = ("**.confirmed = true", "**.frameSize = 9B", "[A]", "[Broken]", "*.numNodes = -1")
    other = ("[B]", LORAWAN[0], '**.linkLayer = ${"dsme", "lorawan"}')
    assert_only(said(*lines, *other, config="A"), r"a.ini:2: \*\*.frameSize")


def test_a_configuration_too_large_to_search_may_use_any_line(said):
    assert said("**.confirmed = true", "[City]", "*.numNodes = 60000") == []


def test_one_selected_run_is_enough_to_use_a_line(said):
    lines = ("**.confirmed = true", LORAWAN[0], '**.linkLayer = ${"dsme", "lorawan"}')
    assert said(*lines) == said(*lines, jobs=2) == []
    assert_only(said(*lines, filter="0"), r"a.ini:1: \*\*.confirmed")


def test_lines_for_qtenv_or_the_bridge_are_no_fault(said):
    assert said("**.busySpeed = 1", "**.syncWord = 0x17") == []


@pytest.mark.omnetpp
def test_a_run_that_only_omnetpp_can_do_is_searched_too(said):
    lines = ("**.confirmed = true", "cpu-time-limit = 60s")
    assert_only(said(*lines, engine="omnetpp"), r"a.ini:1: \*\*.confirmed")


def test_an_empty_table_is_named(said, tmp_path):
    (tmp_path / "plan.csv").write_text("\n")
    assert "a.ini:1: plan.csv is empty" in said('**.schedule = readFile("plan.csv")')


@pytest.mark.parametrize(
    "lines",
    [
        ["*.interval = ${t=60s, 1min}"],
        ["**.spreadingFactor = ${t=1, 2} > 5 ? 8 : 7", "**.clockDrift = uniform(-1, 1)"],
        ["*.interval = ${t=10, 20}s", "[A]", "**.app.interval = 9s", '*.traffic = "push"'],
        ["**.confirmed = ${t=true, false}", "[B]", *LORAWAN],
        ['description = "${t=1, 2}"', SEEDS],
    ],
)
def test_an_axis_along_which_the_network_is_the_same(said, lines):
    config = "A" if "[A]" in lines else "General"
    assert_only(said(*lines, config=config), r"a.ini:1: sweeping \$t changes nothing: the network")


@pytest.mark.parametrize(
    "lines",
    [
        ["*.interval = ${60, 30}s"],
        ["**.gap = uniform(1s, ${60, 30}s)"],
        ["**.clockDrift = uniform(0, ${1, 2})"],
        ["*.node[*].radio.x = parent.address == 3 ? ${1, 2}m : 0m", "**.vector-recording = false"],
        ["sim-time-limit = ${100, 200}s"],
        ["**.vector-recording = ${true, false}", SEEDS],
        ["seed-set = ${seed=1, 2}"],
        ['description = "trial ${1, 2}"'],
        ['description = "${name=1, 2}"', "*.interval = ${60, 30 ! name}s", SEEDS],
        ["*.interval = ${t=60, 30}s", 'description = ${"a", "b" ! t}', SEEDS],
        ['description = "${n=1, 2}"', "*.interval = ${t=30*$n}s", SEEDS],
        ['description = "${n=1, 2}"', "*.interval = ${t=1..$n}min", SEEDS],
        ["*.interval = ${t=60}s", "repeat = 2", SEEDS],
    ],
)
def test_an_axis_that_matters_or_only_labels(said, lines):
    assert said(*lines, settings={"*.numNodes": 3}) == []


ZIPF = ("**.zipfAlpha = ${alpha=0.6, 1.2}", "network = loraicn.networks.CacheTree", SEEDS)


def test_an_axis_along_which_every_result_is_the_same(said, engine):
    def of_axes(*lines):
        return [each for each in said(*ZIPF, *lines, engine=engine) if "sweeping" in each]

    for _ in ("run", "reused"):
        assert_only(of_axes('**.popularity = "uniform"'), r"a.ini:1: .*\$alpha .* every result")
    assert of_axes('**.popularity = ${"uniform", "zipf"}') == []


def test_runs_without_a_schedule_prove_nothing(said):
    lines = ("**.superframeOrder = ${so=0, 3}", "*.interval = ${t=10, 20}s", SEEDS)
    assert said(*lines, filter="$so == 0 || $t == 10") == []


def test_set_that_hides_a_sweep(said):
    lines = ("*.interval = ${t=10, 20}s", "**.startTime = ${t}s")
    pattern = r"--set \*.interval=5s: .* hides the values of \$t at a.ini:1"
    assert_only(said(*lines, settings={"*.interval": "5s"}), pattern)
    assert_only(said(*lines, settings={"*.interval": "5s"}, filter="0"), pattern)
    assert said(*lines, settings={"*.interval": "${t}min"}) == []
    assert said(*lines, settings={"**.startTime": "5s"}) == []


def test_a_configuration_that_hides_the_sweep_of_its_base(said):
    lines = ("*.interval = ${t=10, 20}s", "[A]")
    assert_only(said(*lines, "*.interval = 5s", config="A"), r"a.ini:3: .* hides the values of \$t")
    assert said(*lines, "*.interval = ${t}min", config="A") == []


@pytest.mark.parametrize(
    ("lines", "pattern"),
    [
        (["seed-set = 1", "repeat = 3"], "runs 0 and 1 share the seed set 1, so these repetitions"),
        (["seed-set = ${repetition} % 2", "repeat = 3"], "runs 0 and 2 share the seed set 0"),
        (["seed-set = ${4, 4 ! repetition}", "repeat = 2"], "runs 0 and 1 share the seed set 4"),
        ([SEEDS, "*.interval = ${9, 5, 9}s"], "runs 0 and 2 .* one run counts twice"),
    ],
)
def test_repetitions_that_share_a_seed(said, lines, pattern):
    assert_only(said(*lines), f"a.ini:1: {pattern}")


def test_what_the_model_meets_during_a_run_reaches_the_user(said, engine):
    for _ in ("run", "reused"):
        messages = said("warmup-period = ${0, 1}d", "repeat = 2", engine=engine)
        assert_only(messages, r"no item was created after the warmup-period.* \(runs 2-3\)$")


def test_a_warning_of_the_runs_is_said_once_with_its_runs(said, tmp_path):
    said("repeat = 6", SEEDS)
    files = {}
    for path in (tmp_path / "out").glob("*.sca"):
        files[int(re.search(r"attr runnumber (\d+)", path.read_text())[1])] = path
    for text, numbers in ((r"a \"b\" c", (0, 1, 2, 4)), ("other", (4,))):
        added = "".join(f'scalar Star.node[{i}] "warning: {text}" 1\n' for i in (0, 1))
        for path in map(files.get, numbers):
            path.write_text(path.read_text().replace("\nscalar ", f"\n{added}scalar ", 1))

    assert said("repeat = 6", SEEDS) == ['a "b" c (runs 0-2,4)', "other (run 4)"]
    assert said("repeat = 6", SEEDS, filter="3,5") == []


def test_an_axis_that_matters_is_cleared_by_two_runs(said, monkeypatch):
    calls = []
    for name in ("digest_of", "digest_of_results"):
        real = getattr(review, name)
        monkeypatch.setattr(review, name, lambda it, real=real: calls.append(real) or real(it))
    assert said("*.interval = ${10..19}s", SEEDS) == []
    assert len(calls) == 4


def test_a_campaign_that_runs_twice_still_knows_its_lines(said, tmp_path):
    assert said("*.interval = ${10, 20}s", "**.beaconOrder = 8") == []
    observer, heard = Observer(), []
    observer.warn = heard.append
    campaign = Campaign(Request(tmp_path / "a.ini"), "embedded", tmp_path / "out", observer)
    assert [campaign.run(each, 1).selected for each in "01"] == [1, 1]
    assert heard == []


def test_the_command_warns_on_standard_error_and_goes_on(write_ini, tmp_path):
    ini = write_ini("**.confirmed = true")
    result = cli("run", ini, "-o", tmp_path / "out")
    assert result.returncode == 0
    assert result.stderr.startswith(f"warning: {ini}:2: **.confirmed matches no module")


def test_scalar_recording_also_governs_what_is_recorded_by_hand(said, tmp_path, engine):
    def by_hand(*lines):
        assert said(*lines, engine=engine) == []
        return {name for name in loraicn.scalars(tmp_path / "out").name if ":" not in name}

    everything = by_hand()
    airtimes = {name for name in everything if name.startswith("airtime@")}
    assert airtimes
    assert by_hand("**.airtime@**.scalar-recording = false") == everything - airtimes


def test_a_warning_cannot_be_turned_off(said, engine):
    assert said("**.scalar-recording = false", engine=engine) == []
    lines = ("**.scalar-recording = false", "warmup-period = 1d")
    assert_only(said(*lines, engine=engine), "no item was created")
