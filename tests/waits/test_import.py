"""Waits and their stacks in the database, from made-up traces."""

import pytest

from harness.samples import Samples
from harness.waits import CAUSES, KINDS, Scene
from importer.kit import Database, sql

WAITS = "select thread_id, name, kind, start_seconds, seconds, waker_thread_id, waker_name" \
        " from v_nxp_waits order by start_seconds"
EXPECTED = [(1002, "save", "sleep", 0.005, 0.033, None, None),
            (1001, "update", "srw_exclusive", 0.01, 0.03, 1002, "save")]


@pytest.fixture
def database(tmp_path):
    return Database(tmp_path / "a.db")


def held_lock(**options):
    scene = Scene("main", "saver", **options).call("main", "main", 0, 50).live("saver", 1, 45)
    scene.wait("main", "0x7ff00000;main;update;0x7ff01000", "srw_exclusive", 10, 40, by="saver",
               at=39, there="saver;save")
    return scene.wait("saver", "saver;save", "sleep", 5, 38)


def test_a_wait_has_the_innermost_procedures_even_if_they_were_never_timed(database):
    database.load(held_lock().write().end())
    assert database.rows(WAITS) == EXPECTED
    assert database.row("select object, wake_seconds, thread_name, waker_thread_name"
                        " from v_nxp_waits where waker_name > ''") == (0x40, 0.039, "main", "saver")


def test_stacks_alone_make_no_samples(database):
    database.load(held_lock().write().end())
    for view in "sample_files", "sample_summary", "sampled_hotspots", "sampled_stacks":
        assert database.rows(f"select * from v_nxp_{view}") == []


def test_sampled_and_recorded_stacks_share_their_names(database, tmp_path):
    trace = held_lock().write()
    Samples(trace).run("main;update", 5).end(exit_code=3).write(tmp_path / "run/a.nxsample")
    trace.end().write(tmp_path / "run/a.nxtrace")
    database.load(tmp_path / "run")
    assert database.rows("select r.name from v_nxp_recorded_stacks r"
                         " join v_nxp_samples using (stack_id) group by 1") == [("update",)]
    assert database.value("select exit_code from v_nxp_trace_summary") == 3


def test_a_cut_stack_has_unknown_callers(database):
    scene = Scene("main").live("main", 0, 9).wait("main", "0;parse", "sleep", 1, 2)
    database.load(scene.wait("main", "parse", "sleep", 3, 4).write().end())
    assert database.rows(
        "select c.name from v_nxp_recorded_stacks r join nxp_sample_stack s on s.id = r.stack_id"
        " left join nxp_sample_stack p on p.id = s.parent_id left join nxp_sample_code c"
        " on c.id = p.code_id order by source_stack_id") == [("[unknown callers]",), (None,)]


def test_every_kind_and_cause_has_its_name_and_only_a_thread_is_a_waker(database):
    scene = Scene("main").live("main", 0, 99)
    wanted = [(kind, CAUSES[index % len(CAUSES)]) for index, kind in enumerate(KINDS)]
    for index, (kind, cause) in enumerate(wanted):
        scene.wait("main", "main", kind, index, index + 1, by=77, there="other", cause=cause)
    database.load(scene.write().end())
    assert database.rows("select kind, cause, waker_thread_id, waker_name from v_nxp_waits") == [
        (kind, cause, *((77, "other") if cause == "thread" else (None, None)))
        for kind, cause in wanted]


def test_an_open_wait_stays_unless_it_ended(database):
    scene = held_lock().still_waits("main", "main;update", "srw_exclusive", 10, 30)
    for until in 44, 50:
        scene.still_waits(77, "hang", "critical_section", 20, until, holder="saver")
    database.load(scene.write().end())
    assert database.rows(WAITS) == [*EXPECTED,
                                    (77, "hang", "critical_section", 0.02, 0.03, None, None)]
    assert database.row("select holder_thread_id from v_nxp_waits where cause = 'open'") == (1002,)


def test_a_growing_trace_gives_what_the_whole_one_does(database, tmp_path):
    trace = held_lock().still_waits("main", "main;update", "srw_exclusive", 10, 30).write().end()
    path, whole = tmp_path / "a.nxtrace", Database(tmp_path / "whole.db")
    for count in range(2, len(trace.records) + 1):
        path.write_bytes(b"".join(trace.records[:count]))
        database.load(path)
    assert database.rows(WAITS) == EXPECTED
    frames = "select * from nxp_sample_frame"
    assert len(database.rows(frames)) == len(whole.load(path).rows(frames))


def test_overlapping_snapshots_hold_a_wait_once(tmp_path):
    for session, until in (1, 60), (2, 70):
        scene = held_lock(session=session).live("main", 0, until)
        scene.trace.process(window_start=1)
        scene.still_waits("saver", "saver", "event", 46, until)
        scene.write().end(reason=3).write(tmp_path / f"{session}.nxtrace")
    assert sql(tmp_path, "select kind, seconds from v_nxp_waits order by start_seconds") == [
        ("sleep", 0.033), ("srw_exclusive", 0.03), ("event", 0.024)]
