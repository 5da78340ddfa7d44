"""A folder with a copy of programs/, in which a test works as a user would at a shell."""

import itertools
import json
import os
import shlex
import shutil
from pathlib import Path

import pytest

from harness import msvc
from harness.capture import import_traces
from harness.tools import BIN, run, wine

MSVC = f"--target={msvc.TARGET}"
each_route = pytest.mark.parametrize("route", ["-profile-route=plugin", "-profile-route=bitcode"])
each_abi = pytest.mark.parametrize("abi", ["--target=x86_64-w64-mingw32", MSVC])

# Of main.c and helper.c.
TREE = """
main 1
  helper 3
    local 3
  local 1
"""


class Workspace:
    def __init__(self, folder):
        self.folder = folder
        self.env = {**msvc.environment(), "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
                    "NEXUS_CLANG": "clang-19"}
        self.runs = itertools.count()
        shutil.copytree(Path(__file__).with_name("programs"), folder, dirs_exist_ok=True)

    def __truediv__(self, name):
        return self.folder / name

    def write(self, name, content):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def script(self, name, text):
        self.write(name, f"#!/bin/sh\n{text}\n")
        (self / name).chmod(0o755)
        return self / name

    def run(self, line, *more, env=None, **options):
        """`line` is split as a shell would. `more` are further arguments."""
        return run(*shlex.split(line), *more, cwd=self.folder, env={**self.env, **(env or {})},
                   **options)

    def procedures(self, image="a.exe"):
        """The rows of `nxprof inspect`, which also verifies every site."""
        return json.loads(
            self.run("nxprof inspect --verify --format json", image).stdout)["procedures"]

    def instrumented(self, image="a.exe"):
        return sorted(row["name"] for row in self.procedures(image) if not row["skipped"])

    def capture(self, image="a.exe", env=None):
        """Runs a program that must succeed, and imports a trace that must be healthy."""
        traces = self / f"traces-{next(self.runs)}"
        traces.mkdir()
        self.procedures(image)
        wine(self / image, cwd=traces, env=env)
        profile = import_traces(traces)
        profile.check_health()
        return profile
