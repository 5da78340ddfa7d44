"""nxprof callers, and how a typed name finds its procedure."""

import pytest

from harness.tools import query
from harness.traces import OldTrace, Trace
from reports import scenes
from reports.commands import as_json, hotspots, imported, nxprof, table_lines


def side(rows, relation):
    return {row["name"]: row for row in rows if row["relation"] == relation}


def test_the_table(editor):
    assert nxprof("callers", editor, "parse").stdout == """\
editor.nxtrace: 1.00 s in 8 calls on 2 threads; 550 ms elapsed

parse  parser.c:20
2 calls: 520 ms inclusive, 300 ms self (30.0% of the run)

           share       inclusive  count  procedure             source
called by   7.0%  ▊      70.0 ms      1  main                  main.c:10
                                      1  (no recorded caller)

calls      22.0%  ██▎     220 ms      3  lex                   lexer.c:30
"""


@pytest.mark.parametrize("seed", range(3))
def test_rows_equal_the_edges(seed, tmp_path):
    database = imported(scenes.random_run(tmp_path / "run", seed), tmp_path / "p.db")
    rows = as_json("callers", database, "beta")["rows"]
    for relation, own in ("caller", "callee"), ("callee", "caller"):
        expected = query(database, f"SELECT {relation}_name, sum(calls), sum(inclusive_seconds)"
                                   f" FROM v_nxp_call_edges WHERE {own}_name = 'beta' GROUP BY 1")
        found = side(rows, relation)
        assert len(expected) == len(found.keys() - {None}) == 5
        for name, calls, seconds in expected:
            assert found[name]["calls"] == calls
            assert found[name]["inclusive_seconds"] == pytest.approx(seconds, rel=1e-12)
    assert sum(row["calls"] for row in side(rows, "caller").values()) == rows[0]["calls"]


def test_an_open_call_has_its_caller(exits_early):
    assert table_lines("callers", exits_early, "run")[2:5:2] == [
        "0 calls; 1 open, with at least 790 ms self", "called by 0 main (open call) app.c:10"]


def test_counted_calls_have_no_caller(tmp_path):
    Trace(mode=1).block("+main +tiny 1 - 99 count:tiny -").end().write(tmp_path / "a.nxtrace")
    callers = side(as_json("callers", tmp_path, "tiny")["rows"], "caller")
    assert (callers["main"]["calls"], callers[None]["untimed_calls"]) == (1, 99)


def test_format_2_and_the_limit():
    lines = table_lines("callers", scenes.FORMAT_2 / "clean.nxtrace", "Run", "--limit", "1")
    assert lines[-2:] == ["calls 54.0% 270 ms 2 Parse app.pas:20",
                          "1 more row; --limit 0 shows all"]


def test_a_format_2_caller_that_never_returned_is_still_the_caller(tmp_path):
    OldTrace().block([(0, "Step", "Loop", 7, 7)]).end().write(tmp_path / "a.nxtrace")
    assert table_lines("callers", tmp_path, "Step")[4:] == [
        "called by 100.0% 7.00 ms 1 Loop app.c:20"]
    assert list(side(as_json("callers", tmp_path, "Loop")["rows"], "callee")) == ["Step"]
    assert "calls=1" in nxprof("export", tmp_path, "--format", "callgrind").stdout
    assert list(hotspots(tmp_path)) == ["Step"]


NAMES = ["int geo::Box<int>::size(char) const", "geo::draw(int)", "geo::draw(float)", "draw_all",
         "Matrix::operator()(int, int)", "operator new(unsigned long long)", "init", "init"]


@pytest.fixture(scope="module")
def overloads(tmp_path_factory):
    trace = Trace()
    for i, name in enumerate(NAMES):
        scenes.one_call(trace, name, 5, stable=0xA0 + i, linkage=f"_Z{i}", file=f"f{i}.cpp")
    return trace.end().write(tmp_path_factory.mktemp("names") / "a.nxtrace")


@pytest.mark.parametrize("typed, index", [
    ("size", 0), ("Box::size", 0), ("geo::Box::size", 0), (NAMES[0], 0), ("geo::draw(float)", 2),
    ("*draw(int)", 1), ("draw_*", 3), ("operator()", 4), ("operator new", 5), ("_Z2", 2),
    ("00000000000000a1", 1), ("init [f7.cpp]", 7)])
def test_ways_to_name_a_procedure(overloads, typed, index):
    found = as_json("callers", overloads, typed)["rows"][0]
    assert found["stable_id_hex"] == f"{0xA0 + index:016X}"


@pytest.mark.parametrize("typed, message", [
    ("draw", "'geo::draw(float)' (00000000000000A2), 'geo::draw(int)' (00000000000000A1)"),
    ("init", "'init [f6.cpp]'"),
    ("szie", "did you mean 'geo::Box::size'?"),
    ("Draw_All", "did you mean 'draw_all'"),
    ("geo::darw(int)", "did you mean 'geo::draw'"),
    ("Matri", "did you mean 'Matrix::operator()'?"),
    ("unrelated", "may have been inlined"),
    ("", "may have been inlined")])
def test_a_name_that_does_not_fit_one_procedure(overloads, typed, message):
    result = nxprof("callers", overloads, typed, status=1)
    assert result.stdout == "" and message in result.stderr
