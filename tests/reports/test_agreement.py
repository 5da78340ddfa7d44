"""The report says when samples and hooks contradict each other, and only then."""

import random

import pytest

from harness.samples import Samples
from harness.traces import Trace
from reports.commands import notes, nxprof
from reports.scenes import AUTO_MODE, write_run

EQUAL = "+main +first 500 - +second 500 - -"
PROFILER, QUEUED = 2, 3


def make(folder, events, taken, **options):
    """`taken` has (stack, samples) or (stack, samples, state)."""
    trace = Trace(**options).block(events)
    samples = Samples(trace)
    for stack, count, *state in taken:
        samples.run(stack, count, state=state[0] if state else 0)
    return write_run(folder, trace.end(), samples.end())


@pytest.mark.parametrize("taken, text", [
    ([("main;first", 190), ("main;second", 810)], "on 2 procedures"),
    ([("main;first", 190), ("main;second", 500), ("main", 310)],
     "first has 190 ms sampled and 500 ms traced"),
    ([("main;first;c.dll!f", 700), ("main;second;first", 100), ("main;second", 200)],
     "first has 800 ms sampled and 500 ms traced")])
def test_a_contradiction_is_told(taken, text, tmp_path):
    run = make(tmp_path, EQUAL, taken)
    assert text in notes(run)["times_disagree"]["text"]
    assert "warning: samples and hooks disagree" in nxprof("report", run).stderr


SOUND = {
    "waits": (EQUAL, [("main;first", 100), ("main;first;c.dll!Sleep", 400, 1),
                      ("main;second", 500)], {}),
    "the queue": (EQUAL, [("main;first", 100), ("main;second", 400, QUEUED),
                          ("main;second", 500)], {}),
    "hooks": (EQUAL, [("main;first", 100), ("main", 400, PROFILER), ("main;second", 500)], {}),
    "recursion": ("+f 250 +f 250 +f 500 - - -", [("f", 250), ("f;f", 250), ("f;f;f", 500)], {}),
    "a tail call": ("+main +f 10 +g 990 - - -", [("main;f", 10), ("main;g", 990)], {}),
    "tail calls into a library": ("+main +f +g 1000 - - -", [("main;c.dll!qsort", 1000)], {}),
    "a tail call of a counted one": ("+main +f 9 count:g 1000 - -", [("main;g", 1000)],
                                     {"mode": AUTO_MODE}),
    "counted calls": ("+main +f 1 - 99 count:f 999 -", [("main;f", 1000)], {"mode": AUTO_MODE}),
    "an open call": ("+main +f 10 - +f 990 mark", [("main;f", 1000)], {}),
    "a start inside it": ("mark +f 10 - 990 mark", [("f", 1000)], {"start_reason": 1}),
}


@pytest.mark.parametrize("case", SOUND)
def test_no_false_alarm(case, tmp_path):
    events, taken, options = SOUND[case]
    assert "times_disagree" not in notes(make(tmp_path, events, taken, **options))


def test_chance_raises_no_alarm(tmp_path):
    generator = random.Random(1)
    costs = {f"f{rank}": 1000 // rank for rank in range(1, 60)}
    for trial in range(10):
        drawn = generator.choices(list(costs), list(costs.values()), k=sum(costs.values()))
        assert "times_disagree" not in notes(make(
            tmp_path / str(trial), " ".join(f"+{name} {ms} -" for name, ms in costs.items()),
            [(name, drawn.count(name)) for name in costs]))
