"""--from and --to give what a model of the events gives, on rows and on packed calls."""

import json
import random
import resource
from collections import Counter

import pytest

from harness.tools import tool
from harness.traces import Trace
from importer.kit import FIXTURES, SHIPPED, Database
from importer.samples import old_everything, random_blocks, random_trace

NO_BLOCKS = "delete from nxp_block_data; delete from nxp_block"  # as earlier releases left rows


def report(source, start, end, *options):
    """The ticks are milliseconds."""
    result = tool("nxprof", "report", source, "--from", f"{start}ms", "--to", f"{end}ms",
                  "--format", "json", *options)
    return json.loads(result.stdout)


def ticks(answer, *fields):
    return {row["name"]: tuple(round((row[field] or 0) * (1000 if "seconds" in field else 1))
                               for field in fields) for row in answer["procedures"]}


def scene(seed, pauses):
    """A trace whose threads take turns, and each call as (name, start, end or None, stretches).
    A stretch is (from, to, whether the call was on top)."""
    trace, calls, now = Trace().block("mark"), [], 0
    running, stacks = {1: 1, 2: 2, 3: 3}, {fiber: [] for fiber in range(1, 6)}
    for thread, events in random_blocks(seed, 40, *((3, 5) if pauses else (1, 2))):
        words, start = [], now
        for value, word in events:
            kind, _, name = word.partition(":")
            stack = stacks[running[thread]]
            if (kind in ("count", "orphan") or kind[0] == "-" and not stack
                    or not pauses and kind in ("stall", "switch", "end", "drop")):
                kind = word = "mark"
            for call in stack if kind not in ("stall", "switch") else []:
                call[3].append((now, now + value, call is stack[-1]))
            now += value
            if kind == "switch":
                running[thread] = int(name)
            elif kind in ("end", "drop"):
                word = f"drop:{name}"  # a fiber that has ended never runs again
                stack.clear()
            elif kind[0] == "+":
                stack.append([kind[1:], now, None, []])
                calls.append(stack[-1])
            elif kind[0] == "-":
                stack[-1][2], word = now, f"-:{stack[-1][0]}"
                stack.pop()
            words.append(f"{value} {word}")
        trace.block(" ".join(words), thread, time=start)
    return trace.end(), calls


def model(calls, start, end):
    count, own, left_open, spans = Counter(), Counter(), Counter(), {}
    for name, entered, left, stretches in calls:
        cut = [(max(a, start), min(b, end), top) for a, b, top in stretches
               if b > start and a < end]
        (left_open if left is None else own)[name] += sum(b - a for a, b, top in cut if top)
        if left is not None and entered < end and (left > start or entered >= start):
            count[name] += 1
            spans.setdefault(name, set()).update((a, b) for a, b, _ in cut)
    return {name: (count[name], own[name], sum(b - a for a, b in spans.get(name, ())),
                   left_open[name]) for name in {*count, *+left_open}}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("storage", ["packed", "rows", "bare rows"])
def test_a_window_is_the_models(db, seed, storage):
    trace, calls = scene(seed, pauses=storage != "bare rows")
    db.load(trace, "-calls", storage.split()[-1], program=SHIPPED)
    if storage == "bare rows":
        db.change(NO_BLOCKS)
    rng, last = random.Random(seed), db.value("select last_timestamp from nxp_trace")
    moments = [rng.randrange(last) for _ in range(4)] + [rng.choice(calls)[1] for _ in range(4)]
    for start, end in (0, last + 1), *(sorted(rng.sample(moments, 2)) for _ in range(6)):
        end += start == end
        found = ticks(report(db.path, start, end), "calls", "self_seconds", "inclusive_seconds",
                      "open_self_seconds")
        assert {name: row for name, row in found.items() if any(row)} == model(calls, start, end)


@pytest.mark.parametrize("seed", range(3))
def test_a_window_over_all_of_a_run_changes_nothing(db, seed):
    db.load(random_trace(seed, 40).end(), program=SHIPPED)
    fields = "self_seconds", "inclusive_seconds", "open_self_seconds", "unwind_returns"
    whole = json.loads(tool("nxprof", "report", db.path, "--format", "json").stdout)
    assert ticks(report(db.path, 0, 10**10), *fields) == ticks(whole, *fields)


PHASES = "+main 10 +load 30 stall 20 - +draw 5 - +draw 50 - 15 -"


def test_times_are_cut_and_durations_stay_whole(tmp_path):
    path = Trace().block(PHASES).end().write(tmp_path / "a.nxtrace")
    assert ticks(report(path, 20, 70), "calls", "self_seconds", "inclusive_seconds",
                 "max_seconds") == {"main": (1, 0, 30, 100), "load": (1, 20, 20, 20),
                                    "draw": (2, 10, 10, 50)}


def test_bare_rows_say_that_they_cannot_place_a_stall(db):
    db.load(Trace().block(PHASES).end()).change(NO_BLOCKS)
    before = db.path.read_bytes()
    assert "window_edges" in [note["kind"] for note in report(db.path, 20, 70)["run"]["notes"]]
    assert db.path.read_bytes() == before


def test_bare_rows_gain_no_blocks_as_their_trace_grows(db):
    trace = Trace().block("+main +a 10 -")
    db.load(trace).change(NO_BLOCKS)
    db.load(trace.block("+a 10 - -:main").end())
    assert ticks(report(db.path, 5, 15), "calls", "self_seconds")["a"] == (2, 10)


def test_a_window_takes_linear_processor_time_in_the_traces(tmp_path):
    def seconds(traces):
        folder = tmp_path / str(traces)
        for number in range(traces):
            Trace(session=number + 1, start_qpc=10_000 * number).block("+step 1 -").end().write(
                folder / f"{number}.nxtrace")
        database = Database(tmp_path / f"{traces}.sqlite").load(folder, program=SHIPPED)
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        assert ticks(report(database.path, 1, 10**6), "calls")["step"] == (traces - 1,)
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before

    assert seconds(800) < 7 * seconds(200)  # linear work gives at most 4


def test_calls_that_were_only_counted_are_disclosed(tmp_path):
    trace = Trace(mode=1).block("+main +tiny 1 - 9 mark").counting("tiny", time=10)
    path = trace.block("500 count:tiny 20 -").end().write(tmp_path / "a.nxtrace")
    answer = report(path, 0, 20)
    assert "500 calls" in next(note["text"] for note in answer["run"]["notes"]
                               if note["kind"] == "not_in_window")
    assert [row["max_seconds"] for row in answer["procedures"] if row["name"] == "tiny"] == [None]


def test_a_schema_1_database_has_windows_too():
    whole = tool("nxprof", "report", FIXTURES / "schema1.sqlite", "--run", "full.nxtrace",
                 "--format", "json").stdout
    assert report(FIXTURES / "schema1.sqlite", 0, 10**6, "--run", "full.nxtrace")[
        "procedures"][0]["self_seconds"] == json.loads(whole)["procedures"][0]["self_seconds"]


@pytest.mark.parametrize("trace, options, window, status, says", [
    (Trace().block(PHASES), ["-totals-only"], "1ms", 1, "-calls packed"),
    (old_everything(), [], "1ms", 1, "format 2"),
    (Trace(mode=3).block("5 count:a"), [], "1ms", 1, "only counts"),
    (Trace().block(PHASES), [], "soon", 2, "needs a time"),
    (Trace().block(PHASES), [], "0", 2, "before --to")])
def test_a_window_that_cannot_be_had_is_refused(db, trace, options, window, status, says):
    db.load(trace, *options, program=SHIPPED)
    assert says in tool("nxprof", "report", db.path, "--to", window, status=status).stderr
