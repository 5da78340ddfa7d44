"""Finds the built tools, and runs them and Win64 programs in the project's own Wine prefix."""

import os
import signal
import sqlite3
import subprocess
import warnings
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("NXPROF_BUILD", ROOT / "build/linux"))
STAGE = BUILD / "stage"
BIN = STAGE / "bin"


def environment(extra=None):
    """The caller's environment without its profiler settings, plus `extra`."""
    env = {k: v for k, v in os.environ.items() if not k.startswith("NEXUS_PROFILE_")}
    env.pop("DISPLAY", None)
    env.update(WINEPREFIX=str(ROOT / "build/wine"), WINEDEBUG="-all", LC_ALL="C.UTF-8",
               NEXUS_CACHE_DIR=str(ROOT / "build/cache"))
    env.update({k: str(v) for k, v in (extra or {}).items()})
    return env


def has_status(process, status):
    """Half a second after a program has exited, Wine's server kills what is left of its Linux
    process. So a stalled machine can lose the exit code, and nothing else."""
    if process.args[0] == "wine" and process.returncode == -signal.SIGKILL:
        warnings.warn(f"Wine lost the exit code of {process.args}")
        return True
    return process.returncode == status


def run(*command, env=None, status=0, timeout=300, **options):
    """Runs a command and captures its text. `status` is the exit code it must have, or None."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run(
        [str(word) for word in command], env=environment(env), capture_output=True,
        encoding="utf-8", errors="backslashreplace", timeout=timeout, **options)
    assert status is None or has_status(result, status), (
        f"{result.args} ended with {result.returncode}\n{result.stdout}\n{result.stderr}")
    return result


def tool(name, *arguments, **options):
    return run(BIN / name, *arguments, **options)


def wine(program, *arguments, **options):
    return run("wine", program, *arguments, **options)


def query(database, sql, *parameters):
    with closing(sqlite3.connect(database)) as connection:
        return connection.execute(sql, parameters).fetchall()
