"""What the runtime's start and exit add to a process that does nothing"""

import functools
import time

from bench.kit.results import ratios
from bench.kit.workloads import PROGRAMS
from harness.capture import traces_in
from harness.program import build_program
from harness.sampling import watching
from harness.tools import wine

RUNS_A_ROUND = 6
AS_RECORDED = {"NEXUS_PROFILE_MODE": "auto", "NEXUS_PROFILE_WINDOW": "later"}


@functools.cache
def program(bench):
    return build_program(bench.new_folder(), PROGRAMS / "nothing.c")


def prepare(bench):
    program(bench)


def life_ms(image, folder, env):
    start = time.perf_counter()
    wine(image, env={"NEXUS_PROFILE_DIR": folder, **env})
    return (time.perf_counter() - start) * 1000


def compare(bench, label, folder, env, at_most=None):
    images = program(bench).plain, program(bench).profiled
    plain, profiled = bench.interleave(
        *(functools.partial(life_ms, image, folder, env) for image in images),
        runs=RUNS_A_ROUND * bench.runs)
    assert len(traces_in(folder)) == len(profiled)
    bench.report(f"{label}: added", [slow - fast for slow, fast in zip(profiled, plain)], "ms")
    bench.report(f"{label}: over plain", ratios(profiled, plain), at_most=at_most)


def measure(bench):
    compare(bench, "a bare run", bench.new_folder(), {})
    compare(bench, "with record's settings", bench.new_folder(), AS_RECORDED, at_most=1.25)
    with watching(folder := bench.new_folder()):
        compare(bench, "and watched by the sampler", folder, AS_RECORDED)
