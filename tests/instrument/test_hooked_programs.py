"""Programs that were built plain and then hooked agree with their own tallies and their output.

NXPROF_TEST_SEEDS=FIRST-LAST runs other random programs. The seed also picks the compiler.
"""

import os
import re
from pathlib import Path

import pytest

from harness.cache import cached
from harness.capture import import_traces, messages, run_both
from harness.case import Case
from harness.hooked import gcc, with_copy
from harness.program import MATRIX, Toolchain
from harness.random_program import generate
from harness.tally import check_tally
from harness.tools import ROOT, run, wine

PROGRAMS = Path(__file__).with_name("programs")
CASES = ROOT / "tests/e2e/cases"
FIRST, LAST = map(int, os.environ.get("NXPROF_TEST_SEEDS", "1-36" if MATRIX else "1-4").split("-"))
COMPILERS = [("gcc", "-O0"), ("gcc", "-O2"), ("mingw", "-O2"), ("msvc", "-O2"), ("msvc", "-O0"),
             ("mingw", "-O0")]
FREE_PASCAL = Path("/usr/share/fpcsrc/3.2.2/rtl")


def build(folder, source, compiler, level, *flags):
    exe = folder / "plain" / f"{source.stem}.exe"
    if compiler == "gcc":
        return gcc(exe, level, "-w", *flags, source)
    return Toolchain(level, compiler).image(exe, [source], profile=False, flags=["-g", *flags],
                                            libraries=["-g"])


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_a_random_program_agrees_with_its_tally(tmp_path, seed):
    compiler, level = COMPILERS[seed % len(COMPILERS)]
    text = generate(seed)
    if compiler == "gcc":  # it has no guaranteed tail calls
        text = re.sub(r"\[\[clang::musttail.*", ";", text)
    (tmp_path / "random.cpp").write_text(text)
    plain = build(tmp_path, tmp_path / "random.cpp", compiler, level,
                  f"-I{ROOT / 'tests/e2e/programs'}")
    program = with_copy(plain, flags=[f"--include={name}"
                                      for name in re.findall(r"KEPT void (f\d+)", text)])
    result = run_both(program, tmp_path / "run", sampled=seed % 4 == 0)
    assert not messages(result)
    tallied = check_tally(import_traces(tmp_path / "run"), result.stdout)

    # Now with the C and C++ runtimes hooked too, the unwinder among them.
    everything = with_copy(plain).profiled
    (tmp_path / "again").mkdir()
    again = wine(everything, cwd=tmp_path / "again",
                 env={"NEXUS_PROFILE_MODE": "count" if seed // 2 % 2 else "auto"})
    assert again.stdout == result.stdout and not messages(again)
    calls = dict(import_traces(tmp_path / "again").rows("select name, calls from v_nxp_hotspots"))
    assert {name: calls[name] for name in tallied} == tallied


def plain_cases():
    """In the matrix all but those that look for the profiler and act on it. Otherwise a few."""
    aware = ["late_event", "window", "window_taken"]
    names = ["fibers", "throw", "tls_callbacks"]
    for path in sorted(CASES.glob("*.tree")):
        case = Case(path)
        if (case.name not in aware if MATRIX else case.name in names) and not case.needs_conda:
            abis = case.head.words("abi") or (["mingw", "msvc"] if MATRIX else ["mingw"])
            yield from (pytest.param(case, abi, id=f"{case.name}-{abi}") for abi in abis)


@pytest.mark.parametrize("case, abi", plain_cases())
def test_an_end_to_end_program_keeps_its_output_and_exit_code(tmp_path, case, abi):
    level = (case.head.words("levels") or ["-O2"])[-1]
    plain = case.build_one(tmp_path / "plain", Toolchain(level, abi), False)
    program = with_copy(plain, *plain.parent.glob("*.dll"))
    for name, settings in case.runs.items():
        run_both(program, tmp_path / f"run-{name}", *filter(None, [name]),
                 status=settings.number("exit", 0) % 256,
                 env=dict(word.split("=", 1) for word in settings.words("env")))


def compile_pascal_units(folder):
    includes = [f"-Fi{FREE_PASCAL / name}" for name in ("inc", "x86_64", "win", "win64", "objpas")]
    for *flags, unit in [("-Us", "-Sg", "win64/system.pp"), ("win64/sysinit.pp",),
                         ("inc/fpintres.pp",), ("objpas/objpas.pp",)]:
        run("fpc", "-n", "-Twin64", f"-FU{folder}", f"-Fu{folder}", *includes, *flags,
            FREE_PASCAL / unit)


def test_free_pascal_with_try_finally(tmp_path):
    units = cached("free-pascal", [FREE_PASCAL / "win64/system.pp"], compile_pascal_units)
    (tmp_path / "plain").mkdir()
    run("fpc", "-n", "-Twin64", "-O2", "-g", f"-Fu{units}", f"-FE{tmp_path / 'plain'}",
        PROGRAMS / "cleanup.pas")
    result = run_both(with_copy(tmp_path / "plain/cleanup.exe"), tmp_path / "run")
    assert result.stdout.split() == ["30", "8"]
    rows = import_traces(tmp_path / "run").rows(
        "select name, normal_returns, unwind_returns from v_nxp_hotspots"
        " where name glob 'P$CLEANUP_$$_[A-Z]*'")
    assert {name.split("$")[3][1:]: tuple(ends) for name, *ends in rows} == {
        "WORK": (22, 8), "FAIL": (16, 8), "CLEAN": (30, 0)}
