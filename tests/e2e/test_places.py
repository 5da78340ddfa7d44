"""Where traces land, for long paths, a program that changes directory, and its child."""

from pathlib import Path

import pytest

from harness.capture import import_traces, messages, run_both, traces_in
from harness.program import build_program

PARENT = "before_moving 1\nafter_moving 1\n"
CHILD = "in_child 1\n"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build_program(tmp_path_factory.mktemp("wanderer"),
                         Path(__file__).with_name("programs") / "wanderer.c")


def check(folder, tree, counters):
    """`counters` has, for each process, those that its file names end in."""
    found = {}
    for trace in traces_in(folder):
        pid, counter = trace.stem.split("-")[2:]
        found.setdefault(pid, []).append(int(counter))
    assert sorted(found.values()) == counters
    profile = import_traces(folder)
    profile.check_tree(tree)
    profile.check_health()


@pytest.mark.parametrize("env", [{}, {"NEXUS_PROFILE_DIR": "."}], ids=["default", "relative"])
def test_each_process_keeps_to_where_it_started(program, tmp_path, env):
    run_both(program, tmp_path / "run", env=env)
    child_folder = (tmp_path / "run/elsewhere").rename(tmp_path / "child")
    check(child_folder, CHILD, [[1]])
    check(tmp_path / "run", PARENT, [[1, 2]])


@pytest.mark.parametrize("spelling",
                         ["Z:{windows}", "Z:{windows}\\", "Z:{unix}", "\\\\?\\Z:{windows}"])
def test_a_long_path_that_is_not_ascii(program, tmp_path, spelling):
    folder = tmp_path.joinpath(*["Größe 計測 🙂 " + "x" * 50] * 5)
    folder.mkdir(parents=True)
    name = spelling.format(unix=folder, windows=str(folder).replace("/", "\\"))
    assert len(name) > 300
    assert not messages(run_both(program, tmp_path / "run", env={"NEXUS_PROFILE_DIR": name}))
    check(folder, PARENT + CHILD, [[1], [1, 2]])
    assert not list((tmp_path / "run").rglob("*.nxtrace"))
