"""What the views say of made-up samples."""

import math
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from harness.samples import FREQUENCY, STARVED, Samples
from harness.traces import UTC_2024, Trace
from samples.kit import HOTSPOTS, milliseconds, random_samples, scene


def load(db, folder, *recordings):
    for number, recording in enumerate(recordings):
        kind = "nxsample" if isinstance(recording, Samples) else "nxtrace"
        recording.write(folder / f"{number}.{kind}")
    return db.load(folder)


def test_hotspots_name_procedures_and_library_functions(db, folder):
    load(db, folder, *scene())
    assert db.stdout == ("run 1: imported 6 calls from 1 trace and 53 samples from 1 sample file\n")
    assert db.columns(HOTSPOTS)[:13] == """run_id run_name name linkage_name module_name
        stable_id_hex calls samples running_seconds waiting_seconds inclusive_running_seconds
        inclusive_waiting_seconds margin_seconds""".split()
    times = ", ".join(milliseconds(f"{kind}_seconds") for kind in (
        "running", "waiting", "inclusive_running", "inclusive_waiting", "library_running",
        "library_waiting"))
    assert db.by_name(f"module_name, calls, samples, {times}", HOTSPOTS) == {
        "main": ("app.exe", 1, 10, 10, 0, 54, 9, 7, 0),
        "parse": ("app.exe", 2, 26, 31, 0, 35, 0, 4, 0),
        "compare": ("app.exe", 1, 3, 3, 0, 3, 0, 0, 0),
        "tiny": ("app.exe", 1, 0, 0, 0, 0, 0, 0, 0),
        "nap": ("app.exe", 1, 0, 0, 0, 0, 9, 0, 9),
        "memcpy": ("msvcrt.dll", None, 4, 4, 0, 4, 0, 0, 0),
        "qsort": ("msvcrt.dll", None, 6, 6, 0, 9, 0, 0, 0),
        "Sleep": ("kernel32.dll", None, 0, 0, 0, 0, 9, 0, 0),
        "NtDelayExecution": ("ntdll.dll", None, 0, 0, 9, 0, 9, 0, 0),
        "[unknown code]": (None, None, 1, 1, 0, 1, 0, 0, 0),
        "[unknown callers]": (None, None, 0, 0, 0, 1, 0, 0, 0)}
    assert db.by_name("margin_seconds", HOTSPOTS)["parse"] == pytest.approx(
        1.96e-3 * math.sqrt(21 + 5 * 4))
    assert db.by_name("stable_id_hex", f"{HOTSPOTS} where calls") == db.by_name(
        "stable_id_hex", "v_nxp_hotspots")
    assert not db.rows("select 1 from v_nxp_sampled_edges where caller_name = callee_name")


def test_the_summary_discloses_what_is_not_in_the_hotspots(db, folder):
    load(db, folder, *scene())
    assert db.row(f"""select samples, waiting_samples, profiler_samples, partial_samples,
        {milliseconds("profiler_seconds")}, {milliseconds("held_seconds")},
        {milliseconds("missed_seconds")}, round(achieved_hz), failed_processes, starved_files,
        missing_images from v_nxp_sample_summary""") == (50, 1, 2, 1, 2, 5, 7, 912, 1, 0, 1)
    assert db.row(f"select process_name, exit_code, {milliseconds('sampled_seconds')}"
                  " from v_nxp_sample_files") == ("app.exe", 3, 64)
    assert db.rows("select distinct name from v_nxp_samples where state = 'profiler'") == [
        ("parse",)]
    assert db.by_name("thread_name", "v_nxp_sampled_threads", "system_thread_id") == {
        1001: "main thread", 1002: ""}
    assert "no sample stands for 0.007 s" in db.stderr


@pytest.mark.parametrize("seed", range(4))
def test_totals_equal_those_of_the_single_samples(db, folder, seed):
    trace, samples, taken = random_samples(seed)
    load(db, folder, trace, samples)
    own, inclusive, library, edges = (Counter() for _ in range(4))
    for thread, names, ms, running in taken:
        own[thread, running, names[-1]] += ms
        inclusive.update({(thread, running, name): ms for name in names})
        edges.update({(thread, running, *pair): ms for pair in zip(names, names[1:])})
        owners = [name for name in names if name in "abc"]
        if owners and names[-1] not in "abc":
            library[thread, running, owners[-1]] += ms

    def stored(prefix, names="name", view="v_nxp_sampled_thread_hotspots"):
        return +Counter({tuple(key): ms for running, kind in enumerate(("waiting", "running"))
                         for *key, ms in db.rows(
                             f"select system_thread_id - 1000, {running}, {names},"
                             f" {milliseconds(f'{prefix}{kind}_seconds')} from {view}")})

    assert stored("") == own
    assert stored("inclusive_") == inclusive
    assert stored("library_") == library
    assert stored("", "caller_name, callee_name", "v_nxp_sampled_edges") == edges
    assert db.value("select total(inclusive_running_seconds + inclusive_waiting_seconds)"
                    " from v_nxp_sampled_stacks where depth = 0") == pytest.approx(
                        sum(ms for _, _, ms, _ in taken) / 1000)


def test_only_the_systems_exports_name_code_that_they_do_not_cover(db, folder):
    samples = Samples().module("C:\\bin\\game.dll")
    samples.run("game.dll!update").run("game.dll!update;game.dll!update<")
    samples.run("ntdll.dll@0x2000:0x2010").run("ntdll.dll@0x2000:0x2020")
    load(db, folder, samples.end())
    helper = f"game.dll+{samples.export('game.dll', 'update')[1] + 0x20:#x}"
    assert db.by_name("samples", HOTSPOTS) == {"update": 1, helper: 1, "ntdll.dll+0x2000": 2}


def test_a_program_that_is_not_profiled_owns_its_waits(db, folder):
    load(db, folder, Samples().wait("app.exe@0x1000:0x1008;ntdll.dll!NtDelayExecution", 5).end())
    assert db.by_name(f"own, calls, {milliseconds('library_waiting_seconds')}", HOTSPOTS) == {
        "app.exe+0x1000": (1, None, 5), "NtDelayExecution": (0, None, 0)}


def test_exports_are_demangled_within_a_bound(db, folder):
    levels = "0123456789ABCDEFGHIJKLMNOPQRSTUVW"
    doubling = "_Z1f1AIiiE" + "".join(f"S_IS{n}_S{n}_E" for n in levels)
    names = {"_ZN3app3Job3runEi": "app::Job::run(int)", "?run@Job@app@@QEAAXXZ": "app::Job::run()",
             "??1Job@@QEAA@XZ": "Job::~Job()", "??$f@H@@YAXH@Z": "f<int>(int)", "_Zq": "_Zq",
             doubling[:20]: "f(A<int, int>, A<A<int, int>, A<int, int>>)", doubling: doubling}
    samples = Samples()
    for symbol in [*names, "x" * 100000]:
        samples.run(f"lib.dll!{symbol}")
    load(db, folder, samples.end())
    assert db.by_name("name", HOTSPOTS, "linkage_name") == {**names, "x" * 4096: "x" * 4096}


def test_samples_share_the_time_axis_of_calls(db, folder):
    trace = Trace(start=700, start_qpc=5 * FREQUENCY).block("+main 100 +work 10 - -").end()
    samples = Samples(trace, start_qpc=int(4.9 * FREQUENCY), utc=UTC_2024 - 10**6)
    load(db, folder, trace, samples.run("main", ms=200).run("main;work", ms=5).end())
    start, end, qpc = db.row(
        "select start_seconds, end_seconds, start_qpc from v_nxp_calls where name = 'work'")
    assert db.row("select time_seconds, qpc from v_nxp_samples where name = 'work'") == (
        pytest.approx((start + end) / 2), qpc + FREQUENCY // 200)


def test_a_file_belongs_to_the_repetition_that_its_folder_names(db, folder):
    for number in 1, 2, 3, 4:
        samples = Samples(process=number, created=UTC_2024 + number).run("a.dll!f").end()
        samples.write(folder / f"repeat-{(number + 1) // 2}/{number}.nxsample")
    db.load(folder)
    assert db.by_name("repetition", "v_nxp_sample_files", "process_id") == {1: 1, 2: 1, 3: 2, 4: 2}
    assert db.row("select files, repetitions from v_nxp_sample_summary") == (4, 2)
    assert db.by_name("samples", HOTSPOTS) == {"f": 4}


def test_a_file_that_only_says_how_the_process_ended_is_not_a_sampling(db, folder):
    load(db, folder, Trace().block("+main 1 -").end(), Samples(hz=0).end(exit_code=0xC0000005))
    assert db.value("select exit_code from v_nxp_sample_files") == 0xC0000005
    assert not db.rows("select 1 from v_nxp_sample_summary")
    assert not db.rows(f"select 1 from {HOTSPOTS}")


@pytest.mark.parametrize("ms, starved", [(1, 0), (40, 1)])
def test_starvation_is_said(db, folder, ms, starved):
    load(db, folder, Samples().run("a.dll!f", 100).missed(STARVED, ms).end())
    assert db.value("select starved_files from v_nxp_sample_summary") == starved
    assert ("too many threads" in db.stderr) == starved


def test_no_summary_reads_single_samples(db, folder):
    load(db, folder, *scene())
    for view in db.names("view"):
        tables = set()
        with closing(sqlite3.connect(db.path)) as connection:
            connection.set_authorizer(lambda _, table, *rest: tables.add(table) or 0)
            connection.execute(f"select * from {view}")
        assert ("nxp_sample" in tables) == (view == "v_nxp_samples"), view
