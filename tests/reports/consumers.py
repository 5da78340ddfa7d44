"""Gives exports to the programs that really read them, and collects the figures that they show."""

import json
import re
from pathlib import Path

from harness.conda import fetched
from harness.tools import run
from reports.commands import nxprof


def export(source, kind, target, *options):
    nxprof("export", source, "--format", kind, "-o", target, *options)
    return target


def pprof(file, sample="time"):
    """{name: (flat, cumulative)}, in nanoseconds or in calls. None is the file's default sample."""
    unit, suffix = (["-unit=ns"], "(?:ns)?") if sample != "calls" else ([], "")
    result = run(fetched("pprof"), "-top", "-nodefraction=0", "-nodecount=0",
                 *([f"-sample_index={sample}"] if sample else []), *unit, file)
    assert result.stderr == ""
    rows = re.findall(rf"^ *(\d+){suffix} +\S+% +\S+% +(\d+){suffix} +\S+%  (.*)$", result.stdout,
                      re.MULTILINE)
    return {name: (int(flat), int(cumulative)) for flat, cumulative, name in rows}


def callgrind_text(file, *options):
    result = run("callgrind_annotate", "--threshold=100", "--show-percs=no", "--auto=no", *options,
                 file)
    assert result.stderr == ""
    return result.stdout


def callgrind(file, inclusive="no"):
    """{name: nanoseconds}, and the program's total under None."""
    text = callgrind_text(file, f"--inclusive={inclusive}", "--show=ns")
    rows = re.findall(r"^ *([\d,]+)  (?:C:)?[^:]*:(.*) \[.*\]$", text, re.MULTILINE)
    rows += [(re.search(r"^ *([\d,]+)  PROGRAM TOTALS$", text, re.MULTILINE)[1], None)]
    return {name: int(cost.replace(",", "")) for cost, name in rows}


def replay(events):
    """The (names, start, end) of each call in (is_entry, name, time) events, in order of entry."""
    calls, stack, now = [], [], 0
    for is_entry, name, time in events:
        assert time >= now
        now = time
        if is_entry:
            stack.append((name, len(calls)))
            calls.append((tuple(name for name, _ in stack), time))
        else:
            entered, index = stack.pop()
            assert entered == name
            calls[index] += (time,)
    assert not stack
    return calls


def speedscope_tracks(document):
    """{track: calls} in the file's own unit."""
    frames = document["shared"]["frames"]
    return {profile["name"]: replay((event["type"] == "O", frames[event["frame"]]["name"],
                                     event["at"]) for event in profile["events"])
            for profile in document["profiles"]}


def speedscope(*files):
    """Opens each file in speedscope, and returns what speedscope's own Export then saves."""
    output = run("node", Path(__file__).with_name("speedscope.mjs"), *files).stdout
    return [json.loads(line) for line in output.split("\n")[:-1]]
