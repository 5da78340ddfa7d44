"""what recording allocations costs, against heaptrack on a native build

Both sides' cost is their elapsed time over that of the same build without recording, for each
allocation and its free. Ours runs in auto mode. Threads are compared by processor time, the
writer's included, since there may be fewer processors than threads.
"""
import dataclasses
import re
import shutil

from bench import first_run
from bench.importer import MILLION, measure_import
from bench.kit.results import ratios
from bench.kit.session import added_ns, read_run, seconds
from bench.kit.workloads import WORKLOADS, bundled
from harness.capture import import_traces, traces_in
from harness.tools import run

OFF = {"NEXUS_PROFILE_MODE": "auto"}
ON = {**OFF, "NEXUS_PROFILE_HEAP": "on"}
ALLOCATING = bundled("allocating.c")
CHURN = 4 * MILLION


def allocating(threads, allocations):
    return dataclasses.replace(ALLOCATING, arguments=(threads, allocations // threads))


def chosen(bench):
    programs = {"lua": ("lua", WORKLOADS["lua"]),
                "cpp": ("yaml-cpp", first_run.YAML)}
    return dict(programs[name] for name in bench.workloads(*programs))


def prepare(bench):
    bench.prepare(chosen(bench).values(), "profiled", "linux")
    bench.prepare([ALLOCATING], "plain", "profiled")


def heaptrack_ns(bench, workload):
    folder = bench.new_folder()
    plain = bench.run(workload, "linux")
    result = run("heaptrack", bench.image(workload, "linux"), *workload.arguments, cwd=folder)
    shutil.rmtree(folder)
    count = int(re.search(r"^\s*allocations:\s*(\d+)", result.stderr, re.MULTILINE)[1])
    return added_ns([read_run(workload, result)], [plain], count)[0]


def measure_workload(bench, name, workload):
    folder = bench.new_folder()
    # Auto mode times another number of calls in each run, and count mode none.
    bare, whole = (bench.run(workload, "profiled", {**env, "NEXUS_PROFILE_MODE": "count"}, keep_in)
                   for env, keep_in in ((OFF, None), (ON, folder)))
    count = import_traces(folder, "-totals-only").value("sum(allocations) from nxp_heap_site")
    off, on, theirs = bench.interleave(lambda: bench.run(workload, "profiled", OFF),
                                       lambda: bench.run(workload, "profiled", ON),
                                       lambda: heaptrack_ns(bench, workload))
    ours = added_ns(on, off, count)
    bench.report(f"{name}: added for each of {count:,} allocations", ours, "ns")
    bench.report(f"{name}: the same by heaptrack", theirs, "ns")
    bench.report(f"{name}: ours / heaptrack's", ratios(ours, theirs), "x", at_most=0.33)
    bench.report(f"{name}: file for an allocation and its free",
                 (whole.trace_bytes - bare.trace_bytes) / count, "bytes", at_most=8)
    bench.report(f"{name}: import, with calls, symbols and start-up",
                 count / MILLION / measure_import(bench, folder)[0], "M/s")


def measure_threads(bench):
    kinds = [(allocating(threads, CHURN), "profiled", env)
             for threads in (1, 8) for env in (OFF, ON)]
    runs = bench.compare(*kinds)
    one, eight = ([(slow.cpu_seconds - fast.cpu_seconds) / CHURN * 1e9 for fast, slow in zip(*pair)]
                  for pair in (runs[:2], runs[2:]))
    bench.report("1 thread: processor time added for each", one, "ns")
    bench.report("8 threads / 1 thread", ratios(eight, one), "x", at_most=1.3)


def measure_unrecorded(bench):
    """The run is long, so that closing its trace does not show."""
    workload = allocating(1, 6 * CHURN)
    plain, profiled = bench.compare((workload, "plain"), (workload, "profiled", OFF))
    bench.report("without --heap / the plain build", ratios(seconds(profiled), seconds(plain)), "x",
                 at_most=1.03)


def measure_long_import(bench, millions):
    """Returns its peak memory, or that of the symbolizer that it starts if that is more."""
    folder = bench.new_folder()
    bench.run(allocating(2, millions * MILLION), "profiled", ON, keep_in=folder)
    elapsed, peak = measure_import(bench, traces_in(folder)[0], "-totals-only")
    shutil.rmtree(folder)
    bench.report(f"import of {millions} M allocations", millions / elapsed, "M/s", at_least=5)
    bench.report(f"import of {millions} M allocations: peak memory", peak, "MiB")
    return peak


def measure(bench):
    for name, workload in chosen(bench).items():
        measure_workload(bench, name, workload)
    measure_threads(bench)
    measure_unrecorded(bench)
    short, long = (measure_long_import(bench, millions) for millions in (10, 100))
    bench.report("import's memory, 100 M / 10 M", long / short, "x", at_most=1.5)
