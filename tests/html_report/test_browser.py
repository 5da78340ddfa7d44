"""Makes the sample reports, and runs browser/*.test.mjs on them in one headless Chromium."""

import json
import re
import shutil
from pathlib import Path

import pytest

from harness.samples import Samples
from harness.tools import run
from harness.traces import Trace
from html_report import samples
from waits import scenes

BROWSER = Path(__file__).parent / "browser"


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    traces = {"small": samples.small(), "deep": samples.deep(10_000), "crowd": samples.crowd(600),
              "busy": samples.busy(), "templates": samples.templates(), "empty": Trace().end(),
              "instant": Trace().block("+main +leaf - -").end(),
              "overloads": samples.overloads(), "ladder": samples.ladder(), "auto": samples.auto(),
              "game": samples.game(), "spike": samples.spike(), "counts": samples.counted()[0],
              "instances": samples.instances(), "indirect": samples.indirect()}
    for name, trace in traces.items():
        samples.make_report(trace.write(folder / f"{name}.nxtrace"), folder / f"{name}.html")
    for name in ("sampled", "counted", "level", "costly", "unplaced", "wide"):
        samples.report_of(folder / name, *getattr(samples, name)())
    samples.make_report(folder / "level", folder / "window.html", "--from", "1.35s", "--to", "1.4s")
    samples.report_of(folder / "later", *samples.counted_later(), flags=("--from", "1ms"))
    samples.make_report(samples.repeated(folder / "repeated"), folder / "repeated.html")
    samples.report_of(folder / "alone", Samples().run("app.exe!main;app.exe!work", 200).end())
    samples.report_of(folder / "lines", samples.three_loops(folder / "image", "-g"))
    samples.make_report(scenes.write(folder / "stalled", scenes.stalled_frame()),
                        folder / "stalled.html")
    hostile = samples.hostile().write(folder / "<i>&amp;.nxtrace")
    samples.make_report(hostile, folder / "hostile.html")
    samples.make_report(samples.FORMAT_2 / "gaps.nxtrace", folder / "format2.html")
    (folder / "names.json").write_text(json.dumps(samples.HOSTILE_NAMES))
    return folder


def test_in_chromium(reports):
    scripts = sorted(BROWSER.glob("*.test.mjs"))
    result = run("node", "--test-reporter=tap", BROWSER / "run.mjs", *scripts, timeout=900,
                 env={"REPORTS": reports, "CHROMIUM": shutil.which("chromium")})
    assert int(re.search(r"^# pass (\d+)$", result.stdout, re.M)[1]) > len(scripts)
