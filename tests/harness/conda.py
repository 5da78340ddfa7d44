"""Finds what a folder's conda.sh fetched from conda-forge."""

from harness.tools import ROOT

# False during a test that is not marked `conda`, so that it also fails where the file is there.
allowed = True


def fetched(name):
    """The path of `name` under build/tools. Call it in a test or a fixture, not at import."""
    assert allowed, f"{name} comes from conda-forge: give this test @pytest.mark.conda"
    path = ROOT / "build/tools" / name
    assert path.exists(), f"{path} is missing: ./dev test --conda fetches it"
    return path
