"""Every run of every case in cases/. `-k NAME` picks some; harness/case.py explains the files."""

import functools
from pathlib import Path

import pytest

from harness.case import Case

CASES = [Case(path) for path in sorted(Path(__file__).with_name("cases").glob("*.tree"))]


def marks(case, toolchain):
    """Plain `./dev test` leaves out a case's build at -O0, unless the case names its levels."""
    if case.needs_conda:
        return [pytest.mark.conda]
    return [pytest.mark.wide] * (toolchain.level == "-O0" and not case.head.words("levels"))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return functools.cache(
        lambda case, toolchain: case.build(tmp_path_factory.mktemp(case.name), toolchain))


@pytest.mark.parametrize("case, toolchain, run", [
    pytest.param(case, toolchain, run, id="-".join(filter(None, [case.name, run, str(toolchain)])),
                 marks=marks(case, toolchain))
    for case in CASES for toolchain in case.toolchains() for run in case.runs])
def test_case(built, tmp_path, case, toolchain, run):
    case.check(built(case, toolchain), run, tmp_path / "run")
