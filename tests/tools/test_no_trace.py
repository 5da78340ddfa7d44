"""When a program leaves no trace, nxprof record names the cause, and no other."""

from pathlib import Path

import pytest

from harness.tools import tool

with_and_without_samples = pytest.mark.parametrize("hz", [0, 1000])


def advice(hz, *arguments, status=1, **env):
    errors = tool("nxprof", "record", "--sample-hz", hz, *arguments, env=env, status=status).stderr
    assert not list(Path("nxprof-traces").iterdir())
    return errors[errors.index("wrote no trace"):]


@with_and_without_samples
def test_a_plain_program(work, programs, hz):
    tool("nxcc", programs / "work.c", "-o", "plain.exe")
    assert "link it with -profile" in advice(hz, "plain.exe")
    assert "link it with -profile" in advice(hz, "plain.exe", "5", status=5)


@with_and_without_samples
def test_settings_that_write_none(work, hz):
    assert "started paused" in advice(hz, "work.exe", NEXUS_PROFILE_START="Paused")
    assert "in flight mode, only a snapshot" in advice(hz, "--mode=flight", "work.exe")
    assert "with NEXUS_PROFILE_KEEP" in advice(hz, "work.exe", NEXUS_PROFILE_KEEP="1s")


@with_and_without_samples
def test_a_deleted_trace_is_not_a_missing_dll(work, programs, hz):
    tool("nxcc", "-profile", programs / "deletes_trace.c", "-o", "deletes.exe")
    errors = tool("nxprof", "record", "--sample-hz", hz, "deletes.exe", status=1).stderr
    assert "was deleted or moved" in errors and "DLL" not in errors


@with_and_without_samples
def test_a_missing_dll(work, programs, hz):
    Path("gone.c").write_text("__declspec(dllexport) int gone(void) { return 0; }")
    Path("needs.c").write_text("int gone(void); int main(void) { return gone(); }")
    tool("nxcc", "-shared", "gone.c", "-o", "gone.dll")
    tool("nxcc", "-profile", "needs.c", "gone.dll", "-o", "needs.exe")
    Path("gone.dll").unlink()
    assert "a DLL that it needs is missing" in advice(hz, "needs.exe", status=0x35)


@with_and_without_samples
def test_a_script_that_starts_no_profiled_program(work, hz):
    assert "it ran no Win64 program" in advice(hz, "--", "sh", "-c", "true")
