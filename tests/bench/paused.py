"""a profiled build that is paused, against the plain build"""

from bench.kit.session import seconds

TARGETS = {"lua": 1.02, "sqlite": 1.02}
MORE_RUNS = 6  # two runs can differ by a fifth, and the target is a fiftieth


def prepare(bench):
    bench.prepare(bench.workloads(), "plain", "profiled")


def against_plain(bench, name, label, env, at_most, runs):
    """Other work on the machine only ever adds time, so this compares the fastest run of each kind.
    The plain build also runs against itself, which shows how small a difference means anything."""
    plain, control, profiled = bench.compare((name, "plain"), (name, "plain"),
                                             (name, "profiled", env), runs=runs)
    best = min(seconds(plain))
    bench.report(f"{name}: {label} / plain, best of {runs}", min(seconds(profiled)) / best, "x",
                 at_most=at_most)
    bench.report(f"{name}: plain / plain, as a control", min(seconds(control)) / best, "x")
    return profiled


def measure(bench):
    for name in bench.workloads():
        runs = bench.runs * (MORE_RUNS if name in TARGETS else 1)
        paused = against_plain(bench, name, "paused", {"NEXUS_PROFILE_START": "paused"},
                               TARGETS.get(name), runs)
        assert not any(run.trace_bytes for run in paused), "a paused run wrote a trace"
