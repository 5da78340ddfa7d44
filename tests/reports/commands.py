"""Runs nxprof, and reads what it prints."""

import json
import os
import pty
import re
import subprocess

from harness.tools import BIN, environment, tool


def nxprof(*arguments, columns="", env=None, **options):
    return tool("nxprof", *arguments, env={"COLUMNS": columns, **(env or {})}, **options)


def as_json(*arguments, **options):
    return json.loads(nxprof(*arguments, "--format", "json", **options).stdout)


def hotspots(*arguments):
    """The report's rows by name, in its order."""
    return {row["name"]: row for row in as_json("report", *arguments)["procedures"]}


def imported(source, database, *options):
    tool("NexusProfilerImport", "import", database, source, *options)
    return database


def table_lines(*arguments, **options):
    """The output's lines that are not blank, without bars and with single spaces."""
    text = re.sub("[█-▏]", "", nxprof(*arguments, **options).stdout)
    return [" ".join(line.split()) for line in text.splitlines() if line]


def on_terminal(*arguments, env=None):
    """Runs it on a pseudo-terminal, and returns the exit code and all that it showed."""
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [BIN / "nxprof", *arguments], stdout=theirs, stderr=theirs,
        env=environment({"TERM": "xterm", "NO_COLOR": "", "COLUMNS": "", **(env or {})}))
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 65536):
            shown += chunk
    except OSError:  # how Linux says that the other end has closed
        pass
    os.close(ours)
    return process.wait(), shown.decode()


def notes(*arguments):
    """The report's notes by kind."""
    return {note["kind"]: note for note in as_json("report", *arguments)["run"]["notes"]}
