"""The speedscope and chrome exports. Every test here checks that the two agree."""

import json
from collections import defaultdict

import pytest

from harness.tools import query
from harness.traces import UTC_2024, ZONE, Trace
from importer.kit import long_trace
from reports import scenes
from reports.commands import imported, nxprof
from reports.consumers import replay, speedscope_tracks


def chrome_tracks(document):
    names, events = {}, defaultdict(list)
    for event in document["traceEvents"]:
        track = event["pid"], event["tid"]
        if event["ph"] != "M":
            events[track] += [(is_entry, event["name"], round(event["ts"] * 1000)) for is_entry
                              in {"B": [True], "E": [False], "i": [True, False]}[event["ph"]]]
        elif event["name"] == "process_name":
            names[track[0]] = f"{event['args']['name']} ({track[0]})"
        else:
            assert track not in names
            names[track] = f"{names[track[0]]}: {event['args']['name']}"
    return {names[track]: replay(events[track]) for track in events}


def timeline(source, *options, unit=10**6):
    """{track: [(path, start, end)]}, in milliseconds by default."""
    speedscope, chrome = (json.loads(nxprof("export", source, "--format", kind, *options).stdout)
                          for kind in ("speedscope", "chrome"))
    tracks = speedscope_tracks(speedscope)
    assert tracks == chrome_tracks(chrome)
    assert len({profile["startValue"] for profile in speedscope["profiles"]}) <= 1
    return {name.removeprefix("app.exe (100): "):
            [(";".join(names), start / unit, end / unit) for names, start, end in calls]
            for name, calls in tracks.items()}


def main_track(trace, folder, *options):
    return timeline(trace.end().write(folder / "a.nxtrace"), *options)["thread 1001"]


def test_threads_are_tracks(editor):
    worker = {"worker 1 (1002)": [("parse", 0, 450), ("parse;lex", 250, 450)]}
    assert timeline(editor, "--thread", "worker*") == worker
    assert timeline(editor) == worker | {"ui (1001)": [
        ("main", 0, 550), ("main;parse", 10, 80), ("main;parse;lex", 30, 40),
        ("main;parse;lex", 40, 50), ("main;draw", 80, 510), ("main;draw;lex", 480, 510)]}


@pytest.mark.parametrize("seed", range(5))
def test_every_call_has_its_stack_and_its_time(seed, tmp_path):
    database = imported(scenes.random_run(tmp_path / "run", seed), tmp_path / "p.db")
    expected = sorted(query(database, """
        SELECT path, round(c.start_seconds * 1e9 + lead), round(c.end_seconds * 1e9 + lead)
        FROM v_nxp_calls c JOIN v_nxp_stacks USING (stack_id, trace_id)
        JOIN (SELECT trace_id, lead - min(lead) OVER () AS lead FROM (
            SELECT id AS trace_id, 1e9 * first_timestamp / clock_frequency AS lead FROM nxp_trace))
        USING (trace_id)"""))
    found = sorted(call for calls in timeline(database, unit=1).values() for call in calls)
    assert len(found) == 600 and found == expected


@pytest.mark.parametrize("options, calls", [
    ("--min-duration 30ms", [("main", 0, 550), ("main;parse", 10, 80), ("main;draw", 80, 510),
                             ("main;draw;lex", 480, 510)]),
    ("--from 45000us --to 0.1s", [("main", 45, 100), ("main;parse", 45, 80),
                                  ("main;parse;lex", 45, 50), ("main;draw", 80, 100)]),
    ("--from 510ms", [("main", 510, 550)]),
    ("--to 10ms", [("main", 0, 10)])])
def test_filters(editor, options, calls):
    assert timeline(editor, *options.split())["ui (1001)"] == calls


def test_a_range_without_calls_is_reported(editor):
    assert timeline(editor, "--from", "9s") == {}
    assert "lasts 550 ms" in nxprof("export", editor, "-format=chrome", "-from=9s").stderr


def test_an_open_call_is_marked_and_ends_where_it_was_last_seen(exits_early):
    run = "main (open);run (open)"
    assert timeline(exits_early)["thread 1001"] == [
        ("main (open)", 0, 1000), (run, 10, 1000), (f"{run};step", 710, 810),
        (f"{run};step", 810, 910)]


@pytest.mark.parametrize("options", ["--min-duration 200ms", "--from 950ms"])
def test_filters_do_not_shorten_an_open_call(exits_early, options):
    calls = timeline(exits_early, *options.split())["thread 1001"]
    assert [end for _, _, end in calls] == [1000, 1000]


def test_frames_cut_off_by_a_loss_hold_no_later_calls(tmp_path):
    trace = Trace().block("+main 5 +f 5 mark").gap(9).block("drop:1 +g 5 -", time=100)
    assert main_track(trace, tmp_path) == [
        ("main (open)", 0, 10), ("main (open);f (open)", 5, 10), ("g", 100, 105)]


def test_an_untimed_caller_is_missing_and_its_callee_stays(tmp_path):
    trace = Trace().block("+main +a 5 - +lost +b 5 - 5 -abandon 5 -")
    assert main_track(trace, tmp_path) == [("main", 0, 20), ("main;a", 0, 5), ("main;b", 5, 10)]


def test_after_the_clock_steps_back_calls_stand_at_their_recorded_times(tmp_path):
    trace = Trace(start=100).block("+main 10 +a 10 - 50 back +b 5 - 1 -")
    assert main_track(trace, tmp_path) == [("b", 0, 5), ("main", 30, 56), ("main;a", 40, 50)]
    assert "clock_backward" in nxprof("export", tmp_path, "--format", "chrome").stderr


def test_a_fiber_is_one_track_on_whichever_threads_it_runs(tmp_path):
    trace = Trace().block("+main 5 switch:9 +job 5 +a 5 - switch:1 5 -:main")
    trace.block("+pool 30 switch:9 +b 5 - 5 -:job switch:2 -:pool", thread=2)
    assert timeline(trace.end().write(tmp_path / "a.nxtrace")) == {
        "thread 1001": [("main", 0, 20)], "thread 1002": [("pool", 0, 40)],
        "fiber 9": [("job", 5, 40), ("job;a", 10, 15), ("job;b", 30, 35)]}


def test_a_reused_thread_id_is_a_new_track(tmp_path):
    trace = Trace().thread(1, "first", system_id=7).block("+a 5 -").end_thread(1)
    trace.thread(2, "second", system_id=7, time=9).block("+b 5 -", thread=2)
    assert timeline(trace.end().write(tmp_path / "a.nxtrace")) == {
        "first (7)": [("a", 0, 5)], "second (7)": [("b", 9, 14)]}


def test_processes_share_an_axis(tmp_path):
    second = 10**7
    for name, process, frequency, start, qpc, utc in [
            ("a", 200, 2000, 77_000, 50 * second + second // 4, second // 5),
            ("b", 100, 1000, 5, 50 * second, 0),
            ("c", 300, 1000, 0, 3 * second, 600 * second)]:  # after a restart
        trace = Trace(frequency, process, process, start, qpc, utc=UTC_2024 + utc)
        trace.block("+main 100 -").end().write(tmp_path / f"{name}.nxtrace")
    assert timeline(tmp_path) == {
        "thread 1001": [("main", 0, 100)], "app.exe (200): thread 1001": [("main", 250, 300)],
        "app.exe (300): thread 1001": [("main", 600_050, 600_150)]}


def test_zones_frames_and_marks(tmp_path):
    trace = Trace()
    trace.procedure("physics", flags=ZONE)
    trace.block('+main 2 frame +physics 3 note:"hit" 4 - frame 5 note:spawn 1 frame -')
    source = trace.end().write(tmp_path / "a.nxtrace")
    assert timeline(source) == {
        "thread 1001": [("main", 0, 15), ("main;physics", 2, 9)],
        "frames of thread 1001": [("frame 2", 2, 9), ("frame 3", 9, 15)],
        "marks of thread 1001": [('"hit"', 5, 5), ("spawn", 14, 14)]}
    assert list(timeline(source, "--from", "10ms", "--to", "12ms").values()) == [
        [("main", 10, 12)], [("frame 3", 10, 12)]]
    events = json.loads(nxprof("export", source, "--format", "chrome").stdout)["traceEvents"]
    assert {event["name"]: event["cat"] for event in events if "cat" in event} == {
        "physics": "zone", "frame 2": "frame", "frame 3": "frame", '"hit"': "mark", "spawn": "mark"}


def test_a_call_that_began_before_a_snapshot_is_marked(tmp_path):
    trace = Trace(mode=2).block("inherit:main inherit:load 5 - +draw 3 -")
    assert main_track(trace, tmp_path) == [
        ("main (open)", 0, 8), ("main (open);load (began earlier)", 0, 5),
        ("main (open);draw", 5, 8)]


def test_recursion_100000_deep(tmp_path):
    source = scenes.tower(["f"], 100_000).write(tmp_path / "a.nxtrace")
    text = nxprof("export", source, "--format", "speedscope").stdout
    events = json.loads(text)["profiles"][0]["events"]
    assert "".join(event["type"] for event in events) == "O" * 100_001 + "C" * 100_001


def test_calls_too_many_for_memory_come_in_the_same_order(tmp_path):
    trace = long_trace(tmp_path / "a.nxtrace", 300_000)

    def entries(*options):
        text = nxprof("export", trace, "--format", "chrome", *options).stdout
        return [line for line in text.splitlines() if line.startswith('{"ph":"B"')]

    whole = entries()
    early = entries("--to", "1ms")
    assert len(whole) >= 300_000 and 10_000 < len(early) < 200_000
    assert early == [line for line in whole if float(line.split('"ts":')[1].split(",")[0]) < 1000]


def test_a_timeline_of_too_many_calls_merges_the_short_ones(tmp_path):
    trace = Trace(frequency=10**9).block("+main")
    burst = trace.parse("1 +tiny 1 +leaf 1 - - " * 2750)
    for _ in range(100):
        trace.block("+frame").block(burst).block("9000 +slow 5000 - 7000 +tiny 1 -")
        trace.block("7000 mark").block(burst).block("-:frame")
    path = trace.block("-:main").end().write(tmp_path / "a.nxtrace")
    merged = "main;frame;[calls under 100 ns]"
    calls = timeline(path, unit=1)["thread 1001"]
    assert [(name, end - start) for name, start, end in calls[1:6]] == [
        ("main;frame", 44501), (merged, 8249), ("main;frame;slow", 5000), ("main;frame;tiny", 1),
        (merged, 8249)]
    assert len(calls) == 501
    chrome = json.loads(nxprof("export", path, "--format", "chrome").stdout)
    counts = [event.get("args", {}).get("calls", 0) for event in chrome["traceEvents"]]
    assert sum(counts) == 1_100_000
    assert "merges 1,100,000 calls under 100 ns" in str(chrome["otherData"])
    nxprof("export", path, "--format", "speedscope", "--min-duration", 0, "-o", tmp_path / "all")
    assert (tmp_path / "all").read_bytes().count(b'"O"') == 1_100_301
