"""nxprof doctor: each part that is broken is named, alone, with how to mend it."""

import re
import shutil

import pytest

from harness.tools import STAGE, run

CHECKS = ["Clang", "route", "LLD", "sysroot", "runtime", "Wine", "SQLite", "capture",
          "preloader", "sampler", "symbolizer"]


def examine(stage=STAGE, status=1, **env):
    """What each check that did not pass said."""
    output = run(stage / "bin/nxprof", "doctor", env=env, status=status).stdout
    rows = re.findall(r"^(ok|FAILED|skipped) +(\w+) +(.*(?:\n .*)?)", output, re.MULTILINE)
    assert [name for _, name, _ in rows] == CHECKS
    return {name: f"{verdict} {text}" for verdict, name, text in rows if verdict != "ok"}


def check_only_failure(findings, name, cause, mend):
    assert [key for key, text in findings.items() if text.startswith("FAILED")] == [name]
    problem, remedy = findings[name].split("to mend:")
    assert cause in problem and mend in remedy


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def test_a_sound_installation_passes_and_leaves_nothing(tmp_path):
    assert examine(status=0, TMPDIR=tmp_path, NEXUS_PROFILE_START="paused",
                   NEXUS_CACHE_DIR=tmp_path / "nxprof-cache") == {}
    assert not list(tmp_path.glob("nxprof*"))


def test_it_makes_no_wine_prefix(tmp_path):
    assert examine(status=0, WINEPREFIX=tmp_path / "new") == {
        "capture": "skipped needs the Wine prefix", "preloader": "skipped needs capture",
        "sampler": "skipped needs capture"}
    assert not (tmp_path / "new").exists()


def test_a_missing_or_old_clang(tmp_path):
    check_only_failure(examine(NEXUS_CLANG="no-clang"), "Clang", "no-clang", "install Clang")
    old = script(tmp_path / "old", "echo clang version 14.0.6")
    check_only_failure(examine(NEXUS_CLANG=old), "Clang", "Clang 14", "install Clang")


@pytest.mark.parametrize("flag, name, cause, mend", [
    ("--ld-path=no-lld", "LLD", "no-lld", "apt install lld"),
    ("-nostdlibinc", "sysroot", "stdio.h", "mingw-w64")])
def test_a_clang_that_lacks_a_part(tmp_path, flag, name, cause, mend):
    clang = script(tmp_path / "wrapper", f'exec clang-19 "$@" {flag}')
    check_only_failure(examine(NEXUS_CLANG=clang), name, cause, mend)


def test_an_installation_that_lacks_a_part(tmp_path):
    stage = shutil.copytree(STAGE, tmp_path / "stage")
    (stage / "lib/nxprof/libnxprof.a").unlink()
    check_only_failure(examine(stage), "runtime", "libnxprof.a", "keep bin and lib together")
    (stage / "lib/nxprof/nxprof-llvm19.so").unlink()
    findings = examine(stage, NEXUS_CLANG="clang-19", NEXUS_LLVM="no-llvm.so")
    check_only_failure(findings, "route", "no-llvm.so", "NEXUS_LLVM")


def test_a_missing_or_useless_wine(tmp_path):
    check_only_failure(examine(NEXUS_WINE="no-wine"), "Wine", "no-wine", "correct it")
    wine = script(tmp_path / "wine", 'test "$1" = --version')
    check_only_failure(examine(NEXUS_WINE=wine), "capture", "ended with code 1", "wine64")


def test_a_wine_without_its_preloader(tmp_path):
    wine = script(tmp_path / "wine", 'test "$1" = --version || export WINELOADERNOEXEC=1\n'
                                     'exec /usr/lib/wine/wine64 "$@"')
    findings = examine(NEXUS_WINE=wine)
    check_only_failure(findings, "preloader", "fails to start now and then", "wine64-preloader")


def test_a_missing_sampler(tmp_path):
    stage = shutil.copytree(STAGE, tmp_path / "stage", ignore=shutil.ignore_patterns("nxctl.exe"))
    check_only_failure(examine(stage), "sampler", "nxctl.exe", "keep nxctl.exe beside nxprof")


def test_a_missing_or_useless_symbolizer(tmp_path):
    check_only_failure(examine(NEXUS_SYMBOLIZER="no-such"), "symbolizer", "no-such", "install LLVM")
    blind = script(tmp_path / "blind", "llvm-symbolizer-19 \"$@\" | sed 's/:3:/:4:/'")
    check_only_failure(examine(NEXUS_SYMBOLIZER=blind), "symbolizer", "the line", "install LLVM")
