"""false alarms of diff between repeated runs of one program, and true slowdowns caught"""

import itertools
import json
from pathlib import Path

from harness.tools import tool

SOURCE = Path(__file__).with_name("programs") / "paced.c"
REPEAT = 5


def record(bench, program, percent):
    folder = bench.new_folder()
    tool("nxprof", "record", "-o", folder, "--repeat", REPEAT, "--", program, percent)
    return folder / "paced-1"


def judge(before, after):
    """Whether the gate finds a regression, and the procedures that are said to have changed."""
    result = tool("nxprof", "diff", before, after, "--fail-over", "5", "--format", "json",
                  status=None)
    regressed = "is over the limit" in result.stderr
    assert result.returncode == 0 or regressed or "cannot judge" in result.stderr, result.stderr
    return regressed, {row["name"] for row in json.loads(result.stdout)["procedures"]
                       if not row["is_noise"]}


def measure(bench):
    program = bench.new_folder() / "paced.exe"
    tool("nxcc", "-O2", "-profile", SOURCE, "-o", program)
    usual, slower = bench.interleave(lambda: record(bench, program, 100),
                                     lambda: record(bench, program, 120), runs=max(bench.runs, 2))
    same = [judge(*pair) for pair in itertools.permutations(usual, 2)]
    changed = [judge(*pair) for pair in itertools.product(usual, slower)]
    bench.report(f"false alarms in {len(same)} comparisons",
                 100 * sum(failed or bool(names) for failed, names in same) / len(same), "%",
                 at_most=5)
    bench.report(f"20% slowdowns that fail the gate, of {len(changed)}",
                 100 * sum(failed for failed, _ in changed) / len(changed), "%", at_least=95)
    bench.report("those in which the top hotspot is named too",
                 100 * sum("simulate" in names for _, names in changed) / len(changed), "%")
