"""What the sampler sees in programs that were not built for it."""

from collections import Counter

import pytest

from harness.program import MATRIX
from harness.sampling import (EXIT, PARTIAL, REPEATED, RUNNING, STARVED, WAITING, frames_of,
                              names_of)
from harness.tools import ROOT, run
from sampler.kit import PROGRAMS, sample

COVERS, BENEATH = 1, 3
ROOT_FRAME = "RtlUserThreadStart"


def under(file, name, state=RUNNING):
    return [sample for sample in file.of(state) if name in names_of(sample)]


def tops(file):
    return Counter(sample.stack.name for sample in file.of(RUNNING))


def each_has(count, *names):
    return lambda file: all(tops(file)[name] >= count for name in names)


def test_samples_follow_the_work_and_cover_the_time(tmp_path):
    file = sample(tmp_path, "shares", 400)
    one, three = tops(file)["one_part"], tops(file)["three_parts"]
    assert three / (one + three) == pytest.approx(0.75, abs=0.11)  # five standard errors
    for found in under(file, "three_parts"):
        assert names_of(found)[-1] == ROOT_FRAME and not found.flags and found.hold > 0

    main = [found for found in file.samples if found.thread == under(file, "one_part")[0].thread]
    accounted = sum(found.weight + found.hold for found in main[:-1]) + sum(
        missed.ticks for missed in file.missed if missed.thread == main[0].thread)
    assert accounted == pytest.approx(main[-1].time - file.header.start, rel=0.1)
    assert (file.program, file.end.reason, file.end.exit_code) == ("subject.exe", EXIT, 0)


def test_the_rate_is_at_most_the_one_asked_for(tmp_path):
    file = sample(tmp_path, "busy", 20, "--hz=25")
    assert file.header.hz == 25
    assert len(file.of(RUNNING)) / file.seconds(file.of(RUNNING)) < 40


def test_library_time_has_the_name_that_the_program_called(tmp_path):
    file = sample(tmp_path, "libraries", each_has(20, "qsort", "memcpy"))
    in_library = [found.stack for found in file.of(RUNNING)
                  if found.stack.module.name == "msvcrt.dll"]
    assert sum(top.name in ("qsort", "memcpy") for top in in_library) > 0.9 * len(in_library)
    assert BENEATH in {top.naming for top in in_library if top.name == "qsort"}


def check_waits(file):
    waits = under(file, "wait_for_job", WAITING)
    span = (file.end.time - file.header.start) / file.header.frequency
    assert not under(file, "wait_for_job") and not under(file, "spin", WAITING)
    assert len({found.thread for found in waits}) == 4
    assert file.seconds(waits) == pytest.approx(4 * span, rel=0.1)
    assert file.seconds(under(file, "ReadFile", WAITING)) > 0.7 * span


def test_waiting_is_told_from_running(tmp_path):
    check_waits(sample(tmp_path, "idle", 200))


def test_hundreds_of_idle_threads_leave_the_busy_one_its_samples(tmp_path):
    def since_starved(file, found):
        """The threads are busy as they start, which the file may have to own up to."""
        since = max((missed.time for missed in file.missed if missed.reason == STARVED), default=0)
        return [one for one in found if one.time > since]

    file = sample(tmp_path, "crowd",
                  lambda file: len(since_starved(file, under(file, "spin"))) > 300)
    holds = [found for found in under(file, "wait_for_job", WAITING) if found.hold]
    assert len(under(file, "spin")) > 0.5 * len(holds)
    assert len(file.threads) == 302  # those without a sample have a record of what was missed


def test_too_many_busy_threads_are_disclosed(tmp_path):
    sample(tmp_path, "throng", lambda file: STARVED in {missed.reason for missed in file.missed})


def test_threads_that_come_and_go(tmp_path):
    file = sample(tmp_path, "mayflies",
                  lambda file: len({found.thread for found in under(file, "short_lived")}) >= 30)
    assert "Eintagsfliege ü" in file.thread_names.values()
    assert len(file.thread_ends) >= 28
    assert not any(found.flags & PARTIAL for found in under(file, "short_lived"))


def test_each_fiber_has_its_own_stack(tmp_path):
    file = sample(tmp_path, "fibers", each_has(30, "spin", "one_part"))
    for found in under(file, "spin"):
        assert names_of(found)[1] == "in_fiber" and ROOT_FRAME not in names_of(found)
        assert not found.flags
    assert {names_of(found)[-1] for found in under(file, "one_part")} == {ROOT_FRAME}


def test_a_stack_that_is_too_deep_keeps_its_top(tmp_path):
    def depths(file):
        return {(names_of(found).count("descend"), found.flags) for found in under(file, "spin")}

    assert depths(sample(tmp_path, "deep", lambda file: len(depths(file)) > 1)) == {
        (1001, 0), (4095, PARTIAL)}


def test_code_in_no_image_is_a_partial_stack(tmp_path):
    file = sample(tmp_path, "generated", 50)
    outside = [found for found in file.of(RUNNING) if not found.stack.module]
    assert len(outside) > 40 and {found.flags for found in outside} == {PARTIAL}


def test_a_jump_to_itself_unwinds(tmp_path):
    file = sample(tmp_path, "endless", each_has(20, "for_ever"))
    assert {names_of(found)[-1] for found in under(file, "for_ever")} == {ROOT_FRAME}


def test_dlls_that_share_an_address_keep_their_names(tmp_path):
    file = sample(tmp_path, "plugs", lambda file: len(file.unloads) >= 10 and all(
        len(under(file, name)) >= 30 for name in ("red", "sky")))
    assert len({module.address for module in file.unloads if module.name[:3] in "red sky"}) == 1
    for name in "red", "sky":
        found = [found.stack for found in under(file, name)]
        assert {top.module.name for top in found} == {f"{name}.dll"}
        # The unnamed leaf follows `bystander`, and is called by the export: it is neither's code.
        named = Counter((top.name, top.naming) for top in found)
        assert named[None, 0] + named["named_leaf", COVERS] >= len(found) - 1
        assert named[None, 0] and named["named_leaf", COVERS]
    assert all(frame.module for found in under(file, "red") for frame in frames_of(found))


if MATRIX:
    def test_with_cycle_counts_a_sleeping_thread_is_not_held(tmp_path):
        """The way of Windows, which Wine never takes."""
        runtime, program = ROOT / "runtime", tmp_path / "nxctl.exe"
        run("clang-19", "--target=x86_64-w64-mingw32", "-fuse-ld=lld", "-municode", "-O1",
            "-fms-extensions", "-D__USE_MINGW_ANSI_STDIO", '-DNXP_VERSION=""',
            f"-I{runtime}/include", *runtime.glob("sampler/*.c"), PROGRAMS / "fake_cycles.c",
            *(runtime / f"controller/{name}.c" for name in ("nxctl", "sample", "words")),
            "-lntdll", "-o", program)
        file = sample(tmp_path, "idle", 600, program=program)
        check_waits(file)
        waits = under(file, "wait_for_job", WAITING)
        assert file.header.flags & 2
        assert file.seconds(w for w in waits if w.flags & REPEATED) > 0.9 * file.seconds(waits)
        assert len(waits) < 0.2 * len(under(file, "spin"))
