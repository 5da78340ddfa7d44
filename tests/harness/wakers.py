"""Compares recorded wakers with the tally that waits/programs/tally.c keeps of its own."""

from bisect import bisect
from collections import Counter, defaultdict

from harness.capture import import_traces
from harness.program import Toolchain
from harness.tools import ROOT, wine

PROGRAMS = ROOT / "tests/waits/programs"
SETTINGS = {"NEXUS_PROFILE_WAITS": "on", "NEXUS_PROFILE_CLOCK": "tsc", "NEXUS_PROFILE_MODE": "auto",
            "NEXUS_PROFILE_WINDOW": "off"}
SLEEP = 11
WAITS = f"""
    select t.system_thread_id, w.start_timestamp + w.ticks / 2, w.kind, w.waker_system_id
    from nxp_wait w join nxp_thread t on t.id = w.thread_id where w.kind != {SLEEP}"""


def build_tally(folder):
    return Toolchain().image(folder / "tally.exe", [PROGRAMS / "tally.c"], profile=True,
                             libraries=["-lsynchronization"])


def judge_wakers(program, folder, first, last):
    """Counts the waits of those seeds by their kind and by "right", "wrong" or "unnamed"."""
    tally = defaultdict(list)
    output = wine(program, first, last, cwd=folder, env=SETTINGS, timeout=3000).stdout
    for line in output.splitlines():
        thread, start, end, *wakers = map(int, line.split()[1:])
        tally[thread].append((start, end, wakers))
    profile = import_traces(folder)
    profile.check_health()
    verdicts = Counter()
    for thread, middle, kind, waker in profile.rows(WAITS):
        place = bisect(tally[thread], (middle,))
        if place and middle <= tally[thread][place - 1][1]:
            wakers = tally[thread][place - 1][2]
            verdicts[kind, "unnamed" if not waker else "right" if waker in wakers else "wrong"] += 1
    return verdicts


def count(verdicts, verdict):
    return sum(number for (_, found), number in verdicts.items() if found == verdict)
