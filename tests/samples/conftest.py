import pytest

from importer.kit import Database


@pytest.fixture
def db(tmp_path):
    return Database(tmp_path / "profile.sqlite")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "run").mkdir()
    return tmp_path / "run"
