from pathlib import Path

import pytest

from harness.hooked import with_copy
from harness.program import Toolchain

PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture(scope="session")
def shapes(tmp_path_factory):
    """Only the functions of hard_code.s are hooked."""
    plain = Toolchain().image(tmp_path_factory.mktemp("shapes") / "plain/shapes.exe",
                              [PROGRAMS / "shapes.c", PROGRAMS / "hard_code.s"], profile=False,
                              flags=["-w"])
    lines = (PROGRAMS / "hard_code.s").read_text().splitlines()
    names = [line.split()[1].rstrip(",") for line in lines if line.startswith("function ")]
    return with_copy(plain, flags=[f"--include={name}" for name in names])
