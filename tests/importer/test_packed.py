"""Packed calls are the same rows, however they are imported and whatever the query."""

import random
import sqlite3
from contextlib import closing

import pytest

from harness.tools import query, run, tool
from harness.traces import ENTER, EXIT, Trace
from importer.kit import EXTENSION, SHIPPED, Database, long_trace, sql
from importer.samples import everything, old_everything, random_trace, rough_trace

PACKED = "-calls", "packed"
STORAGE = "nxp_block", "nxp_block_data", "nxp_call_row", "packed"
CONDITIONS = {
    "nxp_call": """id = 77; id between 100 and 400; id > 1000.5; id in (3, 900, 4); id = '5';
        trace_id = 2; thread_id = 2; source_thread_id = 3; source_procedure_id = 2;
        source_procedure_id in (1, 3); source_procedure_id = '2'; start_timestamp < 1500000;
        start_timestamp between 2000000 and 2100000 and source_thread_id = 1; id = null""",
    "v_nxp_calls": """name = 'c'; name = 'C' collate nocase; name = 'none'; run_name = 'second';
        run_id = 1 and name = 'Leaf'; system_thread_id = 1002; thread_id = 1; process_id = 100;
        start_seconds >= 900 and start_seconds < 1200; end_seconds <= 500; end_seconds > 4000;
        start_seconds = (select max(start_seconds) from v_nxp_calls); call_id < 9;
        stable_id_hex = (select min(stable_id_hex) from nxp_procedure)""",
}


def contents(db):
    return db.dump(STORAGE), db.rows("select * from v_nxp_calls")


@pytest.mark.parametrize("make", [
    everything, old_everything, lambda: random_trace(1, 100).end(),
    *(lambda seed=seed: rough_trace(seed, 120) for seed in range(8))])
def test_packed_calls_equal_rows_also_after_resuming(db, other, tmp_path, make):
    data, path = make().bytes(), tmp_path / "live.nxtrace"
    for size in *sorted(random.Random(1).sample(range(100, len(data)), 3)), len(data):
        path.write_bytes(data[:size])
        db.load(path, *PACKED, "-commit-bytes", 900, "-cache-bytes", 20_000)
    other.load(path, program=SHIPPED)
    assert contents(db) == contents(other)
    assert db.value("select count(*) from nxp_call") > 0 == db.value(
        "select count(*) from nxp_call_row")


@pytest.fixture(scope="module")
def mixed_and_rows(tmp_path_factory):
    """Runs of rows before, between and after packed ones, and the same as rows alone."""
    folder = tmp_path_factory.mktemp("mixed")
    mixed, rows = Database(folder / "mixed"), Database(folder / "rows")
    runs = {"first": old_everything(), "second": rough_trace(20, 90), "third": rough_trace(21, 30),
            "fourth": old_everything(), "fifth": everything()}
    for index, (name, trace) in enumerate(runs.items()):
        mixed.load(trace, "-run", name, *(PACKED if index % 2 else ()), program=SHIPPED)
        rows.load(trace, "-run", name, program=SHIPPED)
    return mixed, rows


def test_rows_and_packed_calls_share_a_database(mixed_and_rows):
    mixed, rows = mixed_and_rows
    assert contents(mixed) == contents(rows)


@pytest.mark.parametrize("text", [
    *(f"select * from {table} where {condition}" for table, conditions in CONDITIONS.items()
      for condition in conditions.split(";")),
    "select id from nxp_call order by id desc limit 3", "select rowid from nxp_call order by id",
    "select a.id, b.stack_id from nxp_call a join nxp_call b on b.id = a.id + 1",
    "select name, count(*) from nxp_procedure join nxp_call using (trace_id, source_procedure_id)"
    " group by 1"])
def test_a_query_gives_what_it_gives_on_rows(mixed_and_rows, text):
    mixed, rows = mixed_and_rows
    assert mixed.rows(text) == rows.rows(text)


def test_traces_that_grow_in_turns_still_sort_by_id(db, tmp_path):
    traces = {name: Trace(session=ord(name)) for name in "ab"}
    for _ in range(2):
        for name, trace in traces.items():
            trace.block("+f 1 -").write(tmp_path / f"in/{name}.nxtrace")
        db.load(tmp_path / "in", *PACKED)
    assert db.rows("select id, trace_id from nxp_call order by id") == [
        (1, 1), (2, 2), (3, 1), (4, 2)]


@pytest.mark.parametrize("condition", [
    "name = 'b'", "system_thread_id = 1002", "start_seconds > 0.5", "call_id = 2"])
def test_a_query_skips_the_blocks_that_it_rules_out_and_a_damaged_one_fails(db, condition):
    trace = Trace().block("+a 5 -").thread(2, time=900).block("+b 5 -", thread=2)
    db.load(trace.end(), *PACKED).change(
        "update nxp_block_data set data = substr(data, 1, 6) || x'00' || substr(data, 8)"
        " || x'01' where block_id = 1")
    assert db.rows(f"select name from v_nxp_calls where {condition}") == [("b",)]
    with pytest.raises(sqlite3.DatabaseError, match="malformed"):
        db.rows("select name from v_nxp_calls")
    assert "is damaged" in tool("nxprof", "sql", db.path, "select count(*) from nxp_call",
                                status=1).stderr


def test_without_the_extension_summaries_work_and_calls_fail(db):
    db.load(everything(), "-run", "rows").change("create view mine as select id from nxp_call")
    db.load(everything(), *PACKED)
    for view in set(db.names("view")) - {"v_nxp_calls", "mine"}:
        assert query(db.path, f"select * from {view}") == db.rows(f"select * from {view}")
    for name in "nxp_call", "v_nxp_calls", "mine":
        with pytest.raises(sqlite3.OperationalError, match="no such module: nxprof_calls"):
            query(db.path, f"select count(*) from {name}")


def test_the_sqlite3_shell_loads_the_extension_and_needs_no_trace(db, tmp_path):
    db.load(Trace().block("+main 2 +a 3 - -").end(), *PACKED)
    (tmp_path / "a.nxtrace").unlink()
    text = "select name, inclusive_seconds from v_nxp_calls"
    assert run("sqlite3", "-cmd", f".load {EXTENSION}", "-cmd", "pragma trusted_schema = off",
               db.path, text).stdout == "a|0.003\nmain|0.005\n"
    assert sql(db.path, text) == [("a", .003), ("main", .005)]


def test_an_attached_database_is_refused_and_not_misread(db, other):
    db.load(everything(), *PACKED)
    with closing(other.load(everything()).connect()) as connection:
        connection.execute("attach ? as packed", (str(db.path),))
        with pytest.raises(sqlite3.OperationalError, match="only in the main database"):
            connection.execute("select * from packed.nxp_call")


def test_the_database_is_about_as_large_as_the_trace(db, tmp_path):
    trace = long_trace(tmp_path / "a.nxtrace", 3_000_000)
    db.load(trace, *PACKED, program=SHIPPED)
    assert db.value("select sum(length(data)) from nxp_block_data") < 1.01 * trace.stat().st_size
    assert db.row("select count(*), sum(self_ticks) from nxp_call") == db.row(
        "select sum(calls), sum(self_ticks) from nxp_procedure_total")


def test_a_deep_stack_is_not_stored_with_every_block(db):
    trace = Trace()
    trace.block([(ENTER, trace.id_of("deep"), 1)] * 20_000)
    for _ in range(200):
        trace.block([(EXIT, 1, 1)])
    db.load(trace.end(), *PACKED, program=SHIPPED)
    assert db.value("select max(length(data)) from nxp_block_data where block_id > 1") < 50
    assert db.value("select min(depth) from nxp_call") == 19_800


def test_a_trace_keeps_its_first_way_of_keeping_calls(db):
    trace = Trace().block("+a 1 -")
    db.load(trace, *PACKED).load(trace.block("+a 1 -").end())
    assert "first imported with -calls packed" in db.stderr
    assert db.row("select count(*), sum(calls) from nxp_block") == (2, 2)


def test_none_is_totals_only_and_the_two_cannot_disagree(db, other):
    assert db.load(everything(), "-calls", "none").dump() == other.load(
        everything(), "-totals-only").dump()
    assert "just one" in db.load(everything(), *PACKED, "-totals-only", status=2).stderr
