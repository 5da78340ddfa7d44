"""NEXUS_PROFILE_MODE=auto, against the plain build"""

from bench import paused
from harness.capture import import_traces

AUTO = {"NEXUS_PROFILE_MODE": "auto"}
TARGETS = {"lua": 1.3, "sqlite": 1.3, "box2d": 1.3}

prepare = paused.prepare


def measure(bench):
    for name, workload in paused.programs(bench).items():
        folder = bench.new_folder()
        bench.run(workload, "profiled 0", AUTO, keep_in=folder)
        profile = import_traces(folder, "-totals-only")
        profile.check_health()
        (calls, untimed), = profile.rows(
            "select call_count, untimed_calls from v_nxp_trace_summary")
        bench.report(f"{name}: calls", calls / 1e6, "M")
        bench.report(f"{name}: calls that were only counted", 100 * untimed / calls, "%")
    paused.against_plain(bench, "auto", AUTO, each_at_most=TARGETS)
