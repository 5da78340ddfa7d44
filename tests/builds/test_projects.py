"""Whole projects under CMake and Make: the drivers as compilers, and the package."""

import os
import shutil
from pathlib import Path

import pytest

from builds.cmake_project import WITH_CLANG, build, write_project
from builds.workspace import TREE
from harness.program import MATRIX
from harness.projects import source_package
from harness.tools import STAGE

WITH_DRIVERS = "-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=nxcc"
LLVM = Path(shutil.which("clang-22")).resolve().parent
MICROSOFT = (f"-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_LINKER={LLVM}/lld-link "
             f"-DCMAKE_AR={LLVM}/llvm-lib -DCMAKE_RC_COMPILER={LLVM}/llvm-rc "
             "-DCMAKE_EXE_LINKER_FLAGS=/manifest:no -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY "
             "-DCMAKE_BUILD_TYPE=Release -DCMAKE_C_STANDARD_LIBRARIES=kernel32.lib")


def test_make(here):
    here.write("Makefile", "a.exe: main.o helper.o\n\t$(CC) $(CFLAGS) $^ -o $@\n")
    here.run("make CC=nxcc 'CFLAGS=-O2 -profile'")
    here.capture().check_tree(TREE)


@pytest.mark.parametrize("options", [
    f"-G Ninja {WITH_DRIVERS}", f"-G 'Unix Makefiles' {WITH_CLANG}",
    f"-G Ninja {MICROSOFT} -DCMAKE_C_COMPILER=nxcl",
    f"-G Ninja {MICROSOFT} -DCMAKE_C_COMPILER={LLVM}/clang-cl",
], ids=["nxcc", "clang", "nxcl", "clang-cl"])
def test_find_package(here, options):
    prefix = here / "a prefix"
    shutil.copytree(STAGE, prefix, ignore=shutil.ignore_patterns("NexusProfilerImport", "*.exe"))
    here.write("rules.txt", "")
    write_project(here, """
find_package(NexusProfiler 0.1 REQUIRED)
nxprof_instrument(helper EXCLUDE ${UNWANTED} "operator[]*" LIST rules.txt ROUTE bitcode)
nxprof_instrument(app MIN_SIZE 1)""")
    build(here, f"{options} '-DCMAKE_PREFIX_PATH={prefix}' -DUNWANTED=unused")
    here.capture("out/app.exe").check_tree(TREE)

    here.write("rules.txt", "exclude local")
    here.run("cmake --build out")
    assert here.instrumented("out/app.exe") == ["helper", "local", "main"]
    build(here, "'-DUNWANTED=unused;helper'")
    assert here.instrumented("out/app.exe") == ["local", "main"]


def test_a_static_library_brings_the_runtime(here):
    write_project(here, "find_package(NexusProfiler REQUIRED)\nnxprof_instrument(helper)")
    build(here, f"-G Ninja {WITH_CLANG}")
    here.capture("out/app.exe").check_tree("helper 3\n  local 3")


@pytest.mark.parametrize("options, arguments, message", [
    ("-DCMAKE_C_COMPILER=clang-19", "app", "needs a build for Win64"),
    ("-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix", "app",
     "needs Clang 19 or 22"),
    (WITH_DRIVERS, "app EXLUDE x", "cannot use 'EXLUDE;x'"),
])
def test_nxprof_instrument_explains_a_mistake(here, options, arguments, message):
    write_project(here, f"find_package(NexusProfiler REQUIRED)\nnxprof_instrument({arguments})")
    assert message in here.run(f"cmake -B out -G Ninja {options}", status=1).stderr


@pytest.mark.wide
def test_googletest(here):
    """Only the compilers and the flag are set. The rest picks its samples over its mock library."""
    here.run("cmake -B out -G Ninja -DCMAKE_SYSTEM_NAME=Windows -Dgtest_build_samples=ON "
             "-DBUILD_GMOCK=OFF -S", source_package("googletest"),
             env={"CC": "nxcc", "CXX": "nxc++", "CXXFLAGS": "-profile"})
    # Outside the matrix, one sample of each kind: with gtest_main, typed, and with its own main.
    samples = range(1, 11) if MATRIX else (1, 6, 9)
    here.run("cmake --build out --target", *(f"sample{number}_unittest" for number in samples))
    libraries = [
        os.path.dirname(here.run(f"x86_64-w64-mingw32-g++-posix -print-file-name={dll}").stdout)
        for dll in ("libstdc++-6.dll", "libwinpthread-1.dll")]
    profiles = {sample.stem: here.capture(sample, env={"WINEPATH": ";".join(libraries)})
                for sample in (here / "out/googletest").glob("sample*.exe")}
    assert len(profiles) == len(samples)
    assert all(profile.value("calls('main')") == 1 for profile in profiles.values())
    assert profiles["sample1_unittest"].value("calls('Factorial')") == 8
    assert profiles["sample1_unittest"].value("calls('IsPrime')") == 11
