"""what holds do to traced durations"""

import functools
from statistics import median

from bench.kit.results import ratios
from bench.kit.workloads import bundled
from harness.capture import import_traces
from harness.sampling import watching

FIXED = bundled("fixed_calls.c")


def prepare(bench):
    bench.prepare([FIXED], "profiled")


def run_sampled(bench, workload, mode):
    """Returns the timed run, and the folder of its files."""
    folder = bench.new_folder()
    with watching(folder):
        timed = bench.run(workload, "profiled",
                          {"NEXUS_PROFILE_MODE": mode, "NEXUS_PROFILE_DIR": folder}, keep_in=folder)
    return timed, folder


def mean_durations(bench, with_samples):
    if with_samples:
        folder = run_sampled(bench, FIXED, "full")[1]
    else:
        bench.run(FIXED, "profiled", keep_in=(folder := bench.new_folder()))
    return dict(import_traces(folder, "-totals-only").rows(
        "select name, inclusive_seconds / calls from v_nxp_hotspots"))


def measure(bench):
    sampled, alone = bench.interleave(*(functools.partial(mean_durations, bench, with_samples)
                                        for with_samples in (True, False)))
    for name in "works", "spins", "sleeps":
        changes = ratios([run[name] for run in sampled], [run[name] for run in alone])
        bench.report(f"a call that {name} 1 ms: sampled / not", changes, "x")
        bench.report(f"a call that {name} 1 ms: the difference", 100 * abs(median(changes) - 1),
                     "%", at_most=10)
