"""NEXUS_PROFILE_MODE=count, against the plain build"""

from bench import paused
from harness.capture import import_traces

COUNT = {"NEXUS_PROFILE_MODE": "count"}
TARGET = 1.06

prepare = paused.prepare


def measure(bench):
    for name, workload in paused.programs(bench).items():
        folder = bench.new_folder()
        bench.run(workload, "profiled 0", COUNT, keep_in=folder)
        profile = import_traces(folder, "-totals-only")
        profile.check_health()
        bench.report(f"{name}: calls",
                     profile.value("(select call_count from v_nxp_trace_summary)") / 1e6, "M")
    paused.against_plain(bench, "count", COUNT, TARGET)
