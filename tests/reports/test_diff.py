"""nxprof diff, and its gate."""

import pytest

from harness.traces import Trace
from reports.commands import as_json, imported, nxprof, table_lines
from reports.scenes import one_call


def before_trace(**options):
    return Trace(**options).block("+main 100 +sort 500 - +old 300 - +same 100 - -").end()


def after_trace(**options):
    trace = Trace(frequency=2000, **options)
    trace.procedure("sort", line=999)
    return trace.block("+main 100 +sort 900 - +sort 900 - +fresh 100 - +same 200 - -").end()


@pytest.fixture
def runs(tmp_path):
    """1,000 ms become 1,100."""
    return before_trace().write(tmp_path / "a.nxtrace"), after_trace().write(tmp_path / "b.nxtrace")


def test_the_table(runs):
    assert nxprof("diff", *runs).stdout == """\
before  a.nxtrace: 1.00 s in 4 calls on 1 thread
after   b.nxtrace: 1.10 s in 5 calls on 1 thread
change  elapsed time went from 1.00 s to 1.10 s (+10.0%)
        self time went from 1.00 s to 1.10 s (+10.0%)

    self          before    after  calls after  change  procedure
 +400 ms  +80.0%  500 ms   900 ms            2      +1  sort
 -300 ms    gone  300 ms                     0      -1  old
+50.0 ms     new          50.0 ms            1      +1  fresh
-50.0 ms  -50.0%  100 ms  50.0 ms            1          main
"""
    assert table_lines("diff", *runs, "--limit", "1")[-1] == (
        "3 more changed (1 new, 1 gone); --limit 0 shows all")
    assert table_lines("diff", runs[0], runs[0])[-1] == "no procedure changed"


def test_rows(runs):
    rows = {row["name"]: row for row in as_json("diff", *runs, "--by", "calls")["procedures"]}
    assert {name: (row["status"], row["change"], row["change_percent"])
            for name, row in rows.items()} == {
        "sort": ("kept", 1, 100), "old": ("gone", -1, -100), "fresh": ("new", 1, None),
        "main": ("kept", 0, 0), "same": ("kept", 0, 0)}
    assert rows["main"]["before_inclusive_seconds"] == 1
    assert rows["main"]["after_self_seconds"] == .05


def test_procedures_pair_by_stable_id(tmp_path):
    def write(file, *procedures):
        trace = Trace()
        for name, stable, ticks in procedures:
            one_call(trace, name, ticks, stable=stable)
        return trace.end().write(tmp_path / file)

    before = write("a.nxtrace", ("init", 1, 10), ("init", 2, 20), ("f(void)", 3, 30), ("a", 0, 1),
                   ("b", 0, 2))
    after = write("b.nxtrace", ("init", 2, 21), ("init", 1, 11), ("f()", 3, 31), ("b", 0, 3))
    assert sorted((row["before_self_seconds"], row["after_self_seconds"])
                  for row in as_json("diff", before, after)["procedures"]) == [
        (.001, 0), (.002, .003), (.01, .011), (.02, .021), (.03, .031)]


@pytest.fixture
def steady(runs):
    """Each run twice, alike, so that there is no noise."""
    for run in runs:
        for number in 1, 2:
            folder = run.with_suffix("") / f"repeat-{number}"
            trace = before_trace(session=number) if run == runs[0] else after_trace(session=number)
            trace.write(folder / run.name)
    return [run.with_suffix("") for run in runs]


@pytest.mark.parametrize("options, status", [
    ("", 0), ("--fail-over 10", 0), ("--fail-over 9.9", 1), ("--fail-over 0 --name main", 0),
    ("--fail-over 79 --name sort", 1), ("--fail-over 1000 --name fresh", 1),
    ("--by calls --fail-over 25", 0), ("--by calls --fail-over 24", 1),
    ("--by inclusive --name main --fail-over 9", 1), ("--by inclusive --fail-over 9", 2),
    ("--by wall --fail-over 10", 0), ("--by wall --fail-over 9", 1), ("--by wall --name sort", 2),
    ("--fail-over 50 --name nothing", 1), ("--fail-over -1", 2)])
def test_the_gate(steady, options, status):
    result = nxprof("diff", *steady, *options.split(), status=status)
    assert ("error: " in result.stderr) == (status != 0)


def test_a_failed_gate_still_prints_and_says_why(steady):
    result = nxprof("diff", *steady, "--fail-over", "5", status=1)
    assert "sort" in result.stdout
    assert "from 1.00 s to 1.10 s (+10.0%), which is over the limit of 5%" in result.stderr
    nxprof("diff", *reversed(steady), "--fail-over", "0")


@pytest.mark.parametrize("after, reason", [
    (Trace().block("+main 1 -"), "misses calls"),
    (Trace().block("+main 1 -").gap(5).end(lost=5), "misses calls"),
    (Trace().end(), "holds no calls"),
    (Trace().block("+main 5000 mark").end(), "over the limit")])
def test_missing_time_does_not_pass_the_gate(runs, after, reason):
    assert reason in nxprof("diff", runs[0], after.write(runs[1]), "-fail-over=50", status=1).stderr


@pytest.mark.parametrize("events, status", [
    ("+sort 9000 mark", 1), ("+sort 1 - 9000 count:sort", 1), ("+sort 1 - +sort 1 - +sort", 0)])
def test_calls_without_a_duration_do_not_pass_an_inclusive_gate(runs, events, status):
    after = Trace().block(events).end().write(runs[1])
    result = nxprof("diff", runs[0], after, "-by=inclusive", "-name=sort", "-fail-over=0",
                    status=status)
    assert ("cannot judge" in result.stderr) == (status == 1)


def test_two_runs_of_one_database(runs, tmp_path):
    database = imported(runs[0], tmp_path / "p.db", "-run", "monday")
    imported(runs[1], database, "-run", "tuesday")
    result = as_json("diff", database, database, "--before-run", "monday", "--after-run", "tuesday")
    assert result["procedures"] == as_json("diff", *runs)["procedures"]
    assert "same run" in nxprof("diff", database, database, status=2).stderr
