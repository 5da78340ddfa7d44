"""Names take the room that a terminal gives them, and long ones cost no more than their size."""

import re
import resource

import pytest

from harness.traces import Trace
from reports.commands import nxprof
from reports.scenes import one_call


@pytest.mark.parametrize("name, columns", [
    ("⌚✅🟠", 6), ("🌡🕴", 2), ("か\u3099", 2), ("ก\u0e31ן\u05b8", 2), ("\u1112\u1161\u11ab", 2),
    ("a\ufeff\u2060", 1), ("ｱ\U00017000", 3), ("\u0915\u093e", 2)])
def test_the_next_column_stays_in_line(name, columns, tmp_path):
    trace = one_call(Trace(), name, 5).end().write(tmp_path / "a.nxtrace")
    assert f"  {name}{' ' * (len('procedure') - columns)}  app.c" in nxprof("report", trace).stdout


@pytest.mark.parametrize("command", [["report"], ["tree"], ["callers", "*insert*"], ["diff"]])
def test_a_pipe_gets_whole_names_unless_it_asks(command, tmp_path):
    name = "void std::vector<Pair<int, long>, std::allocator<Pair<int, long>>>::insert(int)"
    old, new = (one_call(Trace(), name, ms).end().write(tmp_path / f"{ms}.nxtrace")
                for ms in (5, 6))
    arguments = [command[0], old, *([new] if command == ["diff"] else command[1:])]
    assert name in nxprof(*arguments).stdout
    assert "std::vector<…>::insert(int)" in nxprof(*arguments, "--short-names").stdout
    assert name in nxprof(*arguments, "--short-names", "--format", "csv").stdout


@pytest.mark.parametrize("piece, closing", [
    ("a::", ""), ("a<", ">"), ("(", ")"), ("<lambda", ""), ("operator ", ""), ("`", ""), ("/", "")])
def test_a_vast_name_costs_no_more_than_its_size(piece, closing, tmp_path):
    """Work that grew as the square of a name would pass the limit on processor time many times."""
    def limit_work():
        resource.setrlimit(resource.RLIMIT_CPU, (3, 3))

    trace, repeats = Trace(), 60_000 // len(piece + closing)
    for i in range(10):
        name = f"{piece * repeats}f{i}{closing * repeats}"
        one_call(trace, name, 5, linkage=f"f{i}", file=name)
    source = trace.end().write(tmp_path / "a.nxtrace")
    for arguments, status in (["report"], 0), (["tree"], 0), (["callers", "*f*"], 1), (
            ["callers", "missing"], 1), (["report", "--file", "*missing"], 1):
        result = nxprof(arguments[0], source, *arguments[1:], columns=100, status=status,
                        preexec_fn=limit_work)
        assert len(result.stdout + result.stderr) < 5000


def instance(key, value):
    table = f"std::map<std::string, std::vector<std::pair<{key}, {value}>>, {'Policy<x>, ' * 30}y>"
    return f"void fill<{table}>({table}&, int)"


@pytest.mark.parametrize("command", ["report", "tree"])
@pytest.mark.parametrize("options, columns", [("", ""), ("--short-names", ""), ("", 110)])
def test_names_that_would_look_alike_show_what_differs(command, options, columns, tmp_path):
    trace = Trace()
    for types in ("int", "double"), ("int", "float"), ("long", "float"):
        one_call(trace, instance(*types), 5)
    source = one_call(trace, instance("a", "b").replace("fill", "drain"), 5).end().write(
        tmp_path / "a.nxtrace")
    printed = nxprof(command, source, *options.split(), columns=columns).stdout
    assert sorted(re.findall(r"\[.*\]", printed)) == ["[int, double]", "[int, float]", "[long]"]
    assert max(map(len, printed.splitlines())) <= (columns or 300)
