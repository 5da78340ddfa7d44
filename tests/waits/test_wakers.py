"""Random programs of threads that keep their own tally of who woke whom.

NXPROF_TEST_SEEDS=FIRST-LAST plays other seeds. The benchmark judges the share that is named.
"""

import os

from harness.wakers import build_tally, count, judge_wakers

FIRST, LAST = map(int, os.environ.get("NXPROF_TEST_SEEDS", "1-12").split("-"))


def test_no_waker_is_wrong_and_most_of_each_kind_are_named(tmp_path):
    (tmp_path / "run").mkdir()
    verdicts = judge_wakers(build_tally(tmp_path), tmp_path / "run", FIRST, LAST)
    print(sorted(verdicts.items()))
    kinds = {kind for kind, _ in verdicts}
    assert count(verdicts, "wrong") == 0
    assert len(kinds) >= 9
    assert [kind for kind in kinds if verdicts[kind, "right"] <= verdicts[kind, "unnamed"]] == []
