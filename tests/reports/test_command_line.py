"""The command table, and how every command finds its input."""

import re
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest

from harness.tools import ROOT
from harness.traces import Trace
from reports.commands import hotspots, imported, nxprof

READERS = [["report"], ["tree"], ["export", "--format", "folded"]]
OURS = ["report", "tree", "callers", "diff", "export"]


def test_every_command_has_help_with_an_example():
    commands = re.findall(r"^  ([a-z]+)  ", nxprof("--help").stdout, re.MULTILINE)
    assert set(OURS) <= set(commands)
    for command in commands:
        text = nxprof(command, "--help").stdout
        assert text.startswith(f"usage: nxprof {command} ")
        assert re.search(rf"\nexamples?:(\n  .*)+nxprof {command}\b", text)
        assert nxprof("help", command).stdout == text


@pytest.mark.parametrize("command", OURS)
def test_examples_parse_and_options_are_documented(command, tmp_path):
    text = nxprof(command, "-help").stdout
    for example in re.findall(r"^  nxprof (.*)", text, re.MULTILINE):
        assert "No such file" in nxprof(*shlex.split(example), status=1, cwd=tmp_path).stderr
    manual = (ROOT / "docs/reports.md").read_text()
    options = re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE)
    assert len(options) > 3
    assert [option for option in options if f"`{option}" not in manual] == []


def test_version():
    assert re.fullmatch(r"nxprof \d+\.\d+\.\d+\n", nxprof("--version").stdout)


def test_no_command_is_misuse():
    result = nxprof(status=2)
    assert (result.stdout, result.stderr[:13]) == ("", "usage: nxprof")


@pytest.mark.parametrize("typed, hint", [
    ("reprot", "did you mean 'report'"), ("caller", "did you mean 'callers'"),
    ("DIFF", "did you mean 'diff'"), ("zzz", "see `nxprof --help`"), ("", "see `nxprof --help`")])
def test_a_mistyped_command_gets_a_suggestion(typed, hint):
    assert hint in nxprof(typed, status=2).stderr


def test_a_trace_in_place_of_a_command(editor):
    assert f"`nxprof report {editor}`" in nxprof(editor, status=2).stderr


def test_traces_directories_and_databases_agree(editor, tmp_path):
    expected = hotspots(editor)
    assert len(expected) == 4
    assert hotspots(editor.parent) == expected
    assert hotspots(imported(editor, tmp_path / "full.db")) == expected
    assert hotspots(imported(editor, tmp_path / "totals.nxtrace", "-totals-only")) == expected


def test_reading_changes_and_leaves_nothing(editor, tmp_path):
    database = imported(editor, tmp_path / "p.db")
    before = database.read_bytes()
    for source in editor, database:
        nxprof("export", source, "--format", "chrome", cwd=tmp_path, env={"TMPDIR": tmp_path})
    assert database.read_bytes() == before
    assert list(tmp_path.iterdir()) == [database]
    assert list(editor.parent.iterdir()) == [editor]


def test_picking_a_run(editor, exits_early, tmp_path):
    database = imported(editor, tmp_path / "p.db")
    imported(exits_early, database, "-run", "it's new")
    assert "has 2 runs, and this is the latest, 'it's new'" in nxprof("report", database).stderr
    assert "step" in hotspots(database) and "step" in hotspots(database, "--run", "it's new")
    assert "draw" in hotspots(database, "--run", "1")
    assert "draw" in nxprof("report", database, "-run", editor.name, cwd=editor.parent).stdout
    message = nxprof("report", database, "--run", "old", status=1).stderr
    assert "no run named 'old'" in message and "2 'it's new'" in message

    imported(editor, database, "-run", "it's new")
    assert "more than one run" in nxprof("report", database, "--run", "it's new", status=1).stderr
    assert "not a database" in nxprof("report", editor, "--run", "x", status=2).stderr


@pytest.mark.parametrize("command", READERS)
def test_bad_input_is_named(command, tmp_path):
    (tmp_path / "notes.txt").write_text("This is long enough to be a header, but is none." * 3)
    (tmp_path / "empty").mkdir()
    sqlite3.connect(tmp_path / "foreign.db").execute("CREATE TABLE t (x)").connection.close()
    for name in "missing", "notes.txt", "empty", "foreign.db":
        result = nxprof(*command, tmp_path / name, status=1)
        assert result.stdout == "" and "error: " in result.stderr and name in result.stderr


@pytest.mark.parametrize("command", READERS + [["export", "--format", kind] for kind in (
    "chrome", "speedscope", "callgrind", "pprof")])
def test_a_capture_without_calls(command, tmp_path):
    trace = Trace().end().write(tmp_path / "idle.nxtrace")
    assert "holds no calls" in nxprof(*command, trace).stderr


def test_an_unknown_thread_lists_the_others(editor):
    message = nxprof("report", editor, "--thread", "render", status=1).stderr
    assert "1001 'ui', 1002 'worker 1'" in message


@pytest.mark.parametrize("table, words", [
    ("nxp_issue_total", ["report", "--to", "1s"]), ("nxp_duration_bucket", ["report"]),
    ("nxp_thread_stack_total", ["tree", "--thread", "*"]), ("nxp_block", ["calls", "main"]),
    ("nxp_block", ["why", "main"]), ("nxp_wait", ["waits"]), ("nxp_wait", ["path"]),
    ("nxp_sample_edge", ["callers", "main", "--run", "sampled"])])
def test_a_damaged_table_is_named_as_damage_and_no_figure_is_shown(table, words, tmp_path):
    path = shutil.copy(ROOT / "tests/fixtures/schema3.sqlite", tmp_path)
    assert nxprof(words[0], path, *words[1:]).stdout
    with closing(sqlite3.connect(path)) as database:
        (size,) = database.execute("PRAGMA page_size").fetchone()
        pages = database.execute("SELECT rootpage FROM sqlite_master WHERE tbl_name = ?",
                                 [table]).fetchall()
    with open(path, "r+b") as file:
        for (page,) in pages:
            file.seek((page - 1) * size)
            file.write(b"\xff" * size)
    result = nxprof(words[0], path, *words[1:], status=1)
    assert "is damaged" in result.stderr and result.stdout == ""
