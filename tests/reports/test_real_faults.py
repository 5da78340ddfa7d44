"""Real programs that once got a wrong answer, recorded with samples and without."""

import functools
from pathlib import Path

import pytest

from harness.tools import tool
from reports.commands import hotspots, notes, nxprof

PROGRAMS = Path(__file__).with_name("programs")
with_and_without_samples = pytest.mark.parametrize("hz", [0, 1000])


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")

    @functools.cache
    def build(name):
        tool("nxcc", "-O2", "-profile", PROGRAMS / f"{name}.c", "-o", folder / f"{name}.exe")
        return folder / f"{name}.exe"

    @functools.cache
    def run(name, mode, hz, *arguments, status=0):
        parent = tmp_path_factory.mktemp(name)
        nxprof("record", "-o", parent, "--mode", mode, "--sample-hz", hz, "--", build(name),
               *arguments, status=status)
        return parent / f"{name}-1"

    return run


@with_and_without_samples
def test_an_abort_is_a_crash_and_no_gain(record, hz):
    whole, aborted = record("aborted", "full", hz), record("aborted", "full", hz, "x", status=3)
    assert "crash" not in notes(whole)
    assert "an abort or a failed assertion, with exit code 3" in notes(aborted)["crash"]["text"]
    assert "crashed" in nxprof("diff", whole, aborted, "--fail-over", "5", status=1).stderr
    nxprof("diff", whole, whole, "--fail-over", "5", "--by", "self")


@with_and_without_samples
def test_a_counted_procedure_that_got_slower_fails_the_gate(record, hz):
    before, after = record("slower", "auto", hz), record("slower", "auto", hz, "x")
    error = nxprof("diff", before, after, "--name", "hot", "--fail-over", "100", status=1).stderr
    assert "only counted, so the gate cannot judge" in error if hz == 0 else (
        "running time went" in error or "misses samples" in error)


@with_and_without_samples
def test_a_counted_hotspot_has_its_share_or_none(record, hz):
    run = record("slower", "auto", hz, "x")
    rows = hotspots(run)
    assert rows["hot"]["calls"] == 5_000_000 and rows["hot"]["share"] is None
    assert "\nexclude hot" not in nxprof("report", run, "--suggest-excludes").stdout
    if hz:
        assert next(iter(rows)) == "hot" and rows["hot"]["running_share"] > 0.5
    else:
        assert notes(run)["counted_calls"]["level"] == "warning"


@with_and_without_samples
def test_a_rare_slow_call_is_not_denied(record, hz):
    lookup = hotspots(record("rare_slow", "auto", hz))["lookup"]
    assert lookup["calls"] == 100_000_000
    assert lookup["max_seconds"] is lookup["p99_seconds"] is None
    assert hz == 0 or lookup["waited_seconds"] > 0.05


@pytest.mark.parametrize("mode", ["full", "auto", "count"])
def test_work_leads_and_waits_are_waits(record, mode):
    run = record("idle", mode, 1000)
    top = next(iter(hotspots(run).values()))
    assert top["name"] == "compute" and top["running_seconds_per_call"] > 0
    waiter = next(iter(hotspots(run, "--sort", "waiting").values()))
    assert (waiter["name"], waiter["calls"]) == ("wait_for_job", 4)
    assert waiter["waited_in"].startswith("WaitFor") and waiter["waited_seconds"] > 2
    assert waiter["inclusive_running_seconds"] < waiter["waited_seconds"] / 10


def test_without_samples_a_report_says_that_waits_count(record):
    assert "times include waits" in nxprof("report", record("idle", "full", 0)).stderr
