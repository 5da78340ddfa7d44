"""Cut, zero-filled and damaged traces: every whole record is kept, and nothing is invented."""

import itertools
import random
import struct

import pytest

from harness.traces import ENTER, EXIT, OldTrace, Trace
from importer.kit import SHIPPED
from importer.samples import everything, old_everything, random_trace

NOTICE = 17
CALL = """source_thread_id, block_sequence, flags, source_procedure_id, start_timestamp,
          inclusive_ticks, self_ticks"""


def flipped(data, at, bits=0x10):
    return data[:at] + bytes([data[at] ^ bits]) + data[at + 1:]


def import_variants(db, variants, **options):
    """Imports {number: bytes}. Gives {number: ((complete, truncated, issues), calls)}.

    Each is a repetition of its own, since copies of one trace would count once."""
    folder = db.path.with_suffix(".d")
    folder.mkdir()
    for number, data in variants.items():
        (folder / f"repeat-{number + 1}").mkdir()
        (folder / f"repeat-{number + 1}/{number}.nxtrace").write_bytes(data)
    db.load(folder, **options)
    found = {trace: (int(name.rpartition("/")[2].partition(".")[0]), tuple(health), [])
             for trace, name, *health in db.rows("select trace_id, file_name, complete,"
                                                 " truncated_tail, issue_count"
                                                 " from v_nxp_trace_summary")}
    for trace, *call in db.rows(f"select trace_id, {CALL} from nxp_call order by id"):
        found[trace][2].append(tuple(call))
    return {number: (health, calls) for number, health, calls in found.values()}


def record_ends(trace):
    return list(itertools.accumulate(map(len, trace.records)))


@pytest.mark.wide
@pytest.mark.parametrize("make", [everything, old_everything])
def test_a_cut_at_any_byte_keeps_the_whole_records_before_it(db, make):
    data, ends = make().bytes(), record_ends(make())
    found = import_variants(db, {n: data[:n] for n in range(len(data) + 1)}, status=1)
    assert sorted(found) == list(range(ends[0], len(data) + 1))
    assert f"{ends[0]} of {len(data) + 1} files could not be imported" in db.stderr
    for size, ((complete, truncated, issues), calls) in found.items():
        whole = max(end for end in ends if end <= size)
        assert (complete, truncated) == (size == len(data), size != whole), size
        assert (issues, calls) == (found[whole][0][2], found[whole][1]), size
    counts = [len(found[end][1]) for end in ends]
    assert sorted(set(counts)) == ([0, 3, 5, 7, 9, 10, 11] if make is everything
                                   else [0, 2, 4, 5])
    assert all(found[len(data)][1][:count] == found[end][1] for end, count in zip(ends, counts))


@pytest.mark.parametrize("make", [everything, old_everything])
def test_a_zero_filled_tail_is_a_cut(db, other, make):
    data, ends = make().bytes(), record_ends(make())
    whole = import_variants(other, {end: data[:end] for end in ends})
    sizes = range(ends[0], ends[-2] + 1)
    found = import_variants(db, {n: data[:n] + bytes(4096) for n in sizes}, program=SHIPPED)
    assert len(found) == len(sizes)
    for size, ((complete, truncated, issues), calls) in found.items():
        end = max(end for end in ends if not any(data[size:end]))
        if make is old_everything and 0 < min(e for e in ends if e > end) - size < 8:
            continue  # Format 2 has no checksum, so a tear inside a last field looks whole.
        assert (complete, truncated, issues) == (0, 1, whole[end][0][2]), size
        assert calls == whole[end][1], size


@pytest.mark.wide
def test_a_flip_of_any_byte_is_reported_and_invents_nothing(db):
    data, ends = everything().bytes(), record_ends(everything())
    variants = {at: flipped(data, at, 1 << at % 8) for at in range(len(data))}
    found = import_variants(db, {**variants, len(data): data}, status=1)
    sound_health, truth = found.pop(len(data))
    # Losing the notice trades its issue for one of damage, which the last assertion sees.
    notice, = (range(start, end) for start, end in zip([0, *ends], ends) if data[start] == NOTICE)
    assert sorted(found) == list(range(ends[0], len(data)))
    for at, (health, calls) in found.items():
        assert health != sound_health or calls != truth or at in notice, at
        assert {call for call in calls if call[2] < 2} <= set(truth), at
        assert {call[5:] for call in set(calls) - set(truth) if call[2] >= 2} <= {(None, None)}, at
    assert db.value("select count(*) from nxp_trace where not truncated_tail and id not in (select"
                    " trace_id from nxp_import_issue where issue_kind like 'damaged%')") == 1


@pytest.mark.parametrize("seed", range(3))
def test_damage_among_fibers_invents_no_duration(db, seed):
    data, rng = random_trace(seed, 40).end().bytes(), random.Random(seed)
    variants = {at: flipped(data, at) for at in rng.sample(range(200, len(data)), 60)}
    found = import_variants(db, {**variants, 0: data})
    for at, (_, calls) in found.items():
        assert {call for call in calls if call[2] < 2} <= set(found[0][1]), at
        assert len(calls) > len(found[0][1]) * 0.8


@pytest.mark.wide
def test_a_flip_of_any_byte_of_format_2_leaves_the_views_working(db):
    data = old_everything().bytes()
    found = import_variants(db, {at: flipped(data, at, 0x80) for at in range(len(data))}, status=1)
    assert len(found) > len(data) / 2
    for view in db.names("view"):
        db.rows(f"select * from {view}")
    assert not db.rows("select * from nxp_call where min(inclusive_ticks, self_ticks) < 0")


def test_each_damaged_block_is_skipped_and_the_rest_is_read(db):
    trace = Trace().block("+main +a 1 -").block("+a 2 -").block("+a 4 -").block("+a 8 - -:main")
    for index in -3, -2:
        trace.records[index] = flipped(trace.records[index], 30)
    db.load(trace.end())
    assert db.by_name("calls, self_ticks") == {"a": (2, 9)}
    assert db.issues() == {"damaged_block": 2, "trace_discontinuity": 1, "unmatched_terminal": 1}
    assert db.row("select name, reason from v_nxp_open_frames") == ("main", "damage")
    assert "2 damaged blocks were skipped" in db.stderr


def test_a_lost_definition_loses_no_calls(db):
    trace = Trace().block("+main +a 3 - -")
    del trace.records[3:5]
    db.load(trace.end())
    assert db.edges("calls, inclusive_ticks") == {"main>(unknown procedure 2)": (1, 3)}
    assert db.issues() == {"undefined_procedure": 1, "undefined_thread": 1}
    assert db.row("select system_thread_id, calls from v_nxp_threads") == (None, 2)


def test_a_late_definition_names_the_calls_before_it(db):
    trace = OldTrace().block([(0, "A", None, 1, 1)])
    trace.records.append(trace.records.pop(2))
    assert db.load(trace.end()).by_name("calls") == {"A": 1}


@pytest.mark.parametrize("bad", [(10, 0, 1), (ENTER, 0, 1), (EXIT, 0, 1)])
def test_an_event_that_makes_no_sense_ends_its_block(db, bad):
    trace = Trace()
    call = trace.parse("+a 1 -")
    db.load(trace.block([*call, bad, *call]).block(call).end())
    assert db.by_name("calls") == {"a": 2} and db.issues() == {"malformed_record": 1}


@pytest.mark.parametrize("make, kind", [(Trace, 9), (Trace, 4), (OldTrace, 6), (OldTrace, 2)])
def test_a_record_too_short_for_its_fields_is_skipped(db, make, kind):
    db.load(make().record(kind, b"short").end())
    assert db.issues() == {"malformed_record": 1} and db.value("select complete from nxp_trace")


def test_data_after_the_end_is_reported(db, other):
    trace = Trace().block("+a 1 -").end()
    trace.records.append(bytes(99))
    assert not db.load(trace).issues()
    assert other.load(trace.block("+a 1 -")).issues() == {"trailing_data": 1}
    assert other.by_name("calls") == {"a": 1}


def test_a_search_through_false_markers_gives_up(db):
    trace = Trace().block("+a 1 -")
    trace.records.append(struct.pack("<HHI", 9, 0xB7E1, 1 << 20) * 300_000)
    assert "too damaged" in db.load(trace, status=1, program=SHIPPED).stderr
    assert db.by_name("calls") == {"a": 1} and db.issues() == {"damaged_tail": 1}
