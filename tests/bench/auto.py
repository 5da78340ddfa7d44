"""NEXUS_PROFILE_MODE=auto, against the plain build"""

from bench.paused import against_plain
from harness.capture import import_traces

AUTO = {"NEXUS_PROFILE_MODE": "auto"}
TARGETS = {"lua": 1.5, "sqlite": 1.3}


def prepare(bench):
    bench.prepare(bench.workloads(), "plain", "profiled")


def measure(bench):
    for name in bench.workloads():
        folder = bench.new_folder()
        bench.run(name, "profiled", AUTO, keep_in=folder)
        profile = import_traces(folder, "-totals-only")
        profile.check_health()
        (calls, untimed), = profile.rows(
            "select call_count, untimed_calls from v_nxp_trace_summary")
        bench.report(f"{name}: calls", calls / 1e6, "M")
        bench.report(f"{name}: calls that were only counted", 100 * untimed / calls, "%")
        against_plain(bench, name, "auto", AUTO, TARGETS.get(name), bench.runs)
