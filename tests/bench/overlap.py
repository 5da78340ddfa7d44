"""how far sampled running time agrees with perf on the plain Win64 build, from 0 to 1

The score is the sum, over functions, of the smaller of the two shares. All time outside the image
(the C library and Wine) is one bucket. One run gives too few samples under Wine, so each
score pools the runs of a fixed time, sampled as `nxprof record` does by default.
"""

import bisect
import dataclasses
import functools
import time
from collections import Counter

from bench.kit.workloads import BOX2D, WORKLOADS
from harness.capture import import_traces, traces_in
from harness.sampling import watching
from harness.tools import run

PERF_RECORD = ["perf", "record", "-q", "-e", "cpu-clock:u", "-F", "4000", "-o", "perf.data", "--"]
PREFERRED_BASE = 0x140000000
TARGETS = {"count": 0.90, "auto": 0.88, "full": 0.83}
SECONDS = {"perf": 3, "count": 13, "auto": 11, "full": 17}


def chosen(bench):
    """`--workload cpp` picks Box2D, since the bundled C++ workload is not a real program."""
    thrice = "-e", f"for _ = 1, 3 do dofile([[{WORKLOADS['lua'].arguments[0]}]]) end"
    programs = {"lua": ("lua", dataclasses.replace(WORKLOADS["lua"], arguments=thrice)),
                "sqlite": ("sqlite", WORKLOADS["sqlite"]),
                "cpp": ("box2d", BOX2D)}
    return dict(programs[name] for name in bench.workloads(*programs))


def prepare(bench):
    bench.prepare(chosen(bench).values(), "plain", "profiled")


@functools.cache
def code_symbols(image):
    """Sorted (address, name). Any symbol ends the one before it."""
    rows = (line.split() for line in run("llvm-nm-19", "-n", image).stdout.splitlines())
    return [(int(row[0], 16), row[2]) for row in rows if len(row) == 3 and row[2][0] != "."]


def perf_samples(bench, workload):
    """The samples in each symbol, and under None those outside the image. Wine's start and end,
    which lie outside the first and the last sample in the image, are left out."""
    folder = bench.new_folder()
    timed = bench.run(workload, "plain", keep_in=folder, under=PERF_RECORD)
    symbols = code_symbols(bench.image(workload, "plain"))
    starts = [address - PREFERRED_BASE + int(timed.image_base) for address, _ in symbols]
    places = (bisect.bisect_right(starts, int(word, 16))
              for word in run("perf", "script", "-F", "ip", cwd=folder).stdout.split())
    names = [symbols[after - 1][1] if 0 < after < len(symbols) else None for after in places]
    inside = [index for index, name in enumerate(names) if name]
    assert len(inside) > 100, "perf took too few samples in the program"
    return Counter(names[inside[0]:inside[-1] + 1])


def repeat_for(seconds, run_once):
    end, results = time.monotonic() + seconds, [run_once()]
    while time.monotonic() < end:
        results.append(run_once())
    return results


def perf(bench, workload):
    return sum(repeat_for(SECONDS["perf"], lambda: perf_samples(bench, workload)), Counter())


def sampled(bench, workload, mode):
    """The same in seconds, and how many samples. The image names them, so the traces can go."""
    folder, image, seconds = bench.new_folder(), bench.image(workload, "profiled"), Counter()

    def run_once():
        bench.run(workload, "profiled", {"NEXUS_PROFILE_MODE": mode, "NEXUS_PROFILE_DIR": folder},
                  keep_in=folder)
        for trace in traces_in(folder):
            trace.unlink()

    with watching(folder):
        repeat_for(SECONDS[mode], run_once)
    rows = import_traces(folder).rows("""select coalesce(linkage_name, name), module_name,
        running_seconds, samples from v_nxp_sampled_hotspots""")
    for symbol, module, running, _ in rows:
        seconds[symbol if module == image.name else None] += running
    return seconds, sum(row[-1] for row in rows)


def overlap(left, right):
    left_total, right_total = left.total(), right.total()
    return sum(min(left[name] / left_total, right[name] / right_total) for name in left)


def measure(bench):
    for name, workload in chosen(bench).items():
        before = perf(bench, workload)
        modes = {mode: sampled(bench, workload, mode) for mode in TARGETS}
        after = perf(bench, workload)
        truth = before + after
        bench.report(f"{name}: outside the image, by perf", 100 * truth[None] / truth.total(), "%")
        bench.report(f"{name}: perf against itself", overlap(before, after))
        for mode, (seconds, samples) in modes.items():
            bench.report(f"{name}: {mode}, from {samples} samples", overlap(truth, seconds),
                         at_least=TARGETS[mode])
