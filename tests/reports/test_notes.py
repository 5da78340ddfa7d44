"""Every command says what is wrong with the capture, in the same words."""

import json
import re

import pytest

from harness.tools import ROOT
from harness.traces import OldTrace, Trace
from importer.kit import HELPERS, long_trace
from reports.commands import as_json, imported, nxprof, table_lines


def damaged():
    trace = Trace().block("+main 5 -").block("+main 5 -").block("+main 5 -").end()
    trace.records[-3] = trace.records[-3][:-1] + bytes([trace.records[-3][-1] ^ 1])
    return trace


CASES = {
    "incomplete": (Trace().block("+main 5 -"), "warning: a.nxtrace is incomplete"),
    "crash": (Trace().block("+main 5 -").end(reason=4), "warning: 1 trace ended in a crash"),
    "lost_events": (Trace().block("+main 5 -").gap(1200).end(lost=1200), "lost 1,200 events"),
    "import_issues": (damaged(), "warning: the import met issues"),
    "open_frames": (Trace().block("+main 1 +run 8 +f 1 -").end(),
                    "warning: 2 calls never ended (chiefly run)"),
    "counted_calls": (Trace(mode=1).block("+main 70 count:f 5 -").end(), "counted 70 calls"),
    "untimed_calls": (Trace().block("+main +f 3 -abandon 5 -").end(), "1 call ended at an unknown"),
    "unmatched": (Trace(start_reason=1).block("orphan:f +main 5 -").end(), "1 return came without"),
    "flight": (Trace(mode=2).block("+main 5 -").end(reason=3), "latest calls"),
    "overhead": (Trace(hook_cost=8).block("+main 10 -").end(),
                 "warning: about 80% of the traced time"),
    "stalls": (Trace().block("+main 50 stall 5 -").end(), "held threads up for 50.0 ms"),
}


def kinds(*arguments, **options):
    return [note["kind"] for note in as_json("report", *arguments, **options)["run"]["notes"]]


@pytest.mark.parametrize("kind", CASES)
def test_each_kind_in_each_command(kind, editor, tmp_path):
    trace, text = CASES[kind]
    source = trace.write(tmp_path / "a.nxtrace")
    assert kinds(source) == kinds(imported(source, tmp_path / "p.db")) == [kind]
    for command in (["report", source], ["tree", source], ["callers", source, "main"],
                    ["export", source, "--format", "folded"],
                    ["export", source, "--format", "chrome"]):
        assert text in nxprof(*command).stderr
    assert text in nxprof("diff", source, editor).stderr.replace("before: ", "")


def test_every_kind_is_in_the_manual():
    """annotate has no JSON, so the kinds of its own notes are never shown."""
    sources = "".join(file.read_text() for file in (ROOT / "importer").rglob("*.c")
                      if file.stem != "annotate")
    found = re.findall(r'health_add_note\([^"]*?,\s*"(\w+)",', sources)
    manual = (ROOT / "docs/reports.md").read_text()
    assert set(CASES) < set(found) and [kind for kind in found if f"`{kind}`" not in manual] == []


@pytest.mark.parametrize("time, crashed", [(5, True), (2, False)])
def test_a_trace_that_breaks_off_at_an_exception_is_a_crash(time, crashed, tmp_path):
    trace = Trace().block("+main 5 -").exception(0xC0000005, time=time)
    assert kinds(trace.write(tmp_path / "a.nxtrace")) == ["incomplete", *["crash"] * crashed]


def test_a_clean_capture_has_no_notes(editor):
    assert kinds(editor) == []


def test_a_row_that_is_mostly_overhead_is_marked(tmp_path):
    trace = Trace(hook_cost=3).block("+main 900 +tiny 4 - -").end().write(tmp_path / "a.nxtrace")
    lines = table_lines("report", trace)
    assert " main app" in lines[2] and " tiny * app" in lines[3] and lines[4].startswith("* ")
    assert kinds(trace) == []


def test_a_bad_file_does_not_stop_a_directory(tmp_path):
    Trace().block("+main 5 -").end().write(tmp_path / "a.nxtrace")
    (tmp_path / "b.nxtrace").write_text("This is long enough to be a header, but is none." * 3)
    assert kinds(tmp_path, status=1) == ["unreadable_files"]
    assert "b.nxtrace" in nxprof("report", tmp_path, status=1).stderr


@pytest.mark.parametrize("form", ["chrome", "speedscope"])
def test_a_full_temporary_folder_is_not_taken_for_a_bad_file(form, tmp_path):
    Trace().block("+main 5 -").end().write(tmp_path / "a.nxtrace")
    long_trace(tmp_path / "b.nxtrace", 2_000_000)
    result = nxprof("export", tmp_path, "--format", form, "--min-duration", 0, status=1,
                    env={"LD_PRELOAD": HELPERS / "libfull_disk.so", "FREE_BYTES": 1_000_000})
    assert "the temporary database: the disk is full" in result.stderr
    with pytest.raises(json.JSONDecodeError):
        json.loads(result.stdout)


def test_what_format_2_and_totals_cannot_show(editor, tmp_path):
    old = OldTrace().block([(0, "Run", None, 5, 5)]).end().write(tmp_path / "run/old.nxtrace")
    totals = imported(editor, tmp_path / "p.db", "-totals-only")
    assert kinds(old) == ["format_2"]
    for kind in "chrome", "speedscope":
        for source, reason in (old, "format 2"), (totals, "-totals-only"):
            result = nxprof("export", source, "--format", kind, status=1)
            assert result.stdout == "" and reason in result.stderr

    Trace().block("+main 5 -").end().write(tmp_path / "run/new.nxtrace")
    assert "leaves out 1 trace" in nxprof("export", old.parent, "--format", "chrome").stderr
    assert "format 2 (1 trace) has no call stacks" in nxprof("tree", old.parent).stderr
