"""Made-up runs of several threads. Times are milliseconds."""

from harness.samples import Samples
from harness.waits import Scene


def write(folder, scene, samples=None):
    """`samples` adds those to a Samples."""
    trace = scene.write()
    if samples:
        sampled = Samples(trace)
        samples(sampled)
        sampled.end().write(folder / "a.nxsample")
    trace.end().write(folder / "a.nxtrace")
    return folder


def stalled_frame():
    """Frames of 10 ms. In the fifth, update waits 111 ms for saver, which sleeps with the lock."""
    scene, now = Scene("main", "saver", "busy").call("main", "main", 0, 211), 0
    for frame in range(10):
        stall = 111 * (frame == 5)
        scene.call("main", "update", now + 1, now + 6 + stall)
        if stall:
            scene.wait("main", "main;update", "srw_exclusive", now + 2, now + 113, by="saver",
                       at=now + 112, there="saver;save_game")
        now += 10 + stall
        scene.frame("main", now)
    scene.live("saver", 0, 200).call("saver", "save_game", 40, 162.5)
    scene.wait("saver", "saver", "sleep", 0, 39).wait("saver", "saver;save_game", "sleep", 41, 161)
    return scene.call("busy", "decoy", 0, 211)


def pipeline(items=10, consume=7):
    """produce takes 10 ms an item. main joins the consumer, and then a thread that only spins."""
    scene, end = Scene("main", "producer", "consumer", "spinner"), 1 + 10 * items + consume
    for thread in "producer", "consumer", "spinner":
        scene.start("main", thread, 1, "main")
    for item in range(items):
        ready = 11 + 10 * item
        scene.call("producer", "produce", ready - 10, ready)
        scene.wait("consumer", "take", "condition", ready - 10 + consume * (item > 0), ready,
                   by="producer", there="produce")
        scene.call("consumer", "consume", ready, ready + consume)
    scene.live("consumer", 1, end, ends=True).call("spinner", "spin", 1, end + 2)
    scene.wait("main", "main", "join", 2, end, by="consumer")
    return scene.wait("main", "main", "join", end, end + 2, by="spinner").call("main", "main", 0,
                                                                               end + 3)


def convoy(threads=4, rounds=5, outside=5):
    """Each thread holds one lock for 2 ms in `inside`, and hands it to the next."""
    names = [f"t{number}" for number in range(threads)]
    scene = Scene(*names)
    for turn in range(threads * rounds + 1):
        thread, start = names[turn % threads], 2 * turn
        scene.call(thread, "inside", start, start + 2)
        left = start + 2 - 2 * threads
        if turn >= threads:
            scene.call(thread, "outside", left, left + outside)
        if turn:
            scene.wait(thread, "take", "critical_section",
                       left + outside if turn >= threads else 0, start,
                       by=names[(turn - 1) % threads], there="inside")
    for name in names:
        scene.live(name, 0, 0)
    return scene
