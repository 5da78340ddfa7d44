"""Random programs that keep their own tally agree with the database on every procedure and edge.

NXPROF_TEST_SEEDS=FIRST-LAST runs other seeds. The seed also picks the toolchain.
"""

import os
from pathlib import Path

import pytest

from harness.capture import import_traces, messages, run_both
from harness.program import COMPILERS, MATRIX, Toolchain, build_program
from harness.random_program import generate
from harness.tally import check_tally
from harness.tools import wine

FIRST, LAST = map(int, os.environ.get("NXPROF_TEST_SEEDS", "1-16").split("-"))
TOOLCHAINS = [Toolchain(level, abi, *compiler)
              for compiler in COMPILERS for abi in ("mingw", "msvc") for level in ("-O0", "-O2")]


@pytest.mark.parametrize("seed, sampled", [
    pytest.param(seed, sampled, marks=[pytest.mark.wide] * (seed > 5))
    for seed in range(FIRST, LAST + 1)
    for sampled in ([False, True] if MATRIX else [seed % 5 == 0])])
def test_the_tally_agrees(tmp_path, seed, sampled):
    source = tmp_path / "random.cpp"
    source.write_text(generate(seed))
    program = build_program(tmp_path, source, toolchain=TOOLCHAINS[seed % len(TOOLCHAINS)],
                            flags=[f"-I{Path(__file__).with_name('programs')}"])
    result = run_both(program, tmp_path / "run", sampled=sampled)
    assert not messages(result)

    profile = import_traces(tmp_path / "run")
    calls = check_tally(profile, result.stdout)
    assert profile.rows("select untimed_calls, open_frames from v_nxp_trace_summary") == [(0, 0)]

    (tmp_path / "count").mkdir()
    counted = wine(program.profiled, cwd=tmp_path / "count", env={"NEXUS_PROFILE_MODE": "count"})
    assert counted.stdout == result.stdout and not messages(counted)
    assert dict(import_traces(tmp_path / "count").rows(
        "select name, calls from v_nxp_hotspots")) == calls
