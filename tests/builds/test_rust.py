"""The Rust recipe of docs/building.md, with Debian's rustc and both of its schemes for names."""

import re

import pytest

from harness.program import MATRIX
from harness.tools import ROOT

RECIPE = re.search(r"```text\n(rustc .*?)```", (ROOT / "docs/building.md").read_text(), re.S)[1]


@pytest.mark.parametrize("flags, route", [
    ("", "plugin"), *[("-C symbol-mangling-version=v0", "bitcode")] * MATRIX])
def test_the_recipe(here, flags, route):
    (here / "shapes.rs").rename(here / "app.rs")
    rustc, nxcc = RECIPE.replace("\\\n", "").splitlines()
    here.run(f"/usr/bin/{rustc} {flags}")  # not rustup's, whose LLVM may be newer than Clang's
    here.run(f"{nxcc} -profile-route={route}")
    rows = here.capture("app.exe").rows(
        "select name, calls, unwind_returns from v_nxp_hotspots where source_file glob '*/app.rs'"
        " and source_line > 0 order by source_line")
    assert [row[1:] for row in rows] == [(3, 0), (3, 0), (1, 1), (1, 0)]
    assert all(name in row[0] for name, row in zip(["square", "area", "refuse", "main"], rows))
