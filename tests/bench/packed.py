"""packed calls, the cache and windows of time, against T, the time of a totals-only import"""

import shutil
import subprocess
import time

from bench.importer import measure_growth, measure_import, measure_made_up
from bench.kit.results import ratios
from harness.tools import BIN, environment, run

PACKED = "-calls", "packed"
PREFIX_BYTES = 12_000_000
SCANS = {"nxp_call": "select count(*), sum(self_ticks), max(stack_id) from nxp_call",
         "v_nxp_calls": "select count(name), sum(self_seconds) from v_nxp_calls"}


def prepare(bench):
    bench.prepare(bench.workloads("lua"), "profiled")


def time_nxprof(cache, *words):
    start = time.monotonic()
    subprocess.run([BIN / "nxprof", *words], env=environment({"NEXUS_CACHE_DIR": cache}),
                   stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.monotonic() - start


def compare_commands(bench, trace):
    cache = bench.new_folder()

    def first_command():
        folder = bench.new_folder()
        seconds = time_nxprof(folder, "report", trace)
        shutil.rmtree(folder)
        return seconds

    time_nxprof(cache, "report", trace)
    middle = float(run(BIN / "nxprof", "sql", trace, "--format", "csv",
                       "select elapsed_seconds * 500 as ms from v_nxp_trace_summary",
                       env={"NEXUS_CACHE_DIR": cache}).stdout.split()[1])
    window = "--from", f"{middle}ms", "--to", f"{middle + 3}ms"
    kinds = {
        "packed import": (1.5, lambda: measure_import(bench, trace, *PACKED)[0]),
        "a first report": (None, first_command),
        "a second report": (0.1, lambda: time_nxprof(cache, "report", trace)),
        "a report of 3 ms": (0.1, lambda: time_nxprof(cache, "report", trace, *window)),
        "a timeline of 3 ms": (0.1, lambda: time_nxprof(
            cache, "export", trace, "--format", "chrome", "-o", cache / "out.json", *window)),
    }
    totals, *others = bench.interleave(lambda: measure_import(bench, trace, "-totals-only")[0],
                                       *(function for _, function in kinds.values()))
    bench.report("T", totals, "s")
    for (label, (most, _)), seconds in zip(kinds.items(), others):
        bench.report(f"{label} / T", ratios(seconds, totals), "x", at_most=most)
    run(BIN / "NexusProfilerImport", "import", cache / "db", trace, *PACKED)
    bench.report("packed database / trace", (cache / "db").stat().st_size / trace.stat().st_size,
                 "x", at_most=1.5)
    shutil.rmtree(cache)


def compare_scans(bench, trace):
    """On the trace's first 12 MB, since the rows of all of it take a minute to make."""
    folder = bench.new_folder()
    with trace.open("rb") as whole:
        (folder / "prefix.nxtrace").write_bytes(whole.read(PREFIX_BYTES))
    for storage in "packed", "rows":
        run(BIN / "NexusProfilerImport", "import", folder / storage, folder / "prefix.nxtrace",
            "-calls", storage)
    for name, text in SCANS.items():
        packed, rows = bench.interleave(
            *(lambda storage=storage: time_nxprof(folder, "sql", folder / storage, text)
              for storage in ("packed", "rows")))
        bench.report(f"a scan of {name}: packed / rows", ratios(packed, rows), "x", at_most=1)
    shutil.rmtree(folder)


def measure(bench):
    for name in bench.workloads("lua"):
        compare_commands(bench, bench.trace(name))
        compare_scans(bench, bench.trace(name))
    measure_growth(bench, "packed", 450, lambda millions: measure_made_up(bench, millions, *PACKED))
