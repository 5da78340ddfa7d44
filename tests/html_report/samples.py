"""Made-up captures for the HTML report, at one tick a millisecond unless they say otherwise."""

import json
import re

from harness.samples import Samples
from harness.tools import ROOT, tool
from harness.traces import ZONE, Trace
from samples.images import build, build_id, instructions

FORMAT_2 = ROOT / "tests/fixtures/format2"
HOSTILE_NAMES = [
    "</script><script>window.injected=1</script>",
    "<!--<script>",
    "<img src=x onerror=window.injected=1>",
    "\"quoted\", 'single'; =1+1 & &amp; \\ ${x} <!-- DATA -->",
    "größe_名前_🔥",
    "__proto__",
    "\x1b[31mred\nline\u202edesrever",
]


def make_report(source, output, *flags):
    tool("nxprof", "html", source, "-o", output, *flags)
    return read_data(output)


def report_of(folder, *recordings, flags=()):
    """Writes them into the folder, and their report beside it."""
    for number, recording in enumerate(recordings):
        kind = "nxsample" if isinstance(recording, Samples) else "nxtrace"
        recording.write(folder / f"{number}.{kind}")
    return make_report(folder, folder.with_suffix(".html"), *flags)


def read_data(report):
    text = report.read_text(encoding="utf-8")
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', text, re.S)[1])


def small():
    """1.5 s in all. main is 1 s: parse 600 ms (lex 400), draw 300 (lex 100), and 100 of its own."""
    trace = Trace()
    trace.procedure("lex", unit="lexer", file="C:\\src\\lexer.c")
    trace.thread(1, "ui").thread(2, "loader", time=200)
    trace.block("+main 40 +parse 120 +lex 150 - +lex 250 - 80 - 60 +draw 200 +lex 100 -unwind - -")
    trace.block("+load 50 +read 450 - -", thread=2)
    return trace.end()


def hostile():
    trace = Trace(image="C:\\<b>bold.exe")
    trace.thread(1, HOSTILE_NAMES[0])
    for name in HOSTILE_NAMES:
        trace.procedure(name, unit=HOSTILE_NAMES[2], file=HOSTILE_NAMES[1])
    events = [(1, trace.id_of(name), 10) for name in HOSTILE_NAMES]
    return trace.block(events).block("10 - " * (len(HOSTILE_NAMES) - 1))


def templates():
    trace = Trace()
    name = "void game::world<std::vector<int, std::allocator<int>>>::step(double) const"
    number = trace.procedure(name, linkage="_ZNK4game5worldISt6vectorIiSaIiEEE4stepEd")
    return trace.block([(1, number, 0)]).block("10 -").end()


def overloads():
    """C++ names that show shorter than they are. Each is part of a hotter one."""
    trace = Trace()
    vector = "std::vector<int, std::allocator<int>>"
    for number, name in enumerate([
            f"void game::world<{vector}>::step(double) const",
            f"bool game::world<{vector}>::step_all(double)",
            f"{vector} map::find<{vector}>(int)",
            f"auto zip::each<{'std::pair<int, long>, ' * 40}int>()",
            f"unsigned long map::find_or_add<{vector}>(int)", "step"]):
        trace.block([(1, trace.procedure(name, linkage=None if name == "step" else f"_Z{number}"),
                      0)]).block(f"{100 if '_' in name else 10} -")
    return trace.end()


def ladder():
    """40 levels beside `left`, two tiny calls of `speck`, recursion, and `job` on two threads."""
    trace = Trace(frequency=1_000_000)
    trace.block("+main +left 300000 - +speck 2 - +ping 9 +pong 9 +ping 9 - - - +job 9 -")
    trace.block("".join(f"+level{n} 10 " for n in range(40)) + "+speck 1 - 600000" + " -" * 40)
    return trace.block("-:main").block("+job 9 -", thread=2).end()


def deep(levels=100_000):
    trace = Trace(frequency=1_000_000)
    trace.block("+main")
    for _ in range(levels // 10_000):
        trace.block("1 +down " * 10_000)
    trace.block("+bottom 500000 -")
    for _ in range(levels // 10_000):
        trace.block("-:down " * 10_000)
    return trace.block("-:main").end()


def crowd(threads=10_000):
    """Thread N works for N ms."""
    trace = Trace()
    for number in range(1, threads + 1):
        trace.thread(number, time=number).block(f"+work {number} -", thread=number)
    return trace.end()


def busy(rounds=40_000):
    """At a tick a microsecond: many short calls, with one of 50 ms in the middle."""
    trace = Trace(frequency=1_000_000)
    trace.block("+main")
    for part in range(10):
        trace.block("1 +step 1 +leaf 2 - - 1 +other 1 - " * (rounds // 10))
        if part == 4:
            trace.block("+step +leaf 50000 - -")
    return trace.block("-:main").end()


def spike():
    """At a tick a microsecond: 0.7 s of short steps, and an early one with 500 calls in 1.5 ms."""
    trace = Trace(frequency=1_000_000).block("+main")
    for part in range(12):
        trace.block("1 +step 1 +leaf 2 - - 1 +other 1 - " * 10_000)
        if part == 1:
            trace.block("+step " + "1 +leaf 2 - " * 500 + "-")
    return trace.block("-:main").end()


def game():
    """Frames of 16 ms, and a fourth of 60 ms with a mark."""
    trace = Trace()
    trace.procedure("physics", flags=ZONE)
    usual = "2 +physics 14 - frame "
    return trace.block(f"+main {usual * 3} 2 note:<b>reload +physics 58 - frame {usual} -").end()


def sampled():
    """1 s of running: compute 600 ms, qsort 295, sort 100, rare 5. Another thread waits for 2 s."""
    trace = Trace().block("+main " + "+compute 200 - " * 3 + "+sort 395 - +rare 45 - -")
    trace.block("+idle 2000 -", thread=2)
    taken = Samples(trace).run("main;compute", 600).run("main;sort;msvcrt.dll!qsort", 295)
    taken.run("main;sort", 100).run("main;rare", 5).hook("main;rare", 40)
    taken.wait("idle;kernel32.dll!Sleep;ntdll.dll!NtDelayExecution", 200, ms=10, thread=2)
    return trace.end(), taken.end()


def counted():
    """As in a real run, no event has a time, and only the trace's end does."""
    trace = Trace(mode=3).block("1 count:main 2000 count:tiny")
    trace.times[1] = 200
    return trace.end(), Samples(trace).run("main;tiny", 200).end()


def three_loops(folder, *flags):
    """Made-up samples in a real image: 20, 60 and 120 in the three loops of one procedure."""
    image = build(folder, "loops.c", *flags, profile=True)
    taken = Samples(image=image, build_id=build_id(image))
    loops = (rva for rva, text in instructions(image, "three_loops") if text.startswith("imul"))
    for rva, count in zip(loops, (20, 60, 120), strict=True):
        taken.run(f"app.exe@{rva}", count)
    return taken.end()


def auto():
    return Trace(mode=1).block("+main " + "+hot 1 - " * 3 + "5000 count:hot 997 -").end()


FILLS = [f"void {'scope::' * 9}fill<std::map<std::string, std::vector<std::pair<{pair}>>>>(int)"
         for pair in ("int, double", "int, float")]


def level():
    """200 frames of 10 ms, in which a zone calls `update`, and every seventh `parse` throws.

    Frame 41 takes 120 ms more, all in `reload`. Frame 124 takes 90 ms more, 40 levels deep, and is
    stalled for 13 ms. A mark is in frame 101. Another thread sleeps, and saves during frame 124."""
    trace = Trace().thread(1, "main").thread(2, "saver")
    trace.procedure("simulate", flags=ZONE)
    deep = "".join(f"+level{n} 1 " for n in range(40)) + "mark 13 stall 50" + " -" * 40
    slow = {41: "+reload 129 -", 124: f"9 {deep}"}
    trace.block("+main " + " ".join(
        f"+simulate +update {slow.get(number, 9)} - - +parse 1 {'-' if number % 7 else '-unwind'} "
        f"{'note:checkpoint' * (number == 101)} frame" for number in range(1, 201)) + " -")
    trace.block("+saver 1340 +save 150 - 700 -", thread=2)
    start, sleep = "kernel32.dll!BaseThreadInitThunk", "kernel32.dll!Sleep;ntdll.dll!NtDelay"
    taken = Samples(trace).run(f"{start};main;update", 1800).run(f"{start};main;update;reload", 129)
    taken.run(f"{start};main;parse", 200).wait(f"{start};main;kernel32.dll!WaitOne", 6, ms=20)
    return trace.end(), taken.wait(f"saver;{sleep}", 94, ms=20, thread=2).end()


def costly():
    """The hooks take 80% of the traced time, and pow 90% of the running time."""
    trace = Trace(hook_cost=0.4).block("+main " + "+curve 1 - " * 1000 + "-")
    taken = Samples(trace).run("main;curve;msvcrt.dll!pow", 180).run("main;curve", 20)
    return trace.end(), taken.hook("main;curve", 800).end()


def unplaced():
    trace = Trace().block("+main 200 -")
    taken = Samples(trace).run("main", 200)
    taken.run(taken.frame(0, 0, 0, naming=5), 3, ms=100).run("main", 7, ms=10, state=3)
    return trace.end(), taken.end()


def instances():
    trace = Trace()
    for number, name in enumerate(FILLS):
        trace.block([(1, trace.procedure(name, linkage=f"_Z{number}"), 0)]).block("10 -")
    return trace.end()


def wide():
    """Every column has a long figure."""
    trace = Trace(mode=1, hook_cost=0.1).block("+main +hot 1 - 700000 count:hot +cold 997 - 9 mark")
    return trace, Samples(trace).run("main;hot;msvcrt.dll!pow", 500).run("main;hot", 500).end()


def indirect():
    """`draw` calls `inner` only through `wrap`, which is counted after its first call."""
    trace = Trace(mode=1).block("+main +draw +wrap +inner 5 - - -").counting("wrap")
    return trace.block("+draw 1 +~inner 50 - +~inner 50 - 2 count:wrap - -").end()


def counted_later():
    """Of 1,000 calls of `hot`, only the first is timed."""
    trace = Trace(mode=1).block("+main 1 +hot 1 -").counting("hot").block("999 count:hot 198 -")
    return trace.end(), Samples(trace).run("main;hot", 200).end()


def repeated(folder, runs=5):
    for number in range(1, runs + 1):
        trace = Trace(process=number, session=number, start_qpc=number * 10**8)
        trace.block("+main 200 -").end().write(folder / f"repeat-{number}/a.nxtrace")
        taken = Samples(trace, process=number, session=10 + number, start_qpc=number * 10**8)
        taken.run("main", 200).end().write(folder / f"repeat-{number}/a.nxsample")
    return folder
