"""Functions that are hard to hook keep their results, and get exact counts or a reason."""

import pytest

from harness.capture import import_traces, messages, run_both
from harness.hooked import procedures
from harness.tools import wine

ONLY_COUNTED = {"computes_a_jump": "unclear_jump", "enters_another": "shared_code",
                "is_entered": "shared_code"}
LEFT_ALONE = {"answers_in_carry": "own_convention", "has_no_room": "no_room_at_entry",
              "pushes_undescribed": "no_unwind_data", "holds_an_address": "no_room_at_entry"}
CALLS = {**dict.fromkeys([
    "loop_at_entry", "tail_if_odd", "relies_on_registers", "keeps_registers", "reads_carry",
    "early_way_out", "calls_at_once", "with_frame_pointer", "after_frame_pointer", "switches",
    "follows_closely", "passes_them_on", "takes_r10", *ONLY_COUNTED], 10), "twice": 5 + 9 + 10 + 10}


def test_inspect_says_why_a_function_is_not_timed(shapes):
    rows = {name: row for name, row in procedures(shapes.profiled).items()
            if row["skipped"] != "filtered"}
    assert set(rows) == {*CALLS, *LEFT_ALONE}
    for field, expected in ("skipped", LEFT_ALONE), ("only_counted", ONLY_COUNTED):
        assert {name: row[field] for name, row in rows.items() if row[field]} == expected


@pytest.mark.parametrize("mode", ["full", "auto", "count"])
def test_every_mode_counts_exactly(shapes, tmp_path, mode):
    assert not messages(run_both(shapes, tmp_path / "run", env={"NEXUS_PROFILE_MODE": mode}))
    profile = import_traces(tmp_path / "run")
    assert dict(profile.rows("select name, calls from v_nxp_hotspots")) == CALLS
    timed = {name for name, in profile.rows("select name from v_nxp_hotspots where normal_returns")}
    assert timed == (set() if mode == "count" else set(CALLS) - set(ONLY_COUNTED))
    profile.check_health()


def test_the_stack_unwinds_from_every_instruction_of_a_stub(shapes, tmp_path):
    output = wine(shapes.profiled, "step", cwd=tmp_path).stdout
    wrong, _, _, walks = output.splitlines()[-1].split()
    assert int(wrong) == 0 and int(walks) > 200
