"""The page's data for samples and source, and the timeline's close-ups, bars and notes."""

import json

import pytest

from harness.samples import Samples
from harness.tools import tool
from harness.traces import Trace
from html_report import samples
from html_report.samples import make_report

MS = 1_000_000


def by_name(data):
    return {p["name"]: p for p in data["hotspots"]["procedures"]}


def bars_of(series):
    """(start, duration) in ms."""
    start, bars = 0, []
    for at in range(0, len(series["bars"]), 6):
        start += series["bars"][at]
        bars.append((start / MS, series["bars"][at + 1] / MS))
    return bars


def series_of(data, name):
    place = list(by_name(data)).index(name)
    return next(series for series in data["bars"]["procedures"] if series["procedure"] == place)


def test_running_time_leads_and_each_graph_adds_up(tmp_path):
    data = samples.report_of(tmp_path / "a", *samples.sampled())
    assert list(by_name(data))[:3] == ["compute", "qsort [msvcrt.dll]", "sort"]
    assert by_name(data)["compute"]["sampled"] | {"margin": 0} == {
        "samples": 600, "running": 600 * MS, "margin": 0, "library": 0, "inclusiveSamples": 600,
        "inclusive": 600 * MS, "perCall": 200 * MS, "waited": 0, "waitedMargin": 0,
        "inclusiveWaiting": 0}
    assert by_name(data)["sort"]["sampled"]["library"] == 295 * MS
    assert by_name(data)["qsort [msvcrt.dll]"]["calls"] is None
    sampled = data["sampled"]
    assert [sampled[key] / MS for key in ("running", "waiting", "profiler")] == [1000, 2000, 40]
    for kind in ("running", "waiting"):
        frames = sampled[f"{kind}Flame"]["frames"]
        assert frames[0][2] == pytest.approx(sampled[kind]) == sum(frame[3] for frame in frames)


def test_source_text_can_be_left_out_and_missing_lines_are_explained(tmp_path):
    taken = samples.three_loops(tmp_path / "image", "-g")
    samples.report_of(tmp_path / "a", taken)
    assert "STEP(x)" in (tmp_path / "a.html").read_text()
    data = samples.report_of(tmp_path / "b", taken, flags=["--no-source"])
    listing, = data["source"]["procedures"]
    assert "STEP(x)" not in (tmp_path / "b.html").read_text()
    assert [line[2] for line in listing["lines"]] == [20, 60, 120]
    source = samples.report_of(tmp_path / "c", samples.three_loops(tmp_path / "bare"))["source"]
    assert source["procedures"] == [] and "-g" in source["note"]


def test_a_window_holds_its_calls_and_its_samples(tmp_path):
    data = samples.report_of(tmp_path / "a", *samples.sampled(),
                             flags=("--from", "250ms", "--to", "550ms"))
    assert data["window"] == [250 * MS, 550 * MS]
    assert data["sampled"]["running"] == by_name(data)["compute"]["self"] == 300 * MS
    assert bars_of(series_of(data, "compute")) == [(200, 200), (400, 200)]


def test_a_crash_shows_its_exit_code(tmp_path):
    trace = Trace().block("+main 5 mark").ending("exception", 0xC0000005).end(reason=4)
    health = samples.report_of(tmp_path / "a", trace)["health"]
    assert "C0000005" in "".join(n["text"] for n in health["notes"] if n["level"] == "warning")
    assert "exception 0xC0000005" in health["listings"][0]["rows"][0]


def test_a_huge_name_costs_the_page_a_fixed_size(tmp_path):
    def report(name, folder):
        trace = Trace()
        number = trace.procedure(name, linkage="_Z1f")
        samples.report_of(tmp_path / folder, trace.block([(1, number, 0)]).block("5 -").end())
        return (tmp_path / f"{folder}.html").stat().st_size

    assert report("f<" + "a<lambda," * 100_000 + ">()", "long") - report("f()", "short") < 10_000


def test_a_close_up_has_the_calls_that_the_whole_run_merges(tmp_path):
    timeline = samples.report_of(tmp_path / "a", samples.spike())["timeline"]
    lane, = timeline["lanes"]
    slow, = (span for span in lane["spans"] if span[1] == 1500_000)
    inside = [[span for span in spans if span[2] == 2 and slow[0] <= span[0] < slow[0] + slow[1]]
              for spans in (lane["spans"], lane["closeUps"][0])]
    assert timeline["closeUps"][0]["resolution"] < timeline["resolution"]
    assert len(inside[0]) < len(inside[1]) == sum(span[4] for span in inside[0]) == 500


def test_too_many_bars_keep_the_longest(tmp_path):
    data = samples.report_of(tmp_path / "a", samples.busy())
    series = series_of(data, "step")
    assert series["calls"] == 40_001 and series["each"] > 1
    assert len(bars_of(series)) == -(-40_001 // series["each"])
    assert max(bars_of(series), key=lambda bar: bar[1]) == (120, 50)
    assert max(zip(series["bars"][1::6], series["bars"][5::6])) == (50 * MS, 20_001)


@pytest.mark.parametrize("flags", [(), ("--from", "30ms"), ("--thread", "1002")])
@pytest.mark.parametrize("ending", ["+f 9 -", "+f 9 -abandon +f 1 -", "+f 1 +f 9 - 1 mark"])
def test_a_bar_has_the_number_that_why_takes(tmp_path, flags, ending):
    trace = Trace().block("+f +f 5 - 6 - 20 +f 7 -").block(f"3 +f 40 - {ending}", thread=2)
    bars = series_of(samples.report_of(tmp_path / "a", trace.end(), flags=flags), "f")["bars"]
    listed = json.loads(tool("nxprof", "calls", tmp_path / "a", "f", "--format", "json",
                             "--limit", "0").stdout)["slowest"]
    durations = {call["call"]: round(call["inclusive_seconds"] * 1e9) for call in listed}
    assert len(bars) >= 12 and bars[1::6] == [durations[number] for number in bars[5::6]]


def test_frames_marks_and_zones(tmp_path):
    data = samples.report_of(tmp_path / "a", samples.game())
    assert bars_of(data["bars"]["frames"]) == [(16, 16), (32, 16), (48, 60), (108, 16)]
    assert [mark[1:] for mark in data["timeline"]["marks"]] == [[50 * MS, "<b>reload"]]
    assert by_name(data)["physics"]["zone"]


def test_samples_alone_and_counts_have_no_timeline(tmp_path):
    alone = Samples().run("app.exe!main;app.exe!work", 200).end().write(tmp_path / "a.nxsample")
    data = make_report(alone, tmp_path / "alone.html")
    assert data["totals"]["self"] is None and "Samples alone" in data["timeline"]["note"]
    data = samples.report_of(tmp_path / "b", *samples.counted())
    assert data["totals"]["self"] is None and "Count mode" in data["timeline"]["note"]
    assert data["timeline"]["lanes"] == data["slowest"]["calls"] == []
