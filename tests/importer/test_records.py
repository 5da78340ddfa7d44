"""What each kind of record leaves in the tables, in both formats."""

import shutil

import pytest

from harness.traces import OldTrace, Trace
from importer.kit import FIXTURES
from importer.samples import everything, old_everything

SAMPLES = FIXTURES / "format2"


def test_the_header_is_kept(db):
    db.load(Trace(2000, process=77, session=0xFEDCBA9876543210, start=5, start_qpc=6, mode=1,
                  clock=1, qpc_frequency=2000, utc=133485408001234567, hook_cost=31.25,
                  count_cost=2, start_reason=1).end(reason=4))
    assert db.row("select process_id, session_id_hex, clock_frequency, start_timestamp,"
                  " format_version, abi_version, mode, clock, start_reason, end_reason, start_utc,"
                  " start_qpc, qpc_frequency, hook_cost_ticks, count_cost_ticks"
                  " from nxp_trace") == (
        77, "FEDCBA9876543210", 2000, 5, 3, 1, "auto", "qpc", "midway", "crash",
        "2024-01-01T00:00:00.1234567Z", 6, 2000, 31.25, 2)
    assert "ends in a crash" in db.stderr


def test_modules_threads_gaps_and_exceptions_are_kept(db):
    db.load(everything())
    assert db.row("select name, build_id_hex, load_address_hex, unload_timestamp"
                  " from nxp_module") == ("app.exe", "0000000000000B1D", "0000000140000000", 500)
    assert db.by_name("linkage_name, module_name, code_rva, code_size, source_line",
                      "v_nxp_procedures")["a"] == ("a", "app.exe", 0x1080, 0x30, 20)
    assert db.rows("select system_thread_id, name, fiber, lost_events, ended, first_timestamp,"
                   " last_timestamp from nxp_thread") == [
        (1001, "", 1, 3, 0, 0, 357), (1002, "pool", 2, 0, 1, 0, 22), (1003, "", 3, 0, 0, 0, 10)]
    assert db.row("select source_thread_id, sequence, lost_event_count, reason"
                  " from nxp_trace_gap") == (1, 1, 3, "stalled")
    assert db.row("select system_thread_id, code from nxp_exception") == (1001, 0xC0000005)
    assert "lost 3 events" in db.stderr


def test_a_later_runtimes_additions_are_stepped_over(db):
    later = Trace(mode=9).record(99, b"new").block("+a 5 -").gap(1, reason=77)
    later.record(8, later.end(reason=50).records.pop()[8:-4] + b"more fields")
    db.load(later)
    assert db.row("select mode, end_reason, reason, complete from nxp_trace, nxp_trace_gap") == (
        "unknown", "unknown", "unknown", 1)
    assert db.by_name("self_ticks") == {"a": 5} and not db.issues()


@pytest.mark.parametrize("name, health, issues, gaps", [
    ("clean.nxtrace", (1, 0, 0, 4), {}, 0),
    ("OLD-NAME.NXP", (1, 0, 0, 4), {}, 0),
    ("gaps.nxtrace", (1, 0, 6, 5), {"unmatched_terminal": 1, "trace_discontinuity": 1}, 1),
    ("cut.nxtrace", (0, 1, 0, 4), {}, 0)])
def test_nexus_pascals_samples(db, name, health, issues, gaps):
    db.load(SAMPLES / name)
    assert db.by_name("calls, unwind_returns, inclusive_seconds, self_seconds",
                      "v_nxp_hotspots") == {
        "Run": (1, 0, .5, .19), "Parse": (2, 0, .27, .27), "Fail": (1, 1, .04, .04)}
    assert db.edges("calls") == {"Run>Parse": 2, "Run>Fail": 1}
    assert db.row("select complete, truncated_tail, total_lost_events, call_count"
                  " from v_nxp_trace_summary") == health
    assert db.value("select count(*) from nxp_call") == health[3]
    assert (db.issues(), db.value("select count(*) from nxp_trace_gap")) == (issues, gaps)
    assert db.value("select distinct source_file from nxp_procedure") == (
        "C:\\Müller\\app.pas" if name.endswith("NXP") else "C:\\app\\app.pas")


def test_format_2_has_plain_sums_and_no_stacks(db):
    db.load(OldTrace().block([(0, "R", "R", 5, 5), (0, "R", None, 7, 2)]).end())
    assert db.by_name("inclusive_ticks, self_ticks, overhead_seconds") == {"R": (12, 7, None)}
    assert db.rows("select start_timestamp, stack_id from nxp_call") == [(None, None)] * 2
    assert not db.rows("select * from nxp_stack")


def test_format_2_losses_come_from_the_gaps_until_the_end_says(db):
    trace = old_everything()
    trace.records.pop()
    assert db.load(trace).value("select total_lost_events from nxp_trace") == 3
    assert db.rows("select source_thread_id, lost_event_count from nxp_trace_gap") == [
        (1, 2), (2, 1)]
    assert db.load(trace.end(lost=8)).value("select total_lost_events from nxp_trace") == 8


def test_a_reused_thread_id_is_a_new_thread(db):
    trace = OldTrace().thread(8, "first").block([(0, "A", None, 1, 1)], 8, sequence=6)
    db.load(trace.thread(8, "second").block([(0, "A", None, 2, 2)] * 2, 8).end())
    assert db.by_name("system_thread_id, calls", "v_nxp_thread_totals", "thread_name") == {
        "first": (8, 1), "second": (8, 2)}
    assert not db.issues()


def test_a_negative_format_2_duration_is_left_out(db):
    db.load(OldTrace().block([(0, "A", None, 2**64 - 5, 2**64 - 5), (0, "A", None, 4, 4)]).end())
    assert db.by_name("calls, timed_calls, self_ticks, max_ticks") == {"A": (2, 1, 4, 4)}
    assert db.issues() == {"invalid_duration": 1}


def test_the_formats_mix_in_one_run(db, tmp_path):
    trace = Trace(2000)
    trace.procedure("Parse", stable=0x8000000000000002)
    trace.block("+Parse 460 -").end().write(tmp_path / "in/new.nxtrace")
    shutil.copy(SAMPLES / "clean.nxtrace", tmp_path / "in")
    assert db.load(tmp_path / "in").by_name("calls, self_seconds", "v_nxp_hotspots")["Parse"] == (
        3, .5)


@pytest.mark.parametrize("make, raw, stored", [
    (OldTrace, b"caf\xe9 \x80", "café €"), (OldTrace, "café".encode(), "café"),
    (Trace, b"bad \xff\xed\xa0", "bad \ufffd\ufffd\ufffd"),
    (Trace, b"'); drop table nxp_call; -- %s", "'); drop table nxp_call; -- %s")])
def test_text_stays_text_and_is_valid_utf8(db, make, raw, stored):
    trace = make().module(2, raw).thread(1, raw)
    trace.procedure(raw, module=2, file=raw, unit=raw)
    assert db.load(trace.end()).row("select p.name, unit_name, source_file, image_path, t.name"
                                    " from v_nxp_procedures p, nxp_thread t") == (stored,) * 5


def test_a_repeated_definition_changes_nothing(db):
    trace = Trace().block("+a 1 -").module(1, "other.dll")
    trace.procedures.clear()
    db.load(trace.block("+b 1 -").end())
    assert db.by_name("calls, module_name") == {"a": (2, "app.exe")}
    assert db.issues() == {"duplicate_definition": 2}
