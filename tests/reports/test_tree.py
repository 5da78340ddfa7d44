"""nxprof tree."""

from collections import Counter

import pytest

from harness.tools import query, tool
from harness.traces import Trace
from reports import scenes
from reports.commands import as_json, imported, nxprof, table_lines


def paths(*arguments):
    """The nodes, by their names from the root."""
    names, nodes = {0: ()}, {}
    for node in as_json("tree", *arguments)["nodes"]:
        names[node["id"]] = (*names[node["parent_id"]], node["name"])
        nodes[";".join(names[node["id"]])] = node
    return nodes


def test_the_table(editor):
    assert nxprof("tree", editor).stdout == """\
editor.nxtrace: 1.00 s in 8 calls on 2 threads; 550 ms elapsed

share          inclusive     self  calls  procedure
55.0%  █████▌     550 ms  50.0 ms      1  main
43.0%  ████▎      430 ms   400 ms      1  ├ draw
 3.0%  ▎         30.0 ms  30.0 ms      1  │ └ lex
 7.0%  ▊         70.0 ms  50.0 ms      1  └ parse
 2.0%  ▎         20.0 ms  20.0 ms      2    └ lex
45.0%  ████▌      450 ms   250 ms      1  parse
20.0%  ██         200 ms   200 ms      1  └ lex
"""


@pytest.mark.parametrize("seed", range(3))
def test_nodes_equal_the_stacks_of_all_processes(seed, tmp_path):
    database = imported(scenes.random_run(tmp_path / "run", seed), tmp_path / "p.db")
    expected = query(database, "SELECT path, sum(calls), sum(self_seconds), sum(inclusive_seconds)"
                               " FROM v_nxp_stacks GROUP BY path")
    nodes = paths(database, "--unfold")
    assert len(nodes) == len(expected) > 50
    for path, *figures in expected:
        node = nodes[path]
        assert [node["calls"], node["self_seconds"], node["inclusive_seconds"]] == pytest.approx(
            figures, rel=1e-12)

    for name, inclusive, calls in query(database, "SELECT name, inclusive_seconds, calls"
                                                  " FROM v_nxp_hotspots"):
        rooted = paths(database, "--root", name)
        assert rooted[name]["inclusive_seconds"] == pytest.approx(inclusive, rel=1e-12)
        assert sum(node["calls"] for node in rooted.values() if node["name"] == name) == calls

    by_thread = Counter()
    for thread in "pool 1", "pool 2":
        for path, node in paths(database, "--unfold", "--thread", thread).items():
            by_thread[path] += node["calls"]
    assert by_thread == {path: node["calls"] for path, node in nodes.items()}


def test_one_thread(editor):
    assert list(paths(editor, "--thread", "worker 1")) == ["parse", "parse;lex"]


def test_what_is_hidden_leaves_a_mark(editor, tmp_path):
    assert table_lines("tree", editor, "--depth", "1")[2:] == [
        "55.0% 550 ms 50.0 ms 1 main …", "45.0% 450 ms 250 ms 1 parse …",
        "small or deep calls are hidden; --min-share 0 --depth 0 shows all"]
    trace = Trace().block("+main +big 980 +c 5 - - +a 7 - +b 4 - +b 4 - -").end()
    source = trace.write(tmp_path / "a.nxtrace")
    assert table_lines("tree", source)[3:-1] == ["98.5% 985 ms 980 ms 1 ├ big …",
                                                 "1.5% 15.0 ms 3 └ 2 more"]
    assert table_lines("tree", source, "--min-share", "2")[3:-1] == [
        "98.5% 985 ms 980 ms 1 └ big …"]
    assert list(paths(source, "--min-share", "0.75")) == ["main", "main;big", "main;b"]


def test_open_calls_are_lower_bounds(exits_early):
    assert table_lines("tree", exits_early)[2:5] == [
        "100.0% ≥1.00 s ≥10.0 ms 0 main (open)", "99.0% ≥990 ms ≥790 ms 0 └ run (open)",
        "20.0% 200 ms 200 ms 2 └ step"]
    main = paths(exits_early)["main"]
    assert (main["inclusive_seconds"], main["measured_seconds"]) == (0, pytest.approx(1))


def test_an_import_that_stopped_early_keeps_its_outer_calls(tmp_path):
    trace = Trace().block("+main +run +step 5 -")
    trace.procedures["the last within the limit"] = 16_000_000
    trace.procedure("refused")
    database = tmp_path / "p.db"
    tool("NexusProfilerImport", "import", database, trace.write(tmp_path / "a.nxtrace"),
         "-commit-bytes", 1, status=1)
    assert list(paths(database)) == ["main", "main;run", "main;run;step"]
    assert "stopped early" in nxprof("tree", database).stderr


def test_direct_recursion_100000_deep_is_one_row(tmp_path):
    source = scenes.tower(["f"], 100_000).write(tmp_path / "a.nxtrace")
    assert table_lines("tree", source)[3:] == ["100.0% 100 s 100 s 100,000 └ f (100,000 deep)"]


def test_mutual_recursion_100000_deep_fits_the_terminal(tmp_path):
    source = scenes.tower(["f", "g"], 100_000).write(tmp_path / "a.nxtrace")
    rows = nxprof("tree", source, columns=80).stdout.splitlines()[3:-2]
    assert len(rows) == 40 and max(map(len, rows)) <= 80
    assert rows[-1].split()[-4:] == ["40", "└", "f", "…"]
    assert nxprof("tree", source, "--format", "csv").stdout.count("\n") == 100_002


def test_format_2_has_no_tree():
    message = nxprof("tree", scenes.FORMAT_2, status=1).stderr
    assert "no call stacks" in message and "nxprof callers" in message
