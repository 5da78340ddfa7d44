"""nxprof report."""

import csv
import io
import re
import unicodedata

import pytest

from harness.tools import query
from harness.traces import Trace
from reports import scenes
from reports.commands import as_json, hotspots, imported, nxprof, on_terminal, table_lines

VECTOR = ("void std::vector<std::pair<int, geo::Mesh<float>>, std::allocator<std::pair<int, "
          "geo::Mesh<float>>>>::_M_realloc_insert<int const&>(iterator, int const&)")


def one_call_each(folder, *names):
    trace = Trace()
    for name in names:
        scenes.one_call(trace, name, 5)
    return trace.end().write(folder / "names.nxtrace")


def test_the_table(editor):
    result = nxprof("report", editor)
    assert result.stderr.startswith("nxprof: note: without samples, times include waits")
    assert result.stdout == """\
editor.nxtrace: 1.00 s in 8 calls on 2 threads; 550 ms elapsed

share           self  inclusive  calls      p50     p90     p99     max  procedure  source
40.0%  ████   400 ms     430 ms      1   430 ms  430 ms  430 ms  430 ms  draw       draw.c:40
30.0%  ███    300 ms     520 ms      2  70.5 ms  449 ms  449 ms  450 ms  parse      parser.c:20
25.0%  ██▌    250 ms     250 ms      4  10.0 ms  200 ms  200 ms  200 ms  lex        lexer.c:30
 5.0%  ▌     50.0 ms     550 ms      1   550 ms  550 ms  550 ms  550 ms  main       main.c:10
"""


@pytest.mark.parametrize("seed", range(3))
def test_rows_equal_the_views(seed, tmp_path):
    database = imported(scenes.random_run(tmp_path / "run", seed), tmp_path / "p.db")
    fields = ["calls", "unwind_returns", "self_seconds", "inclusive_seconds", "average_seconds",
              "min_seconds", "p50_seconds", "p90_seconds", "p99_seconds", "max_seconds"]
    expected = query(database, f"SELECT name, {', '.join(fields)} FROM v_nxp_hotspots"
                               " JOIN v_nxp_percentiles USING (name) ORDER BY self_seconds DESC")
    from_csv = list(csv.DictReader(io.StringIO(nxprof("report", database, "-format=csv").stdout)))
    for rows in as_json("report", database)["procedures"], from_csv:
        assert len(rows) == len(expected) == 5
        for row, (name, *figures) in zip(rows, expected):
            assert row["name"] == name
            assert [float(row[field]) for field in fields] == pytest.approx(figures, rel=1e-13)


@pytest.mark.parametrize("options, names", [
    ("--sort inclusive", "main parse draw lex"),
    ("--sort calls", "lex parse draw main"),
    ("--sort average", "main draw parse lex"),
    ("--sort p50", "main draw parse lex"),
    ("--sort max", "main parse draw lex"),
    ("--sort name", "draw lex main parse"),
    ("--limit 2", "draw parse"),
    ("--name lex --name m*", "lex main"),
    ("--file front/*", "parse lex"),
    ("--file C:\\SRC\\main.c", "main"),
    ("--file lexer", "lex"),
    ("--module gfx.dll", "draw"),
    ("--module app.* --name *a*", "parse main"),
    ("--thread worker*", "parse lex"),
    ("--thread 1001", "draw lex main parse"),
])
def test_sorting_and_filtering(editor, options, names):
    assert list(hotspots(editor, *options.split())) == names.split()


def test_one_threads_figures(editor):
    lex = hotspots(editor, "--thread", "ui")["lex"]
    assert (lex["calls"], lex["unwind_returns"], lex["self_seconds"]) == (3, 1, 0.05)
    assert lex["share"] == pytest.approx(50 / 550) and lex["p50_seconds"] is None
    assert "all threads" in nxprof("report", editor, "-thread=ui", "-sort=p99", status=2).stderr


def test_a_filter_keeps_shares_and_one_that_matches_nothing_fails(editor):
    assert hotspots(editor, "--name", "lex")["lex"]["share"] == 0.25
    assert "did you mean 'parse'" in nxprof("report", editor, "--name", "prase", status=1).stderr


def test_a_table_says_what_it_left_out(tmp_path):
    trace = one_call_each(tmp_path, *(f"f{i}" for i in range(25)))
    lines = table_lines("report", trace)
    assert len(lines) == 23
    assert lines[-1] == "5 more procedures with 20.0% of the time; --limit 0 shows all"
    assert len(table_lines("report", trace, "--limit", "0")) == 27
    assert len(hotspots(trace)) == 25


def test_time_in_open_calls_ranks_but_stays_apart(exits_early):
    assert table_lines("report", exits_early)[1:3] == [
        "share self open inclusive calls p50 p90 p99 max procedure source",
        "79.0% 790 ms 0 run app.c:20"]
    run = hotspots(exits_early)["run"]
    assert (run["self_seconds"], run["open_self_seconds"], run["open_frames"]) == (0, 0.79, 1)
    assert run["average_seconds"] is None


def test_counted_calls_show_no_time(tmp_path):
    trace = Trace(mode=1).block("+main 5000 count:tiny 10 -").end().write(tmp_path / "a.nxtrace")
    assert table_lines("report", trace)[3] == "5,000 5,000 tiny app.c:20"


@pytest.mark.parametrize("ticks, shown", [
    (7, "7.00 ns"), (999, "999 ns"), (1000, "1.00 µs"), (99_960, "100 µs"), (999_600, "1.00 ms"),
    (12_340_000, "12.3 ms"), (4_000_000_000_000, "4000 s")])
def test_units(ticks, shown, tmp_path):
    trace = Trace(frequency=10**9).block(f"+f {ticks} -").end().write(tmp_path / "a.nxtrace")
    assert table_lines("report", trace)[0] == (
        f"a.nxtrace: {shown} in 1 call on 1 thread; {shown} elapsed")


@pytest.mark.parametrize("columns", [50, 64, 80, 100, 132])
@pytest.mark.parametrize("command", [["report"], ["tree"], ["callers", "*realloc*"]])
def test_tables_fit_the_terminal(command, columns, tmp_path):
    trace = one_call_each(tmp_path, VECTOR, "描画" * 40, "x" * 300, "<<<(((" * 30, "::" * 70)
    text = nxprof(command[0], trace, *command[1:], columns=columns).stdout
    rows = text.split("\n\n")[2 if command[0] == "callers" else 1].splitlines()
    assert len(rows) > 1 and "share" in rows[0]
    for row in rows:
        assert sum(1 + (unicodedata.east_asian_width(c) == "W") for c in row) <= columns


@pytest.mark.parametrize("name, columns, shown", [
    (VECTOR, "", VECTOR),
    (VECTOR, 160, "std::vector<…>::_M_realloc_insert<…>(iterator, int const&)"),
    (VECTOR, 55, "std::vector::_M_realloc_insert"),
    (VECTOR, 47, "…::_M_realloc_insert"),
    ("std::ostream& operator<<<char, std::char_traits<char>>(std::ostream&, Token const&)", 55,
     "operator<<<…>(…)"),
    ("bool std::operator<<char, std::allocator<char>>(Text const&, Text const&)", 55,
     "std::operator<<…>(…)"),
    ("bool (anonymous namespace)::Order::operator()(Item const&, Item const&) const", 55,
     "Order::operator()(…) const"),
    ("read(std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char>> const&)",
     55, "read(std::string const&)"),
])
def test_long_names_lose_what_says_least(name, columns, shown, tmp_path):
    row = table_lines("report", one_call_each(tmp_path, name), columns=columns)[-1]
    assert row.removesuffix(" app.c:10").endswith(" " + shown)


def test_namesakes_are_told_apart(tmp_path):
    trace = Trace()
    for stable, file in (1, "a/x.c"), (2, "b/x.c"), (3, "y.c"):
        scenes.one_call(trace, "init", stable, file=file, stable=stable)
    text = nxprof("report", trace.end().write(tmp_path / "a.nxtrace")).stdout
    assert re.findall(r"init \[(.*)\]", text) == ["y.c", f"{2:016}", f"{1:016}"]


def test_colour_needs_a_terminal_and_consent(editor):
    coloured = on_terminal("report", editor)[1]
    plain = on_terminal("report", editor, env={"NO_COLOR": "1"})[1]
    assert "\x1b[" in coloured and "\x1b" not in plain
    assert re.sub(r"\x1b\[\d+m", "", coloured) == plain


def test_suggested_excludes(tmp_path):
    trace = Trace(frequency=10**9)
    trace.procedure("get", linkage="_Z3getPc")
    trace.block("+main" + " +get 20 - +slow 5000 - +twin 9 -" * 100 + " +rare 5 -")
    scenes.one_call(trace, "twin", 10**6, stable=7).block("-:main")
    source, rules = trace.end().write(tmp_path / "a.nxtrace"), tmp_path / "rules.txt"

    def suggested(*options):
        result = nxprof("report", source, "--suggest-excludes", "-o", rules, *options)
        return re.findall(r"^[^#\n].*", rules.read_text(), re.MULTILINE), result.stderr

    assert suggested() == ([], "nxprof: no procedure is hot and tiny enough to exclude\n")
    assert suggested("--hot-calls", "100") == (
        ["exclude _Z3getPc"], "nxprof: excluding 1 procedure saves 33.0% of the calls\n")
    assert "# exclude twin" in rules.read_text()
    assert suggested("--hot-calls=100", "--tiny-time=6us")[0] == [
        "exclude _Z3getPc", "exclude slow"]
    assert nxprof("report", source, "-suggest-excludes").stdout.startswith("# Procedures with")
    assert "--suggest-excludes" in nxprof("report", source, "-o", rules, status=2).stderr


@pytest.mark.parametrize("open_ticks, suggested", [(10, True), (10**6, False)])
def test_a_tiny_procedure_may_be_open_when_the_capture_stops(open_ticks, suggested, tmp_path):
    trace = Trace(frequency=10**9).block("+main" + " +get 20 -" * 100 + f" +get {open_ticks} mark")
    source = trace.end().write(tmp_path / "a.nxtrace")
    rules = nxprof("report", source, "--suggest-excludes", "--hot-calls=100").stdout
    assert ("\nexclude get\n" in rules) == suggested
