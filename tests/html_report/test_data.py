"""The figures in the page's data, what it merges to stay small, and what it says about that."""

import json
from collections import Counter

import pytest

from harness.program import MATRIX
from harness.samples import Samples
from harness.tools import query, tool
from harness.traces import OldTrace, Trace
from html_report import samples
from html_report.samples import make_report

MS = 1_000_000
UNWOUND, OPEN, MERGED = 1, 2, 4


@pytest.fixture
def report_of(tmp_path):
    def make(*traces, flags=()):
        for number, trace in enumerate(traces):
            trace.write(tmp_path / f"traces/{number}.nxtrace")
        return make_report(tmp_path / "traces", tmp_path / "report.html", *flags)

    return make


def name_of(data, index):
    return data["hotspots"]["procedures"][index]["name"] if index >= 0 else None


def spans_of(data):
    """By lane: (name, depth, start, duration, calls, flags), with times in ms."""
    return {lane["label"]: sorted((name_of(data, procedure), depth, start / MS, time / MS, *rest)
                                  for start, time, depth, procedure, *rest in lane["spans"])
            for lane in data["timeline"]["lanes"]}


def assert_widths_add_up(data):
    frames, below = data["flame"]["frames"], Counter()
    for parent, _, total, *_ in frames:
        below[parent] += total
    assert frames[0][2] == pytest.approx(data["totals"]["self"], rel=1e-12)
    for index, (_, _, total, self, _, flags) in enumerate(frames):
        assert flags & MERGED or total == pytest.approx(self + below[index], rel=1e-12)


def test_the_figures_are_those_of_the_views(tmp_path):
    database = tmp_path / "profile.sqlite"
    tool("NexusProfilerImport", "import", database, samples.small().write(tmp_path / "a.nxtrace"))
    data = make_report(database, tmp_path / "report.html")

    assert [(p["name"], p["unit"], p["calls"], p["self"], p["inclusive"])
            for p in data["hotspots"]["procedures"]] == query(database, """
        select name, unit_name, calls, round(self_seconds * 1e9), round(inclusive_seconds * 1e9)
        from v_nxp_hotspots order by self_seconds desc, name""")
    assert sorted((name_of(data, a), name_of(data, b), calls, time)
                  for a, b, calls, time in data["hotspots"]["edges"]) == query(database, """
        select caller_name, callee_name, calls, round(inclusive_seconds * 1e9)
        from v_nxp_call_edges order by 1, 2""")
    assert_widths_add_up(data)


def test_a_small_capture_keeps_every_call(report_of):
    data = report_of(samples.small())
    assert spans_of(data) == {
        "thread 1001 ui": [
            ("draw", 1, 700, 300, 1, 0), ("lex", 2, 160, 150, 1, 0), ("lex", 2, 310, 250, 1, 0),
            ("lex", 2, 900, 100, 1, UNWOUND), ("main", 0, 0, 1000, 1, 0),
            ("parse", 1, 40, 600, 1, 0)],
        "thread 1002 loader": [("load", 0, 200, 500, 1, 0), ("read", 1, 250, 450, 1, 0)]}
    assert [data[part]["note"] for part in ("hotspots", "flame", "timeline")] == ["", "", ""]


def test_short_calls_merge_and_a_long_one_stays(report_of):
    data = report_of(samples.busy(40_000))
    spans, = spans_of(data).values()
    assert len(spans) <= 50_000
    assert sum(calls for _, depth, _, _, calls, _ in spans if depth == 1) == 80_001
    assert ("leaf", 2, 120, 50, 1, 0) in spans
    assert "Calls shorter than" in data["timeline"]["note"]
    row = sorted((round(start * MS), round((start + time) * MS))
                 for _, depth, start, time, *_ in spans if depth == 1)
    assert all(end <= start for (_, end), (start, _) in zip(row, row[1:]))
    assert {name_of(data, call["procedure"]): call["duration"] / MS
            for call in data["slowest"]["calls"][:3]} == {"main": 290, "step": 50, "leaf": 50}
    assert len(data["slowest"]["calls"]) == 1 + 3 * 5


def test_deep_recursion_keeps_its_innermost_hotspot(report_of):
    data = report_of(samples.deep(100_000))
    widths = {name_of(data, frame[1]): frame[2] for frame in data["flame"]["frames"]}
    assert widths["bottom"] == 500 * MS
    assert "Level 200" in data["flame"]["note"]
    assert "99,938 calls deeper than 64 levels" in data["timeline"]["note"]
    assert_widths_add_up(data)


def test_ten_thousand_threads_keep_the_busiest(report_of):
    data = report_of(samples.crowd(10_000))
    assert list(spans_of(data)) == [f"thread {1000 + n}" for n in range(9501, 10_001)]
    assert "least busy 9,500 threads" in data["timeline"]["note"]
    assert data["totals"]["threads"] == data["totals"]["calls"] == 10_000


@pytest.mark.parametrize("sampled", [False, *[True] * MATRIX])
def test_everything_too_large_at_once_stays_under_10_mb(report_of, tmp_path, sampled):
    trace = Trace(frequency=1_000_000)
    names = [f"f{n}" + "<" * (n % 3000 if n % 100 == 0 else 0) for n in range(15_000)]
    for name in names:
        trace.procedure(name)
    for thread in range(1, 601):
        trace.thread(thread, "<" * 250)
        trace.block(" ".join(
            f"99999 +{names[n]} {n}000 +{names[-n]} 777 - 99999 +{names[n // 2]} 777 - - "
            f"+{names[thread % 20]} 12345 - " * 2 + f"frame note:{n:080}"
            for n in range(thread, 15_000, 600)), thread=thread)
    if sampled:
        taken = Samples(trace)
        for n in range(15_000):
            taken.run([names[n], names[-n]], ms=777).wait([names[n], names[n // 2]], ms=777)
        taken.end().write(tmp_path / "traces/a.nxsample")
    data = report_of(trace.end())
    assert (tmp_path / "report.html").stat().st_size < 10_000_000
    left_out = 15_000 - len(data["hotspots"]["procedures"])
    assert f"Not listed: {left_out:,} procedures" in data["hotspots"]["note"]
    assert "pairs with the least time" in data["hotspots"]["note"]
    assert "merged into grey frames" in data["flame"]["note"]
    assert_widths_add_up(data)


def test_the_lightest_procedure_keeps_a_path_among_too_many(report_of):
    trace = Trace(frequency=1_000_000)
    for outer in range(150):
        trace.block(f"+a{outer} " + "".join(f"+b{n} 50 - " for n in range(150)) + "-")
    data = report_of(trace.block("+a0 +rare +speck 1 - - -").end())
    assert "merged into grey frames" in data["flame"]["note"]
    assert {frame[1] for frame in data["flame"]["frames"]} == {-1, *range(302)}
    assert_widths_add_up(data)


def test_fibers_get_lanes_of_their_own(report_of):
    trace = Trace().block("+main 10 switch:7 +job 20 switch:1 30 switch:7 5 -:job switch:1 -:main")
    data = report_of(trace.end())
    own, fiber = spans_of(data).items()
    assert own == ("thread 1001", [("main", 0, 0, 65, 1, 0, 65 * MS)])
    assert fiber[0].startswith("thread 1001, fiber ")
    assert fiber[1] == [("job", 0, 10, 55, 1, 0, 50 * MS)]
    assert "suspended" in data["timeline"]["note"]


def test_an_open_frame_gets_no_duration(report_of):
    data = report_of(Trace().block("+main 10 +work 20 - 5 mark"))
    main = next(p for p in data["hotspots"]["procedures"] if p["name"] == "main")
    assert [main[key] for key in ("calls", "open", "inclusive")] == [0, 1, None]
    assert main["openSelf"] == 15 * MS
    assert spans_of(data)["thread 1001"] == [("main", 0, 0, 35, 1, OPEN), ("work", 1, 10, 20, 1, 0)]
    assert {"incomplete", "open_frames"} <= {note["kind"] for note in data["health"]["notes"]}
    assert [name_of(data, call["procedure"]) for call in data["slowest"]["calls"]] == ["work"]


def test_cut_off_calls_are_drawn_as_the_exports_draw_them(report_of, tmp_path):
    data = report_of(Trace().block("inherit:old 5 +a 9 - 2 - +main 10 +lost 20 +b 3 - 4 drop:1 "
                                   "6 +again 7 +c 1 - 8 mark"))
    tool("nxprof", "export", tmp_path / "traces", "--format", "chrome", "-o", tmp_path / "a.json")
    events = json.loads((tmp_path / "a.json").read_text())["traceEvents"]
    exported, stack = [], []
    for event in events:
        if event["ph"] == "B":
            stack.append((event["name"].partition(" (")[0], event["ts"] / 1000))
        elif event["ph"] == "E":
            name, start = stack.pop()
            exported.append((name, round(start, 6), round(event["ts"] / 1000 - start, 6)))
    spans, = spans_of(data).values()
    assert [(name, start, time) for name, _, start, time, *_ in spans] == sorted(exported)
    assert len(exported) == 7


def test_untimed_calls_get_no_time(report_of):
    data = report_of(Trace(mode=1).block("+main 5 +lost 7 -abandon 900 count:tiny 5 -").end())
    tiny = next(p for p in data["hotspots"]["procedures"] if p["name"] == "tiny")
    assert [tiny[key] for key in ("calls", "untimed", "self", "median")] == [900, 900, None, None]
    assert [span[0] for span in spans_of(data)["thread 1001"]] == ["main"]
    assert "Untimed calls are not drawn" in data["timeline"]["note"]
    assert "only counted" in data["flame"]["note"]


def test_processes_share_one_time_axis(report_of):
    first = Trace(process=1, start=5000, start_qpc=10_000_000).block("+a 100 -").end()
    second = Trace(process=2, session=2, frequency=2000, start_qpc=12_500_000)
    data = report_of(first, second.block("+b 100 -").end())
    assert spans_of(data) == {"process 1, thread 1001": [("a", 0, 0, 100, 1, 0)],
                              "process 2, thread 1001": [("b", 0, 250, 50, 1, 0)]}
    assert [call["start"] for call in data["slowest"]["calls"]] == [0, 250 * MS]


def test_one_thread_can_be_chosen(report_of):
    data = report_of(samples.small(), flags=("--thread", "load*"))
    assert [p["name"] for p in data["hotspots"]["procedures"]] == ["read", "load"]
    assert list(spans_of(data)) == ["thread 1002 loader"]
    assert {call["thread"] for call in data["slowest"]["calls"]} == {"thread 1002 loader"}
    assert_widths_add_up(data)


def test_format_2_has_totals_and_says_what_it_lacks(tmp_path):
    data = make_report(samples.FORMAT_2 / "gaps.nxtrace", tmp_path / "report.html")
    assert {p["name"]: p["self"] / MS for p in data["hotspots"]["procedures"]} == {
        "Parse": 270, "Run": 190, "Fail": 40}
    assert "no call stacks" in data["flame"]["note"]
    assert "no start times" in data["timeline"]["note"]
    assert data["timeline"]["lanes"] == []
    assert {call["start"] for call in data["slowest"]["calls"]} == {None}
    assert "lost_events" in {note["kind"] for note in data["health"]["notes"]}


def test_a_format_2_caller_that_never_returned_has_its_name(report_of):
    data = report_of(OldTrace().block([(0, "Step", "Loop", 7, 7)]).end())
    assert [(name_of(data, a), name_of(data, b), *rest)
            for a, b, *rest in data["hotspots"]["edges"]] == [("Loop", "Step", 1, 7 * MS)]


def test_only_the_timeline_needs_single_calls(tmp_path):
    trace, database = samples.small().write(tmp_path / "a.nxtrace"), tmp_path / "totals.sqlite"
    tool("NexusProfilerImport", "import", database, trace, "-totals-only")
    full = make_report(trace, tmp_path / "full.html")
    for reason, source, *flags in [("-totals-only", database),
                                   ("--no-timeline", trace, "--no-timeline")]:
        data = make_report(source, tmp_path / "less.html", *flags)
        assert data["timeline"]["lanes"] == [] and reason in data["timeline"]["note"]
        assert all(data[part] == full[part] for part in ("hotspots", "flame", "slowest"))


def test_a_failure_leaves_the_files_as_they_were(tmp_path):
    trace, report = samples.small().write(tmp_path / "a.nxtrace"), tmp_path / "report.html"
    report.write_text("earlier")
    assert "absent" in tool("nxprof", "html", tmp_path / "absent", "-o", report, status=1).stderr
    assert "would replace" in tool("nxprof", "html", trace, "-o", trace, status=2).stderr
    assert "nowhere" in tool("nxprof", "html", trace, "-o", tmp_path / "nowhere/a", status=1).stderr
    assert report.read_text() == "earlier" and trace.read_bytes() == samples.small().bytes()
    assert sorted(tmp_path.iterdir()) == [trace, report]
