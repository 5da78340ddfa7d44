"""Orders of events that a real run has only by chance, in made-up traces."""
from harness.traces import Trace, payload
from heap.kit import FREES, figures

ADDRESS, SIZE = 3 << 7, 2 << 9
ALLOCATED, FREEING, RESIZING, RESIZED = (16 | ADDRESS | SIZE, 17 | ADDRESS, 18 | ADDRESS,
                                         19 | ADDRESS | SIZE)
COLUMNS = f"allocations, bytes, {FREES}"


def write(path, *steps):
    """Each step is a thread, a kind, a stack and fields, and comes a tick after the one before."""
    trace = Trace()
    for time, (thread, kind, stack, *fields) in enumerate(steps, 1):
        trace.block([payload(kind, trace.stack(stack) if stack else 0, 0, *fields)], thread,
                    time=time)
    return trace.end().write(path)


def test_a_reallocation_frees_a_block_whose_address_another_thread_took_meanwhile(tmp_path):
    trace = write(tmp_path / "a.nxtrace", (1, ALLOCATED, "make", 0x100, 10),
                  (1, RESIZING, None, 0x100), (2, ALLOCATED, "other", 0x100, 7),
                  (1, RESIZED, "grow", 0x200, 30), (2, FREEING, "drop", 0x100))
    assert figures(trace, columns=COLUMNS) == {
        "make": (1, 10, 0, 0), "other": (1, 7, 0, 0), "grow": (1, 30, 1, 10), "drop": (0, 0, 1, 7)}


def test_a_failed_reallocation_and_one_of_an_unknown_block_free_nothing(tmp_path):
    trace = write(tmp_path / "a.nxtrace", (1, ALLOCATED, "make", 0x100, 10),
                  (1, RESIZING, None, 0x100), (1, RESIZING, None, 0x900),
                  (1, RESIZED, "grow", 0x200, 30), (1, FREEING, "drop", 0x800))
    assert figures(trace, columns=COLUMNS) == {"make": (1, 10, 0, 0), "grow": (1, 30, 0, 0)}
