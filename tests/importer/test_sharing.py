"""No copy of the log overlaps a write, which is SQLite's WAL-reset race."""

from harness.tools import run
from importer.kit import HELPERS, SHIPPED, long_trace


def test_a_second_thread_only_flushes(db, tmp_path):
    trace = long_trace(tmp_path / "a.nxtrace", 1_200_000)
    result = run(SHIPPED, "import", db.path, trace, env={"LD_PRELOAD": HELPERS / "liblog_watch.so"})
    assert "a second thread writes" not in result.stderr
    assert "a second thread flushes" in result.stderr
    assert db.value("select count(*) from nxp_call") == 1_200_000
