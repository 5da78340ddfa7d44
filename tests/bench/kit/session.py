"""One invocation of the benchmark: builds workloads once, runs them, and keeps what is shared."""

import dataclasses
import functools
import shutil
from pathlib import Path

from bench.kit.workloads import BUILDS, WORKLOADS
from harness.capture import import_traces, messages, traces_in
from harness.tools import run

UFTRACE_RECORD = ["uftrace", "record", "--no-libcall", "--no-event", "-d", "uftrace.data"]
UFTRACE_BYTES_A_CALL = 32


@dataclasses.dataclass
class Run:
    """What the timer printed, and what the run left on disk. The Linux timer gives only seconds."""
    seconds: float
    cpu_seconds: float = 0
    process_seconds: float = 0
    peak_bytes: float = 0
    image_base: float = 0
    lost_events: float = 0
    stall_seconds: float = 0
    trace_bytes: int = 0
    output: str = ""


def read_run(workload, result):
    assert workload.says in result.stdout, f"{result.args} printed {result.stdout}"
    assert not messages(result) and "WARN" not in result.stderr, result.stderr
    line, = (line for line in result.stderr.splitlines() if line.startswith("timer: "))
    pairs = (word.split("=") for word in line.split()[1:])
    timed = Run(**{key: float(value) for key, value in pairs}, output=result.stdout)
    assert timed.lost_events == 0, f"{result.args} lost {timed.lost_events} events"
    return timed


class Bench:
    """A workload is a key of WORKLOADS or a Workload, and a build is a key of BUILDS."""

    def __init__(self, scratch, runs, chosen, results):
        self.scratch = scratch
        self.runs = runs
        self.chosen = chosen
        self.report = results.report
        self.images = {}
        self.folders = 0

    def workloads(self, *names):
        """Those of `names` that the command line leaves in."""
        return [name for name in names or WORKLOADS if name in self.chosen]

    def new_folder(self) -> Path:
        """It goes when the benchmark ends."""
        self.folders += 1
        folder = self.scratch / str(self.folders)
        folder.mkdir()
        return folder

    def image(self, workload, build):
        workload = WORKLOADS.get(workload, workload)
        if (workload.find, build) not in self.images:
            self.images[workload.find, build] = BUILDS[build](workload, self.new_folder())
        return self.images[workload.find, build]

    def prepare(self, workloads, *builds):
        for workload in workloads:
            for build in builds:
                self.image(workload, build)

    def run(self, workload, build, env=None, keep_in=None, under=()):
        """Its traces are deleted unless `keep_in` names a folder. `under` is a command prefix."""
        workload = WORKLOADS.get(workload, workload)
        folder = keep_in or self.new_folder()
        launcher = {"linux": [], "uftrace": UFTRACE_RECORD}.get(build, ["wine"])
        timed = read_run(workload, run(*under, *launcher, self.image(workload, build),
                                       *workload.arguments, cwd=folder, env=env))
        files = [*traces_in(folder), *folder.glob("uftrace.data/[0-9]*.dat")]
        timed.trace_bytes = sum(path.stat().st_size for path in files)
        if not keep_in:
            shutil.rmtree(folder)
        return timed

    def interleave(self, *kinds, runs=None):
        """Calls each function once a round, each round beginning one later. A list for each."""
        results = [[] for _ in kinds]
        for first in range(runs or self.runs):
            for turn in range(first, first + len(kinds)):
                results[turn % len(kinds)].append(kinds[turn % len(kinds)]())
        return results

    def compare(self, *kinds, runs=None):
        """Interleaves runs. Each kind is a tuple of arguments for `run`."""
        return self.interleave(*(functools.partial(self.run, *arguments) for arguments in kinds),
                               runs=runs)

    @functools.cache
    def trace(self, workload):
        """The .nxtrace file of one full capture."""
        folder = self.new_folder()
        self.run(workload, "profiled", keep_in=folder)
        return traces_in(folder)[0]

    @functools.cache
    def profile(self, workload):
        """That trace, imported with -totals-only, and checked to be whole."""
        profile = import_traces(self.trace(workload), "-totals-only")
        profile.check_health()
        return profile

    def calls(self, workload):
        return self.profile(workload).value("(select call_count from v_nxp_trace_summary)")

    @functools.cache
    def uftrace_recording(self, workload):
        """The data folder of one `uftrace record` of the Linux build, and its number of calls."""
        folder = self.new_folder()
        timed = self.run(workload, "uftrace", keep_in=folder)
        return folder / "uftrace.data", timed.trace_bytes // UFTRACE_BYTES_A_CALL


def seconds(runs):
    return [timed.seconds for timed in runs]


def added_ns(traced, plain, calls):
    return [(slow.seconds - fast.seconds) / calls * 1e9 for slow, fast in zip(traced, plain)]
