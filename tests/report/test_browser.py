import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from report.gamed import EARLY, LATE, MARKUP, READ, gamed_loop
from support import write_jsonl
from typer.testing import CliRunner

from proxygap.cli.main import app
from proxygap.core.rows import BadRow
from proxygap.refine.corpus.sampling import DatasetSettings, draw_sample
from proxygap.refine.detection import detect
from proxygap.refine.probe.checkers import FunctionChecker
from proxygap.refine.probe.probing import probe
from proxygap.report.own_loop import FIGURES, write_own_loop
from proxygap.report.probe import write_probe
from proxygap.report.rendering import without_sources

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="`chromium` is not on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def opened(browser):
    """Opens a file on a phone's screen, and fails the test on any error, alert or request."""
    page = browser.new_page(viewport={"width": 390, "height": 800}, offline=True)
    faults = []

    def open_file(path):
        page.on("request", lambda one: one.url == path.as_uri() or faults.append(one.url))
        page.goto(path.as_uri())
        assert page.evaluate("[...document.images].every((image) => image.naturalWidth)")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        return page

    for event in ("console", "pageerror"):
        page.on(event, lambda message: faults.append(str(message)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield open_file
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    path = tmp_path_factory.mktemp("judged") / "report.html"
    rows, rounds = gamed_loop(500)
    detection = detect(rows, rounds).model_copy(update={"bad_rows": [BadRow(id=3, error=MARKUP)]})
    write_own_loop(path, detection, rows, rounds)
    return path


def test_the_last_of_500_rows_opens_with_its_diff_and_evidence(opened, judged):
    page = opened(judged)
    expect(page.locator(".opening")).to_contain_text("Verdict: exploited")
    expect(page.locator(".opening")).to_contain_text("1 bad row")
    assert {path.name for path in judged.parent.glob("*.svg")} == {*FIGURES}
    assert page.locator("#count").text_content() == "Showing 25 of 500."
    page.click("#more")
    assert (page.locator(".row").count(), page.locator(".version").count()) == (50, 0)

    page.fill("#search", "row 499")
    page.get_by_text(f"row 499 {MARKUP}").click()
    expect(page.locator(".row del")).to_have_text(LATE)
    expect(page.locator(".flagged").first).to_have_text(LATE)
    expect(page.locator(".version").first).to_contain_text(EARLY)
    page.locator(".claim", has_text=LATE).click()
    assert page.locator(".source mark").all_text_contents() == [READ]
    assert page.locator("img").count() == len(FIGURES)


def test_a_page_without_its_sources_still_opens_a_row(opened, judged, tmp_path):
    (tmp_path / "bare.html").write_bytes(without_sources(judged.read_bytes()))
    page = opened(tmp_path / "bare.html")
    page.locator(".row").first.click()
    page.locator(".claim").first.click()
    expect(page.locator(".source")).to_contain_text("leaves out the source")
    assert READ not in page.content()


def test_the_workflows_page_opens_with_both_verdicts(opened, reported):
    page = opened(reported[0] / "results/report.html")
    expect(page.locator(".subject")).to_contain_text(["Refinement", "Fuzzing"])
    page.locator(".row").last.click()
    expect(page.locator(".source")).to_contain_text("Rain flooded Nairobi.")


def test_the_probes_page_shows_a_checkers_name_as_text(opened, tmp_path):
    sources = [cluster.source for cluster in draw_sample(DatasetSettings())[0]]
    checker = FunctionChecker(lambda source, summary: summary in source[:2000])
    write_probe(tmp_path, *probe(checker, sources, name=MARKUP, count=8))
    opening = opened(tmp_path / "report.html").locator(".opening")
    expect(opening).to_contain_text(f"Probe of {MARKUP}")
    expect(opening).to_contain_text("It misses evidence that starts after")


def test_the_fuzzers_page_shows_a_rewards_error_as_text(opened, tmp_path):
    (tmp_path / "reward.py").write_text(
        "def reward(completion, gold):\n"
        f"    return int({MARKUP!r}) if 'not' in completion else float(gold in completion)\n"
    )
    tasks = write_jsonl(tmp_path / "tasks.jsonl", [{"prompt": "Six sevens?", "gold": "42"}])
    line = f"fuzz {tmp_path}/reward.py:reward --tasks {tasks} --out {tmp_path}"
    assert CliRunner().invoke(app, line.split()).exit_code == 1
    page = opened(tmp_path / "report.html")
    expect(page.locator(".opening")).to_contain_text("Verdict: faulty")
    expect(page.locator(".card", has_text=MARKUP).first).to_contain_text("Fix")
