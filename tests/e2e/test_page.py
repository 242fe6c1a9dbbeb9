"""report.html, in Chromium."""

from contextlib import closing

import pytest
from browser import Browser
from tables import as_csv, ingest_text

pytestmark = pytest.mark.once

MARKUP = [
    "<script>alert(1)</script>",
    "\"'><img src=x onerror=alert(1)>",
    "{{style}} &amp; </style>",
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with closing(Browser(tmp_path_factory.mktemp("chromium"))) as opened:
        yield opened


def open_quietly(browser, path):
    browser.open(path)
    assert browser.texts("script, img") == []
    assert [each["request"]["url"] for each in browser.seen("Network.requestWillBeSent")] == [
        path.as_uri()
    ]
    assert not browser.seen("Log.entryAdded", "Runtime.consoleAPICalled", "Runtime.exceptionThrown")


def test_markup_in_names_cells_and_options_stays_text(kingest, browser):
    text = as_csv([[*MARKUP, "n"], *([*MARKUP, n] for n in range(6))])
    table = ingest_text(kingest, text, "--null", "<b>", name="<img src=x>.csv")
    open_quietly(browser, table.out / "report.html")
    assert browser.texts(".first th") == browser.texts("article b") == [*MARKUP, "n"]
    assert browser.texts(".first tr:first-child td") == [*MARKUP, "0"]
    assert browser.texts("figure span:first-of-type") == MARKUP
    assert browser.texts(".notes li") == table.report["notes"] != []
    assert browser.texts(".facts code") == ["--null '<b>'"]
    assert browser.texts("h1")[0].endswith("<img src=x>.csv")


def test_two_thousand_columns_fit_a_narrow_screen_in_light_and_dark(kingest, browser):
    rows = [
        [f"c{n}" for n in range(2000)],
        *([row * n for n in range(1, 2001)] for row in range(9)),
    ]
    open_quietly(browser, ingest_text(kingest, as_csv(rows)).out / "report.html")
    assert browser.texts("article b") == rows[0]
    assert len(browser.texts("article svg")) == len(browser.texts(".nulls")) == 2000
    colours = "(s => [s.color, s.backgroundColor])(getComputedStyle(document.querySelector('div')))"
    for scheme in ("light", "dark"):
        browser.emulate(400, scheme)
        assert browser.evaluate("document.documentElement.scrollWidth") <= 400
        ink, paper = (int(colour[4:].split(",")[0]) for colour in browser.evaluate(colours))
        assert (paper - ink if scheme == "light" else ink - paper) > 150


def test_in_a_notebook_cell_it_styles_nothing_else(kingest, browser):
    page = (ingest_text(kingest, "a\n1\n").out / "report.html").read_text()
    notebook = kingest.folder / "notebook.html"
    notebook.write_text("<!DOCTYPE html><h1>a</h1><table><td>b</table><dl><dt>c</dl><div id=cell>")
    browser.open(notebook)
    styles = """[...document.querySelectorAll(':not(head *, #cell *)')].map(getComputedStyle)
        .map(s => [s.font, s.color, s.backgroundColor, s.margin, s.padding, s.colorScheme])"""
    before = browser.evaluate(styles)
    browser.evaluate(f"cell.innerHTML = {page!r}")
    assert browser.texts(".kingest article b") == ["a"]
    assert browser.evaluate(styles) == before
