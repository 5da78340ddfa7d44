"""Ctrl+C, typed at a real terminal while `record` runs."""

import os
import pty
import select
import subprocess

import pytest

from harness.sampling import wait_for
from harness.tools import BIN, environment, tool


@pytest.fixture(scope="module")
def folder(programs, tmp_path_factory):
    """Holds rounds.exe, and a recording `before` of it that ran to its end."""
    path = tmp_path_factory.mktemp("interrupt")
    tool("nxcc", "-profile", "-O1", programs / "rounds.c", "-o", path / "rounds.exe")
    tool("nxprof", "record", "-o", "before", "--", "rounds.exe", "100", cwd=path)
    return path


def record_until_ctrl_c(folder, *arguments):
    terminal, device = pty.openpty()

    def holds(condition):
        while select.select([terminal], [], [], 0)[0]:
            os.read(terminal, 65536)
        return condition()

    (folder / "waiting").unlink(missing_ok=True)
    command = ["setsid", "--ctty", "env", "--default-signal=INT", BIN / "nxprof", "record"]
    with subprocess.Popen([*command, *arguments], cwd=folder, env=environment(), stdin=device,
                          stdout=device, stderr=device) as process:
        try:
            wait_for(lambda: holds((folder / "waiting").exists), "the program to wait")
            os.write(terminal, b"\x03")
            wait_for(lambda: holds(lambda: process.poll() is not None), "record to end")
        finally:
            process.kill()
            os.close(device)
            os.close(terminal)


@pytest.mark.parametrize("way", ["wait", "handle"])
def test_the_gate_cannot_judge_an_interrupted_run(folder, way):
    record_until_ctrl_c(folder, "-o", way, "--", "rounds.exe", "50", way)
    report = tool("nxprof", "report", "--format=json", way, cwd=folder).stdout
    assert '"ctrl_c"' in report
    gate = tool("nxprof", "diff", "before", way, "--by=calls", "--fail-over=10", cwd=folder,
                status=None)
    assert gate.returncode != 0 and "was interrupted" in gate.stderr, gate.stdout + gate.stderr
