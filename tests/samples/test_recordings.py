"""Real recordings: library time has its name, waits do not lead, and lines get their shares."""

import re

import pytest

from harness.program import MATRIX
from harness.tools import query, tool
from importer.kit import Database
from samples.images import MINGW, MSVC, PROGRAMS, build
from samples.kit import HOTSPOTS, marked_lines


@pytest.mark.parametrize("profile", [True, False])
def test_time_is_shown_where_it_went(tmp_path, profile):
    image = build(tmp_path, "library.c", profile=profile)
    tool("nxprof", "record", "--mode", "count", "--output", tmp_path / "run", image,
         status=None if not profile else 0)
    db = Database(tmp_path / "p.sqlite").load(tmp_path / "run")
    ranking = db.rows(f"select name, module_name, calls > 0 from {HOTSPOTS} where samples"
                      " order by running_seconds desc")
    counted = 1 if profile else None
    assert ranking[0] == ("compute", "app.exe", counted)
    assert {("qsort", "msvcrt.dll", None), ("memcpy", "msvcrt.dll", None),
            ("compare", "app.exe", counted)} <= set(ranking)
    assert db.rows("select distinct caller_name from v_nxp_sampled_edges"
                   " where callee_name = 'compare'") == [("qsort",)]
    assert db.value(f"select name from {HOTSPOTS}"
                    " order by library_waiting_seconds desc limit 1") == "wait_for_job"
    beneath, memcpy = (db.value(f"select {column} from {HOTSPOTS} where name = ?"
                                " order by 1 desc limit 1", name)
                       for column, name in [("library_running_seconds", "copy"),
                                            ("running_seconds", "memcpy")])
    assert beneath > 0.8 * memcpy


@pytest.mark.parametrize("toolchain", [MINGW, MSVC] if MATRIX else [MINGW], ids=str)
def test_three_loops_of_known_cost_get_their_shares(tmp_path, toolchain):
    image = build(tmp_path, "loops.c", "-g", toolchain=toolchain, profile=True)
    database, truth = tmp_path / "p.sqlite", {"first": 10, "second": 30, "stir": 60}
    marks = marked_lines(PROGRAMS / "loops.c")
    # 1,500 samples put 5 points at four standard deviations. A loaded machine needs more runs.
    for number in range(20):
        tool("nxprof", "record", "--mode", "count", "--output", tmp_path / f"runs/{number}", image,
             2000)
        tool("NexusProfilerImport", "import", database, tmp_path / "runs")
        lines = dict(query(database, "select source_line, sum(samples) from v_nxp_lines"
                                     " where name = 'three_loops' group by 1"))
        if sum(lines.values()) >= 1500:
            break
    assert {mark: 100 * sum(lines.get(line, 0) for line in marks[mark]) / sum(lines.values())
            for mark in truth} == pytest.approx(truth, abs=5)
    text = tool("nxprof", "annotate", database, "main", "--no-code").stdout
    assert re.search(r"\d m?s +\d+ +Sleep\(50\)", text)
