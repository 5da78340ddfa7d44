"""hooked copies of others' builds: what they cover and cost, and the time to make them"""

import functools
import re
import shutil
import struct
import time

from bench.kit.results import ratios
from bench.kit.session import read_run, seconds
from bench.kit.workloads import PROGRAMS, TIMER, WORKLOADS, Workload
from harness.capture import import_traces
from harness.hooked import PeFile, gcc, hook, install_python, procedures
from harness.tools import run, tool

COUNT = {"NEXUS_PROFILE_MODE": "count"}
LIBRARIES = {"python": "python312.dll", "sqlite": "sqlite3.dll", "openssl": "libcrypto-3-x64.dll"}
FUNCTION_TABLE, CHAINED = 3, 0x20
FUNCLET = re.compile(rb"\x40\x55\x48\x83\xEC.\x48\x8B\xEA", re.DOTALL)  # push, sub, mov rbp, rdx
LUA = WORKLOADS["lua"]


@functools.cache
def subjects(bench):
    """For each name: the workload, the plain and the hooked program, and the image's name."""
    project = LUA.project()
    objects = project.compile("gcc", [], lambda *arguments: run(
        "x86_64-w64-mingw32-gcc", "-O2", "-c", *arguments))
    lua = gcc(bench.new_folder() / "lua.exe", "-O2", *objects, *TIMER.sources)
    found = {"lua": (LUA, lua, hook(bench.new_folder(), lua), lua.name)}
    python = install_python(bench.new_folder() / "plain")
    for name, dll in LIBRARIES.items():
        hooked = install_python(bench.new_folder() / "hooked")
        hook(hooked.parent, python.with_name(dll))
        workload = Workload(None, ("-B", PROGRAMS / "libraries.py", name), "result")
        found[name] = workload, python, hooked, dll
    return found


def prepare(bench):
    subjects(bench)
    bench.prepare(["lua"], "plain", "profiled")


def timed(bench, workload, program, env=None, keep_in=None):
    folder = keep_in or bench.new_folder()
    result = run("wine", program, *workload.arguments, cwd=folder, env=env, input="")
    if not keep_in:
        shutil.rmtree(folder)
    return read_run(workload, result)


def functions_in_table(image):
    """The RVAs of the entries that are neither chained nor MSVC's funclets. Cold parts stay in."""
    file = PeFile(image)
    entries = struct.iter_unpack("<III", file.directory(FUNCTION_TABLE))
    return {start for start, _, unwind in entries
            if not file.at(unwind, 1)[0] & CHAINED and not FUNCLET.match(file.at(start, 9))}


def measure_coverage(bench, name, original, copy):
    wanted = functions_in_table(original)
    rows = [row for row in procedures(copy, by="code_rva").values()
            if int(row["code_rva"]) in wanted and not row["skipped"]]
    bench.report(f"{name}: functions in .pdata", len(wanted))
    bench.report(f"{name}: counted", 100 * len(rows) / len(wanted), "%", at_least=98)
    bench.report(f"{name}: timed", 100 * sum(not row["only_counted"] for row in rows) / len(wanted),
                 "%", at_least=88)


def measure_full(bench):
    """Each is the fastest of its runs, since other work on the machine only adds time."""
    workload, plain, hooked, _ = subjects(bench)["lua"]
    timed(bench, workload, hooked, keep_in=(folder := bench.new_folder()))
    calls = import_traces(folder, "-totals-only").value(
        "(select call_count from v_nxp_trace_summary)")
    best = [min(seconds(runs)) for runs in bench.interleave(
        lambda: timed(bench, workload, plain), lambda: timed(bench, workload, hooked),
        lambda: bench.run("lua", "plain"), lambda: bench.run("lua", "profiled"))]
    added_ns = (best[1] - best[0]) / calls * 1e9
    bench.report("lua: full, added time a call", added_ns, "ns")
    bench.report("lua: that over a -profile build's",
                 added_ns / ((best[3] - best[2]) / bench.calls("lua") * 1e9), "x", at_most=1.3)


def rewriting_seconds(bench, image):
    start = time.perf_counter()
    tool("nxprof", "instrument", image, "-o", bench.new_folder())
    return time.perf_counter() - start


def measure_rewriting(bench):
    """Without their PDBs, so that the ratio is the rewriter's own."""
    python = subjects(bench)["python"][1]
    bench.report("rewriting python312.dll with its PDB", [
        rewriting_seconds(bench, python.with_name("python312.dll")) for _ in range(bench.runs)],
        "s", at_most=3)
    images = [shutil.copy(python.with_name(dll), bench.new_folder())
              for dll in (LIBRARIES["sqlite"], LIBRARIES["openssl"])]
    small, large = bench.interleave(*(functools.partial(rewriting_seconds, bench, image)
                                      for image in images))
    growth = python.with_name(LIBRARIES["openssl"]).stat().st_size / python.with_name(
        LIBRARIES["sqlite"]).stat().st_size
    bench.report(f"time a byte, for {growth:.1f} times the bytes",
                 [ratio / growth for ratio in ratios(large, small)], "x", at_most=1.3)


def measure(bench):
    for name, (workload, plain, hooked, image) in subjects(bench).items():
        measure_coverage(bench, name, plain.with_name(image), hooked.with_name(image))
        fast, slow = bench.interleave(lambda: timed(bench, workload, plain),
                                      lambda: timed(bench, workload, hooked, COUNT))
        assert fast[0].output == slow[0].output or name == "lua", "the results differ"
        bench.report(f"{name}: count / plain", ratios(seconds(slow), seconds(fast)), "x",
                     at_most=1.25)
    measure_full(bench)
    measure_rewriting(bench)
