"""A name that grows exponentially costs a build nothing, and its function keeps its id."""

import os
import shlex
import shutil
import subprocess

import pytest

from builds.workspace import MSVC
from harness.program import COMPILERS
from harness.tools import STAGE, environment

FUNCTIONS = 15  # in endless.cpp, with main
DECLARED_AT = 5  # declared_first
PAST_THE_LIMIT = "-DLEVELS=14"
PLACE = ("linkage_name", "source_file", "source_line", "stable_id_hex")


def peak_memory(here, line):
    """Of the largest process that the command starts."""
    process = subprocess.Popen(shlex.split(line), cwd=here.folder, env=environment(here.env))
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0
    return usage.ru_maxrss


def places(here, line):
    here.run(line)
    rows = [row for row in here.procedures() if "endless" in row["source_file"]]
    assert len(rows) == FUNCTIONS and all(row["source_line"] for row in rows)
    return sorted([row[key] for key in PLACE] for row in rows)


def as_declared(rows):
    """The one function that is used before its definition gets its declaration's line."""
    return [[symbol, path, DECLARED_AT if "declared_first" in symbol else line, stable_id]
            for symbol, path, line, stable_id in rows]


@pytest.mark.parametrize("clang, route", COMPILERS)
def test_the_compile_takes_about_the_plain_memory(here, clang, route):
    here.env["NEXUS_CLANG"] = f"clang-{clang}"
    line = "nxc++ -c -DLEVELS=20 endless.cpp"
    assert peak_memory(here, f"{line} -profile -profile-route={route}") < 1.25 * peak_memory(
        here, line)


@pytest.mark.parametrize("clang, route", COMPILERS)
@pytest.mark.parametrize("source", [
    "endless.cpp", "{here}/endless.cpp", "-ffile-prefix-map={here}=/elsewhere endless.cpp",
    "-ffile-prefix-map={here}=. {here}/endless.cpp", "'ü, x/../ü, x/endless.cpp'",
    f"{MSVC} endless.cpp"])
def test_places_and_ids_are_those_of_a_line_table(here, clang, route, source):
    here.env["NEXUS_CLANG"] = f"clang-{clang}"
    for name in ("endless.cpp", "endless.h"):
        here.write(f"ü, x/{name}", (here / name).read_bytes())
    line = f"nxc++ -profile -profile-route={route} {PAST_THE_LIMIT} -o a.exe " + source.format(
        here=here.folder)
    assert places(here, line) == as_declared(places(here, f"{line} -gline-tables-only"))


def test_a_definition_in_another_file_than_the_declaration_keeps_its_id(here):
    here.write("declared.h", '#include "endless.h"\nint later(Endless);\n')
    here.write("defined.cpp", '#include "declared.h"\nint main() { return later({}); }\n'
                              'int later(Endless) { return 0; }\n')
    found = []
    for more in ("", "-gline-tables-only"):
        here.run(f"nxc++ -profile {PAST_THE_LIMIT} defined.cpp {more}")
        found += [[row[key] for key in PLACE] for row in here.procedures()
                  if "later" in row["linkage_name"]]
    assert len(found) == 2 and found[0] == found[1] and found[0][2] == 3


def test_each_call_is_counted(here):
    here.run(f"nxc++ -profile -static {PAST_THE_LIMIT} endless.cpp")
    assert here.capture().value("(select sum(calls) from v_nxp_hotspots)") == FUNCTIONS


def test_debug_information_that_was_asked_for_stays_whole(here):
    code = here.run(f"nxc++ -profile -g {PAST_THE_LIMIT} -S -emit-llvm -o - endless.cpp").stdout
    defined = [line for line in code.splitlines() if line.startswith("define ")]
    assert len(defined) == FUNCTIONS and all("!dbg" in line for line in defined)


def test_a_package_without_the_front_end_gives_the_same_places(here):
    shutil.copytree(STAGE, here / "prefix",
                    ignore=shutil.ignore_patterns("Nexus*", "*.exe", "nxprof-clang*"))
    line = f"nxc++ -profile {PAST_THE_LIMIT} endless.cpp"
    assert as_declared(places(here, f"prefix/bin/{line}")) == places(here, line)
