"""what one `nxprof record` with no option gives and costs, from each source of samples

Agreement is the sum, over functions, of the smaller of two shares: the run's, and that of perf on
the plain build, kernel time included. All time outside the image is one bucket.
"""

import bisect
import dataclasses
import functools
import time
from collections import Counter

from bench.kit.results import ratios
from bench.kit.workloads import PROGRAMS, WORKLOADS, Workload, bundled
from harness import projects
from harness.recording import Recording, kernel_refusal
from harness.tools import run

PERF_RECORD = ["perf", "record", "-q", "-e", "cpu-clock", "-F", "4000", "--user-regs=ip", "-o",
               "perf.data", "--"]
PREFERRED_BASE = 0x140000000
TARGETS = {"kernel": dict(rate=3000, agreement=0.90, program=1.3, totals=5),
           "hold": dict(rate=250, agreement=None, program=1.5, totals=10)}
WHOLE_COMMAND = 2.5
EIGHT_THREADS = bundled("steady.c", 8)


def yaml():
    package = projects.source_package("yaml-cpp")
    return projects.Project("yaml",
                            (PROGRAMS / "documents.cpp", *sorted(package.glob("src/*.cpp"))),
                            (f"-I{package / 'include'}", "-DYAML_CPP_STATIC_DEFINE", "-DNDEBUG"))


YAML = Workload(yaml, (60,), "entries")


def chosen(bench):
    """Each takes about a second. `--workload cpp` picks yaml-cpp."""
    script = "-e", f"for _ = 1, 4 do dofile([[{WORKLOADS['lua'].arguments[0]}]]) end"
    programs = {
        "lua": ("lua", dataclasses.replace(WORKLOADS["lua"], arguments=script)),
        "sqlite": ("sqlite", dataclasses.replace(WORKLOADS["sqlite"],
                                                 arguments=("--size", "45", "--memdb"))),
        "cpp": ("yaml-cpp", YAML)}
    return dict(programs[name] for name in bench.workloads(*programs))


def prepare(bench):
    bench.prepare([*chosen(bench).values(), EIGHT_THREADS], "plain", "profiled")


@functools.cache
def code_symbols(image):
    """Sorted (address, name). Any symbol ends the one before it."""
    rows = (line.split() for line in run("llvm-nm-19", "-n", image).stdout.splitlines())
    return [(int(row[0], 16), row[2]) for row in rows if len(row) == 3 and row[2][0] != "."]


def perf_samples(bench, workload):
    """The samples in each symbol, and under None those outside the image. A tick in the kernel goes
    to the instruction that led there."""
    folder = bench.new_folder()
    timed = bench.run(workload, "plain", keep_in=folder, under=PERF_RECORD)
    symbols = code_symbols(bench.image(workload, "plain"))
    starts = [address - PREFERRED_BASE + int(timed.image_base) for address, _ in symbols]
    words = run("perf", "script", "-F", "uregs", cwd=folder).stdout.split()
    places = (bisect.bisect_right(starts, int(word[3:], 16)) for word in words if word[:3] == "IP:")
    return Counter(symbols[after - 1][1] if 0 < after < len(symbols) else None for after in places)


def overlap(left, right):
    left_total, right_total = left.total(), right.total()
    return sum(min(left[name] / left_total, right[name] / right_total) for name in left)


def timed(function, *arguments, **options):
    start = time.monotonic()
    return function(*arguments, **options), time.monotonic() - start


def record(bench, workload, source):
    """The recording, and the seconds of the whole command."""
    options = ["--sampler", "hold"] * (source == "hold")
    return timed(Recording, bench.new_folder(), bench.image(workload, "profiled"),
                 *workload.arguments, options=options)


def timer(recording, key):
    line, = (line for line in recording.result.stderr.splitlines() if line.startswith("timer: "))
    return float(dict(word.split("=") for word in line.split()[1:])[key])


def running_by_symbol(recording, image):
    seconds = Counter()
    for symbol, module, running in recording.rows("""select coalesce(linkage_name, name),
            module_name, running_seconds from v_nxp_sampled_hotspots"""):
        seconds[symbol if module == image.name else None] += running
    return seconds


def report_rate(bench, label, source, recordings):
    bench.report(f"{label}: samples for a second of processor time",
                 [one.value("samples from v_nxp_sample_summary") / timer(one, "cpu_seconds")
                  for one in recordings], at_least=TARGETS[source]["rate"])


def total_error(recording):
    running = recording.value("total(running_seconds) from v_nxp_thread_times")
    profilers = recording.processor_seconds() - running
    return 100 * abs(running / (timer(recording, "process_seconds") - profilers) - 1)


def measure_workload(bench, name, workload, sources):
    first, second = (sum((perf_samples(bench, workload) for _ in range(2)), Counter())
                     for _ in range(2))
    bench.report(f"{name}: perf against itself", overlap(first, second))
    plain, *recorded = bench.interleave(
        functools.partial(timed, bench.run, workload, "plain"),
        *(functools.partial(record, bench, workload, source) for source in sources))
    bench.report(f"{name}: the plain build", [result.seconds for result, _ in plain], "s")
    for source, runs in zip(sources, recorded):
        label, target, recordings = f"{name}, {source}", TARGETS[source], [one for one, _ in runs]
        report_rate(bench, label, source, recordings)
        bench.report(f"{label}: agreement with perf",
                     [overlap(first + second,
                              running_by_symbol(one, bench.image(workload, "profiled")))
                      for one in recordings], at_least=target["agreement"])
        bench.report(f"{label}: the program / plain",
                     ratios([timer(one, "seconds") for one in recordings],
                            [result.seconds for result, _ in plain]), "x",
                     at_most=target["program"])
        bench.report(f"{label}: the whole command / plain",
                     ratios([seconds for _, seconds in runs], [seconds for _, seconds in plain]),
                     "x", at_most=WHOLE_COMMAND)
        bench.report(f"{label}: error of the total running time",
                     [total_error(one) for one in recordings], "%", at_most=target["totals"])


def usable_sources():
    if kernel_refusal():
        print(f"  the kernel source is left out: {kernel_refusal().strip()}")
    return [source for source in TARGETS if source == "hold" or not kernel_refusal()]


def measure(bench):
    sources = usable_sources()
    for name, workload in chosen(bench).items():
        measure_workload(bench, name, workload, sources)
    for source in sources:
        report_rate(bench, f"8 busy threads, {source}", source,
                    [record(bench, EIGHT_THREADS, source)[0] for _ in range(bench.runs)])
