"""./dev demo, run as a user runs it."""

import re
import shutil
from pathlib import Path

import pytest

from harness.program import MATRIX
from harness.tools import ROOT, run
from html_report.samples import read_data

pytestmark = pytest.mark.wide


def run_demo(*arguments):
    """Returns what it printed, the first row of the query, the table, and the report."""
    output = run(ROOT / "dev", "demo", *arguments, timeout=800).stdout
    queried = re.search(r"limit 100;'\nname +unit_name +calls .*\n[- ]+\n(.*)", output)[1]
    reported = re.search(r"^ *share .*\n((?:.+\n)+)", output, re.M)[1]
    report = Path(output.splitlines()[-1].removeprefix("Open the HTML report: "))
    return output, queried.split(), reported, report


def the_example_shows_its_hotspot():
    output, queried, reported, report = run_demo()
    assert "96 thumbnails, checksum" in output
    assert queried[:3] == ["curve_build", "curve", "51192"]
    assert "called by curve_build, in its 51,192 calls" in output and "[thumbs.exe]" in reported
    data = read_data(report)
    assert "curve_build" in [row["name"] for row in data["hotspots"]["procedures"]]
    assert len(data["timeline"]["lanes"]) == 4


def lua_prints_the_same_and_its_report_is_small():
    output, queried, reported, report = run_demo("lua")
    data, size = read_data(report), report.stat().st_size
    database_size = report.with_name("profile.sqlite").stat().st_size
    shutil.rmtree(report.parent)
    assert "681204\t44191\t35" in output and "The two builds printed the same." in output
    assert queried[0] in [row["name"] for row in data["hotspots"]["procedures"]]
    assert " luaV_execute " in reported and database_size < 200_000_000
    assert data["totals"]["calls"] > 40_000_000 and size < 10_000_000
    assert "Calls shorter than" in data["timeline"]["note"]


@pytest.mark.parametrize("check", [the_example_shows_its_hotspot,
                                   *[lua_prints_the_same_and_its_report_is_small] * MATRIX])
def test_demo(check):
    check()
