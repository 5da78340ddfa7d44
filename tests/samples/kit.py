"""Made-up recordings, and what the views say of them without their ids."""

import random
import re

from harness.samples import DENIED, Samples
from harness.traces import Trace

HOTSPOTS = "v_nxp_sampled_hotspots"
UNSTABLE = ("run_id", "run_name", "code_id", "stack_id", "parent_id", "owner_code_id", "sample_id",
            "caller_code_id", "callee_code_id", "sample_thread_id", "address_id", "file_id",
            "file_name")


def milliseconds(column):
    return f"round(1000 * {column}, 6)"


def marked_lines(source):
    """For each word that is a comment of its own, the numbers of its lines."""
    marks = {}
    for number, line in enumerate(source.read_text().splitlines(), 1):
        for word in re.findall(r"/\* (\w+) \*/", line):
            marks.setdefault(word, set()).add(number)
    return marks


def views(db):
    """Every row of every view of samples, in a form that two databases can share."""
    return {view: sorted(([round(v, 9) if isinstance(v, float) else v for v in row]
                          for row in db.rows("select {} from {}".format(
                              ", ".join(c for c in db.columns(view) if c not in UNSTABLE), view))),
                         key=repr)
            for view in db.names("view") if "sample" in view}


def scene():
    """A trace and its samples, with a record of every kind that the importer keeps."""
    trace = Trace().block("5 +main 10 +parse 30 - +parse 5 - +compare 1 - +tiny - +nap 9 - -")
    samples = Samples(trace).thread(1, "first").rename(1, "main thread")
    samples.run("main", 10).run("main;parse", 20, hold_ms=0.25).run("main;parse+20", 5, ms=2)
    samples.run("main;parse;msvcrt.dll!memcpy>", 4)
    samples.run("main;msvcrt.dll!qsort;msvcrt.dll!qsort<", 6).pause(50)
    samples.run("main;msvcrt.dll!qsort;msvcrt.dll!qsort<;compare", 3)
    samples.wait("main;nap;kernel32.dll!Sleep;ntdll.dll!NtDelayExecution", ms=9)
    samples.hook("main;parse", 2).run("parse", thread=2, partial=True).run("main;?", thread=2)
    return trace.end(), samples.missed(DENIED, 7).end(exit_code=3)


def random_samples(seed):
    """A trace, its samples, and each sample as (thread, names, milliseconds, is running)."""
    rng, trace, taken = random.Random(seed), Trace().block("+a 1 -"), []
    samples = Samples(trace)
    for _ in range(60):
        names = rng.choices(["a", "b", "c", "x.dll!f", "x.dll!g"], k=rng.randint(1, 7))
        thread, ms, running = rng.randint(1, 3), rng.randint(1, 9), rng.random() < 0.7
        frames = [name if "!" in name else f"{name}+{rng.randint(0, 2)}" for name in names]
        (samples.run if running else samples.wait)(frames, ms=ms, thread=thread)
        taken.append((thread, [name.split("!")[-1] for name in names], ms, running))
    return trace.end(), samples.end(), taken
