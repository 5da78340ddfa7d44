"""The made-up captures that the tests share. A tick is a millisecond unless one says otherwise."""

import random

from harness.samples import Samples
from harness.tools import ROOT
from harness.traces import ENTER, EXIT, Trace

FORMAT_2 = ROOT / "tests/fixtures/format2"
AUTO_MODE, COUNT_MODE = 1, 3


def editor():
    """One second on two threads, in two modules."""
    trace = Trace()
    trace.module(2, "C:\\bin\\Gfx.dll")
    trace.procedure("main", file="C:\\src\\main.c", unit="main")
    trace.procedure("parse", file="C:\\src\\front\\parser.c", unit="parser")
    trace.procedure("lex", file="C:\\src\\front\\lexer.c", unit="lexer")
    trace.procedure("draw", module=2, file="C:\\src\\gfx\\draw.c", unit="draw")
    trace.thread(1, "ui").thread(2, "worker 1")
    trace.block("+main 10 +parse 20 +lex 10 - +lex 10 - 30 - +draw 400 +lex 30 -unwind - 40 -")
    trace.block("+parse 250 +lex 200 - -", thread=2)
    return trace.end()


def exits_early():
    """Most of the time is in a call that never ends."""
    return Trace().block("+main 10 +run 700 +step 100 - +step 100 - 90 mark").end()


def tower(names, depth):
    """Recursion through `names` in turn, with a tick of self time at every level."""
    trace = Trace().block("+main")
    for start in range(0, depth, 10_000):
        levels = range(start, min(start + 10_000, depth))
        trace.block(" ".join(f"+{names[level % len(names)]} 1" for level in levels) + " mark")
    for level in range(depth - 1, -1, -10_000):
        levels = range(level, max(level - 10_000, -1), -1)
        trace.block(" ".join(f"-:{names[level % len(names)]}" for level in levels))
    return trace.block("-:main").end()


def random_calls(generator, names, budget, depth=0):
    """Events for a run of calls. Many last no time at all, as on a coarse clock."""
    words = []
    while budget[0] > 0 and (depth == 0 or generator.random() < 0.7 - depth / 40):
        budget[0] -= 1
        name = generator.choice(names)
        before, inside = (generator.choice([0, 0, generator.randrange(9000)]) for _ in range(2))
        words += [f"{before} +{name}", *random_calls(generator, names, budget, depth + 1),
                  f"{inside} {generator.choice(['-', '-', '-unwind'])}"]
    return words


def random_run(folder, seed, calls=150):
    """Two processes of two threads each, whose ticks are no whole number of nanoseconds."""
    generator = random.Random(seed)
    for process, frequency in (100, 2_994_369_123), (200, 10_000_000):
        trace = Trace(frequency=frequency, process=process, session=process)
        for thread in 1, 2:
            words = random_calls(generator, ["alpha", "beta", "gamma", "delta", "omega"], [calls])
            trace.thread(thread, f"pool {thread}").block(" ".join(words), thread=thread)
        trace.end().write(folder / f"{process}.nxtrace")
    return folder


# Each name, and how it looks where the format has no escapes of its own.
HOSTILE = {name: name for name in [
    "</script><b>", "say \"hi\", 'you'); DROP TABLE nxp_run; --", "=1+1", "@SUM(A1)", "-2", "a;b",
    "ends in 42", "(7) back\\slash %s%n", "日本語_é_😀", "char* f<int>(int*)", "file:#x"]} | {
    "\x1b[31mred\x07": "\\x1b[31mred\\x07",
    "two\r\nfn=lines\t": "two\\x0d\\x0afn=lines\\x09",
    "\x9b\u202eflip\u2028": "\\u009b\\u202eflip\\u2028"}


def hostile():
    """`main` calls each hostile name, for 1 ms, 2 ms and so on."""
    trace = Trace(image="C:\\bin\\\x1b[1m\n=.exe").thread(1, "\x1b[5m\"</script>").block("+main")
    for i, name in enumerate(HOSTILE):
        one_call(trace, name, i + 1, file="C:\\=\x1b[0m,\n\".c", unit="=\x1b")
    return trace.block("-:main").end()


def one_call(trace, name, ticks, **definition):
    """Defines a procedure, whose name may hold anything, and calls it once."""
    return trace.block([(ENTER, trace.procedure(name, **definition), 0), (EXIT, 0, ticks)])


def folded_name(name):
    return HOSTILE.get(name, name).replace(";", "\\x3b").replace(" 42", "\\x2042")


def write_run(folder, trace, samples=None):
    """Either can be None. Both have been ended."""
    if samples:
        samples.write(folder / "a.nxsample")
    if trace:
        trace.write(folder / "a.nxtrace")
    return folder


START = "ntdll.dll!RtlUserThreadStart;main"
SORT = f"{START};sort;msvcrt.dll!qsort;msvcrt.dll!qsort_s"


def game(mode=0):
    """A second of work on one thread, while another waits. Returns the trace and its samples."""
    trace = Trace(mode=mode).thread(1, "ui").thread(2, "pool")
    if mode == COUNT_MODE:
        trace.block("1 count:main 4 count:update 2 count:sort 6 count:compare 1100 mark")
        trace.block("1 count:wait_for_job", thread=2)
    else:
        trace.block("+main 100" + " +update 150 -" * 4 + (" +sort 170" + " +compare 10 -" * 3
                                                          + " -") * 2 + " -")
        trace.block("+wait_for_job 1100 -", thread=2)
    samples = Samples(trace).thread(1, "ui").thread(2, "pool")
    samples.run(START, 5).run(f"{START};update", 500).run(f"{START};update;msvcrt.dll!memcpy", 95)
    samples.run(SORT, 340).run(f"{SORT};compare", 60).hook(f"{START};update", 100)
    samples.wait("wait_for_job;kernel32.dll!Sleep;ntdll.dll!NtDelayExecution", 1100, thread=2)
    return trace.end(), samples.end()
