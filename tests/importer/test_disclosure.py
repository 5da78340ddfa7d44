"""The views give no figure that was not measured, and say how a process ended."""

import pytest

from harness.tools import run
from harness.traces import LOCAL, ZONE, Trace
from importer.kit import SHIPPED

AUTO, COUNT = 1, 3
VIOLATION = 0xC0000005


def test_a_count_trace_has_calls_and_no_time(db):
    db.load(Trace(mode=COUNT, count_cost=1).block("5 count:a 2 count:b 4 count:a").end())
    assert db.row("select mode, call_count, counted_calls, self_seconds, overhead_seconds"
                  " from v_nxp_trace_summary") == ("count", 11, 11, None, None)
    for view in "v_nxp_hotspots", "v_nxp_procedure_totals", "v_nxp_thread_totals":
        assert db.by_name("calls, self_seconds, inclusive_seconds, average_seconds,"
                          " overhead_seconds", view)["a"] == (9, None, None, None, None)
    assert db.row("select calls, self_seconds from v_nxp_threads") == (11, None)


def test_a_few_timed_calls_give_no_maximum_or_percentile_for_all(db):
    db.load(Trace(mode=AUTO).block("+main +a 2 - 900 count:a 200 -").counting("a").end())
    assert db.by_name("timed_calls, untimed_calls, p50_seconds, p99_seconds, max_seconds",
                      "v_nxp_percentiles") == {"a": (1, 900, None, None, None),
                                               "main": (1, 0, .202, .202, .202)}
    assert db.by_name("max_ticks") == {"a": None, "main": 202}
    assert db.by_name("max_seconds", "v_nxp_thread_totals") == {"a": None, "main": .202}
    assert db.by_name("untimed_calls", "v_nxp_slow_calls") == {"a": 900, "main": 0}


def test_overhead_includes_open_frames(db):
    db.load(Trace(hook_cost=2).block("+a 9 - +main " + "50 +b 9 - " * 3 + "+a 9 mark").end())
    assert db.value("select overhead_seconds from v_nxp_trace_summary") == .020
    for view in "v_nxp_hotspots", "v_nxp_thread_totals":
        assert db.by_name("overhead_seconds", view) == {"a": .004, "b": .006}


@pytest.mark.parametrize("endings, expected", [
    ([], ("unknown", None)), ([("exit", 0)], ("exit", 0)), ([("exit", None)], ("exit", None)),
    ([("exception", VIOLATION), ("terminated", 9)], ("exception", 9)),
    ([("exception", VIOLATION), ("abort", None)], ("exception", VIOLATION)),
    ([("abort", None), ("exit", 3)], ("abort", 3)), ([("exit", 0), ("abort", 3)], ("abort", 3)),
    ([("interrupt", None), ("exit", 0)], ("interrupt", 0))])
def test_an_ending_needs_evidence_and_a_crash_stays_one(db, endings, expected):
    trace = Trace().process().block("+a 1 -")
    for kind, code in endings:
        trace.ending(kind, code)
    assert db.load(trace.end()).row("select ending, exit_code from v_nxp_trace_summary") == expected
    assert ("ends in a crash" in db.stderr) == (expected[0] in ("exception", "abort"))


def test_an_ending_holds_for_every_trace_of_its_process_alone(db, tmp_path):
    Trace(session=1).process(created=5).end().write(tmp_path / "in/a.nxtrace")
    Trace(session=2).process(created=5).ending("abort", 3).write(tmp_path / "in/b.nxtrace")
    Trace(session=3).process(created=5).end().write(tmp_path / "in/c.nxtrace")
    Trace(session=4).process(created=6).end().write(tmp_path / "in/d.nxtrace")
    assert db.load(tmp_path / "in").rows("select ending, exit_code from v_nxp_trace_summary") == [
        ("abort", 3)] * 3 + [("unknown", None)]


def test_a_notice_names_its_procedure_or_its_cause(db):
    trace = Trace().block("+patched 1 -")
    patched = trace.id_of("patched")
    db.load(trace.notice(1, patched).notice(2, 1).notice(3, patched).notice(99, 0).end())
    assert db.issues() == {"detoured_procedure": 1, "stack_switch": 1, "early_calls": 1,
                           "unknown_notice": 1}
    assert "patched, and perhaps others, ran before" in db.stderr
    assert "patched was patched" in db.stderr and "thread 1001 switched stacks" in db.stderr


def test_a_repetition_is_its_folders_number(db, tmp_path):
    for session, folder in enumerate(["", "repeat-2", "repeat-10", "repeat-x"]):
        Trace(session=session).block("+a 1 -").end().write(tmp_path / "in" / folder / "a.nxtrace")
    assert db.load(tmp_path / "in").rows("select repetition from v_nxp_trace_summary") == [
        (1,), (10,), (2,), (1,)]


def test_static_functions_with_one_stable_id_stay_apart_in_every_trace(db, other, tmp_path):
    for session in 1, 2:
        trace = Trace(session=session).module(2, "C:\\bin\\plug.dll")
        for name in "narrow", "wide":
            trace.procedure(name, shown="kernel", stable=7, flags=LOCAL)
        for module in 1, 2:
            trace.procedure(f"shared{module}", module, shown="shared", stable=8, flags=LOCAL)
        trace.block("+narrow - " * 3 + "+wide - " * 7 + "+shared1 - +shared2 -")
        trace.end().write(tmp_path / f"in/{session}.nxtrace")
    assert db.load(tmp_path / "in").rows(
        "select name, calls, stable_id_hex in ('0000000000000007', '0000000000000008')"
        " from v_nxp_hotspots order by calls") == [
        ("shared", 4, 1), ("kernel", 6, 1), ("kernel", 14, 0)]
    assert other.load(tmp_path / "in", "-commit-bytes", 1).dump() == db.dump()


def test_a_long_name_is_not_copied_for_every_frame_or_bar(db):
    trace = Trace()
    trace.procedure("long", shown="n" * 900_000, linkage="n")
    trace.block(" ".join(f"+long {2**(i // 16) * (16 + i % 16)} -" for i in range(400)))
    db.load(trace.block("+long " * 300).end(), program=SHIPPED)
    # One copy for each would pass this limit on memory.
    assert run("sqlite3", db.path, """
        pragma temp_store = memory; pragma hard_heap_limit = 50000000;
        select timed_calls from v_nxp_percentiles; select open_frames from v_nxp_hotspots;
        select max(length(path)) from v_nxp_stacks where depth < 9""").stdout.split()[1:] == [
        "400", "300", "900004"]


def test_zones_frames_and_marks_show_in_the_views(db):
    trace = Trace().thread(1, "game")
    trace.procedure("physics", flags=ZONE)
    trace.block("+main 5 frame +physics 7 note:boom 1 - 2 stall 6 frame").gap(3)
    db.load(trace.block("4 frame 9 frame -:main note:it's").end())
    assert db.by_name("is_zone, self_seconds", "v_nxp_hotspots") == {
        "main": (0, .024), "physics": (1, .008)}
    assert db.rows("select thread_name, frame_number, end_seconds, seconds from v_nxp_frames") == [
        ("game", 1, .005, None), ("game", 2, .021, .016), ("game", 3, .025, None),
        ("game", 4, .034, .009)]
    assert db.rows("select text, time_seconds, path from v_nxp_marks"
                   " left join v_nxp_stacks using (stack_id)") == [
        ("boom", .012, "main;physics"), ("it's", .034, None)]
