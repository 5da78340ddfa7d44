"""the HTML report's time against an import of the totals, its memory and its growth

Each report is made from a new copy of the trace, so that it has to import it.
"""

import shutil

from bench.importer import HELPERS, MILLION, measure_command, measure_import
from bench.kit.results import ratios
from harness.tools import BIN, run


def prepare(bench):
    bench.prepare(bench.workloads("lua"), "profiled")


def measure_page(bench, trace):
    """Its seconds, its peak memory in MiB, and its size in MB."""
    folder = bench.new_folder()
    report, copy = folder / "report.html", shutil.copy(trace, folder)
    measured = measure_command("env", f"XDG_CACHE_HOME={folder}", BIN / "nxprof", "html", copy,
                               "-o", report)
    size = report.stat().st_size / MILLION
    shutil.rmtree(folder)
    return *measured, size


def measure_made_up(bench, millions):
    trace = bench.new_folder() / "long.nxtrace"
    run(HELPERS / "long_trace", trace, millions * MILLION)
    seconds, peak, size = measure_page(bench, trace)
    trace.unlink()
    return seconds / millions, peak, size


def measure(bench):
    for name in bench.workloads("lua"):
        trace = bench.trace(name)
        totals, pages = bench.interleave(lambda: measure_import(bench, trace, "-totals-only")[0],
                                         lambda: measure_page(bench, trace))
        seconds, peaks, sizes = map(list, zip(*pages))
        bench.report(f"{name}: html, from the trace", seconds, "s")
        bench.report(f"{name}: html / -totals-only", ratios(seconds, totals), "x", at_most=3)
        bench.report(f"{name}: html, peak memory", peaks, "MiB", at_most=256)
        bench.report(f"{name}: the page", sizes, "MB", at_most=10)
    (short, _, _), (long, peak, size) = measure_made_up(bench, 45), measure_made_up(bench, 450)
    bench.report("html, 450 M calls: peak memory", peak, "MiB", at_most=256)
    bench.report("html, 450 M calls: the page", size, "MB", at_most=10)
    bench.report("html: time a call, over a tenth as many", long / short, "x", at_most=1.25)
