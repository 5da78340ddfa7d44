"""nxprof tree --bottom-up: each function's callers beneath it."""

from collections import Counter

import pytest

from harness.traces import Trace
from reports import scenes
from reports.commands import as_json, nxprof, table_lines
from reports.scenes import write_run
from reports.test_sampled import paths
from samples.kit import random_samples


def test_the_table_leads_from_a_library_to_the_program(game):
    assert table_lines("tree", game, "--bottom-up", "--min-share", "20")[2:9] == [
        "share running margin calls per call procedure",
        "50.0% 500 ms ±43.8 ms 4 125 ms update",
        "50.0% 500 ms ±43.8 ms 4 125 ms └ main",
        "34.0% 340 ms ±36.1 ms qsort_s [msvcrt.dll]",
        "34.0% 340 ms ±36.1 ms └ qsort [msvcrt.dll]",
        "34.0% 340 ms ±36.1 ms └ sort",
        "34.0% 340 ms ±36.1 ms └ main"]
    assert table_lines("tree", game, "--bottom-up", "--depth", "1")[3].endswith("update …")


def test_waiting_and_traced_time(game, editor):
    waits = paths(game, "--bottom-up", "--sort", "waiting")
    assert waits["NtDelayExecution;Sleep;wait_for_job"]["inclusive_waiting_seconds"] == 1.1
    assert {path: (node["calls"], round(node["measured_seconds"] * 1000))
            for path, node in paths(editor, "--bottom-up").items() if path.startswith("lex")} == {
        "lex": (4, 250), "lex;parse": (3, 220), "lex;parse;main": (2, 20), "lex;draw": (1, 30),
        "lex;draw;main": (1, 30)}
    rows = nxprof("tree", editor, "--bottom-up", "--format", "csv").stdout.splitlines()
    assert [row.split(",")[2:4] for row in rows[1:3]] == [["0", "draw"], ["1", "main"]]


def test_a_root_brings_its_callees_time_once(game, tmp_path):
    assert {path: node["inclusive_running_seconds"]
            for path, node in paths(game, "--bottom-up", "--root", "sort").items()} == {
        "sort": pytest.approx(0.4), "sort;main": pytest.approx(0.4)}
    trace = Trace().block("+main +a 1 +b 2 +a 4 +c 8 - - - - -").end()
    assert {path: round(node["measured_seconds"] * 1000) for path, node in paths(
        write_run(tmp_path, trace), "--bottom-up", "--root", "a").items()} == {
        "a": 15, "a;main": 3, "a;b": 12, "a;b;a": 12, "a;b;a;main": 12}


@pytest.mark.parametrize("seed", range(2))
def test_it_is_the_tree_upside_down(seed, tmp_path):
    run = write_run(tmp_path, *random_samples(seed)[:2])
    expected = Counter()
    for path, node in paths(run, "--unfold").items():
        names = path.split(";")[::-1]
        for depth in range(1, len(names) + 1):
            expected[";".join(names[:depth])] += node["samples"] and node["running_seconds"]
    found = {path: node["inclusive_running_seconds"]
             for path, node in paths(run, "--unfold", "--bottom-up").items()}
    assert +Counter(found) == pytest.approx(+expected) and len(found) > 20


def test_deep_recursion_is_cut(tmp_path):
    source = scenes.tower(["a", "b"], 3000).write(tmp_path / "a.nxtrace")
    assert max(node["depth"] for node in as_json("tree", source, "--bottom-up")["nodes"]) == 999
