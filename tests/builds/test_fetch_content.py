"""A project that builds nxprof itself, through FetchContent."""

import pytest

from builds.cmake_project import WITH_CLANG, build, write_project
from builds.workspace import TREE
from harness.tools import ROOT, run


@pytest.mark.parametrize("arguments", [
    "-DCMAKE_BUILD_TYPE=None;-DNXPROF_PLUGINS=OFF;-DNXPROF_IMPORTER=OFF", ""])
def test_fetch_content(here, arguments):
    files = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in files.stdout.split("\0"):
        if (ROOT / name).is_file():
            here.write(f"origin/{name}", (ROOT / name).read_bytes())
    for step in "init -b main", "add .", "-c user.name=test -c user.email=test@invalid commit -m x":
        here.run(f"git -C origin {step}")
    write_project(here, f"""
include(FetchContent)
FetchContent_Declare(NexusProfiler GIT_REPOSITORY "file://{here / 'origin'}" GIT_TAG main)
FetchContent_MakeAvailable(NexusProfiler)
nxprof_instrument(helper)
nxprof_instrument(app)""")
    # The parent's flags must not reach the tools' own build.
    here.env["LDFLAGS"] = "-Wl,--major-os-version,6"
    build(here, f"-G Ninja {WITH_CLANG} '-DNXPROF_CMAKE_ARGS={arguments}'")
    assert "_deps/nexusprofiler-build/stage/bin/nxcc" in here.run("ninja -C out -t commands").stdout
    here.capture("out/app.exe").check_tree(TREE)
