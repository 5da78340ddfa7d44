"""The sampler beside a profiled program's runtime."""

import struct

from harness.capture import import_traces
from harness.sampling import (EXIT, HELD, PROFILER, RUNNING, SNAPSHOT, Sampler, names_of,
                              read_folder, wait_for, watching)
from harness.tools import BIN, wine
from sampler.kit import capture_for_a_while, subject, wait_for_samples

FROM_START, LAUNCHED = 1, 4


def profiled(folder, activity="busy", **variables):
    return subject(activity, build="profiled", env={
        "NEXUS_PROFILE_DIR": folder,
        **{f"NEXUS_PROFILE_{name}": value for name, value in variables.items()}})


def test_its_threads_are_left_out_and_its_hooks_are_the_profilers(tmp_path):
    with watching(tmp_path), profiled(tmp_path, "calls") as running:
        wait_for_samples(tmp_path, lambda file: len(file.of(RUNNING)) > 20 and sum(
            "tiny" in names_of(found) for found in file.of(PROFILER)) > 20)
        running.finish()
    file, = read_folder(tmp_path)
    assert len(file.threads) == 2 and file.header.flags == FROM_START | LAUNCHED

    profile = import_traces(tmp_path, "-totals-only")
    program, = (module for module in file.modules.values() if module and module.flags & 1)
    assert struct.pack("<Q", program.build_id) in next(tmp_path.glob("*.nxtrace")).read_bytes()
    assert profile.value("(select calls from v_nxp_sampled_hotspots where name = 'spin')") > 0


def test_holds_are_taken_out_of_traced_calls(tmp_path):
    with watching(tmp_path), profiled(tmp_path) as running:
        wait_for_samples(tmp_path, 100)
        running.finish()
    file, = read_folder(tmp_path)
    held = sum(found.weight for found in file.entries(HELD)) / file.header.frequency
    assert import_traces(tmp_path).value(
        "(select stall_seconds from v_nxp_trace_summary)") > 0.1 * held > 0


def test_nothing_is_held_while_paused(tmp_path):
    def idles():
        running.works(300)
        assert not any(running.ask("?") for _ in range(60))

    with watching(tmp_path), profiled(tmp_path, START="paused") as running:
        for pauses in 1, 2:
            idles()
            capture_for_a_while(running, tmp_path, pauses)
            running.works(100)
        idles()
        running.finish()
    file, = read_folder(tmp_path)
    assert len(file.pauses) == 3 and file.pauses[0][0] - file.header.start < file.header.frequency
    for start, end in file.pauses:
        assert all(found.time <= start or found.time - found.weight >= end
                   for found in file.samples)


def test_kept_samples_are_written_at_a_snapshot_and_at_a_crash(tmp_path):
    with watching(tmp_path), profiled(tmp_path, KEEP="300ms") as running:
        running.works(6000)
        assert not list(tmp_path.iterdir())
        assert running.ask("n")
        wait_for_samples(tmp_path, lambda file: file.end)
        running.works(3000)
        running.send("!")
        running.finish(5)
    files = read_folder(tmp_path)
    assert [file.end.reason for file in files] == [SNAPSHOT, SNAPSHOT, EXIT]
    assert files[-1].end.exit_code == 0xC0000005
    for file, later in zip(files, files[1:]):
        assert any("spin" in names_of(found) for found in file.samples)
        assert file.end.time - file.header.window_start <= 0.3 * file.header.frequency
        assert file.end.time <= later.header.window_start


def test_without_a_snapshot_nothing_is_written(tmp_path):
    with watching(tmp_path), profiled(tmp_path, MODE="flight") as running:
        running.works(3000)
        running.finish()
    assert not list(tmp_path.iterdir())


def test_it_attaches_to_a_running_capture(tmp_path):
    with profiled(tmp_path, MODE="count") as running:
        with Sampler(running.pid, env={"NEXUS_PROFILE_DIR": tmp_path}) as sampler:
            wait_for_samples(tmp_path, 20)
            second = wine(BIN / "nxctl.exe", "sample", running.pid, "-o", tmp_path, status=1)
            assert "already being sampled" in second.stderr
            running.finish()
            sampler.finish()
    file, = read_folder(tmp_path)
    assert len(file.threads) == 2 and file.header.flags == LAUNCHED


def test_a_watcher_leaves_other_programs_alone(tmp_path):
    with watching(tmp_path / "mine"), profiled(tmp_path / "other") as other:
        with profiled(tmp_path / "mine") as mine:
            wait_for(lambda: read_folder(tmp_path / "mine"), "a file")
            mine.finish()
            other.finish()
    assert [file.header.pid for file in read_folder(tmp_path / "mine")] == [mine.pid]
    assert not read_folder(tmp_path / "other")
