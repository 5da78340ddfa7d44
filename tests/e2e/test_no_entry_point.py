"""A trace ends whole at exit though an instrumented DLL has no entry point."""

from pathlib import Path

import pytest

from harness.capture import TIMEOUT_S, import_traces
from harness.program import Toolchain
from harness.tools import wine

HERE = Path(__file__).parent


@pytest.mark.parametrize("profile, env, tree", [
    (False, {}, "alpha_work 1\n  alpha_leaf 3"),
    (True, {"ALWAYS_SILENT": 1}, "main 1\n  alpha_work 1\n    alpha_leaf 3")],
    ids=["it-is-given-one", "the-program-ends-the-trace"])
def test_the_trace_is_complete(tmp_path, profile, env, tree):
    toolchain = Toolchain()
    toolchain.image(tmp_path / "built/alpha.dll", [HERE / "cases/parts/alpha.c"], profile=True,
                    libraries=["-Wl,-Xlink=-noentry"])
    host = toolchain.image(tmp_path / "built/host.exe", [HERE / "programs/no_entry_host.c"],
                           profile=profile)
    wine(host, cwd=tmp_path, env=env, timeout=TIMEOUT_S)
    recorded = import_traces(tmp_path)
    recorded.check_health()
    recorded.check_tree(tree)
