"""The runtime's threads run none of the program's code, whichever of its images is profiled."""

import shutil
from pathlib import Path

import pytest

from harness.capture import TIMEOUT_S, import_traces
from harness.program import Toolchain
from harness.tools import wine

SOURCE = Path(__file__).with_name("programs") / "notices.cpp"
FILES = {"program": "program.exe", "library": "library.dll", "plugin": "plugin.dll"}


@pytest.fixture(scope="module", params=["mingw", "msvc"])
def builds(request, tmp_path_factory):
    """The folders of the plain images and of the profiled ones."""
    toolchain, folders = Toolchain(abi=request.param), {}
    for profile in (False, True):
        folder = folders[profile] = tmp_path_factory.mktemp("images")
        toolchain.image(folder / "library.dll", [SOURCE], profile=profile, flags=["-DLIBRARY"])
        shutil.copy(folder / "library.dll", folder / "plugin.dll")
        toolchain.image(folder / "program.exe", [SOURCE], profile=profile,
                        libraries=[folder / "library.lib"])
    return folders


def output_with(profiled, builds, folder):
    for image, name in FILES.items():
        shutil.copy(builds[image == profiled] / name, folder)
    return wine("program.exe", "wait", cwd=folder, timeout=TIMEOUT_S).stdout


@pytest.mark.parametrize("profiled", FILES)
def test_no_image_hears_of_them(builds, tmp_path, profiled):
    plain = wine(builds[False] / "program.exe", cwd=tmp_path, timeout=TIMEOUT_S).stdout
    assert plain.count("0 too early, 2 callbacks") == 3 and plain.count("2 entries") == 2
    assert output_with(profiled, builds, tmp_path) == plain


@pytest.mark.parametrize("profiled", FILES)
def test_they_are_not_listed_among_the_program_s(builds, tmp_path, profiled):
    output_with(profiled, builds, tmp_path)
    assert import_traces(tmp_path).value("(select count(*) from nxp_thread)") == 2
