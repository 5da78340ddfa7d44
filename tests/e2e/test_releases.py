"""Today's runtime beside, and under, what an earlier release built. For the matrix, since it builds
that release from the repository's history."""

import shutil
from pathlib import Path

import pytest

from harness.cache import cached
from harness.capture import TIMEOUT_S, import_traces, messages, traces_in
from harness.program import HEADERS, MATRIX, Toolchain, verify
from harness.tools import ROOT, run, wine

CASES = Path(__file__).with_name("cases")
RELEASES = ["764a947"] * MATRIX


def earlier_nxcc(commit):
    def make(folder):
        run("git", "archive", "-o", folder / "source.tar", commit, cwd=ROOT)
        shutil.unpack_archive(folder / "source.tar", folder)
        run("cmake", "--preset", "linux", "-DNXPROF_IMPORTER=OFF", "-DNXPROF_TESTS=OFF", cwd=folder)
        run("cmake", "--build", "--preset", "linux", cwd=folder, timeout=1800)

    return cached(f"release-{commit}", [commit], make) / "build/linux/stage/bin/nxcc"


def its_dll_keeps_apart(folder, nxcc):
    run(nxcc, "-profile", "-O2", f"-I{HEADERS}", "-shared", CASES / "parts/alpha.c", "-o",
        folder / "alpha.dll")
    return 2


def its_object_links_with_todays_runtime(folder, nxcc):
    run(nxcc, "-profile", "-O2", f"-I{HEADERS}", "-c", CASES / "parts/alpha.c", "-o",
        folder / "alpha.o")
    Toolchain().run(folder / "alpha.o", "-shared", "-o", folder / "alpha.dll", profile=True)
    return 1


def todays_dll_shares_the_trace(folder, nxcc):
    Toolchain().image(folder / "alpha.dll", [CASES / "parts/alpha.c"], profile=True)
    return 1


@pytest.mark.parametrize("build, commit", [
    (todays_dll_shares_the_trace, None),
    *[(build, commit) for commit in RELEASES
      for build in (its_dll_keeps_apart, its_object_links_with_todays_runtime)]])
def test_every_call_is_counted_once(tmp_path, build, commit):
    (tmp_path / "built").mkdir()
    traces = build(tmp_path / "built", commit and earlier_nxcc(commit))
    verify(tmp_path / "built/alpha.dll")
    host = Toolchain().image(tmp_path / "built/host.exe", [CASES / "reload.c"], profile=True)
    # The second of two releases would warn that the window is taken, if it tried before the exit.
    assert messages(wine(host, "still_loaded", cwd=tmp_path, timeout=TIMEOUT_S,
                         env={"NEXUS_PROFILE_WINDOW": "off"})) == []
    assert len(traces_in(tmp_path)) == traces
    profile = import_traces(tmp_path)
    profile.check_health()
    assert [profile.value(f"calls('{name}')") for name in ("main", "alpha_leaf")] == [1, 3]
