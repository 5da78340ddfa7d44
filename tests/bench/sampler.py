"""what the sampler costs a program, and what it does to traced durations"""

import functools
from statistics import median

from bench.kit.results import ratios
from bench.kit.session import seconds
from bench.kit.workloads import bundled
from harness.capture import import_traces
from harness.sampling import RUNNING, read_folder, watching

TARGETS = {"lua": 1.4, "sqlite": 1.4}
FIXED = bundled("fixed_calls.c")


def prepare(bench):
    bench.prepare(bench.workloads(*TARGETS), "plain", "profiled")
    bench.prepare([FIXED], "profiled")


def run_sampled(bench, workload, mode):
    """Returns the timed run, and the folder of its files."""
    folder = bench.new_folder()
    with watching(folder):
        timed = bench.run(workload, "profiled",
                          {"NEXUS_PROFILE_MODE": mode, "NEXUS_PROFILE_DIR": folder}, keep_in=folder)
    return timed, folder


def measure_cost(bench, name):
    plain, sampled = bench.interleave(functools.partial(bench.run, name, "plain"),
                                      functools.partial(run_sampled, bench, name, "count"))
    bench.report(f"{name}: count and samples / plain, best of {bench.runs}",
                 min(timed.seconds for timed, _ in sampled) / min(seconds(plain)), "x",
                 at_most=TARGETS[name])
    files = [read_folder(folder)[0] for _, folder in sampled]
    bench.report(f"{name}: samples, of 1,000 asked for",
                 [len(file.of(RUNNING)) / timed.seconds
                  for file, (timed, _) in zip(files, sampled)], "a s")
    bench.report(f"{name}: a hold",
                 [median(sample.hold for sample in file.of(RUNNING)) / file.header.frequency * 1e6
                  for file in files], "µs")


def mean_durations(bench, with_samples):
    if with_samples:
        folder = run_sampled(bench, FIXED, "full")[1]
    else:
        bench.run(FIXED, "profiled", keep_in=(folder := bench.new_folder()))
    return dict(import_traces(folder, "-totals-only").rows(
        "select name, inclusive_seconds / calls from v_nxp_hotspots"))


def measure(bench):
    for name in bench.workloads(*TARGETS):
        measure_cost(bench, name)

    sampled, alone = bench.interleave(*(functools.partial(mean_durations, bench, with_samples)
                                        for with_samples in (True, False)))
    for name in "works", "spins", "sleeps":
        changes = ratios([run[name] for run in sampled], [run[name] for run in alone])
        bench.report(f"a call that {name} 1 ms: sampled / not", changes, "x")
        bench.report(f"a call that {name} 1 ms: the difference", 100 * abs(median(changes) - 1),
                     "%", at_most=10)
