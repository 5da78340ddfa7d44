"""Every heading has the elapsed time, the processor time and the true number of threads."""

import pytest

from harness.samples import FREQUENCY, Samples
from harness.traces import Trace
from reports import scenes
from reports.commands import as_json, imported, nxprof, table_lines
from reports.scenes import write_run

STOP = 0


def extent(*arguments):
    run = as_json("report", *arguments)["run"]
    return pytest.approx((run["threads"], run["elapsed_seconds"], run.get("processor_seconds")))


def starting(ms, **options):
    return Trace(start=ms, start_qpc=ms * FREQUENCY // 1000, session=ms + 1, **options)


@pytest.mark.parametrize("command", ["report", "tree", "report --sort self"])
def test_the_heading(command, game):
    name, *options = command.split()
    assert table_lines(name, game, *options)[0].endswith(
        " on 2 threads; 1.10 s elapsed, 1.10 s processor time")
    assert table_lines(name, game, *options, columns=70)[1] == (
        "1.10 s elapsed, 1.10 s processor time")


def test_without_samples_there_is_no_processor_time(editor):
    assert table_lines("report", editor)[0].endswith(" on 2 threads; 550 ms elapsed")
    assert extent(editor) == (2, 0.55, None)


def test_queued_time_is_no_processor_time(tmp_path):
    samples = Samples().run("app.exe!f", 200).hook("app.exe!f", 50).run("app.exe!f", 300, state=3)
    run = write_run(tmp_path, None, samples.end())
    assert extent(run) == (1, 0.55, 0.25)
    assert table_lines("report", run)[1].endswith("50.0 ms in the profiler, 300 ms queued")


def test_captures_of_one_thread_are_one_thread_and_pauses_are_no_time(tmp_path):
    for capture in range(20):
        starting(capture * 30).process(capture=capture + 1).block("+step 10 -").end(
            reason=STOP).write(tmp_path / f"{capture}.nxtrace")
    assert extent(tmp_path) == (1, 0.2, None)
    assert extent(tmp_path, "--from", "35ms", "--to", "95ms") == (1, 0.02, None)


def test_a_reused_id_is_another_thread(tmp_path):
    first = starting(0).process().block("+main 5 -")
    for number in 2, 3:
        first.thread(number, system_id=7).block("+task 5 -", thread=number).end_thread(number)
    first.end(reason=STOP).write(tmp_path / "1.nxtrace")
    starting(10).process(capture=2).block("+main 5 -").thread(2, system_id=7).block(
        "+task 5 -", thread=2).end().write(tmp_path / "2.nxtrace")
    assert extent(tmp_path) == (4, 0.01, None)


def test_repetitions_add_their_time_and_not_their_threads(tmp_path):
    for number in range(1, 6):
        trace = starting(number * 150, process=number).block("+main 100 -").end()
        samples = Samples(trace, process=number, session=number,
                          start_qpc=number * 150 * FREQUENCY // 1000).run("main", 100).end()
        write_run(tmp_path / f"repeat-{number}", trace, samples)
    assert extent(tmp_path) == (1, 0.5, 0.5)


def test_processes_that_overlap_count_once(tmp_path):
    for process, start, ms in (1, 0, 300), (2, 100, 100), (3, 250, 150):
        starting(start, process=process).block(f"+main {ms} -").end().write(
            tmp_path / f"{process}.nxtrace")
    assert extent(tmp_path) == (3, 0.4, None)
    assert extent(tmp_path, "--from", "210ms") == (2, 0.19, None)


def test_a_sampler_s_pauses_are_no_time(tmp_path):
    samples = Samples().run("app.exe!f", 100).pause(500).run("app.exe!f", 100)
    run = write_run(tmp_path, None, samples.end())
    assert extent(run) == (1, 0.2, 0.2)
    assert extent(run, "--from", "50ms", "--to", "620ms") == (1, 0.07, 0.07)


def test_count_mode_has_an_elapsed_time(tmp_path):
    trace = Trace(mode=scenes.COUNT_MODE).block("4 count:update")
    trace.times[1] = 700
    assert extent(write_run(tmp_path, trace.end())) == (1, 0.7, None)


def test_a_snapshot_lasts_as_long_as_its_window(tmp_path):
    trace = Trace(mode=2).process(window_start=900).thread(1, time=900).block("+step 100 -")
    assert extent(write_run(tmp_path, trace.end(reason=3))) == (1, 0.1, None)


def test_format_2_has_an_elapsed_time(tmp_path):
    for trace in scenes.FORMAT_2.glob("*.nxtrace"):
        report = as_json("report", imported(trace, tmp_path / f"{trace.stem}.db"))
        longest = max(row["max_seconds"] or 0 for row in report["procedures"])
        assert report["run"]["elapsed_seconds"] >= longest > 0


@pytest.mark.parametrize("start_up", ["__scrt_common_main_seh", "__tmainCRTStartup", None])
def test_start_up_code_is_not_blamed(start_up, tmp_path):
    caller = f"app.exe!{start_up}" if start_up else "app.exe@0x1200"
    samples = Samples().run(f"{caller};python.dll!eval", 150).run(f"{caller};c.dll!copy", 50)
    printed = nxprof("report", write_run(tmp_path, None, samples.end())).stdout
    assert "75.0% of the time is in python.dll" in printed and "called by" not in printed
