"""A thread's name, from the trace or from the samples, serves both."""

from harness.samples import Samples
from harness.traces import Trace


def names(db, folder, trace, samples):
    trace.end().write(folder / "a.nxtrace")
    samples.end().write(folder / "a.nxsample")
    db.load(folder)
    return [[name for name, in db.rows(f"select name from {table} order by source_thread_id")]
            for table in ("nxp_thread", "nxp_sample_thread")]


def test_either_side_names_the_other_and_the_trace_comes_first(db, folder):
    trace = Trace()
    samples = Samples(trace)
    for number, traced, sampled in (1, "worker", ""), (2, "", "job"), (3, "api", "description"):
        trace.thread(number, traced).block("+work 10 -", thread=number)
        samples.thread(number, sampled).run("work", 10, thread=number)
    assert names(db, folder, trace, samples) == [["worker", "job", "api"]] * 2


def test_threads_that_had_one_id_in_turn_keep_apart(db, folder):
    """A second apart: traced and sampled, only traced, only sampled, and both again."""
    trace = Trace()
    samples = Samples(trace)
    for number, name, second in (1, "first", 0), (2, "unsampled", 1), (3, "", 3):
        trace.thread(number, name, system_id=40, time=1000 * second)
        trace.block("+work 10 -", thread=number).end_thread(number)
    for number, name, second in (1, "", 0), (2, "", 2), (3, "last", 3):
        samples.thread(number, name, system_id=40)
        samples.times[number] += second * 10_000_000
        samples.run("work", 10, thread=number)
    assert names(db, folder, trace, samples) == [["first", "unsampled", "last"],
                                                 ["first", "", "last"]]
