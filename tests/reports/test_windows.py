"""--from and --to, for calls and for samples."""

import pytest

from reports.commands import as_json, hotspots, nxprof, table_lines


def test_traced_time_is_cut_to_the_window(editor):
    window = "--from", "100ms", "--to", "300ms"
    assert table_lines("report", editor, *window)[0].endswith(
        ", between 100 ms and 300 ms; 200 ms elapsed")
    assert {name: row["self_seconds"] for name, row in hotspots(editor, *window).items()} == (
        pytest.approx({"draw": 0.2, "parse": 0.15, "lex": 0.05, "main": 0}))
    assert [node["name"] for node in as_json("tree", editor, *window)["nodes"]] == [
        "main", "draw", "parse", "lex"]
    rows = as_json("callers", editor, "lex", *window)["rows"]
    assert [(row["name"], row["calls"]) for row in rows] == [("lex", 1), ("parse", 1)]


def test_samples_are_cut_to_the_window(game):
    window = "--from", "405ms", "--to", "550ms"
    assert {name: row["running_seconds"] for name, row in hotspots(game, *window).items()
            if row["samples"]} == pytest.approx({"update": 0.1, "memcpy": 0.045})
    assert table_lines("tree", game, *window)[3].startswith("100.0% 145 ms")
    assert "100 ms running" in nxprof("callers", game, "update", *window).stdout


def test_an_empty_window_says_so(editor):
    assert "--from" in nxprof("report", editor, "--from", "9s", status=None).stderr
