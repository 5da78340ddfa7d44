"""Makes the sample reports, and runs each of browser/*.test.mjs on them in headless Chromium."""

import json
import re
import shutil
from pathlib import Path

import pytest

from harness.samples import Samples
from harness.tools import run
from harness.traces import Trace
from html_report import samples

SCRIPTS = sorted(Path(__file__).parent.glob("browser/*.test.mjs"))


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    traces = {"small": samples.small(), "deep": samples.deep(10_000), "crowd": samples.crowd(600),
              "busy": samples.busy(), "templates": samples.templates(), "empty": Trace().end(),
              "instant": Trace().block("+main +leaf - -").end(),
              "overloads": samples.overloads(), "ladder": samples.ladder(), "auto": samples.auto(),
              "game": samples.game(), "spike": samples.spike(), "counts": samples.counted()[0]}
    for name, trace in traces.items():
        samples.make_report(trace.write(folder / f"{name}.nxtrace"), folder / f"{name}.html")
    samples.report_of(folder / "sampled", *samples.sampled())
    samples.report_of(folder / "counted", *samples.counted())
    samples.report_of(folder / "alone", Samples().run("app.exe!main;app.exe!work", 200).end())
    samples.report_of(folder / "lines", samples.three_loops(folder / "image", "-g"))
    hostile = samples.hostile().write(folder / "<i>&amp;.nxtrace")
    samples.make_report(hostile, folder / "hostile.html")
    samples.make_report(samples.FORMAT_2 / "gaps.nxtrace", folder / "format2.html")
    (folder / "names.json").write_text(json.dumps(samples.HOSTILE_NAMES))
    return folder


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_in_chromium(reports, script):
    result = run("node", "--test-reporter=tap", script,
                 env={"REPORTS": reports, "CHROMIUM": shutil.which("chromium")})
    assert int(re.search(r"^# pass (\d+)$", result.stdout, re.M)[1]) > 0
