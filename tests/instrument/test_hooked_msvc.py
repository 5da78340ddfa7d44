"""Real builds by Microsoft's compiler: CPython with SQLite and OpenSSL, and the C++ library."""

import shutil
from pathlib import Path

import pytest

from harness import conda, msvc
from harness.capture import import_traces, messages, run_both
from harness.hooked import hook, install_python, with_copy
from harness.program import MATRIX, Toolchain
from harness.tools import wine

pytestmark = pytest.mark.conda

PROGRAMS = Path(__file__).with_name("programs")


def run_script(python, folder, **env):
    return wine(python, "-B", PROGRAMS / "broad.py", cwd=folder, env=env, input="")


def test_cpython_gives_the_same_results_in_every_mode(tmp_path):
    plain = install_python(tmp_path / "plain")
    hooked = install_python(tmp_path / "hooked")
    dlls = ["python312.dll", "sqlite3.dll", *(["libcrypto-3-x64.dll"] if MATRIX else [])]
    hook(hooked.parent, *(plain.with_name(name) for name in dlls))
    expected = run_script(plain, tmp_path).stdout
    assert expected.endswith(" 28280\n")
    for mode in "full", "auto", "count", "flight":
        (tmp_path / mode).mkdir()
        result = run_script(hooked, tmp_path / mode, NEXUS_PROFILE_MODE=mode)
        assert result.stdout == expected and not messages(result)
        if mode != "flight":
            profile = import_traces(tmp_path / mode, "-totals-only")
            assert profile.value("calls('math_isqrt')") == 1234
            assert profile.value("calls('sqlite3_prepare_v2')") >= 9
            profile.check_health()


def test_exceptions_pass_through_microsofts_hooked_library(tmp_path):
    source = PROGRAMS / "through_library.cpp"
    library = msvc.import_library(tmp_path, "msvcp140", [
        line.split('"')[1] for line in source.read_text().splitlines() if "__asm__(" in line])
    plain = Toolchain(abi="msvc").image(tmp_path / "plain/through.exe", [source], profile=False,
                                        flags=["-g"], libraries=["-g", tmp_path / library])
    names = ["msvcp140", "vcruntime140", "vcruntime140_1"]
    dlls = [Path(shutil.copy(conda.fetched(f"vcruntime/{name}.dll"), plain.parent))
            for name in names]
    result = run_both(with_copy(plain, *dlls), tmp_path / "run",
                      env={"WINEDLLOVERRIDES": f"{','.join(names)}=n"})
    assert result.stdout.splitlines() == ["tidied", "caught", "caught again"] * 3
    profile = import_traces(tmp_path / "run")
    for name in "*_Xlength_error*", "*_Locinfo::_Locinfo(*", "too_long*", "bad_locale*":
        assert profile.rows("select unwind_returns from v_nxp_hotspots where name glob ?",
                            name) == [(3,)], name
    profile.check_health()
