"""No copy of the log overlaps a write where SQLite has the WAL-reset race."""

import pytest

from harness.tools import run
from importer.kit import HELPERS, SHIPPED, long_trace


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return long_trace(tmp_path_factory.mktemp("long") / "a.nxtrace", 120_000)


@pytest.mark.parametrize("version, is_safe", [
    (3040001, False), (3044005, False), (3044006, True), (3045000, False), (3050006, False),
    (3050007, True), (3051002, False), (3051003, True)])
def test_only_a_mended_sqlite_copies_its_log_on_a_second_thread(db, trace, version, is_safe):
    result = run(SHIPPED, "import", db.path, trace,
                 env={"LD_PRELOAD": HELPERS / "liblog_watch.so", "SQLITE_CLAIMS": version})
    assert ("second thread" in result.stderr) == is_safe
    assert db.value("select count(*) from nxp_call") == 120_000
