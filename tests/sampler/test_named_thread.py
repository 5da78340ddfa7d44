"""A thread that the API names, and whose last call comes long before its end."""

from pathlib import Path

import pytest

from harness.program import Toolchain
from harness.recording import Recording
from reports.commands import hotspots, notes


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    place = tmp_path_factory.mktemp("named")
    image = Toolchain().image(place / "named.exe", [Path(__file__).with_name("stacks") / "named.c"],
                              profile=True)
    return Recording(place / "out", image).folder


def test_the_name_finds_its_samples(folder):
    def samples(*options):
        return hotspots(folder, *options)["finish"]["samples"]

    assert samples("--thread", "worker") == samples() > 0


def test_the_trace_covers_the_time_after_its_last_event(folder):
    assert "partly_traced" not in notes(folder)
    assert hotspots(folder)["part"]["running_seconds_per_call"] is not None
