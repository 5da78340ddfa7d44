"""nxprof selftest holds under Wine. test_packages.py runs the one that is shipped."""

import re
import shutil

import pytest

from harness.tools import ROOT, STAGE, run

pytestmark = pytest.mark.wide


def test_every_case_holds(tmp_path):
    prefix = shutil.copytree(STAGE, tmp_path / "prefix")
    run(ROOT / "runtime/selftest/build.sh", prefix / "bin/nxcc", prefix / "lib/nxprof/selftest")
    output = run(prefix / "bin/nxprof", "selftest", env={"TMPDIR": tmp_path}).stdout
    count = len(re.findall(r"^ok ", output, re.MULTILINE))
    assert count > 0 and f"{count} of {count} held" in output
