"""Keeps the tests marked `conda` or `wide` in the group that `./dev test --conda` runs."""

import re

import pytest

from harness import conda


def pytest_itemcollected(item):
    """CMakeLists.txt finds the group's files by their text, and would leave out any other."""
    if any(map(item.get_closest_marker, ["conda", "wide"])):
        if not re.search(r"mark\.(conda|wide)", item.path.read_text(encoding="utf-8")):
            raise pytest.UsageError(f"{item.nodeid}: write its mark in the test's own file")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    conda.allowed = bool(item.get_closest_marker("conda"))
