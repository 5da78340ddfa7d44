"""A module whose calls go through jump thunks, as link.exe's incremental ones do, is left alone."""

from harness.capture import messages, traces_in
from harness.program import Toolchain
from harness.puppet import SOURCE
from harness.tools import wine


def test_it_runs_and_names_the_flag(tmp_path):
    thunk = tmp_path / "thunk.s"
    thunk.write_text(".globl __wrap_nxp_hook_v2\n__wrap_nxp_hook_v2: jmp __real_nxp_hook_v2\n")
    Toolchain().run(SOURCE, thunk, "-Wl,--wrap=nxp_hook_v2", "-o", tmp_path / "a.exe", profile=True)
    result = wine(tmp_path / "a.exe", cwd=tmp_path, input="1f2")
    assert result.stdout.split()[1:] == ["done"] * 3 and not traces_in(tmp_path)
    said, = messages(result)
    assert "/INCREMENTAL:NO" in said
