"""nxctl.exe drives a process, and shows the counters that the process itself gets."""

import pytest

from harness.capture import import_traces, traces_in
from harness.program import Toolchain
from harness.puppet import SOURCE, puppet
from harness.tools import BIN, wine


def nxctl(*arguments, status=0):
    return wine(BIN / "nxctl.exe", *arguments, status=status)


def status_of(target):
    return dict(line.split("=") for line in nxctl("status", target.pid).stdout.splitlines())


def states_listed(target):
    rows = [line.split("\t") for line in nxctl("list").stdout.splitlines()]
    return [state for pid, state, _ in rows if int(pid) == target.pid]


def test_a_later_window_comes_with_the_first_command(puppet_image, tmp_path):
    with puppet(puppet_image, tmp_path, {"NEXUS_PROFILE_WINDOW": "later"}) as target:
        assert states_listed(target) == ["active"]
        assert target.ask("u") == "user32=0 done\n"
        nxctl("stop", target.pid)
        assert target.ask("u") == "user32=1 done\n"
        assert states_listed(target) == ["paused"]


@pytest.mark.parametrize("window", ["on", "later"])
def test_start_stop_status_and_list(puppet_image, tmp_path, window):
    folder = tmp_path / "run"
    settings = {"NEXUS_PROFILE_START": "PAUSED", "NEXUS_PROFILE_WINDOW": window}
    with puppet(puppet_image, folder, settings) as target:
        assert status_of(target)["state"] == "paused"
        nxctl("start", target.pid)
        target.do("12")
        line, = (line for line in nxctl("list").stdout.splitlines()
                 if line.startswith(f"{target.pid}\t"))
        assert line.split("\t")[1] == "active" and line.endswith("\\puppet.exe")
        assert "flight" in nxctl("snapshot", target.pid, status=1).stderr
        nxctl("stop", target.pid)
        status = status_of(target)
        assert status.pop("state") == "paused"
        assert status == target.counters()
    trace, = traces_in(folder)
    assert [int(status[key]) for key in ("events", "bytes", "captures", "lost_events")] == [
        20, trace.stat().st_size, 1, 0]
    import_traces(folder).check_tree("first 1\n  leaf 3\nsecond 1\n  leaf 5")


@pytest.fixture(scope="module")
def crowd_image(tmp_path_factory):
    return Toolchain().image(tmp_path_factory.mktemp("crowd") / "crowd.exe",
                             [SOURCE.with_name("crowd.c")], profile=False)


def test_a_process_is_found_while_others_come_and_go(puppet_image, crowd_image, tmp_path):
    with puppet(puppet_image, tmp_path) as target, puppet(crowd_image, tmp_path):
        for _ in range(10):
            assert status_of(target)["state"] == "active"


def test_list_leaves_out_the_windows_that_have_closed(puppet_image, crowd_image, tmp_path):
    with puppet(puppet_image, tmp_path) as target, puppet(crowd_image, tmp_path) as crowd:
        ids = [int(line.split("\t")[0]) for line in nxctl("list").stdout.splitlines()]
    assert ids.count(target.pid) == 1 and crowd.pid not in ids and 0 not in ids


def test_snapshots_of_a_busy_process(puppet_image, tmp_path):
    folder = tmp_path / "run"
    with puppet(puppet_image, folder, {"NEXUS_PROFILE_MODE": "flight"}) as target:
        target.do("s1")
        assert traces_in(folder) == []
        for _ in range(2):
            nxctl("snapshot", target.pid)
    profile = import_traces(folder, "-totals-only")
    profile.check_tree("first 1\n  leaf 3\nspin 1+ open=0+ untimed=0+")
    profile.check_health(may_have_issues=["unmatched_terminal"])


@pytest.mark.parametrize("arguments, status, message", [
    ([], 2, "no command"), (["pause", "4"], 2, "no command pause"), (["stop"], 2, "one process id"),
    (["stop", "4x"], 2, "not a process id: 4x"), (["stop", "99999999999"], 2, "not a process id"),
    (["list", "4"], 2, "no argument"), (["stop", "999999"], 1, "has no control window"),
    (["status", "0"], 1, "has no control window")])
def test_mistakes(arguments, status, message):
    result = nxctl(*arguments, status=status)
    assert message in result.stderr and not result.stdout


@pytest.mark.parametrize("option", ["-help", "--help"])
def test_help_has_an_example(option):
    assert "example: nxctl" in nxctl(option).stdout
