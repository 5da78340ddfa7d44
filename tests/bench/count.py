"""NEXUS_PROFILE_MODE=count, against the plain build"""

from bench.paused import against_plain
from harness.capture import import_traces

COUNT = {"NEXUS_PROFILE_MODE": "count"}
TARGETS = {"lua": 1.10, "sqlite": 1.10}
MORE_RUNS = 3  # two runs can differ by a fifth, and the target is a tenth


def prepare(bench):
    bench.prepare(bench.workloads(), "plain", "profiled")


def measure(bench):
    for name in bench.workloads():
        folder = bench.new_folder()
        bench.run(name, "profiled", COUNT, keep_in=folder)
        profile = import_traces(folder, "-totals-only")
        profile.check_health()
        bench.report(f"{name}: calls",
                     profile.value("(select call_count from v_nxp_trace_summary)") / 1e6, "M")
        against_plain(bench, name, "count", COUNT, TARGETS.get(name),
                      bench.runs * (MORE_RUNS if name in TARGETS else 1))
