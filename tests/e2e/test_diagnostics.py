"""NEXUS_PROFILE_TRACE makes the runtime explain itself, in numbers that agree with the trace."""

import pytest

from harness.capture import import_traces, messages, traces_in
from harness.puppet import puppet
from harness.sampling import wait_for
from harness.tools import wine

COUNTERS = ["events", "blocks_made", "blocks_released", "blocks_live", "bytes", "stalls",
            "stall_us", "lost_events", "memory_bytes", "threads", "captures", "counted_procedures"]
WINDOW = ["window_us", "events_per_s", "bytes_per_s", "bytes_per_1000_events", "us_per_stall"]


def parse(lines):
    """Each line as its first word and its pairs."""
    return [(kind, {key: int(value) if value.isdigit() else value
                    for key, value in (pair.split("=", 1) for pair in pairs)})
            for _, kind, *pairs in map(str.split, lines)]


def said(image, folder, level):
    return parse(messages(wine(image, cwd=folder, input="1f2", env={"NEXUS_PROFILE_TRACE": level})))


@pytest.mark.parametrize("level", ["", "0"])
def test_it_is_silent_when_off(puppet_image, tmp_path, level):
    assert said(puppet_image, tmp_path, level) == []


@pytest.mark.parametrize("level", ["1", "yes"])
def test_the_clock_and_the_summary(puppet_image, tmp_path, level):
    lines = said(puppet_image, tmp_path, level)
    assert [kind for kind, _ in lines if kind != "interval"] == ["clock", "start", "stop"]
    clock, start, stop = (dict(lines)[kind] for kind in ("clock", "start", "stop"))
    trace, = traces_in(tmp_path)
    (frequency, hook_ticks, source), = import_traces(tmp_path).rows(
        "select clock_frequency, hook_cost_ticks, clock from nxp_trace")
    assert clock["source"] == source and clock["read_ps"] > 0
    assert clock["hook_ps"] == pytest.approx(hook_ticks / frequency * 1e12, rel=0.02)
    assert start["mode"] == "full" and start["file"].endswith(trace.name)
    assert list(stop) == COUNTERS + WINDOW
    assert (stop["events"], stop["bytes"], stop["lost_events"]) == (20, trace.stat().st_size, 0)
    assert stop["blocks_made"] - stop["blocks_released"] == stop["blocks_live"] == 1


def test_level_2_names_every_block(puppet_image, tmp_path):
    blocks = [pairs for kind, pairs in said(puppet_image, tmp_path, 2) if kind == "block"]
    assert len(blocks) >= 2
    assert [block["sequence"] for block in blocks] == list(range(len(blocks)))
    assert sum(block["events"] for block in blocks) >= 20


def test_the_averages_cover_the_window_since_the_last_line(puppet_image, tmp_path):
    log = tmp_path / "log"
    with log.open("w") as errors, puppet(puppet_image, tmp_path / "run",
                                         {"NEXUS_PROFILE_TRACE": 1}, errors) as target:
        wait_for(lambda: target.do("12") or log.read_text().count("interval") >= 2, "two lines")
    summaries = [pairs for kind, pairs in parse(log.read_text().splitlines())
                 if kind in ("interval", "stop")]
    assert len(summaries) >= 3 and summaries[1]["events_per_s"] > 0
    for last, now in zip(summaries, summaries[1:]):
        for name in "events", "bytes":
            assert now[f"{name}_per_s"] == (now[name] - last[name]) * 10**6 // now["window_us"]
