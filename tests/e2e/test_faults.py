"""Fails each allocation, thread creation and write of the runtime in turn.

The program must finish as usual, and the calls must all be there unless the loss is disclosed.
"""

import itertools
from pathlib import Path

import pytest

from harness.capture import TIMEOUT_S, import_traces, messages, traces_in
from harness.program import Toolchain
from harness.tools import wine

FUNCTIONS = ["VirtualAlloc", "VirtualProtect", "CreateThread", "CreateFileW", "WriteFile",
             "CreateEventW", "CreateMutexW", "CreateFileMappingW", "MapViewOfFile", "TlsAlloc",
             "LoadLibraryExW"]
CALLS = {"worker": 4, "leaf": 80000, "descend": 20000}
TREE = "worker 4\n  leaf 80000\n  descend 20000"


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return Toolchain().image(tmp_path_factory.mktemp("faulty") / "faulty.exe",
                             [Path(__file__).with_name("programs") / "faulty.c"], profile=True)


def check_outcome(folder, said):
    assert len(said) <= 4, "it repeats itself"
    if not any(trace.stat().st_size for trace in traces_in(folder)):
        assert said, "no trace, and no word why"
        return
    assert not [trace for trace in traces_in(folder) if trace.stat().st_size == 0], "an empty file"
    profile = import_traces(folder, "-totals-only")
    profile.check_sums()
    assert all(profile.value(f"calls('{name}')") <= count for name, count in CALLS.items())
    whole = profile.value("(select count(*) = 2 and min(complete) from nxp_trace)")
    if whole and profile.value("lost()") == 0:
        profile.check_tree(TREE, fold_recursion=True)
        profile.check_health()
    elif whole:
        assert profile.value(f"{2 * sum(CALLS.values())} between events() and events() + lost()")
    else:
        assert said, "a capture is missing or cut short, and no word why"


@pytest.mark.parametrize("lasting", [
    pytest.param({}, id="once"),
    pytest.param({"FAULT_LASTING": 1}, id="from_then_on", marks=pytest.mark.wide)])
@pytest.mark.parametrize("function", FUNCTIONS)
def test_each_call_fails_in_turn(image, tmp_path, function, lasting):
    for call in itertools.count(1):
        folder = tmp_path / f"call-{call}"
        folder.mkdir()
        result = wine(image, cwd=folder, status=6, timeout=TIMEOUT_S,
                      env={"FAULT_FUNCTION": function, "FAULT_FIRST": call, **lasting})
        print(f"{function} call {call}: {result.stderr}")
        assert result.stdout == "finished\n"
        check_outcome(folder, messages(result))
        if "injected" not in result.stderr:
            break
    assert call > 1, f"the runtime never called {function}"
