"""Unmodified Lua, speedtest1 and doctest's examples do the same profiled, and import cleanly."""

import re
from pathlib import Path

import pytest

from harness import projects
from harness.capture import import_traces, messages, run_both
from harness.program import COMPILERS, MATRIX, Program, Toolchain
from harness.tools import wine

pytestmark = pytest.mark.wide


def toolchains(usual_level):
    """CI leaves the larger programs unoptimised, which takes a tenth of the time to compile."""
    every = [Toolchain(level, "mingw", *compiler)
             for compiler in COMPILERS for level in ("-O0", "-O2")]
    return pytest.mark.parametrize("toolchain", every if MATRIX else [Toolchain(usual_level)],
                                   ids=str)


def build(project, folder, toolchain):
    return Program(project.build(folder / "plain", toolchain, False),
                   project.build(folder / "profiled", toolchain, True))


def clean_profile(folder, result):
    assert not messages(result)
    profile = import_traces(folder, "-totals-only")
    profile.check_health()
    assert profile.value("calls('main')") == 1
    assert profile.rows("select * from v_nxp_open_frames") == []
    return profile


def unwinds(profile, name):
    return profile.value(f"(select unwind_returns from v_nxp_hotspots where name = '{name}')")


@toolchains("-O2")
def test_lua(tmp_path, toolchain):
    program = build(projects.lua(), tmp_path, toolchain)
    result = run_both(program, tmp_path / "run", Path(__file__).with_name("errors.lua"))
    assert result.stdout.split() == ["450", "200"]
    profile = clean_profile(tmp_path / "run", result)
    assert profile.value("calls('luaB_error')") == unwinds(profile, "luaB_error") == 450
    assert profile.value("calls('lua_yieldk')") == unwinds(profile, "lua_yieldk") == 200
    assert profile.value("calls('lua_resume')") == 250 and unwinds(profile, "lua_resume") == 0


@toolchains("-O0")
def test_speedtest1(tmp_path, toolchain):
    program = build(projects.speedtest1(), tmp_path, toolchain)
    folder = tmp_path / "run"
    folder.mkdir()
    plain, profiled = (wine(image, "--size", "2", "--memdb", "--verify", cwd=folder)
                       for image in (program.plain, program.profiled))
    assert "Verification Hash" in plain.stdout
    assert len({re.sub(r" +\d+\.\d+s", "", run.stdout) for run in (plain, profiled)}) == 1
    profile = clean_profile(folder, profiled)
    assert profile.value("calls('speedtest1_begin_test')") == len(
        re.findall(r"^ *\d+ - ", plain.stdout, re.MULTILINE))
    assert profile.value("calls('sqlite3VdbeExec')") > 10000


def doctest_examples(whole):
    """The example that shows every feature, or only its files that throw."""
    package = projects.source_package("doctest")
    folder = package / "examples/all_features"
    names = ["main", "assertion_macros", "asserts_used_outside_of_tests", "logging", "subcases",
             "test_cases_and_suites"]
    sources = [path for path in sorted(folder.glob("*.cpp"))
               if path.stem in names or whole and not path.stem.startswith("assert_returns")]
    return projects.Project("doctest", tuple(sources),
                            (f"-I{package}", f"-I{package}/doctest/parts", "-femulated-tls"))


@toolchains("-O0")
def test_doctest(tmp_path, toolchain):
    whole = MATRIX and toolchain == Toolchain("-O0")
    program = build(doctest_examples(whole), tmp_path, toolchain)
    result = run_both(program, tmp_path / "run", "--no-colors", "--order-by=name",
                      "--source-file-exclude=*concurrency*", status=1)
    profile = clean_profile(tmp_path / "run", result)
    test_cases = int(re.search(r"test cases: +(\d+)", result.stdout)[1])
    assert test_cases > 20 and "THREW exception" in result.stdout
    assert profile.value("(select count(*) from v_nxp_hotspots where name glob 'DOCTEST_ANON_FUNC*'"
                         " and unwind_returns > 0)") > 3
