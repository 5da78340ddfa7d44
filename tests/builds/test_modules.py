"""C++20 under a current CMake, which scans each source for modules with clang-scan-deps."""

import shutil
from pathlib import Path

import pytest

from harness.conda import fetched
from harness.program import MATRIX
from harness.tools import BIN

LLVM = Path(shutil.which("clang-19")).resolve().parent
PLAIN = "-DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_COMPILER_TARGET=x86_64-w64-mingw32"
MICROSOFT = (f"-DCMAKE_LINKER={LLVM}/lld-link -DCMAKE_AR={LLVM}/llvm-lib "
             f"-DCMAKE_RC_COMPILER={LLVM}/llvm-rc -DCMAKE_EXE_LINKER_FLAGS=/manifest:no "
             "-DCMAKE_CXX_STANDARD_LIBRARIES=kernel32.lib -DCMAKE_BUILD_TYPE=Release")
MODULE = """
add_library(shapes STATIC)
target_sources(shapes PUBLIC FILE_SET CXX_MODULES FILES shapes.cppm)
target_sources(shapes PRIVATE shapes.cpp)
add_executable(app app.cpp)
target_link_libraries(app shapes)
"""
PACKAGE = "find_package(NexusProfiler REQUIRED)\nnxprof_instrument(shapes)\n"
BOTH = PACKAGE + "nxprof_instrument(app)"

SOURCES = {
    "shapes.cppm": """module;
#include <nxprof.h>
export module shapes;
export [[gnu::noinline]] int square(int side) { return side * side; }
export int cube(int side);
""",
    "shapes.cpp": """module shapes;
int cube(int side) { return side * square(side); }
""",
    "app.cpp": """import shapes;
volatile int two = 2;
int main() { return square(two) + cube(two) + cube(two) - 20; }
""",
    "plain.cpp": """#include <windows.h>
#include <nxprof.h>
#ifndef NXP_PROFILE
#include "the scanner and the compiler disagree"
#endif
int main() { return GetCurrentProcessId() == 0; }
"""}


def build(here, targets, options="", **env):
    tools = fetched("cmake/bin")
    for name, text in SOURCES.items():
        here.write(name, text)
    here.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.28)\nproject(app CXX)\n"
               f"set(CMAKE_CXX_STANDARD 20)\n{targets}\n")
    here.run(f"'{tools}/cmake' -B out -G Ninja '-DCMAKE_MAKE_PROGRAM={tools}/ninja' "
             "-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY "
             + options, env=env)
    here.run(f"'{tools}/cmake' --build out", env=env)
    return here.capture("out/app.exe")


def counts(here, profile):
    """Also checks that each function in a module has its own file and line."""
    places = {row["name"]: (Path(row["source_file"]).name, row["source_line"])
              for row in here.procedures("out/app.exe")}
    names = [next(name for name in places if name.startswith(word)) for word in ("square", "cube")]
    assert [places[name] for name in names] == [("shapes.cppm", 4), ("shapes.cpp", 2)]
    return [profile.value(f"calls('{name}')") for name in names]


@pytest.mark.conda
def test_without_modules(here):
    build(here, "add_executable(app plain.cpp)", CXX=BIN / "nxc++", CXXFLAGS="-profile",
          PATH="/usr/bin:/bin").check_tree("main 1")


WAYS = {
    "CXXFLAGS": ("", "", {"CXX": "nxc++", "CXXFLAGS": "-profile -profile-route=bitcode"}),
    "plain Clang, one target": (PACKAGE, PLAIN, {}),
}
if MATRIX:
    WAYS |= {
        "nxprof_instrument": (BOTH, "-DCMAKE_CXX_COMPILER=nxc++", {}),
        "in CXX": ("", "", {"CXX": "nxc++ -profile", "CXXFLAGS": "-O2 -g"}),
        "ccache": ("", "", {"CXX": "ccache nxc++", "CXXFLAGS": "-profile"}),
        "nxcl": (BOTH, f"{MICROSOFT} -DCMAKE_CXX_COMPILER=nxcl", {}),
        "clang-cl": (BOTH, f"{MICROSOFT} -DCMAKE_CXX_COMPILER={LLVM}/clang-cl", {}),
        **{f"Clang 22, {route}": ("", "", {"CXX": "nxc++", "NEXUS_CLANG": "clang-22",
                                           "CXXFLAGS": f"-profile -profile-route={route}"})
           for route in ("plugin", "bitcode")},
    }


@pytest.mark.conda
@pytest.mark.parametrize("way", WAYS)
def test_functions_in_modules_are_counted(here, way):
    ending, options, env = WAYS[way]
    here.env["CCACHE_DIR"] = str(here / "ccache")
    assert counts(here, build(here, MODULE + ending, options, **env)) == [3, 2]


def test_another_compilers_command_is_passed_on_unchanged(here):
    here.script("other/clang-scan-deps", 'echo "$@"')
    line = f"-format=p1689 -- {here.script('other/zig', 'exit 1')} c++ -profile -c app.cpp"
    result = here.run(f"clang-scan-deps-21.1 {line}", env={"PATH": BIN})
    assert result.stdout == f"{line}\n"


def test_a_missing_scanner_is_named(here):
    here.script("lone/clang", "exit 1")
    errors = here.run("clang-scan-deps-21.1 -format=p1689 -- nxc++ -profile -c app.cpp", status=1,
                      env={"NEXUS_CLANG": "lone/clang", "PATH": BIN}).stderr
    assert "clang-tools-21" in errors and "CMAKE_CXX_SCAN_FOR_MODULES=OFF" in errors
