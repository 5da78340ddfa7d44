"""nxprof calls: the spread, the course over time, and the numbers of the slowest."""

import random

import pytest

from frames.kit import as_json, lines, updates, write
from harness.tools import ROOT, tool
from harness.traces import ZONE, Trace
from importer.kit import sql


def test_the_tables(tmp_path):
    text = lines("calls", write(tmp_path, updates(Trace(), "+update 90 -")), "update")
    assert text[:2] == [
        "update: 30 calls",
        "traced time: shortest 10.0 ms, median 10.0 ms, p90 10.0 ms, p99 90.0 ms, longest 90.0 ms"]
    assert "90.0 ms 90.0 ms 21 0.2000s 1001" in [" ".join(line.split()) for line in text]


@pytest.mark.parametrize("seed", range(3))
def test_the_figures_are_those_of_the_calls_on_any_thread(tmp_path, seed):
    chance, trace, calls = random.Random(seed), Trace(frequency=1_000_000), []
    for thread in (1, 2, 3):
        now, events = thread, []
        for _ in range(400):
            pause, ticks = 4 * chance.randrange(1, 50), 4 * round(chance.lognormvariate(5, 1.5))
            calls.append((now + pause, ticks))
            events.append(f"{pause} +job {ticks} -")
            now += pause + ticks
        trace.thread(thread, time=thread).block(" ".join(events), thread=thread)
    folder, durations = write(tmp_path, trace), sorted(ticks for _, ticks in calls)
    numbered = [(number, ticks) for number, (_, ticks) in enumerate(sorted(calls), 1)]
    data = as_json("calls", folder, "job", "--limit", 7)

    assert [(call["call"], round(call["inclusive_seconds"] * 1e6)) for call in data["slowest"]] == \
        sorted(numbered, key=lambda call: -call[1])[:7]
    for field, place in {"min": 0, "p50": 599, "p90": 1079, "p99": 1187, "max": 1199}.items():
        assert data[f"{field}_seconds"] * 1e6 == pytest.approx(durations[place], rel=0.01)
    for ranges in (data["spread"], data["course"]):
        assert sum(part["calls"] for part in ranges) == 1200
        assert sum(part["calls"] * (part["average_seconds"] or 0)
                   for part in ranges) * 1e6 == pytest.approx(sum(durations))
    for number, ticks in chance.sample(numbered, 3):
        found = as_json("why", folder, "job", "--call", number)
        assert round(found["seconds"] * 1e6) == ticks


def test_a_drift_shows_in_the_course(tmp_path):
    trace = Trace().block(" ".join(f"+job {n} - {100 - n}" for n in range(1, 100)) + " +job 100 -")
    course = as_json("calls", write(tmp_path, trace), "job")["course"]
    assert [round(part["max_seconds"] * 1000) for part in course] == [*range(10, 101, 10)]


def test_a_window_and_a_thread_choose_calls(tmp_path):
    trace = Trace().block("+job 10 - +job 20 - +job 30 -").block("+job 99 -", thread=2)
    data = as_json("calls", write(tmp_path, trace), "job", "--thread", 1001, "--from", "15ms")
    assert [(call["call"], call["inclusive_seconds"]) for call in data["slowest"]] == [
        (4, 0.03), (3, 0.02)]
    choice = "why", tmp_path, "job", "--thread", 1001, "--from", "15ms", "--call"
    assert as_json(*choice, 3)["seconds"] == 0.02
    assert "no call 1 in that window" in tool("nxprof", *choice, 1, status=2).stderr


def test_a_call_that_never_ended_before_the_window_has_a_number(tmp_path):
    trace = Trace().block("+job 5 drop:1 5 +job 10 - +job 20 -")
    data = as_json("calls", write(tmp_path, trace), "job", "--from", "25ms")
    assert [call["call"] for call in data["slowest"]] == [3]


def test_a_frame_has_the_number_of_its_view_in_any_window(tmp_path):
    trace = Trace(frequency=2_999_999_929)
    for thread in 1, 2:
        trace.block(" ".join(f"{1_000_003 * (n + thread)} frame" for n in range(9)), thread)
    folder = write(tmp_path, trace)
    numbers = {round(seconds, 7): number for seconds, number in sql(
        folder, "select seconds, frame_number from v_nxp_frames where system_thread_id = 1002"
        " and seconds > 0")}
    for window in (), ("--from", "5ms"):
        frames = [frame for frame in as_json("calls", folder, "nxp_frame", *window)["slowest"]
                  if frame["thread"] == "1002"]
        assert frames and all(numbers[round(frame["inclusive_seconds"], 7)] == frame["call"]
                              for frame in frames)
        assert numbers[round(as_json("why", folder, "nxp_frame", "--call", 7, *window)["seconds"],
                             7)] == 7


def test_frames_are_numbered_as_in_sql_and_zones_have_calls(tmp_path):
    trace = Trace()
    trace.procedure("physics", flags=ZONE)
    folder = write(tmp_path, trace.block("+main 5 frame 16 frame +physics 40 - frame 16 frame -"))
    slowest = as_json("calls", folder, "nxp_frame")["slowest"]
    assert [(frame["call"], frame["inclusive_seconds"]) for frame in slowest] == [
        (3, 0.04), (2, 0.016), (4, 0.016)]
    assert as_json("calls", folder, "physics")["max_seconds"] == 0.04


def test_calls_without_a_duration_do_not_pass_for_the_whole(tmp_path):
    trace = Trace(mode=1).block("+tiny 1 - +tiny 2 - 900 count:tiny +hang 3 - +hang 70 mark")
    result = tool("nxprof", "calls", write(tmp_path, trace), "tiny")
    assert "2 calls timed, of 902" in result.stdout
    assert "warning: only 2 of its 902 calls were timed" in result.stderr
    data = as_json("calls", tmp_path, "hang")
    assert data["max_seconds"] == 0.003 and data["untimed_calls"] == 1
    assert [data["slowest"][0][key] for key in ("inclusive_seconds", "cut_off")] == [0.07, 1]


def test_refusals_name_their_cause(tmp_path):
    def refusal(*arguments, status=1):
        return tool("nxprof", *arguments, status=status).stderr

    full = write(tmp_path / "full", updates(Trace(), ""))
    counted = write(tmp_path / "count", Trace(mode=3).block("5 count:job"))
    tool("NexusProfilerImport", "import", tmp_path / "totals", full, "-totals-only")
    assert "count mode times none" in refusal("calls", counted, "job")
    assert "without its single calls" in refusal("why", tmp_path / "totals", "update")
    assert "no start times" in refusal("why", ROOT / "tests/fixtures/format2/gaps.nxtrace", "Run")
    assert "did you mean" in refusal("calls", full, "updat")
    assert "call nxp_frame()" in refusal("why", full, "nxp_frame")
    assert "they go from 1 to 29" in refusal("why", full, "update", "--call", 30, status=2)
