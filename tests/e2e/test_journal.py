"""Wherever in the journal the holder of the lock dies, the next one leaves an exact trace."""

from pathlib import Path

from harness.capture import TIMEOUT_S, import_traces, messages
from harness.program import Toolchain
from harness.tools import wine


def test_a_holder_is_killed_after_each_instruction_in_turn(tmp_path):
    image = Toolchain().image(
        tmp_path / "built/killed_holder.exe",
        [Path(__file__).with_name("programs") / "killed_holder.c"], profile=True,
        libraries=[f"-Wl,--wrap=nxp_journal_{name}" for name in ("store", "copy", "commit")])
    rounds = int(wine(image, cwd=tmp_path, timeout=4 * TIMEOUT_S).stdout)
    assert rounds > 200, "the journal was not stepped through"
    profile = import_traces(tmp_path)
    profile.check_tree(f"one_round {rounds}\n  leaf {rounds}\n  flush_and_kill {rounds}")
    profile.check_health()


def test_an_overrun_is_told_and_loses_no_store(tmp_path):
    image = Toolchain().image(
        tmp_path / "long_journal.exe",
        [Path(__file__).with_name("programs") / "long_journal.c"], profile=True)
    result = wine(image, cwd=tmp_path, env={"NEXUS_PROFILE_START": "paused"}, timeout=TIMEOUT_S)
    said, = messages(result)
    assert "journal is too short" in said and result.stdout == "20\n"
