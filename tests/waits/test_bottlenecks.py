"""The critical paths of real programs, as `nxprof record` records them."""

from collections import Counter
from pathlib import Path

import pytest

from harness.program import Toolchain
from harness.recording import Recording
from reports.commands import as_json

SOURCE = Path(__file__).with_name("programs") / "bottlenecks.c"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return Toolchain().image(tmp_path_factory.mktemp("built") / "bottlenecks.exe", [SOURCE],
                             profile=True, flags=["-g"])


@pytest.mark.parametrize("shape", ["pipeline", "fork", "convoy"])
def test_the_bottleneck_leads_the_path_and_a_busier_bystander_is_off_it(program, tmp_path, shape):
    recording = Recording(tmp_path / "out", program, shape)
    path, seconds = as_json("path", recording.folder), Counter()
    for row in path["procedures"]:
        if row["stable_id_hex"]:  # on a loaded machine, Wine's start can take any time
            seconds[row["name"]] += row["running_seconds"]
    assert seconds.most_common(1)[0][0] == "bottleneck", seconds
    assert "bystander" not in seconds
    assert recording.running("bystander")[0] > recording.running("bottleneck")[0]
    assert sum(row["seconds"] for row in path["procedures"]) == pytest.approx(path["seconds"])
    assert path["seconds"] <= path["run"]["elapsed_seconds"] + 1e-3
    if shape != "convoy":
        return
    lines = [line.strip() for line in SOURCE.read_text().splitlines()]
    program.rename(program.with_suffix(".gone"))
    try:
        held, = (row for row in as_json("waits", recording.folder, env={
            "NEXUS_CACHE_DIR": tmp_path / "cache"})["waits"]
            if row["waker_name"] == "take_turn")
    finally:
        program.with_suffix(".gone").rename(program)
    assert [lines[held[key] - 1] for key in ("source_line", "waker_line")] == [
        "EnterCriticalSection(&lock);", "LeaveCriticalSection(&lock);"]


def test_a_std_mutex_is_a_lock_with_a_holder_in_count_mode_too(tmp_path):
    program = Toolchain().image(tmp_path / "held.exe", [SOURCE.with_name("held_mutex.cpp")],
                                profile=True)
    recording = Recording(tmp_path / "out", program, options=["--mode", "count"])
    assert [(row["waker_name"], row["lock"], row["idle"])
            for row in as_json("waits", recording.folder)["waits"]
            if row["name"] == "want()"] == [("hold()", 1, 0)]
