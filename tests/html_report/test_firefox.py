"""Every part of the page draws and answers in Firefox. test_browser.py has the details."""

import pytest

from html_report import samples
from html_report.firefox import start_firefox

pytestmark = pytest.mark.wide

COLOURS = """(canvas => new Set(new Uint32Array(canvas.getContext("2d").getImageData(
    0, 0, canvas.width, canvas.height).data.buffer)).size)(document.querySelector("%s"))"""


def test_the_page_works(tmp_path):
    report = tmp_path / "report.html"
    samples.make_report(samples.small().write(tmp_path / "a.nxtrace"), report)
    with start_firefox(tmp_path / "profile") as page:
        page.send("Navigate", url=report.as_uri())
        assert page.text("#hotspots tbody tr").startswith("lex lexer 33.3%")
        page.click(".frame[aria-label=parse]")
        assert page.text("#details h2") == "parse"
        assert page.text("#flame-status").startswith("parse · 600 ms (40.0%)")
        page.type("#search", "ad")
        assert page.text("#search-result").startswith("2 procedures")
        page.click("#slowest tbody td")
        assert "load · 500 ms" in page.text("#timeline-status")
        assert page.evaluate(COLOURS % "#timeline canvas") > 5
        page.click("#theme")
        theme = page.text("#theme")
        page.send("Refresh")
        assert page.text("#theme") == theme == "Light theme"
