"""NEXUS_PROFILE_MODE=count has every call that full mode has, and times none."""

from collections import Counter
from pathlib import Path

import pytest

from harness import tree
from harness.capture import import_traces, messages, traces_in
from harness.case import Case
from harness.program import MATRIX, Toolchain
from harness.tools import wine

HERE = Path(__file__).parent
SOURCE = HERE / "programs/counted.c"
COUNT = {"NEXUS_PROFILE_MODE": "count"}
PROCEDURES = 9000  # more than the writer takes in two runs
WORKERS = [("leaf", 10_000 * number) for number in range(1, 17)] + [("worker", 1)] * 16

# Cases that make the same calls in every run.
CASES = ["fibers", "registers", "seh", "walk_from_hook", "zones"]
MORE_CASES = ["calls", "coroutines", "handlers", "longjmp", "modules", "reload",
              "reload_in_profiled_host", "startup", "tail_calls", "throw", "throw_mixed",
              "tls_callbacks", "zones_seh", "zones_thrown"]


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("counted")
    library = folder / "crowd_of_procedures.c"
    library.write_text("\n".join([
        *(f"static void f{n}(void) {{}}" for n in range(PROCEDURES)),
        "__declspec(dllexport) void call_all(void) {",
        *(f"f{n}();" * (n % 3) for n in range(PROCEDURES)), "}"]))
    Toolchain("-O0").image(library.with_suffix(".dll"), [library], profile=True)
    return Toolchain().image(folder / "counted.exe", [SOURCE], profile=True)


def count(image, folder, *arguments, env=(), status=0, complete=False, issues=()):
    folder.mkdir()
    result = wine(image, *arguments, cwd=folder, env={**COUNT, **dict(env)}, status=status)
    assert not messages(result)
    profile = import_traces(folder, "-totals-only")
    profile.check_health(complete=complete or status == 0, issues=issues)
    assert profile.value("(select count(*) from nxp_stack where calls > 0)") == 0, "a call is timed"
    return profile, result.stdout


def calls(profile):
    return dict(profile.rows("select name, sum(calls) from v_nxp_procedure_totals"
                             " where calls > 0 group by 1"))


def calls_of_threads(profile):
    return sorted(profile.rows("select name, calls from v_nxp_thread_totals"))


def calls_begun(node, totals):
    for name, child in node.children.items():
        totals[name] += child.numbers["calls"] + child.numbers["open"]
        calls_begun(child, totals)
    return totals


@pytest.mark.parametrize("name", CASES + (MORE_CASES if MATRIX else []))
def test_a_case_has_the_calls_of_full_mode(tmp_path, name):
    case = Case(HERE / f"cases/{name}.tree")
    image = case.build_one(tmp_path, case.toolchains()[-1], True)
    for run, expected in case.runs.items():
        arguments, status = [run] if run else [], expected.number("exit", 0)
        (tmp_path / f"full-{run}").mkdir()
        output = wine(image, *arguments, cwd=tmp_path / f"full-{run}", status=status).stdout
        full = import_traces(tmp_path / f"full-{run}", "-totals-only")
        counted, counted_output = count(image, tmp_path / f"count-{run}", *arguments,
                                        status=status, complete=True,
                                        issues={"early_calls"} & set(expected.words("issues")))
        found = Counter()
        for *names, number in counted.rows(
                "select name, linkage_name, calls from v_nxp_procedure_totals where calls > 0"):
            found[tree.short_name(*names)] += number
        assert found == calls_begun(tree.measure(full.database, fold_recursion=True), Counter())
        assert counted_output == output


@pytest.mark.parametrize("env", [{}, {"CROWDED": 1}, {"FIXED_CODE": 1}],
                         ids=["inline", "no_tls_slot_in_the_teb", "code_cannot_be_written"])
def test_each_thread_has_its_own_counts(image, tmp_path, env):
    profile, _ = count(image, tmp_path / "run", "threads", env=env)
    assert calls_of_threads(profile) == sorted(WORKERS)


@pytest.mark.parametrize("env", [{}, {"CROWDED": 1}], ids=["inline", "hook"])
def test_a_call_reads_no_clock(image, tmp_path, env):
    profile, reads = count(image, tmp_path / "run", "without_clock",
                           env={**env, "NEXUS_PROFILE_CLOCK": "qpc"})
    assert calls(profile) == {"leaf": 1_000_001}
    assert int(reads) < 100, "only the writer may read it, about once a second"


@pytest.mark.parametrize("env", [{}, {"FIXED_CODE": 1}], ids=["inline", "code_cannot_be_written"])
def test_a_capture_has_only_its_own_calls(image, tmp_path, env):
    profile, _ = count(image, tmp_path / "run", "intervals",
                       env={**env, "NEXUS_PROFILE_START": "paused"})
    assert len(traces_in(tmp_path / "run")) == 10
    assert sorted(profile.rows("select name, calls from v_nxp_procedure_totals"
                               " where name != 'leaf' and calls > 0")) == [
        ("while_active", number) for number in range(1, 11)]


def test_running_threads_count_a_large_dll_that_comes_and_goes(image, tmp_path):
    profile, _ = count(image, tmp_path / "run", "libraries")
    assert calls(profile) == {
        "leaf": 3, "call_all": 6, **{f"f{n}": n % 3 * 6 for n in range(PROCEDURES) if n % 3}}


def test_counts_reach_the_file_unasked(image, tmp_path):
    profile, _ = count(image, tmp_path / "run", "killed", status=9)
    assert calls(profile) == {"leaf": 10_000}
