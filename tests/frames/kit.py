"""Runs `calls` and `why` on made-up recordings, at one tick a millisecond."""

import json

from harness.tools import tool

USUAL = "+update 1 +physics 2 +solve 1 - +solve 1 - - +draw 5 - - "  # 10 ms


def updates(trace, slow, before=20, after=9):
    return trace.block(f"+main {USUAL * before} {slow} {USUAL * after} -:main")


def write(folder, *recordings):
    for number, recording in enumerate(recordings):
        kind = "nxsample" if hasattr(recording, "wait") else "nxtrace"
        recording.end().write(folder / f"{number}.{kind}")
    return folder


def as_json(command, *arguments):
    return json.loads(tool("nxprof", command, *arguments, "--format", "json").stdout)


def lines(command, *arguments):
    return tool("nxprof", command, *arguments).stdout.splitlines()
