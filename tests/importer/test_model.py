"""Compares random traces with a slow and obvious model, which charges every tick as it passes."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

import pytest

from importer.samples import random_blocks, random_trace


@dataclass
class Call:
    path: tuple
    start: int
    own: int = 0
    slices: list = field(default_factory=list)  # (serial number, ticks) while it was on the stack
    way: str = ""
    thread: int = 0

    @property
    def ticks(self):
        return sum(ticks for _, ticks in self.slices)


def model(blocks):
    """The completed calls in order, the open frames, and the counted calls."""
    stacks, running, times = defaultdict(list), {}, Counter()
    done, left, counted, serial = [], [], 0, 0
    for thread, events in blocks:
        for ticks, word in events:
            kind, _, name = word.partition(":")
            stack, serial = stacks[running.get(thread, thread)], serial + 1
            times[thread] += 0 if kind == "count" else ticks
            if stack and kind not in ("stall", "switch", "count", "-abandon"):
                stack[-1].own += ticks
                for call in stack:
                    call.slices.append((serial, ticks))
            if kind[0] == "+":
                stack.append(Call((stack[-1].path if stack else ()) + (kind[1:],), times[thread]))
            elif kind[0] == "-":
                done.append(stack.pop())
                done[-1].way, done[-1].thread = kind, thread
            elif kind == "switch":
                running[thread] = int(name)
            elif kind == "count":
                counted += ticks
            elif kind in ("end", "drop"):
                left += stacks.pop(int(name))
    return done, left + [call for stack in stacks.values() for call in stack], counted


def grouped(calls, key, summary):
    groups = defaultdict(list)
    for call in calls:
        groups[key(call)].append(call)
    return {name: summary(group) for name, group in groups.items() if name}


def once(calls):
    return sum(ticks for _, ticks in {piece for call in calls for piece in call.slices})


def own(calls):
    return sum(call.own for call in calls)


def timed(calls):
    return [call.ticks for call in calls if call.way != "-abandon"]


@pytest.mark.parametrize("seed", range(6))
def test_every_total_is_the_models(db, seed):
    done, left, counted = model(random_blocks(seed, 150))
    db.load(random_trace(seed, 150).end())
    assert db.rows("""
        select name, start_timestamp, inclusive_ticks, self_ticks, depth, source_thread_id
        from nxp_call c join nxp_procedure using (trace_id, source_procedure_id)
        where c.flags < 2 order by c.id""") == [
        (c.path[-1], c.start, *(timed([c]) or [None]), c.own, len(c.path) - 1, c.thread)
        for c in done]
    assert db.by_name("normal_returns + unwind_returns, normal_returns, inclusive_ticks, "
                      "self_ticks, min_ticks, max_ticks") == grouped(
        done, lambda c: c.path[-1],
        lambda g: (len(g), sum(c.way == "-" for c in g), once(g), own(g), min(timed(g)),
                   None if g[0].path[-1] == "a" else max(timed(g))))  # some of a's were counted
    assert db.edges("calls, timed_calls, inclusive_ticks") == grouped(
        done, lambda c: len(c.path) > 1 and ">".join(c.path[-2:]),
        lambda g: (len(g), len(timed(g)), once(g)))
    assert db.by_name("calls, round(inclusive_seconds * 1000), round(self_seconds * 1000)",
                      "v_nxp_stacks where calls", "path") == grouped(
        done, lambda c: ";".join(c.path), lambda g: (len(g), once(g), own(g)))
    assert db.by_name("round(self_seconds * 1000)", "v_nxp_thread_totals",
                      "name || (system_thread_id - 1000)") == grouped(
        done, lambda c: f"{c.path[-1]}{c.thread}", own)
    assert db.by_name(
        "x.calls, x.self_ticks", "nxp_thread_stack_total x join v_nxp_stacks using (stack_id)"
        " join nxp_thread t on t.id = thread_id", "path || source_thread_id") == grouped(
        done, lambda c: f"{';'.join(c.path)}{c.thread}", lambda g: (len(g), own(g)))
    assert sorted(db.rows("select path, start_timestamp, self_ticks from nxp_open_frame"
                          " join v_nxp_stacks using (stack_id)")) == sorted(
        (";".join(c.path), c.start, c.own) for c in left)
    assert db.value("select sum(counted_calls) from nxp_procedure_total") == counted
    for name, slowest in grouped(done, lambda c: c.path[-1], timed).items():
        assert db.rows("select round(inclusive_seconds * 1000) from v_nxp_slow_calls"
                       " where name = ? order by 1", name) == [(n,) for n in sorted(slowest)[-10:]]


def test_totals_only_keeps_all_but_the_calls(db, other):
    trace = random_trace(7, 100).end()
    differences = ("nxp_call", "nxp_block", "nxp_block_data", "has_calls", "first_call_id",
                   "last_call_id")
    assert db.load(trace).dump(differences) == other.load(trace, "-totals-only").dump(differences)
    facts = "select has_calls, last_call_id, (select count(*) from nxp_call) from nxp_trace"
    calls = db.value("select timed_calls + unmatched_calls + (select sum(untimed_calls)"
                     " from nxp_stack) from v_nxp_trace_summary")
    assert (db.row(facts), other.row(facts)) == ((1, calls, calls), (0, None, 0))
