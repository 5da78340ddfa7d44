"""However an import is split up, by commits, kills or a growing file, the data is the same."""

import random
import signal

import pytest

from harness.tools import run, tool
from harness.traces import Trace
from importer.kit import SHIPPED, Database, interrupted, long_trace
from importer.samples import everything, old_everything, random_trace


def damaged_trace():
    trace = random_trace(3, 60).clock(10**6, 10**10).end()
    for index in 25, 26, 50:
        trace.records[index] = trace.records[index][:-1] + b"?"
    return trace


@pytest.mark.parametrize("make", [everything, old_everything, damaged_trace])
@pytest.mark.parametrize("option", ["-commit-bytes", "-cache-bytes"])
def test_commits_and_a_small_cache_leave_no_mark(db, other, make, option):
    assert db.load(make(), option, 1).dump() == other.load(make()).dump()


@pytest.mark.parametrize("make", [everything, old_everything, damaged_trace])
def test_a_trace_that_grows_carries_on(db, tmp_path, make):
    data, path = make().bytes(), tmp_path / "live.nxtrace"
    for size in *sorted(random.Random(1).sample(range(100, len(data)), 12)), len(data):
        path.write_bytes(data[:size])
        fresh = Database(tmp_path / f"{size}.sqlite").load(path, program=SHIPPED)
        assert db.load(path).dump() == fresh.dump(), size
    assert db.row("select count(*), complete, truncated_tail from nxp_trace") == (1, 1, 0)


def test_a_damaged_tail_is_taken_back_when_more_follows(db):
    trace = Trace().block("+a 1 -").block("+a 1 -")
    trace.records[-1] = trace.records[-1][:-1] + b"?"
    assert db.load(trace).issues() == db.load(trace).issues() == {"damaged_tail": 1}
    assert db.load(trace.end()).issues() == {"damaged_block": 1}


def import_until_killed(db, after_bytes, *arguments):
    """False if the import had less than that to write."""
    status = run(SHIPPED, "import", db.path, *arguments, status=None,
                 env=interrupted(signal.SIGKILL, after_bytes)).returncode
    assert status in (0, -signal.SIGKILL)
    return status != 0


@pytest.mark.parametrize("options", [(), ("-totals-only",)])
def test_a_kill_at_any_moment_loses_nothing(db, other, tmp_path, options):
    folder, rng = tmp_path / "traces", random.Random(len(options))
    damaged_trace().write(folder / "a.nxtrace")
    long_trace(folder / "b.nxtrace", 100_000)
    old_everything().write(folder / "c.nxp")
    options = *options, "-commit-bytes", "30000"
    whole_bytes = other.load(folder, *options, program=SHIPPED).path.stat().st_size
    midway = head_start = 0
    for _ in range(60):
        if not import_until_killed(db, head_start + rng.randrange(whole_bytes // 2), folder,
                                   *options):
            assert db.dump() == other.dump()
            db.path.unlink()
            head_start = 0
        elif not db.journal.exists():
            head_start += whole_bytes // 4  # making the schema writes temporary files too
        elif (midway := midway + 1) == 6:
            break
        else:
            head_start = 0
    assert midway == 6
    assert db.load(folder, *options).dump() == other.dump()


def test_a_reader_recovers_what_a_killed_import_committed(db, tmp_path):
    trace = long_trace(tmp_path / "a.nxtrace", 200_000)
    db.load(everything().write(tmp_path / "small.nxtrace"), "-run", "small")
    before = db.dump()
    assert import_until_killed(db, 1_000_000, trace) and db.journal.stat().st_size
    assert "main" in tool("nxprof", "report", db.path).stdout
    assert not db.journal.exists() and db.dump() == before


def test_a_finished_trace_is_skipped_and_nothing_is_written(db):
    before = db.load(everything()).path.read_bytes()
    assert "skipped 1" in db.load(everything()).stdout
    assert db.path.read_bytes() == before


def test_a_cut_trace_that_has_not_grown_is_skipped(db):
    before = db.load(random_trace(1, 20)).dump()
    assert db.load(random_trace(1, 20)).dump() == before and "skipped 1" in db.stdout


@pytest.mark.parametrize("first, second", [
    (Trace(session=1).block("+a 1 -").end(), Trace(session=2).block("+a 2 -").end()),
    (Trace().block("+a 1 -"), Trace().block("+a 2 -").end()),
    (Trace().block("+a 1 -").end(), Trace().block("+a 2 -"))])
def test_another_file_under_the_same_name_is_refused(db, first, second):
    before = db.load(first).dump()
    assert "different file" in db.load(second, status=1).stderr and db.dump() == before
    db.load(second, "-run", "second")
    assert db.rows("select run_id, self_ticks from nxp_procedure_total"
                   " join nxp_trace on id = trace_id") == [(1, 1), (2, 2)]


def test_a_trace_keeps_its_first_choice_of_totals_only(db):
    trace = Trace().block("+a 1 -")
    db.load(trace, "-totals-only").load(trace.block("+a 1 -").end())
    assert "first imported with -totals-only" in db.stderr
    assert db.by_name("calls") == {"a": 2} and not db.rows("select * from nxp_call")


@pytest.mark.parametrize("state", ["x''", "substr(thread_state, 1, 150)", "zeroblob(999)"])
def test_a_damaged_checkpoint_is_refused(db, state):
    trace = Trace().block("+main +a 1 -")
    db.load(trace).change(f"update nxp_import_checkpoint set thread_state = {state}")
    before = db.dump()
    assert "checkpoint" in db.load(trace.end(), status=1).stderr and db.dump() == before
