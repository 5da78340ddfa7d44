"""The exports that hold totals, as pprof and callgrind_annotate read them."""

import re
from collections import Counter

import pytest

from harness.tools import query
from harness.traces import OldTrace, Trace
from reports import scenes
from reports.commands import imported, nxprof, on_terminal
from reports.consumers import callgrind, callgrind_text, export, pprof


def folded(source, *options):
    stacks = Counter()
    for line in nxprof("export", source, "--format", "folded", *options).stdout.splitlines():
        path, _, weight = line.rpartition(" ")
        stacks[path] += int(weight)
    return stacks


def check_against_views(database, folder, has_stacks=True):
    """Self times agree to the nanosecond. Inclusive ones can gather a rounding from each part."""
    rows = query(database, "SELECT name, calls, self_seconds * 1e9, inclusive_seconds * 1e9"
                           " FROM v_nxp_hotspots")
    profile = export(database, "pprof", folder / "profile.pb.gz")
    graph = export(database, "callgrind", folder / "callgrind.out")
    times, counts = pprof(profile), pprof(profile, "calls")
    own, inclusive, leaves = callgrind(graph), callgrind(graph, "yes"), Counter()
    for path, weight in folded(database).items():
        leaves[path.rpartition(";")[2]] += weight

    assert set(counts) == {row[0] for row in rows} != set()
    assert own[None] == pytest.approx(sum(row[2] for row in rows), abs=len(rows))
    for name, calls, self_ns, inclusive_ns in rows:
        flat, cumulative = times.get(name, (0, 0))
        assert counts[name][0] == calls
        assert [flat, own.get(name, 0), leaves[name]] == pytest.approx([self_ns] * 3, abs=1)
        assert inclusive.get(name, 0) == pytest.approx(inclusive_ns, abs=10)
        assert not has_stacks or cumulative == pytest.approx(inclusive_ns, abs=100)


@pytest.mark.conda
@pytest.mark.parametrize("seed", range(3))
def test_recursive_calls_in_several_processes(seed, tmp_path):
    run = scenes.random_run(tmp_path / "run", seed)
    check_against_views(imported(run, tmp_path / "p.db", "-totals-only"), tmp_path)


@pytest.mark.conda
def test_format_2(tmp_path):
    check_against_views(imported(scenes.FORMAT_2, tmp_path / "p.db"), tmp_path, has_stacks=False)


@pytest.mark.conda
def test_a_format_2_procedure_that_is_both_a_root_and_a_callee(tmp_path):
    trace = OldTrace().block([(0, "A", None, 70, 70), (0, "A", "B", 5, 5), (0, "B", None, 8, 3)])
    database = imported(trace.end().write(tmp_path / "a.nxtrace"), tmp_path / "p.db")
    check_against_views(database, tmp_path, has_stacks=False)


@pytest.mark.conda
def test_counted_calls_open_frames_and_fibers(tmp_path):
    trace = Trace(mode=1).block("+main 5 +f 7 +tiny 1 - 500 count:tiny 2 mark 1 switch:9 +job"
                                " 4 mark switch:1 3 -:f 20 stall +g 6 - 9 count:unseen")
    trace.block("50 switch:9 2 -:job", thread=2)
    database = imported(trace.end().write(tmp_path / "a.nxtrace"), tmp_path / "p.db")
    assert folded(database) == {"main;f": 12e6, "main;f;tiny": 1e6, "main;g": 6e6, "job": 6e6}
    counts = pprof(export(database, "pprof", tmp_path / "p.gz"), "calls")
    assert (counts["tiny"][0], counts["unseen"][0], counts["main"][0]) == (501, 9, 0)


@pytest.mark.conda
def test_open_time_is_left_out_until_asked_for(exits_early, tmp_path):
    for kind in "folded", "callgrind":
        assert "leaves out 800 ms" in nxprof("export", exits_early, "--format", kind).stderr
    assert folded(exits_early) == {"main;run;step": 200e6}
    assert folded(exits_early, "--with-open") == {
        "main": 10e6, "main;run": 790e6, "main;run;step": 200e6}
    graph = export(exits_early, "callgrind", tmp_path / "c.out", "--with-open")
    assert callgrind(graph) == {"main": 10e6, "run": 790e6, "step": 200e6, None: 1e9}
    profile = export(exits_early, "pprof", tmp_path / "p.gz", "--with-open")
    inclusive = {"main": 1e9, "run": 990e6, "step": 200e6}
    assert callgrind(graph, "yes") == inclusive | {None: 1e9}
    assert {name: cumulative for name, (_, cumulative) in pprof(profile).items()} == inclusive


def test_recursion_under_an_open_call_keeps_its_time(tmp_path):
    trace = Trace().block("+main +f 5 +f 1 - - +f 2 +f 70 -").end().write(tmp_path / "a.nxtrace")
    database = imported(trace, tmp_path / "p.db")
    assert query(database, "SELECT name, inclusive_seconds FROM v_nxp_hotspots") == [("f", .076)]
    assert callgrind(export(database, "callgrind", tmp_path / "c.out"), "yes")["f"] == 76e6
    graph = export(database, "callgrind", tmp_path / "c.out", "--with-open")
    assert callgrind(graph, "yes")["f"] == 78e6


def test_callgrind_counts_calls(editor, tmp_path):
    text = callgrind_text(export(editor, "callgrind", tmp_path / "c.out"), "--tree=caller")
    assert re.search(r"220,000,000 +< C:\\src\\front\\parser.c:parse \(3x\) \[app.exe\]\n"
                     r" *30,000,000 +< C:\\src\\gfx\\draw.c:draw \(1x\) \[Gfx.dll\]\n"
                     r" *250,000,000 +\* +C:\\src\\front\\lexer.c:lex", text)


def test_one_thread(editor, tmp_path):
    assert folded(editor, "--thread", "1002") == {"parse": 250e6, "parse;lex": 200e6}
    graph = export(editor, "callgrind", tmp_path / "c.out", "--thread", "1002")
    assert callgrind(graph, "yes") == {"parse": 450e6, "lex": 200e6, None: 450e6}


@pytest.mark.conda
def test_recursion_100000_deep_stays_small_and_exact(tmp_path):
    source = scenes.tower(["f", "g"], 100_000).write(tmp_path / "a.nxtrace")
    database = imported(source, tmp_path / "p.db", "-totals-only")
    result = nxprof("export", database, "--format", "folded")
    assert "99,001 stacks deeper than 1,000" in result.stderr and len(result.stdout) < 2_000_000
    assert folded(database, "--max-depth", "3") == {
        "main;f": 1e6, "main;f;g": 50_000e6, "main;f;f": 49_999e6}
    assert pprof(export(database, "pprof", tmp_path / "p.gz"))["f"] == (50e9, 100e9)
    assert callgrind(export(database, "callgrind", tmp_path / "c.out"), "yes")["g"] == 99_999e6


@pytest.mark.parametrize("options, message", [
    ("", "--format is missing"), ("--format svg", "folded|speedscope"),
    ("--format pprof --from 1s", "do not apply"), ("--format chrome --max-depth 3", "only to"),
    ("--format chrome --with-open", "does not apply"), ("--format chrome --to 5", "takes a time"),
    ("--format chrome --from 2s --to 1s", "later than")])
def test_misuse(editor, options, message):
    assert message in nxprof("export", editor, *options.split(), status=2).stderr


def test_a_failure_harms_no_file(editor, tmp_path):
    kept, database = tmp_path / "kept.json", imported(editor, tmp_path / "p.db")
    kept.write_text("earlier")
    nxprof("export", scenes.FORMAT_2, "--format", "chrome", "-o", kept, status=1)
    assert kept.read_text() == "earlier" and sorted(tmp_path.iterdir()) == [kept, database]
    for target in editor, database:
        before = target.read_bytes()
        nxprof("export", editor.parent, "--format", "folded", "-o", target, status=2)
        assert target.read_bytes() == before
    for target in tmp_path / "no/folder", "/dev/full":
        result = nxprof("export", editor, "--format", "pprof", "-o", target, status=1)
        assert str(target) in result.stderr and "wrote" not in result.stderr


def test_binary_output_stays_off_the_terminal(editor):
    status, shown = on_terminal("export", editor, "--format", "pprof")
    assert status == 2 and "binary" in shown
