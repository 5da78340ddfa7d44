"""What a folder stands for: copies count once, recordings are not summed, and no file is lost."""

import shutil

import pytest

from harness.samples import Samples
from harness.tools import tool
from harness.traces import Trace
from importer.kit import FIXTURES, sql

CALLS = "select sum(calls) from v_nxp_hotspots"


def write(folder, calls=1, session=1):
    trace = Trace(session=session).block("+main " + "+a 1 - " * calls + "-").end()
    Samples(trace, session=session).run("main;a", calls).end().write(folder / "a.nxsample")
    return trace.write(folder / "a.nxtrace").parent


def totals(db):
    return db.row("select calls, samples from v_nxp_sampled_hotspots where name = 'a'")


@pytest.mark.parametrize("place", ["", "repeat-2"])
@pytest.mark.parametrize("copy", ["a copy", "z"])
def test_a_copy_counts_once(db, other, tmp_path, place, copy):
    folder = tmp_path / "in"
    assert totals(db.load(write(folder / place, 3) and folder)) == (3, 3)
    shutil.copytree(folder / place, tmp_path / copy)
    shutil.move(tmp_path / copy, folder)
    assert totals(db.load(folder)) == totals(other.load(folder)) == (3, 3)


@pytest.mark.parametrize("copy", ["a.nxtrace", "z.nxtrace"])
def test_a_copy_of_a_trace_that_still_grew_counts_once(db, tmp_path, copy):
    trace = Trace().block("+a 1 -")
    trace.write(tmp_path / "in" / copy)
    trace.block("+a 1 -").end().write(tmp_path / "in/m.nxtrace")
    assert db.load(tmp_path / "in").load(tmp_path / "in").by_name("calls") == {"a": 2}
    assert db.rows("select complete from nxp_trace") == [(1,)]


def test_copies_of_snapshots_change_nothing(db, tmp_path):
    folder = shutil.copytree(FIXTURES / "snapshots", tmp_path / "in")
    before = db.load(folder).dump()
    shutil.copytree(FIXTURES / "snapshots", folder / "copy")
    assert db.load(folder).dump() == before


@pytest.mark.parametrize("cache_mb", [0, 100])
@pytest.mark.parametrize("words", [
    "report IN", "tree IN", "callers IN a", "calls IN a", "diff IN IN", "html IN -o OUT",
    "export IN --format speedscope -o OUT", "sql IN select+1"])
def test_a_file_that_cannot_be_read_fails_the_command_after_its_result(tmp_path, words, cache_mb):
    places = {"IN": write(tmp_path / "in"), "OUT": tmp_path / "out"}
    (tmp_path / "in/b.nxtrace").write_text("no trace")
    result = tool("nxprof", *(places.get(word, word) for word in words.split()), status=1,
                  env={"NEXUS_CACHE_MB": cache_mb})
    assert "b.nxtrace" in result.stderr and "could not be read" in result.stderr.splitlines()[-1]
    assert result.stdout or places["OUT"].exists()


def record(tmp_path, parent, calls, program="job", *options):
    """Records a script that leaves made-up files, as a program would."""
    made = write(tmp_path / "made", calls, session=calls)
    (tmp_path / program).write_text(f'#!/bin/sh\ncp "{made}"/* "$NEXUS_PROFILE_DIR"\n')
    (tmp_path / program).chmod(0o755)
    tool("nxprof", "record", "--sample-hz", 0, "-o", tmp_path / parent, *options,
         tmp_path / program)
    return tmp_path / parent


def test_a_folder_gives_the_latest_recording_of_each_program(tmp_path):
    record(tmp_path, "before", 7)
    before, after = record(tmp_path, "before", 200), record(tmp_path, "after", 300)
    shutil.copytree(before / "job-1", before / "job-3")
    for cache_mb in 0, 100:
        assert sql(before, CALLS, env={"NEXUS_CACHE_MB": cache_mb}) == [(201,)]
    assert sql(before / "job-1", CALLS) == [(8,)]
    result = tool("nxprof", "diff", before, after, "--by", "self")
    assert "+50.0%" in result.stdout and "only the latest of each program (job-2)" in result.stderr

    record(tmp_path, "after", 5, program="other")
    assert sql(after, CALLS) == [(307,)]
    assert "the sum of 2 recordings" in tool("nxprof", "report", after).stderr


def test_the_importer_takes_every_recording_and_says_so(db, tmp_path):
    assert "sum" not in db.load(record(tmp_path, "traces", 2)).stderr
    assert "their sum" in db.load(record(tmp_path, "traces", 3)).stderr and totals(db) == (5, 5)
    assert "the sum of 2 recordings" in tool("nxprof", "report", db.path).stderr


def test_a_damaged_manifest_is_named(tmp_path):
    manifest = record(tmp_path, "traces", 2) / "job-1/recording.nxinfo"
    manifest.write_bytes(manifest.read_bytes()[:1000])
    result = tool("nxprof", "report", manifest.parent, status=1)
    assert f"{manifest} cannot be read" in result.stderr and result.stdout
