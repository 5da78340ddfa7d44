"""diff tells a change from the noise of repeated runs."""

import json
import random
import re

import pytest

from harness.samples import Samples
from harness.traces import Trace
from reports.commands import as_json, nxprof, table_lines
from reports.scenes import write_run

# Microseconds in one run: a few hotspots, and a long tail.
COSTS = {f"f{rank}": 300_000 // rank ** 1.5 for rank in range(1, 41)}
TRIALS = 60


def repeated(folder, runs, sampled=False):
    """Each run is {name: microseconds}."""
    for number, costs in enumerate(runs, 1):
        trace = Trace(frequency=10**6, session=number)
        trace.block(" ".join(f"+{name} {round(cost)} -" for name, cost in costs.items()))
        samples = Samples(trace, session=number) if sampled else None
        for name, cost in costs.items() if sampled else ():
            samples.run(name, round(cost / 200), ms=0.2)
        write_run(folder / f"repeat-{number}", trace.end(), samples and samples.end())
    return folder


def noisy_runs(generator, slowdown=lambda name: 1):
    """A whole run varies by 4%, and each procedure by 3% more."""
    return [{name: cost * slowdown(name) * machine * generator.lognormvariate(0, 0.03)
             for name, cost in COSTS.items()}
            for machine in (generator.lognormvariate(0, 0.04) for _ in range(5))]


def alarms(before, after):
    """The procedures that are said to have changed, and "gate" if it finds a regression."""
    result = nxprof("diff", before, after, "--fail-over", "0", "--format", "json", status=None)
    assert result.returncode == 0 or re.search("over the limit|cannot judge", result.stderr)
    rows = json.loads(result.stdout)["procedures"]
    return {row["name"] for row in rows if not row["is_noise"]} | (
        {"gate"} if "is over the limit" in result.stderr else set())


@pytest.mark.wide
def test_false_alarms_are_rare_and_a_slowdown_is_caught(tmp_path):
    generator = random.Random(1)
    false_alarms = whole_caught = one_caught = 0
    for trial in range(TRIALS):
        before, same, slower, one_slower = (
            repeated(tmp_path / f"{trial}-{i}", noisy_runs(generator, slowdown))
            for i, slowdown in enumerate([lambda name: 1, lambda name: 1, lambda name: 1.2,
                                          lambda name: 1.2 if name == "f1" else 1]))
        false_alarms += bool(alarms(before, same))
        whole_caught += "gate" in alarms(before, slower)
        one_caught += "f1" in alarms(before, one_slower)
    assert false_alarms <= TRIALS / 20
    assert whole_caught >= 0.95 * TRIALS and one_caught >= 0.9 * TRIALS


@pytest.mark.parametrize("before, after, margin", [
    ([98, 100, 102], [108, 110, 112], 3.4954 * (8 / 3) ** 0.5),
    ([99, 101], [109, 111], 6.2053 * 2 ** 0.5),
    ([97, 99, 101, 103], [110], 4.1765 * (20 / 3 * 1.25) ** 0.5),
    ([100, 100, 100], [110, 110], 0)])
def test_margins_are_those_of_student_s_table(before, after, margin, tmp_path):
    runs = (repeated(tmp_path / side, [{"f": ms * 1000} for ms in times])
            for side, times in (("a", before), ("b", after)))
    result = as_json("diff", *runs)
    assert (result["change"], result["margin"]) == pytest.approx((0.01, margin / 1000), rel=1e-4)


@pytest.mark.parametrize("sampled", [False, True])
def test_the_table_and_the_gate(sampled, tmp_path):
    before, after = (
        repeated(tmp_path / side, [{"steady": a * 1000, "jumpy": b * 1000} for a, b in runs],
                 sampled)
        for side, runs in (("a", [(400, 800), (401, 900), (399, 1000)] * 2),
                           ("b", [(480, 900), (481, 1000), (479, 1100)])))
    lines = table_lines("diff", before, after)
    assert lines[0].endswith("from 6 runs")
    totals = [line for line in lines if "per run went from 1.30 s to 1.48 s" in line]
    assert len(totals) == 2 + sampled and totals[0].endswith(": noise)")
    assert totals[-1].endswith(": noise)")
    assert [line.split()[:3] for line in lines[-2:]] == [
        ["+80.0", "ms", "+20.0%"], ["+100", "ms", "noise"]]
    assert "cannot judge" in nxprof("diff", before, after, "--fail-over", "5", status=1).stderr
    nxprof("diff", before, after, "--fail-over", "5", "--name", "steady", status=1)
    nxprof("diff", before, after, "--fail-over", "0", "--by", "calls")


def test_runs_that_vary_wildly_are_no_evidence(tmp_path):
    before, after = (repeated(tmp_path / side, [{"f": cost} for cost in costs])
                     for side, costs in (("a", [100, 900]), ("b", [200, 1900])))
    assert "cannot judge" in nxprof("diff", before, after, "--fail-over", "5", status=1).stderr
