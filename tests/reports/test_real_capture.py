"""A real C++ program under Wine: its exports add up, and the suggested exclusions work."""

from pathlib import Path

import pytest

from harness.tools import query, tool, wine
from reports.commands import as_json, hotspots, imported, nxprof
from reports.consumers import callgrind, export, pprof

SOURCE = Path(__file__).with_name("sums.cpp")
ADD, WALK = "Sum<int>::add(int const*)", "walk(Sum<int>&, int)"


def capture(folder, *flags):
    folder.mkdir(exist_ok=True)
    tool("nxc++", "-profile", "-O0", "-static", *flags, SOURCE, "-o", folder / "sums.exe")
    wine(folder / "sums.exe", cwd=folder, status=3)
    return folder


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return capture(tmp_path_factory.mktemp("before"))


@pytest.mark.conda
def test_exports_equal_the_views(before, tmp_path):
    database = imported(before, tmp_path / "p.db", "-totals-only")
    rows = query(database, "SELECT name, self_seconds * 1e9, inclusive_seconds * 1e9"
                           " FROM v_nxp_hotspots")
    times = pprof(export(before, "pprof", tmp_path / "p.gz"))
    inclusive = callgrind(export(before, "callgrind", tmp_path / "c.out"), "yes")
    assert {name for name, *_ in rows} == {ADD, WALK}
    for name, self_ns, inclusive_ns in rows:
        assert [*times[name], inclusive[name]] == pytest.approx(
            [self_ns, inclusive_ns, inclusive_ns], abs=20)


def test_exit_leaves_main_open_and_at_the_root(before):
    assert [(node["name"], node["calls"], node["open_frames"])
            for node in as_json("tree", before)["nodes"]] == [
        ("main", 0, 1), (WALK, 10, 0), (ADD, 50_000, 0)]


def test_suggested_excludes_take_the_tiny_procedure_out_of_the_next_build(before, tmp_path):
    rules = tmp_path / "rules.txt"
    nxprof("report", before, "--suggest-excludes", "--tiny-time", "100us", "-o", rules)
    after = capture(tmp_path / "after", f"-profile-list={rules}")
    assert set(hotspots(after)) == {"main", WALK}
    assert {row["name"]: row["status"] for row in as_json("diff", before, after)["procedures"]} == {
        "main": "kept", WALK: "kept", ADD: "gone"}
