"""speedscope itself, in Chromium, opens the exports and finds the views' totals."""

from collections import Counter

import pytest

from harness.tools import query
from reports import scenes
from reports.commands import imported
from reports.consumers import export, speedscope, speedscope_tracks

NANOSECONDS = {"nanoseconds": 1, "microseconds": 1000, "none": 1}
KINDS = ["speedscope", "chrome", "folded"]


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """The database, and what speedscope made of each format."""
    folder = tmp_path_factory.mktemp("speedscope")
    scenes.hostile().write(scenes.random_run(folder / "run", seed=1) / "hostile.nxtrace")
    database = imported(folder / "run", folder / "p.db")
    files = [export(database, kind, folder / f"{kind}.txt") for kind in KINDS]
    return database, dict(zip(KINDS, speedscope(*files), strict=True))


def totals(document):
    """Calls, self time and inclusive time by name, with recursion counted once."""
    scale, = {NANOSECONDS[profile["unit"]] for profile in document["profiles"]}
    calls, own, inclusive = Counter(), Counter(), Counter()
    for track in speedscope_tracks(document).values():
        for (*callers, name), start, end in track:
            calls[name] += 1
            own[name] += (end - start) * scale
            own[callers[-1] if callers else None] -= (end - start) * scale
            inclusive[name] += (end - start) * scale * (name not in callers)
    return calls, own, inclusive


@pytest.mark.parametrize("kind", KINDS)
def test_totals_equal_the_views(opened, kind):
    database, documents = opened
    calls, own, inclusive = totals(documents[kind])
    rows = query(database, "SELECT name, calls, self_seconds * 1e9, inclusive_seconds * 1e9"
                           " FROM v_nxp_hotspots")
    assert len(calls) == len(rows) == 6 + len(scenes.HOSTILE)
    for name, count, self_ns, inclusive_ns in rows:
        if kind == "folded":
            name = scenes.folded_name(name)
        # Each entry and exit is rounded to a nanosecond.
        assert (own[name], inclusive[name]) == pytest.approx((self_ns, inclusive_ns), abs=50)
        # In the other formats, speedscope drops the calls that have no length.
        assert kind != "chrome" or calls[name] == count


def test_sampled_time(game, tmp_path):
    counted = scenes.write_run(tmp_path / "counted", *scenes.game(scenes.COUNT_MODE))
    running, waiting = speedscope(export(counted, "speedscope", tmp_path / "running.json"),
                                  export(game, "speedscope", tmp_path / "waiting.json",
                                         "--time", "waiting"))
    _, own, inclusive = totals(running)
    assert (own["update"], inclusive["update"], own["memcpy [msvcrt.dll]"]) == (500e6, 595e6, 95e6)
    assert totals(waiting)[2]["wait_for_job"] == 1100e6
