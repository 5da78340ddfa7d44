"""how often a wait's waker is named, and what recording waits costs"""

from bench.kit.results import ratios
from bench.kit.session import added_ns, seconds
from bench.kit.workloads import PROGRAMS, Workload, bundled
from harness import projects
from harness.wakers import build_tally, count, judge_wakers

SEEDS = 500
PAIRS = 50_000_000
LOCKS = {"critical section": bundled("free_locks.c", "section", PAIRS),
         "SRW lock": bundled("free_locks.c", "srw", PAIRS)}


def leveldb():
    """As one unit, which compiles several times sooner."""
    package = projects.source_package("leveldb")
    unused = {"c", "dumpfile", "leveldbutil", "repair", "env_posix", "testutil"}
    sources = [path for folder in ("db", "table", "util")
               for path in sorted((package / folder).glob("*.cc"))
               if path.stem not in unused and not path.stem.endswith("_test")]
    return projects.Project("leveldb", (PROGRAMS / "db_bench.cpp",), (
        f"-I{package}", f"-I{package / 'include'}", "-DLEVELDB_PLATFORM_WINDOWS=1", "-DNDEBUG",
        *(f"--include={path}" for path in sources)))


# Wine cannot replace a file by a relative path. Each run destroys the database of the last.
LEVELDB = Workload(leveldb, ("--benchmarks=fillrandom", "--threads=4", "--num=10000",
                             "--db=C:/db_bench"), "fillrandom")


def prepare(bench):
    bench.prepare([*LOCKS.values(), LEVELDB], "profiled")


def on_and_off(bench, workload, runs=None):
    return bench.compare(*(
        (workload, "profiled", {"NEXUS_PROFILE_MODE": "auto", "NEXUS_PROFILE_WAITS": setting})
        for setting in ("on", "off")), runs=runs)


def measure(bench):
    verdicts = judge_wakers(build_tally(bench.new_folder()), bench.new_folder(), 1, SEEDS)
    total = sum(verdicts.values())
    bench.report(f"named, of {total} waits in {SEEDS} seeds",
                 100 * count(verdicts, "right") / total, "%", at_least=99)
    bench.report("named wrongly", count(verdicts, "wrong"), at_most=0)
    for name, workload in LOCKS.items():
        bench.report(f"added to a free {name} and its release",
                     added_ns(*on_and_off(bench, workload), PAIRS), "ns", at_most=5)
    # How the writers happen to meet changes one run's time by half.
    on, off = on_and_off(bench, LEVELDB, 5 * bench.runs)
    bench.report("LevelDB with 4 writers / waits off", ratios(seconds(on), seconds(off)), "x",
                 at_most=1.15)
