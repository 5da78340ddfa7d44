"""A DLL that takes the addresses of another has its own names in recorded stacks."""

from pathlib import Path

from harness.capture import import_traces
from harness.program import Toolchain
from harness.tools import wine

SOURCE = Path(__file__).with_name("programs") / "successors.c"


def test_equal_stacks_in_two_dlls_keep_apart(tmp_path):
    for name in "red", "sky":
        Toolchain().image(tmp_path / f"{name}.dll", [SOURCE], profile=True,
                          flags=[f"-DNAME={name}"])
    image = Toolchain().image(tmp_path / "host.exe", [SOURCE], profile=True)
    folder = tmp_path / "run"
    folder.mkdir()
    wine(image, "red", "sky", "sky", "red", "sky", cwd=folder, env={"NEXUS_PROFILE_HEAP": "on"})
    assert dict(import_traces(folder).rows(
        "select name, allocations from v_nxp_heap where name in ('red', 'sky')")) == {
            "red": 2, "sky": 3}
