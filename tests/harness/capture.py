"""Runs a profiled program, imports its traces, and checks what must hold of every capture."""

import re
import sqlite3
from collections import Counter
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

from harness import tree
from harness.sampling import watching
from harness.tools import query, tool, wine

TIMEOUT_S = 120

# Wine swallows an exception in a TLS callback or DllMain, which on Windows ends the process. With
# this it at least prints each one.
SHOW_EXCEPTIONS = {"WINEDEBUG": "-all,trace+seh"}
GCC_CLEANUP = "21474343"
SINGLE_STEP = "80000004"

# Stacks whose self time and children do not add up to their inclusive time. If there are none, the
# self times under each root add up to the root's. Snapshots that overlap share their frames, so a
# single one of them need not add up.
UNBALANCED_STACKS = """
    select s.id from nxp_stack s
    left join nxp_stack c on c.trace_id = s.trace_id and c.parent_id = s.id
    where s.id not in (select stack_id from nxp_open_frame)
        and (select count(window_timestamp) from nxp_trace) <= 1
    group by s.id
    having s.untimed_calls + total(c.untimed_calls) = 0
        and s.inclusive_ticks != s.self_ticks + total(c.inclusive_ticks)"""

# The edges and the totals, each as stored and as the stacks imply them.
STACK_EDGES = """
    select s.trace_id, p.source_procedure_id, s.source_procedure_id, sum(s.calls)
    from nxp_stack s join nxp_stack p on p.id = s.parent_id where s.calls > 0 group by 1, 2, 3"""
EDGES = "select trace_id, caller_procedure_id, callee_procedure_id, calls from nxp_call_edge"
STACK_TOTALS = """
    select trace_id, source_procedure_id, sum(calls), sum(unwind_returns), sum(self_ticks)
    from nxp_stack where calls > 0 group by 1, 2"""
TOTALS = """
    select trace_id, source_procedure_id, calls - counted_calls, unwind_returns, self_ticks
    from nxp_procedure_total where calls > counted_calls"""


@dataclass(frozen=True)
class Profile:
    database: Path

    def rows(self, sql, *parameters):
        return query(self.database, sql, *parameters)

    def value(self, expression):
        """An SQL expression. It may use calls, self and inclusive (in seconds) of a procedure's
        name, thread_calls of a thread's, and the totals events() and lost()."""
        def lookup(sql):
            return lambda *name: self.rows(sql, *name)[0][0]

        hotspot = "select total({}) from v_nxp_hotspots where name = ?1 or name glob ?1 || '(*'"
        with closing(sqlite3.connect(self.database)) as connection:
            for name, sql in {
                "lost": "select total(total_lost_events) from nxp_trace",
                "events": "select total(2 * call_count - unmatched_calls + open_frames)"
                          " from v_nxp_trace_summary",
                "calls": hotspot.format("calls"),
                "self": hotspot.format("self_seconds"),
                "inclusive": hotspot.format("inclusive_seconds"),
                "thread_calls": "select total(calls) from v_nxp_threads where thread_name = ?",
            }.items():
                connection.create_function(name, -1, lookup(sql))
            return connection.execute(f"select {expression}").fetchone()[0]

    def check_tree(self, text, **options):
        tree.check(text, tree.measure(self.database, **options))

    def check_sums(self):
        assert not self.rows(UNBALANCED_STACKS), "self times do not add up to inclusive times"
        assert not self.rows("select 1 from nxp_stack where min(self_ticks, inclusive_ticks) < 0")
        assert sorted(self.rows(STACK_EDGES)) == sorted(self.rows(EDGES)), "edges and stacks differ"
        assert sorted(self.rows(STACK_TOTALS)) == sorted(self.rows(TOTALS)), "totals differ"

    def check_health(self, complete=True, lossy=False, issues=(), may_have_issues=()):
        """Exactly the expected endings, losses and kinds of issue, and sums that agree."""
        endings = {row[0] for row in self.rows("select complete from nxp_trace")}
        assert endings == {int(complete)}, f"nxp_trace.complete has {endings}"
        lost = self.value("max(lost(), (select total(lost_event_count) from nxp_trace_gap))")
        assert (lost > 0) == lossy, f"{lost} events were lost"
        found = dict(self.rows("select issue_kind, details from nxp_import_issue"))
        assert set(found) - set(may_have_issues) == set(issues), f"the import issues are {found}"
        self.check_sums()


def traces_in(folder):
    """In the order of their capture, for each process."""
    return sorted(folder.glob("*.nxtrace"),
                  key=lambda path: [int(number) for number in path.stem.split("-")[2:]])


def import_traces(path, *flags):
    """Imports a trace or a folder into a new database beside it."""
    database = path.with_name(f"{path.name}.sqlite")
    tool("NexusProfilerImport", "import", database, path, *flags)
    return Profile(database)


def messages(result):
    """What the runtime printed."""
    return [line for line in result.stderr.splitlines() if line.startswith("nxprof: ")]


def own_errors(result):
    """Standard error without the runtime's lines, and Wine's, which differ from run to run."""
    return [line for line in result.stderr.splitlines()
            if not line.startswith(("nxprof: ", "wine: ", "wine client error:"))]


def take_exceptions(result):
    """Removes Wine's log from standard error, and counts the exceptions in it by their codes."""
    codes = Counter(re.findall(r":seh:dispatch_exception code=(\w+)", result.stderr))
    result.stderr = re.sub(r"[0-9a-f]{4,}:trace:seh:.*\n?", "", result.stderr)
    del codes[SINGLE_STEP]  # a program that steps through a call also steps through its hooks
    del codes[GCC_CLEANUP]  # a step of an exception that is counted already; zones add cleanups
    return codes


def run_both(program, folder, *arguments, status=0, env=None, sampled=False):
    """Runs the plain build, then the profiled one in the new `folder`, and compares them."""
    folder.mkdir(parents=True)
    env = {**SHOW_EXCEPTIONS, **(env or {})}
    options = dict(cwd=folder, status=status, timeout=TIMEOUT_S)
    plain = wine(program.plain, *arguments, env=env, **options)
    assert not traces_in(folder), "the plain build wrote a trace"
    if sampled:
        env["NEXUS_PROFILE_DIR"] = folder
    with watching(folder) if sampled else nullcontext() as sampler:
        profiled = wine(program.profiled, *arguments, env=env, **options)
    assert not sampled or "process id=" in sampler.output(), "the sampler missed the program"
    more = take_exceptions(profiled) - take_exceptions(plain)
    assert not more, f"only the profiled build had these exceptions: {dict(more)}"
    assert profiled.stdout == plain.stdout, f"{profiled.stdout}\nis not\n{plain.stdout}"
    assert own_errors(profiled) == own_errors(plain), f"{profiled.stderr}\nis not\n{plain.stderr}"
    return profiled
