"""Under the sampler, every case has the same output, exit code and calls as without it."""

from pathlib import Path

import pytest

from harness.case import Case
from harness.program import MATRIX

CASES = [Case(path) for path in sorted(Path(__file__).with_name("cases").glob("*.tree"))]
IN_CI = {"fibers", "modules", "registers", "threads"}


@pytest.mark.parametrize("case", [
    pytest.param(case, id=case.name, marks=[pytest.mark.conda] * case.needs_conda)
    for case in CASES if MATRIX or case.name in IN_CI or case.needs_conda])
def test_case(tmp_path, case):
    program = case.build(tmp_path, case.toolchains()[0])
    for name, run in case.runs.items():
        # The sampler finds a program by the folder that it is told to write to.
        if not any(word.startswith("NEXUS_PROFILE_DIR=") for word in run.words("env")):
            case.check(program, name, tmp_path / f"run-{name}", sampled=True)
