"""every call streamed to disk, against two rdtsc reads; and the size of the trace"""

from bench.kit.session import seconds
from bench.kit.workloads import bundled

PAIRS = 10_000_000
MORE_RUNS = 2
FLOOR = bundled("two_rdtsc.c", PAIRS)


def prepare(bench):
    bench.prepare(bench.workloads(), "plain", "profiled")
    bench.prepare([FLOOR], "plain")


def measure(bench):
    """Other work on the machine only ever adds time, so this takes the fastest run of each kind."""
    for name in bench.workloads():
        calls = bench.calls(name)
        floor, plain, control, full = bench.compare(
            (FLOOR, "plain"), (name, "plain"), (name, "plain"), (name, "profiled"),
            runs=bench.runs * MORE_RUNS)
        best = min(seconds(plain))
        floor_ns = min(seconds(floor)) / PAIRS * 1e9
        added_ns = (min(seconds(full)) - best) / calls * 1e9
        bench.report(f"{name}: calls", calls / 1e6, "M")
        bench.report(f"{name}: plain build, best of {len(plain)}", best, "s")
        bench.report(f"{name}: plain / plain, as a control", min(seconds(control)) / best, "x")
        bench.report(f"{name}: profiled / plain", min(seconds(full)) / best, "x")
        bench.report(f"{name}: waiting for the writer", [run.stall_seconds for run in full], "s")
        bench.report(f"{name}: two rdtsc reads", floor_ns, "ns")
        bench.report(f"{name}: added time a call", added_ns, "ns")
        bench.report(f"{name}: added time / two rdtsc reads", added_ns / floor_ns, "x",
                     at_most=None if name == "cpp" else 1.2)
        bench.report(f"{name}: trace size a call", [run.trace_bytes / calls for run in full],
                     "bytes", at_most=3 if name in ("lua", "sqlite") else None)
