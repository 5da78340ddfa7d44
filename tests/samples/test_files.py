"""Sample files that come in any order, grow, or are cut or damaged."""

import os
import struct

import pytest

from harness.samples import Samples
from harness.tools import BUILD, run
from importer.kit import Database
from samples.kit import HOTSPOTS, random_samples, scene, views


def at_once(tmp_path, trace, samples):
    trace.write(tmp_path / "whole/a.nxtrace")
    samples.write(tmp_path / "whole/a.nxsample")
    return views(Database(tmp_path / "whole.sqlite").load(tmp_path / "whole"))


@pytest.mark.parametrize("order", [1, -1])
def test_a_trace_joins_its_samples_in_either_order(db, folder, tmp_path, order):
    trace, samples = scene()
    for recording, name in [(trace, "a.nxtrace"), (samples, "a.nxsample")][::order]:
        recording.write(folder / name)
        db.load(folder)
    assert views(db) == at_once(tmp_path, trace, samples)
    before = db.dump()
    assert "skipped 2 with nothing new" in db.load(folder).stdout
    assert db.dump() == before


def test_files_that_grow_end_as_if_imported_at_once(db, folder, tmp_path):
    trace, samples, _ = random_samples(7)
    for part in range(1, 7):
        for recording, name in (trace, "a.nxtrace"), (samples, "a.nxsample"):
            data = recording.bytes()
            (folder / name).write_bytes(data[:max(120, len(data) * part // 6)])
        db.load(folder, "-commit-bytes", "500")
        assert ("still at work" in db.stderr) == (part < 6)
    assert views(db) == at_once(tmp_path, trace, samples)


def test_an_import_that_ended_before_the_join_is_joined_by_the_next(db, folder, tmp_path):
    trace, samples = scene()
    samples.write(folder / "a.nxsample")
    trace.write(folder / "a.nxtrace")
    db.load(folder).change("update nxp_sample_file set named_bytes = source_offset;"
                           " update nxp_sample_code set name = 'app.exe+0x' || id")
    assert views(db.load(folder)) == at_once(tmp_path, trace, samples)


@pytest.mark.parametrize("tail", [b"", bytes(4096)])
def test_a_cut_file_keeps_its_whole_records(db, folder, tail):
    samples = Samples().run("a.dll!f", 3).run("a.dll!f", 4)
    (folder / "a.nxsample").write_bytes(samples.bytes()[:-20] + tail)
    assert "ends inside a record" in db.load(folder).stderr
    assert db.row("select samples, complete, truncated_tail, damaged_bytes, exit_code"
                  " from v_nxp_sample_files") == (3, 0, 1, 0, None)


def test_damage_to_any_record_costs_no_time_without_a_word(tmp_path):
    samples = Samples().run("a.dll!f;a.dll!g", 3).run("a.dll!f", 4).end()
    for index in range(1, len(samples.records)):
        records = list(samples.records)
        records[index] = records[index][:10] + b"\xff" + records[index][11:]
        (tmp_path / f"{index}.nxsample").write_bytes(b"".join(records))
    db = Database(tmp_path / "profile.sqlite").load(tmp_path)
    rows = db.rows("select samples + missed_samples, damaged_bytes > 0 from v_nxp_sample_files")
    assert rows == [(7, 1)] * (len(samples.records) - 1)
    assert db.stderr.count("bytes are damaged") == len(rows)
    assert db.value(f"select sum(samples) from {HOTSPOTS}") == 7 * len(rows) - 7


def test_a_stack_that_lost_a_frame_is_partial(db, folder):
    samples = Samples().run("a.dll!f;a.dll!g", 3).end()
    samples.records.remove(next(record for record in samples.records if record[0] == 8))
    db.load(samples.write(folder / "a.nxsample"))
    assert db.value("select partial_samples from v_nxp_sample_summary") == 3
    assert db.by_name("depth", "v_nxp_sampled_stacks") == {"[unknown callers]": 0, "g": 1}


def test_a_record_that_comes_twice_counts_once(db, folder):
    samples = Samples().run("a.dll!f", 3)
    samples.records.append(samples.records[-1])
    assert "damaged" in db.load(samples.end().write(folder / "a.nxsample")).stderr
    assert db.by_name("samples", HOTSPOTS) == {"f": 3}


def test_unknown_records_are_skipped_and_depth_is_bounded(db, folder):
    samples = Samples().record(200, b"from a later sampler")
    assert not db.load(samples.run(["a.dll!f"] * 4100).end().write(folder / "a.nxsample")).stderr
    assert db.row("select max(depth) from nxp_sample_stack") == (4096,)
    assert db.value("select partial_samples from v_nxp_sample_summary") == 1


def test_another_file_of_the_same_name_is_refused(db, folder):
    db.load(Samples().run("a.dll!f").end().write(folder / "a.nxsample"))
    db.load(Samples(session=9).run("a.dll!f").end().write(folder / "a.nxsample"), status=1)
    assert "is a different file" in db.stderr
    assert db.by_name("samples", HOTSPOTS) == {"f": 1}


@pytest.mark.parametrize("data, message", [
    (lambda: b"", "it is empty"),
    (lambda: b"some text, and no more than that", "it is not a sample file"),
    (lambda: Samples(version=3).bytes(),
     "it is sample format 3, and this build reads formats 1 to 2"),
    (lambda: Samples().bytes()[:40], "it ends inside its header"),
    (lambda: Samples().bytes().replace(struct.pack("<I", 1000), b"oops"), "its header is damaged"),
])
def test_a_file_without_a_good_header_is_refused(db, folder, data, message):
    (folder / "a.nxsample").write_bytes(data())
    assert f"a.nxsample: {message}" in db.load(folder / "a.nxsample", status=1).stderr
    assert not db.path.exists()


def test_no_input_upsets_the_reader(tmp_path):
    scene()[1].write(tmp_path / "corpus/1")
    random_samples(1)[1].write(tmp_path / "corpus/2")
    seconds = int(os.environ.get("NXPROF_FUZZ_SECONDS", 0))
    length = [f"-max_total_time={seconds}"] if seconds else ["-runs=300", "-seed=1"]
    result = run(BUILD / "tests/samples/fuzz_samples", *length, "-max_len=4096", "-timeout=60",
                 "-detect_leaks=0", "corpus", cwd=tmp_path, timeout=seconds + 300)
    assert "DONE" in result.stderr
