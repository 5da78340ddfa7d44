"""The three parts share only the contract headers, and the host tools the support library."""

import re

import pytest

from harness.tools import ROOT

CONTRACTS = ROOT / "runtime/include"
SUPPORT = ROOT / "importer/support"


@pytest.mark.parametrize("part, shared", [
    ("runtime", [CONTRACTS]), ("compiler-plugin", [CONTRACTS, SUPPORT]),
    ("importer", [CONTRACTS])])
def test_a_part_includes_only_its_own_headers_and_the_shared_ones(part, shared):
    allowed = [str(path) for folder in [ROOT / part, *shared] for path in folder.rglob("*.h")]
    includes = {(source, name) for source in (ROOT / part).rglob("*")
                if source.suffix in (".c", ".h", ".cpp", ".S")
                for name in re.findall(r'^#include "(.+\.h)"', source.read_text(), re.MULTILINE)}
    assert includes
    assert [(source, name) for source, name in includes
            if not name.endswith((".sql.h", ".html.h", "runtime_id.h"))  # made by the build
            and str((source.parent / name).resolve()) not in allowed
            and not any(path.endswith(f"/{name}") for path in allowed)] == []
