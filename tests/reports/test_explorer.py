"""The report in Chromium without a network, as a reader uses it."""

import csv
import re
import shlex
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import loraicn
from loraicn.reports import details
from loraicn.results.folder import Folder
from support import HEADER, ROOT

pytestmark = [pytest.mark.needs("chromium"), pytest.mark.filterwarnings("ignore::UserWarning")]
expect.set_options(timeout=30_000)

FAR = "</script><b id=injected>far</b> &amp; café %{x}"
MAST = "<a href=https://example.invalid>mast</a>"
STUDY = """[General]
description = "<img id=injected src=x> &lt;"
network = loraicn.networks.Campus
repeat = 2
*.stations = readFile("stations.csv")
*.traffic = "push"
*.numItems = 90
*.interval = ${interval=20, 40, 80}s
**.frameLoss = ${loss=0, 0.6}
**.dataVia = ${via="cap", "<i>cfp</i>"} == "cap" ? "cap" : "cfp"
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One node stands far beyond the gateway's range."""
    home = tmp_path_factory.mktemp("site")
    with (home / "stations.csv").open("w", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [
                ("name", "role", "x", "y"),
                (MAST, "gateway", 0, 0),
                ("near", "node", 30, 40),
                (FAR, "node", -3000, 4000),
                ("other", "node", 0, -20),
            ]
        )
    (home / "omnetpp.ini").write_text(STUDY + HEADER)
    loraicn.run(home / "omnetpp.ini", output=home / "it's here", jobs=1)
    loraicn.report(home / "it's here")
    return home / "it's here"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def visit(browser):
    """No page may write to the console, or ask for anything but itself."""
    context, faults = browser.new_context(offline=True), []
    context.on("console", lambda message: faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda each: each.url.startswith("file:") or faults.append(each.url))

    def open_page(path):
        page = context.new_page()
        page.goto(path.as_uri())
        return settled(page)

    yield open_page
    context.close()
    assert faults == []


def settled(page):
    page.wait_for_selector("#explorer[aria-busy=false]")
    return page


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def pick(page, label, text):
    page.get_by_label(label, exact=True).select_option(label=text)
    settled(page)


def tab_to(page, selector):
    for _ in range(40):
        press(page, "Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"the Tab key does not reach {selector}")


def column(page, table, heading):
    place = page.locator(f"{table} th").all_text_contents().index(heading)
    return page.locator(f"{table} td:nth-child({place + 1})").all_text_contents()


def means(texts):
    return [float(each.split()[0]) for each in texts]


def test_the_keyboard_leads_from_a_cell_to_the_weakest_node(folder, visit):
    page = visit(folder / "report.html")
    page.get_by_label("via", exact=True).focus()
    press(page, "End")
    tab_to(page, ".map button")
    press(page, "End", "ArrowLeft", "ArrowDown", "Enter")
    title = "General, interval = 40, loss = 0, via = <i>cfp</i>"
    expect(page.locator("#point-heading:focus")).to_have_text(title)
    runs = loraicn.export(folder).query("interval == 40 and loss == 0 and via != 'cap'")
    assert column(page, "#runs", "run") == [f"run {each}" for each in runs.run]
    shown = means(column(page, "#runs", "success (%)"))
    assert shown == pytest.approx(list(100 * runs.success), rel=0.005)

    number = runs.run.iloc[1]
    tab_to(page, f"#run-{number}")
    press(page, "Enter")
    expect(page.locator("#run-heading:focus")).to_have_text(f"Run {number}")
    words = ["loraicn", "gui", str(folder), "-c", "General", "-r", str(number)]
    assert shlex.split(page.text_content("#command")) == words
    expect(page.locator("#node-heading")).to_have_text(f"Weakest node: {FAR} (node[1])")
    assert re.search(r"success \(%\)0.*position \(m\)-3000, 4000", page.text_content("#node"))
    tab_to(page, "#node-0")
    press(page, "Enter")
    assert f"sends to{MAST}distance (m)50" in page.text_content("#node")

    press(page, "Escape")
    assert "interval\xa0=\xa040" in page.get_attribute(".map button:focus", "aria-label")
    page.reload()
    expect(page.locator("#node-heading")).to_have_text("near (node[0])")
    page.go_back()
    expect(page.locator("#run-heading")).to_have_text(f"Run {number - 1}")


def test_the_map_is_to_scale_and_names_stay_text(folder, visit):
    page = visit(folder / "report.html")
    page.set_viewport_size({"width": 380, "height": 800})
    page.reload()
    settled(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    far = page.locator("#map .trace").nth(1).locator(".point").last
    far.hover(force=True)
    expect(page.locator("#map .hovertext")).to_contain_text(FAR)
    one, other = far.bounding_box(), page.locator("#map .trace").nth(2).locator(".point")
    mast = other.bounding_box()
    assert (one["x"] - mast["x"]) / (one["y"] - mast["y"]) == pytest.approx(3 / 4, abs=0.03)
    assert page.locator("#map .textpoint").all_text_contents() == [MAST]
    assert page.text_content(".description") == "<img id=injected src=x> &lt;"
    assert page.locator("#injected, #explorer i, svg a").count() == 0
    assert page.evaluate("[...document.images].map(each => each.naturalWidth > 99)") == [True] * 2


def test_ranking_requirements_and_the_other_views(folder, visit):
    page, points = visit(folder / "report.html"), loraicn.summary(folder)
    pick(page, "Value", "mean latency (s)")
    latencies = sorted(points.latency_mean.dropna())
    assert means(column(page, "#points", "mean latency (s)")) == pytest.approx(latencies[:10], 0.01)
    page.click("#points-by-latency_mean")
    assert means(column(settled(page), "#points", "mean latency (s)")) == pytest.approx(
        latencies[::-1][:10], 0.01
    )

    page.click("#add-need")
    limit = round(100 * points.success.median() + 0.01, 2)
    page.locator("#limit-0").press_sequentially(str(limit))
    good = points[100 * points.success >= limit]
    assert 0 < len(good) < 12
    expect(page.locator("#count")).to_contain_text(f"12 point(s), of which {len(good)} meet")
    assert settled(page).locator(".map .short").count() == 12 - len(good)
    assert page.locator("#points tbody tr").count() == len(good)
    page.check("#sure")
    sure = sum(100 * (points.success - points.success_ci) >= limit)
    expect(page.locator("#count")).to_contain_text(f"of which {sure} meet")
    page.click("#remove-0")

    pick(page, "Other variables", "the worst point in each cell")
    pick(page, "Rows", "none")
    worst = list(points.groupby("interval").latency_mean.max())
    cells = page.locator(".map button").evaluate_all("all => all.map(each => each.firstChild.data)")
    assert means(cells) == pytest.approx(worst, 0.01)

    pick(page, "View", "lines")
    drawn = page.evaluate("document.getElementById('chart').data.flatMap(each => each.y)")
    assert sorted(drawn) == pytest.approx(latencies)
    pick(page, "View", "trade-off")
    pick(page, "Against", "success (%)")
    pairs = list(zip(points.success, points.latency_mean, strict=True))
    front = [a for a in pairs if not any(b != a and b[0] >= a[0] and b[1] <= a[1] for b in pairs)]
    drawn = page.evaluate("document.getElementById('chart').data.at(-1).y")
    assert sorted(drawn) == pytest.approx(sorted(latency for _, latency in front))


def test_old_results_and_runs_that_failed_or_do_not_fit(visit, tmp_path):
    old = shutil.copytree(ROOT / "tests/release/stored", tmp_path / "old")
    (failed := next(old.glob("Contention-*.sca"))).unlink()
    failed.with_suffix(".err").write_text("<b>out of memory</b>\n")
    page = visit(loraicn.report(old))
    assert "There is no map: loraicn 0.1.0 wrote this result" in page.text_content("#run")
    pick(page, "configuration", "Slots")
    page.locator(".map .unfit").first.click()
    expect(page.locator("#run")).to_contain_text("needs more or longer slots")
    pick(page, "configuration", "Contention")
    page.locator("#points tr", has_text="a run failed").get_by_role("button").click()
    settled(page).locator("#runs tr", has_text="failed").get_by_role("button").click()
    expect(page.locator("#run .warnings")).to_have_text("<b>out of memory</b>")


def test_runs_beyond_the_room_for_maps_keep_their_weakest_nodes(folder, monkeypatch):
    monkeypatch.setattr(details, "MAX_NODES", 6)
    monkeypatch.setattr(details, "_WORTH_WORKERS", 0)
    (part,) = details.parts(folder, loraicn.export(folder), Folder(folder).runs)
    assert ["map" in each for each in part] == [True] * 2 + [False] * 22
    assert part[2]["nodes"]["name"][0] == FAR and "plot map" in part[2]["noMap"]
