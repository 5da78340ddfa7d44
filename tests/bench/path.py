"""`nxprof waits` and `nxprof path` on a million waits, beyond their import

Four threads hand one lock round, so the path goes through every wait.
"""

from bench.importer import MILLION, measure_command
from harness.tools import BIN, tool
from harness.traces import Trace, payload
from harness.waits import BLOCK_EVENTS, WAIT

THREADS, HOLD_TICKS = 4, 10


def imported_convoy(bench, waits):
    trace, folder = Trace(frequency=MILLION), bench.new_folder()
    taker, holder = trace.stack("main;take"), trace.stack("main;give")
    for thread in range(1, THREADS + 1):
        trace.thread(thread, time=thread * HOLD_TICKS)
    for _ in range(waits // THREADS // BLOCK_EVENTS):
        for thread in range(1, THREADS + 1):
            what = 1 | 1 << 8 | 1001 + (thread - 2) % THREADS << 16
            wait = payload(WAIT, holder, THREADS * HOLD_TICKS, what, 0x40, taker, holder,
                           (THREADS - 1) * HOLD_TICKS, 1)
            trace.block([wait] * BLOCK_EVENTS, thread)
    tool("NexusProfilerImport", "import", folder / "db", trace.end().write(folder / "a.nxtrace"))
    return folder / "db"


def measure(bench):
    few, many = imported_convoy(bench, MILLION // 5), imported_convoy(bench, MILLION)
    for command in "waits", "path":
        short, long = bench.interleave(*(
            lambda database=database: measure_command(BIN / "nxprof", command, database)[0]
            for database in (few, many)))
        bench.report(f"{command}: a million waits", long, "s", at_most=2)
        bench.report(f"{command}: time a wait, over a fifth as many",
                     [b / a / 5 for a, b in zip(short, long)], "x", at_most=1.25)
