"""Traces that several tests share: small ones with every kind of record, and random ones."""

import random

from harness.traces import EXIT, PAYLOAD, OldTrace, Trace, payload

NAMES = "abcde"


def everything():
    trace = Trace(hook_cost=1)
    trace.block("+main 5 +a 7 +a 2 - 300 - 4 stall 3 +b 9 -unwind 1 mark")
    trace.block("+work 3 switch:9 +task 4 +b 1 -abandon 2 switch:2 orphan:c", thread=2)
    trace.clock(400, 4_000_000).rename(2, "pool").counting("b").gap(3).exception(0xC0000005)
    trace.block("2 switch:9 6 -:task 1 back end:9 switch:1 40 count:b 8 +c 1 -")
    trace.block("inherit:b 2 frame 3 note:hi +a 4 frame - 1 -", thread=3).notice(1, 1).ending()
    trace.block("1 +a drop:2 5 +a 6 - end:2", thread=2).end_thread(2)
    return trace.block("10 -:main").unload(1, 500).end(lost=3)


def old_everything():
    trace = OldTrace()
    trace.block([(0, "Leaf", "Main", 300, 300), (1, "Fail", "Main", 41, 41)]).gap(2)
    trace.block([(2, "Leaf", None, 0, 0), (0, "Leaf", None, 7, 7)], thread=2, lost=1)
    return trace.block([(0, "Main", None, 900, 559)], sequence=5).unload(1, 8).end(lost=3)


def random_blocks(seed, count, threads=3, fibers=5):
    """Yields (thread, [(ticks, word)]): recursion, fibers that move, and every way to leave."""
    rng = random.Random(seed)
    running = {thread: thread for thread in range(1, threads + 1)}
    frames = {fiber: [] for fiber in range(1, fibers + 1)}
    for _ in range(count):
        thread, events = rng.randint(1, threads), []
        for _ in range(rng.randint(1, 60)):
            stack, roll = frames[running[thread]], rng.random()
            ticks = rng.choice((0, 1, rng.randrange(50), rng.randrange(100_000)))
            if roll < 0.04:
                running[thread] = rng.choice([f for f in frames if f not in running.values()])
                events.append((ticks, f"switch:{running[thread]}"))
            elif roll < 0.10:
                events.append((ticks, rng.choice(("stall", "mark", "count:a", "orphan:b"))))
            elif roll < 0.105:
                stack.clear()
                events.append((0, f"{rng.choice(('end', 'drop'))}:{running[thread]}"))
            elif not stack or roll < 0.65 - len(stack) / 60:
                stack.append(rng.choice(NAMES))
                events.append((ticks, f"+{stack[-1]}"))
            else:
                way = rng.choices(("-", "-unwind", "-abandon"), (10, 2, 1))[0]
                events.append((ticks, f"{way}:{stack.pop()}"))
        yield thread, events


def rough_trace(seed, count):
    """Also has what no runtime would write: any event with any id, and records that are damaged,
    missing or repeated."""
    rng, trace = random.Random(seed), Trace(session=seed, start=10**6)
    for thread, words in random_blocks(seed, count):
        events = trace.parse(" ".join(f"{ticks} {word}" for ticks, word in words))
        events = [(kind, 0 if kind == EXIT and rng.random() < 0.5 and index > 20 else number, value)
                  for index, (kind, number, value) in enumerate(events)]
        for _ in range(rng.choice((0, 0, 1, 3))):
            place, kind = rng.randrange(len(events) + 1), rng.randrange(16)
            number, value = rng.randrange(7), rng.randrange(3000)
            events.insert(place, payload(value % 8, number, value, value // 8)
                          if kind == PAYLOAD else (kind, number, value))
        trace.block(events, thread)
        roll, last = rng.random(), trace.records[-1]
        if roll < 0.09:
            trace.records[-1:] = [[], [last, last], [last[:-1] + b"?"]][int(roll / 0.03)]
    return trace


def random_trace(seed, count):
    trace = Trace(session=seed)
    for thread, events in random_blocks(seed, count):
        trace.block(" ".join(f"{ticks} {word}" for ticks, word in events), thread)
    return trace
