"""nxprof annotate: source, named calls with their figures, and the refusal of other builds."""

import os
import re
import shutil
from pathlib import Path

import pytest

from harness.tools import ROOT, query, tool

TRACES = "nxprof-traces/work-1"


def annotate(*arguments, **options):
    return tool("nxprof", "annotate", *arguments, **options)


def source_lines(output):
    return [line[9:] for line in output.split("\n\n")[1].splitlines()[1:]]


@pytest.fixture
def recorded(work):
    tool("nxprof", "record", "--database", "p.sqlite", work)
    return work


def test_source_and_code_carry_the_measured_figures(recorded, programs):
    text = annotate("p.sqlite", "work").stdout
    body = re.search(r"__attribute__[^\n]* work\(.*?\n}", (programs / "work.c").read_text(), re.S)
    assert source_lines(text) == body[0].splitlines()
    assert text.startswith("work: 1 call, ")

    comments = re.findall(r" call \S+ +; (.*)", text)
    assert [re.sub(r", .*", "", comment) for comment in comments] == [
        "profiler entry site", "step: 7 calls", "Sleep", "profiler exit site",
        "step: in the figures above", "profiler exit site", "nxp_tail_hook_v2"]
    assert re.search(r"also called, through a pointer.*\n  by_pointer: 1 call, ", text)

    number, unit = comments[1].split()[-2:]
    (seconds,), = query("p.sqlite", "select inclusive_seconds from v_nxp_call_edges "
                                    "where callee_name = 'step'")
    scale = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1}[unit]
    assert float(number) * scale == pytest.approx(seconds, rel=0.02)
    assert annotate(TRACES, "work").stdout == text


def test_another_build_is_refused(recorded, programs):
    Path("elsewhere").mkdir()
    recorded.rename("elsewhere/old.exe")
    assert "give its place with --image" in annotate(TRACES, "work", status=1).stderr
    for flags, cause in (["-profile", "-O2"], "its build id is"), ([], "it is not instrumented"):
        tool("nxcc", *flags, programs / "work.c", "-o", "work.exe")
        for choice in [], ["--image", "work.exe"]:
            result = annotate(TRACES, "work", *choice, status=1)
            assert f"not the build that was traced: {cause}" in result.stderr and not result.stdout
    assert "step: 7 calls" in annotate(TRACES, "work", "--image", "elsewhere/old.exe").stdout
    shutil.copy("elsewhere/old.exe", f"{TRACES}/work.exe")
    assert "step: 7 calls" in annotate(TRACES, "work").stdout


def test_what_cannot_be_annotated_says_why(recorded):
    assert "work" in annotate(TRACES, "wrok", status=1).stderr.split("hint:")[1]
    old = ROOT / "tests/fixtures/format2/clean.nxtrace"
    assert "format 2" in annotate(old, "Parse", status=1).stderr


CXX = """\
extern "C" __declspec(dllimport) int twice(int);
struct box {
    int a, b;
    box(int x = int{2}) : a{x}, b{1'000}
    {
\ta += twice(R"x(})")x"[0]); // \x1b[2J Müller }
    }
};
int main() { return box().a == 0; }
"""


def test_a_stripped_program_with_a_dll_and_a_source_that_moves(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("src").mkdir()
    Path("src/box.cpp").write_text(CXX, newline="\r\n")
    Path("twice.c").write_text("int twice(int x) { return 2 * x; }\n")
    tool("nxcc", "-profile", "-s", "-shared", "twice.c", "-o", "twice.dll")
    tool("nxc++", "-profile", "-s", "src/box.cpp", "twice.dll", "-o", "work.exe")
    tool("nxprof", "record", "work.exe")
    assert source_lines(annotate(TRACES, "twice").stdout) == ["int twice(int x) { return 2 * x; }"]

    Path("moved").mkdir()
    Path("src").rename("moved/src")
    result = annotate(TRACES, "box::box")
    assert "no source is shown" in result.stderr and "twice" in result.stdout

    os.utime("moved/src/box.cpp", (2e9, 2e9))
    for place in "moved", "moved/src/box.cpp":
        result = annotate(TRACES, "box::box", "--source", place)
        assert "newer than the image" in result.stderr and "twice: 1 call" in result.stdout
        assert source_lines(result.stdout) == [
            line.replace("\t", "    ").replace("\x1b", "\\x1b") for line in CXX.split("\n")[3:7]]
    assert "none.cpp" in annotate(TRACES, "box::box", "--source", "none.cpp", status=1).stderr
