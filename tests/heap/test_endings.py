"""Captures that start late, crash, are cut, damaged or continued give right figures and no leak."""
import pytest

from harness.capture import import_traces, traces_in
from harness.tools import tool
from heap.kit import FIGURES, FREES, build, capture, figures

HOLD, CHURN = (100, 100_000, 0, 100_000), (80_000, 640_000, 80_000, 8)


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return build(tmp_path_factory.mktemp("endings"), "endings.c", flags=["-fno-builtin"])


@pytest.fixture(scope="module")
def whole(tmp_path_factory, image):
    folder = tmp_path_factory.mktemp("whole") / "run"
    capture(folder, image, start="paused")
    return traces_in(folder)[0]


def own(found):
    return {name: row for name, row in found.items() if name and row[0]}


def test_blocks_from_before_start_are_left_out(whole):
    # The last held block is freed after others were allocated, so none is temporary.
    assert own(figures(whole)) == {"hold": (*HOLD, 0), "churn": (*CHURN, 0)}
    freed = figures(whole, columns=FREES)
    assert (freed["hold"], freed["main"]) == ((0, 0), HOLD[:2])
    assert "from before the capture" in tool("nxprof", "heap", whole).stderr


@pytest.mark.parametrize("ending, options", [("crash", dict(status=5)),
                                             ("snapshot", dict(keep="60s")),
                                             ("snapshot", dict(mode="flight", memory=128))])
def test_an_early_end_shows_no_leak(tmp_path, image, ending, options):
    capture(tmp_path / "run", image, ending, start="paused", **options)
    assert own(figures(tmp_path / "run")) == {"hold": (*HOLD, None), "churn": (*CHURN, None)}
    assert "partial" in tool("nxprof", "heap", tmp_path / "run", "--sort=leaked", status=1).stderr


def test_a_cut_file_shows_no_leak_and_can_be_continued(tmp_path, whole):
    data, trace = whole.read_bytes(), tmp_path / whole.name
    trace.write_bytes(data[:len(data) // 2])
    found = own(figures(trace))
    assert found["hold"] == (*HOLD, None) and 0 < found["churn"][0] < CHURN[0]
    for size in len(data) * 3 // 4, len(data):
        trace.write_bytes(data[:size])
        continued = import_traces(trace)
    for sql in (f"select name, {FIGURES}, {FREES} from v_nxp_heap order by 1",
                "select timestamp, most_bytes, live_bytes from nxp_heap_level",
                "select sum(allocations), sum(bytes) from nxp_heap_log"):
        assert continued.rows(sql) == import_traces(whole).rows(sql)


def test_damage_leaves_the_peak_unknown_too(tmp_path, whole):
    data, trace = bytearray(whole.read_bytes()), tmp_path / whole.name
    data[len(data) // 2] ^= 0xFF
    trace.write_bytes(data)
    assert own(figures(trace))["hold"] == (*HOLD[:3], None, None)
    assert "lost events" in tool("nxprof", "heap", trace, "--sort=peak", status=1).stderr
