"""Traces that many tests read and none changes."""

import pytest

from reports import scenes


@pytest.fixture(scope="session")
def editor(tmp_path_factory):
    return scenes.editor().write(tmp_path_factory.mktemp("editor") / "editor.nxtrace")


@pytest.fixture(scope="session")
def exits_early(tmp_path_factory):
    return scenes.exits_early().write(tmp_path_factory.mktemp("exit") / "exit.nxtrace")


@pytest.fixture(scope="session")
def game(tmp_path_factory):
    return scenes.write_run(tmp_path_factory.mktemp("sampled") / "game", *scenes.game())
