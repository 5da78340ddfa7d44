"""a profiled build that is paused, against the plain build"""

from statistics import mean

from bench.kit.session import seconds
from bench.kit.workloads import BOX2D, LINK_ORDERS

TARGET = 1.02


def programs(bench):
    """`--workload cpp` picks Box2D, since the bundled C++ workload is not a real program."""
    return dict(("box2d", BOX2D) if name == "cpp" else (name, name)
                for name in bench.workloads("lua", "sqlite", "cpp"))


def builds(kind):
    return [f"{kind} {seed}" for seed in range(LINK_ORDERS)]


def prepare(bench):
    bench.prepare(programs(bench).values(), *builds("plain"), *builds("profiled"))


def against_plain(bench, label, env, mean_at_most=None, each_at_most=None):
    """Where the code lies changes a program's time by more than is being measured, so a figure is
    the mean over several link orders. Other work on the machine only ever adds time, so each order
    counts with its fastest run. Returns the profiled runs."""
    means, profiled_runs = [], []
    for name, workload in programs(bench).items():
        runs = bench.compare(*((workload, build) for build in builds("plain")),
                             *((workload, build, env) for build in builds("profiled")),
                             runs=max(1, bench.runs * 3 // 5))
        best = [min(seconds(kind)) for kind in runs]
        plain, profiled = best[:LINK_ORDERS], best[LINK_ORDERS:]
        means.append(mean(profiled) / mean(plain))
        bench.report(f"{name}: {label} / plain, mean of {LINK_ORDERS} link orders", means[-1], "x",
                     at_most=(each_at_most or {}).get(name))
        bench.report(f"{name}: slowest plain order / fastest", max(plain) / min(plain), "x")
        profiled_runs += sum(runs[LINK_ORDERS:], [])
    if means:
        bench.report(f"{label} / plain, mean of the workloads", mean(means), "x",
                     at_most=mean_at_most)
    return profiled_runs


def measure(bench):
    paused = against_plain(bench, "paused", {"NEXUS_PROFILE_START": "paused"}, TARGET)
    assert not any(run.trace_bytes for run in paused), "a paused run wrote a trace"
