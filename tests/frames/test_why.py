"""nxprof why: each kind of cause stands in the first lines."""

from pathlib import Path

import pytest

from frames.kit import USUAL, as_json, lines, updates, write
from harness.samples import Samples
from harness.tools import tool, wine
from harness.traces import Trace
from samples.images import PROGRAMS, build, build_id, instructions
from samples.kit import marked_lines

CAUSES = {
    "+update 1 +physics 2 " + "+solve 1 - " * 62 + "- +draw 5 - -":
        ["cause: solve was called more often: 62 times, usually 2 times (+60.0 ms)",
         "  in update > physics > solve"],
    "+update 1 +physics 2 +solve 1 - +solve 61 - - +draw 5 - -":
        ["cause: solve took longer: 62.0 ms in its own code, usually 2.00 ms (+60.0 ms)",
         "  in update > physics > solve"],
    "+update 1 +physics 2 +solve 1 - +solve 1 - - +draw 5 +reload 10 +read 50 - - - -":
        ["cause: reload was called once, and usually is not (+60.0 ms)",
         "  in update > draw > reload > read"],
    "+update 21 +physics 2 +solve 1 - +solve 1 - - +draw 45 - -":
        ["cause: draw took longer: 45.0 ms in its own code, usually 5.00 ms (+40.0 ms)",
         "  in update > draw",
         "also: update took longer: 21.0 ms in its own code, usually 1.00 ms (+20.0 ms)"],
    "+update 1 +physics 42 " + "+solve 1 - " * 22 + "- +draw 5 - -":
        ["cause: solve was called more often: 22 times, usually 2 times (+60.0 ms)"],
}


@pytest.mark.parametrize("slow", CAUSES, ids=["more often", "longer", "new", "two", "loop"])
def test_the_cause_comes_first(tmp_path, slow):
    text = lines("why", write(tmp_path, updates(Trace(), slow)), "update")
    assert text[0] == "call 21 of update took 70.0 ms, 7 times the usual 10.0 ms"
    assert text[1:1 + len(CAUSES[slow])] == CAUSES[slow]
    data = as_json("why", tmp_path, "update")
    assert sum(cause["extra_seconds"] for cause in data["causes"]) == pytest.approx(0.06)
    assert sum(row["self_seconds"] for row in data["callees"]) == pytest.approx(0.07)
    assert sum(row["usual_self_seconds"] for row in data["callees"]) == pytest.approx(0.01)


def test_a_usual_call_and_an_only_call_have_no_cause(tmp_path):
    folder = write(tmp_path, updates(Trace(), "+update 70 -"))
    assert "not slower than usual" in lines("why", folder, "update", "--call", 3)[1]
    assert lines("why", folder, "main")[:2] == [
        "call 1 of main took 360 ms, and there is no other call to compare it with",
        "chiefly: draw took 145 ms in its own code"]


def test_recursion_is_folded_and_a_cause_on_two_paths_is_one(tmp_path):
    def job(depth, grow):
        walk = "+walk 1 " * depth + "- " * depth
        return f"+job {walk} +a +grow {grow} - - +b +grow {grow} - - - "

    trace = Trace().block(job(2, 1) * 5).block(job(2000, 701)).block(job(2, 1))
    causes = as_json("why", write(tmp_path, trace), "job")["causes"]
    assert [(c["kind"], c["name"], c["calls"], round(c["extra_seconds"], 3)) for c in causes] == [
        ("more_often", "walk", 2000, 1.998), ("longer", "grow", 2, 1.4)]


def test_a_stall_is_not_the_programs_fault(tmp_path):
    trace = updates(Trace(), "+update 1 500 stall - +update 30 -")
    assert lines("why", write(tmp_path, trace), "update")[0].startswith("call 22 of update took 30")


def test_a_frame_gets_its_part_of_the_calls_around_it(tmp_path):
    usual = "+tick 2 +draw 5 - frame 1 - 2 "
    slow = "+tick 42 note:reloading +draw 5 - frame 1 - 2 "
    folder = write(tmp_path, Trace().block(f"+main {usual * 6} {slow} {usual * 3} -"))
    text = lines("why", folder, "nxp_frame")
    assert text[:3] == ["frame 7 took 50.0 ms, 5 times the usual 10.0 ms",
                        "cause: tick took longer: 43.0 ms in its own code, usually 3.00 ms "
                        "(+40.0 ms)", "  in main > tick"]
    assert "mark after 45.0 ms: reloading" in text


def test_samples_tell_waiting_from_running_and_show_other_threads(tmp_path):
    trace = Trace().thread(1).thread(2, "loader")
    updates(trace, "+update 1 +physics 2 +solve 1 - +solve 1 - - +draw 65 - -")
    trace.block("+idle 195 - +unpack 80 -", thread=2)
    samples = Samples(trace).thread(2, "loader").run("main;update;draw", 210)
    samples.wait("main;update;draw;kernel32.dll!EnterCriticalSection;ntdll.dll!NtWait", 60)
    samples.run("main;update;draw", 90).wait("idle;ntdll.dll!NtWait", 1, ms=195, thread=2)
    samples.run("unpack;zlib.dll!inflate", 80, thread=2)
    without = write(tmp_path / "hooks", trace)
    assert "ran or waited is not known" in lines("why", without, "update")[3]
    thread, = as_json("why", without, "update")["threads"]
    assert [thread[key] for key in ("name", "seconds", "running_seconds")] == ["unpack", 0.07, None]

    trace.write(tmp_path / "both/a.nxtrace")
    text = lines("why", write(tmp_path / "both", samples), "update")
    assert text[3:5] == [
        "it ran for 10.0 ms (usually 10.0 ms) and waited for 60.0 ms (usually 0), by 70 samples",
        "  above all it waited in draw > EnterCriticalSection [kernel32.dll] for 60.0 ms"]
    assert " ".join(text[-1].split()) == "1002 loader 70.0 ms 0 70.0 ms unpack > inflate [zlib.dll]"


def test_samples_name_the_line_that_ran_or_waited(tmp_path):
    image = build(tmp_path / "image", "loops.c", "-g", profile=True)
    marks = marked_lines(PROGRAMS / "loops.c")
    first, second, _ = (rva for rva, text in instructions(image, "three_loops") if "imul" in text)
    Trace().block("+job 10 - " * 3 + "+job 50 - +job 60 -").end().write(tmp_path / "a.nxtrace")
    samples = Samples(image=image, build_id=build_id(image)).run(f"app.exe@{first}", 45)
    samples.run(f"app.exe@{second}", 35).wait(f"app.exe@{first + 1};kernel32.dll!Sleep", 60)
    write(tmp_path, samples)
    assert [as_json("why", tmp_path, "job", "--call", call)["line"] for call in (4, 5)] == [
        f"loops.c:{max(marks[mark])}" for mark in ("second", "first")]


def test_a_call_that_never_ended_can_be_the_slowest(tmp_path):
    trace = Trace().block(f"+main {USUAL * 5} +update 1 +physics 300 mark")
    text = lines("why", write(tmp_path, trace), "update")
    assert text[0].startswith("call 6 of update took at least 301 ms")
    assert text[1].startswith("cause: physics took longer")


def test_a_real_slow_frame(tmp_path):
    program = tmp_path / "slow_frame.exe"
    tool("nxcc", "-O2", "-profile", Path(__file__).with_name("slow_frame.c"), "-o", program)
    wine(program, env={"NEXUS_PROFILE_DIR": tmp_path})
    text = lines("why", tmp_path, "frame", "--call", 51)
    assert any("tiny was called more often: 1,000,000 times, usually 1,000 times" in line
               for line in text[:5]), text


def test_the_queue_is_neither_running_nor_waiting(tmp_path):
    trace = Trace().block(f"+main {'+job 10 - ' * 5} +job 60 - -")
    samples = Samples(trace).run("main;job", 55).queue("main;job", 45).unplaced("[system]", 10)
    samples.queue("main", 110, thread=2)
    found = as_json("why", write(tmp_path, trace, samples), "job")
    assert [found[f"{state}_seconds"] for state in ("running", "waiting", "queued")] == \
        pytest.approx([0.015, 0, 0.045])
    assert found["samples"] in (5, 6)  # the one before can overlap by a rounding error
    assert [found["threads"][0][f"{state}_seconds"] for state in ("running", "queued")] == \
        pytest.approx([0, 0.06])
    assert "  above all it was ready to run, and had no processor" in lines("why", tmp_path, "job")
