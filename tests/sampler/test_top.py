"""nxprof top, in a terminal and without one."""

import re
import signal
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness.tools import BIN, tool
from sampler.kit import Terminal, subject


@contextmanager
def top(pid):
    """It must leave no files behind."""
    with Terminal(BIN / "nxprof", "top", pid, env={"NEXUS_PROFILE_TRACE": 1}) as terminal:
        folder = Path(terminal.expect(r'--output=(.*?)/samples"')[1].decode())
        assert folder.exists()
        yield terminal
    assert not folder.exists()


def test_keys_start_stop_and_take_a_snapshot(tmp_path):
    variables = {"NEXUS_PROFILE_DIR": tmp_path, "NEXUS_PROFILE_MODE": "flight",
                 "NEXUS_PROFILE_START": "paused"}
    with subject("shares", build="profiled", env=variables) as running:
        with top(running.pid) as terminal:
            terminal.expect(f"process {running.pid}, paused")
            terminal.press("n")
            terminal.expect("snapshot failed")
            terminal.press("s")
            terminal.expect("active")
            terminal.expect(r"procedure\s+.* three_parts\s+.* one_part")
            terminal.press("N")
            terminal.expect("snapshot: done")
            terminal.press("p")
            terminal.expect("paused")
            terminal.press("q")
            assert terminal.finish() == 0
        running.works()
    assert len(list(tmp_path.glob("*.nxtrace"))) == 1


@pytest.mark.parametrize("ending", ["ctrl_c", "signal", "exit"])
def test_it_ends_and_leaves_the_terminal_as_it_was(ending):
    with subject("idle") as running, top(running.pid) as terminal:
        terminal.expect("q quit")
        if ending == "exit":
            terminal.press("w")
            terminal.expect(r"waiting .* procedure\s+.* wait_for_job")
            running.finish()
            terminal.expect("ended")
        elif ending == "signal":
            terminal.process.send_signal(signal.SIGTERM)
        else:
            terminal.press("\x03")
        assert terminal.finish() == 0


def test_without_a_terminal_it_prints_plain_tables():
    with subject("busy") as running:
        result = tool("nxprof", "top", "--seconds", 3, "--limit", 1, running.pid)
    assert re.search(r"procedure\n.* spin\n\n$", result.stdout) and "\x1b" not in result.stdout
    assert re.search(r"last .* elapsed: .* processor time on [1-9]\d* threads?\n", result.stdout)
    assert "there is no process" in tool("nxprof", "top", 99999996, status=1).stderr
    assert "not a process id" in tool("nxprof", "top", "app.exe", status=2).stderr
