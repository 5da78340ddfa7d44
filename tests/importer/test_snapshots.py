"""Snapshots that overlap count each call once, on one thread, in any order of import."""

import itertools
import shutil

import pytest

from harness.traces import Trace
from importer.kit import FIXTURES, SHIPPED, Database

FLIGHT, SNAPSHOT = 2, 3
EVENTS = ("+main +work +leaf - frame +leaf - - +work note:x +leaf - stall - frame +work +leaf - -"
          " +work +leaf - +leaf").split()


def snapshot(first, last, old=False, system_id=1001, **options):
    """The events from `first` to before `last`. Event N happens at 10 (N + 1)."""
    stack = []
    trace = Trace(mode=FLIGHT, start_reason=1, session=first * 100 + last, **options)
    if not old:
        trace.process(created=options.get("utc", 1), window_start=10 * (first + 1))
    trace.thread(1, system_id=system_id, time=10 * (first + 1))
    words, depth = [], 0
    for index, word in enumerate(EVENTS[:last]):
        if index == first and not old:
            words, depth = [f"inherit:{name}" for name in stack], len(stack)
        name = stack.pop() if word == "-" else None
        stack += [word[1:]] * (word[0] == "+")
        if index >= first:
            word = f"-:{name}" if name and depth else f"orphan:{name}" if name else word
            depth += (word[0] == "+") - (word[0] == "-")
            words.append(f"{10 * (index > first)} {word}")
    return trace.block(" ".join(words), sequence=7).end(reason=SNAPSHOT)


def figures(db):
    return [db.rows(f"select {columns} order by 1") for columns in (
        "name, calls, timed_calls, round(self_seconds, 6), round(inclusive_seconds, 6)"
        " from v_nxp_hotspots", "name from v_nxp_open_frames", "name, flags from v_nxp_calls",
        "calls, stall_count from v_nxp_threads", "sum(threads) from v_nxp_trace_summary",
        "frame_number from v_nxp_frames", "text from v_nxp_marks")]


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("storage", ["rows", "packed"])
def test_overlapping_snapshots_give_what_one_long_one_does(db, tmp_path, old, storage):
    whole = figures(db.load(snapshot(0, 23, old), program=SHIPPED))
    parts = snapshot(0, 12, old), snapshot(6, 18, old), snapshot(14, 23, old)
    for number, order in enumerate(itertools.permutations(parts)):
        joined, folder = Database(tmp_path / f"{number}.sqlite"), tmp_path / str(number)
        for index, part in enumerate(order):
            part.write(folder / f"{index}.nxtrace")
            if number % 2 or index == 2:
                joined.load(folder, "-calls", storage, "-commit-bytes", 200)
        assert figures(joined) == whole, number
        assert joined.rows("pragma foreign_key_check") == []


@pytest.mark.parametrize("old", [False, True])
def test_the_counts_hold_when_the_later_file_is_gone(db, other, tmp_path, old):
    later = snapshot(3, 23, old).write(tmp_path / "in/b.nxtrace")
    db.load(later.parent)
    later.unlink()
    db.load(snapshot(0, 12, old).write(tmp_path / "in/a.nxtrace").parent)
    other.load(snapshot(0, 23, old))
    assert db.by_name("calls", "v_nxp_hotspots") == other.by_name("calls")


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize("differs", [{"process": 7}, {"utc": 10**17}, {"system_id": 5}])
def test_other_processes_and_threads_stay_apart(db, tmp_path, old, differs):
    snapshot(0, 8, old).write(tmp_path / "in/a.nxtrace")
    snapshot(0, 8, old, **differs).write(tmp_path / "in/b.nxtrace")
    assert db.load(tmp_path / "in").rows("select calls from v_nxp_threads") == [(3,), (3,)]


def test_two_snapshots_by_the_first_release_hold_100_calls_on_1_thread(db, tmp_path):
    db.load(shutil.copytree(FIXTURES / "snapshots", tmp_path / "in"))
    assert db.by_name("calls", "v_nxp_hotspots") == {"work": 100}
    assert db.rows("select calls from v_nxp_threads") == [(100,)]
    assert db.rows("select name from v_nxp_open_frames") == [("main",)]


def test_an_inherited_frame_is_a_caller_and_has_no_duration(db):
    db.load(Trace(mode=FLIGHT).block("inherit:main inherit:frame 2 +tiny 3 - 4 - 1 mark").end())
    assert db.by_name("calls, timed_calls, max_ticks, average_seconds") == {
        "tiny": (1, 1, 3, .003), "frame": (1, 0, None, None)}
    assert db.edges("calls, timed_calls") == {"main>frame": (1, 0), "frame>tiny": (1, 1)}
    assert db.by_name("path", "v_nxp_stacks")["tiny"] == "main;frame;tiny"
    assert db.by_name("flags, inclusive_seconds, start_seconds, end_seconds", "v_nxp_calls")[
        "frame"] == (4, None, None, .009)
    assert db.by_name("start_seconds", "v_nxp_open_frames") == {"main": None}
    assert db.rows("select name from v_nxp_slow_calls") == [("tiny",)] and not db.issues()
