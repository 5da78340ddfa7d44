"""The Rust recipe of docs/building.md, with Debian's rustc and both of its schemes for names."""

import re

import pytest

from harness.program import MATRIX
from harness.tools import ROOT

RECIPE = re.search(r"```text\n(rustc .*?)```", (ROOT / "docs/building.md").read_text(), re.S)[1]


@pytest.mark.parametrize("flags, route, square", [
    ("", "plugin", "app::square"),
    *[("-C symbol-mangling-version=v0", "bitcode", "app::square::<usize>")] * MATRIX])
def test_the_recipe(here, flags, route, square):
    (here / "shapes.rs").rename(here / "app.rs")
    rustc, nxcc = RECIPE.replace("\\\n", "").splitlines()
    here.run(f"/usr/bin/{rustc} {flags}")  # not rustup's, whose LLVM may be newer than Clang's
    here.run(f"{nxcc} -profile-route={route}")
    rows = here.capture("app.exe").rows(
        "select name, calls, unwind_returns from v_nxp_hotspots where source_file glob '*/app.rs'"
        " and source_line > 0 order by source_line")
    assert rows == [(square, 3, 0), ("<app::Tile as app::Shape>::area", 3, 0),
                    ("app::refuse", 1, 1), ("app::main", 1, 0)]
