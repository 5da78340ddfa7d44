"""The encoding of events with a payload is exact, small, and safe on any bytes."""

from pathlib import Path

from harness.tools import ROOT, run


def test_payloads_are_read_back(tmp_path):
    run("clang-19", "-O1", "-fsanitize=undefined", "-fsanitize-trap=all",
        f"-I{ROOT / 'runtime/include'}", Path(__file__).with_name("payloads.c"),
        "-o", tmp_path / "a")
    assert float(run(tmp_path / "a").stdout) <= 8
