"""Microsoft's own C runtime, linked statically: the launcher of a Python virtual environment."""
import shutil

import pytest

from harness.capture import import_traces
from harness.hooked import msvc_built
from harness.program import Toolchain
from harness.tools import run, tool

pytestmark = pytest.mark.conda


def install_launcher(folder):
    """With a stand-in for the Python that it starts."""
    (folder / "home").mkdir(parents=True)
    (folder / "home/python.c").write_text("int main(void) { return 7; }\n")
    Toolchain().image(folder / "home/python.exe", [folder / "home/python.c"], profile=False)
    (folder / "pyvenv.cfg").write_text(f"home = Z:{folder / 'home'}\n".replace("/", "\\"))
    (folder / "Scripts").mkdir()
    return shutil.copy(msvc_built("python") / "Lib/venv/scripts/nt/python.exe", folder / "Scripts")


def record(launcher, folder, argument):
    tool("nxprof", "record", "--instrument", "--heap", "--mode=count", "--sample-hz=0", "-o",
         folder, "--", launcher, argument, status=7)
    return import_traces(folder)


def test_each_call_of_a_static_malloc_counts_once(tmp_path):
    launcher = install_launcher(tmp_path / "venv")
    imports = run("llvm-readobj-19", "--coff-imports", launcher).stdout.lower()
    assert "heapalloc" in imports and "crt" not in imports and "msvcr" not in imports
    short, long = (record(launcher, tmp_path / str(size), "x" * size) for size in (2000, 3000))
    # It has no symbols, but only malloc and calloc call HeapAlloc, and their hooks count calls.
    counts = short.rows("select calls, allocations from v_nxp_heap join v_nxp_hotspots"
                        " using (stable_id_hex) where allocations > 0")
    assert len(counts) >= 2 and all(calls == allocations for calls, allocations in counts), counts
    # Two blocks hold the argument in UTF-16: argv, and the child's command line.
    before, after = (profile.rows("select sum(allocations), sum(bytes) from v_nxp_heap")[0]
                     for profile in (short, long))
    assert after == (before[0], before[1] + 2 * 2 * 1000)
