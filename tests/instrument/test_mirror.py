"""Nothing is lost in the mirror of `record --instrument`.

The tests change the mirror between two recordings, as a program that runs on would, or Windows.
"""

import os
import shutil

import pytest

from harness.hooked import procedures
from harness.program import Toolchain
from harness.tools import run, tool
from instrument.test_instrument_command import PROGRAMS


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "a.c").write_text("int main(void) { return 0; }")
    Toolchain().image(folder / "a.exe", [folder / "a.c"], profile=False)
    run("clang-19", "-shared", PROGRAMS / "hard_links.c", "-o", folder / "hard_links.so")
    return folder


class Folder:
    def __init__(self, built, place):
        self.built, self.place, self.real, self.env = built, place, place / "app", {}
        self.real.mkdir()
        shutil.copy(built / "a.exe", self.real)
        for name in "save", "save.1":
            (self.real / name).write_text(f"old {name}")

    def record(self, name="a.exe"):
        errors = tool("nxprof", "record", "--instrument", "--sample-hz", 0, self.real / name,
                      cwd=self.place, env={"NEXUS_CACHE_DIR": self.place / "cache", **self.env})
        entry, = (self.place / "cache/hooked").glob("*-1")
        self.mirror = entry / "m" / self.real.relative_to("/")
        return errors.stderr

    def use_hard_links(self):
        self.env = {"LD_PRELOAD": self.built / "hard_links.so"}

    def texts(self):
        return {str(path.relative_to(self.real)): path.read_text()
                for path in self.real.rglob("*") if path.is_file() and path.suffix != ".exe"}


@pytest.fixture
def folder(built, tmp_path):
    return Folder(built, tmp_path)


def write(path, text, later_s=0):
    """Replaces the file, as an editor does."""
    path.parent.mkdir(exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_text(text)
    os.utime(path, (path.stat().st_mtime + later_s,) * 2)


def test_a_hard_link_does_not_bring_back_an_old_file(folder):
    folder.use_hard_links()
    folder.record()
    assert (folder.mirror / "save").stat().st_nlink == 2
    write(folder.real / "save", "edited", later_s=-1000)
    (folder.real / "save.1").unlink()
    assert "stays there" not in folder.record()
    assert folder.texts() == {"save": "edited"}


def test_a_hard_link_is_not_taken_for_the_copy(folder):
    folder.use_hard_links()
    shutil.copy(folder.real / "a.exe", folder.real / "b.exe")
    for name in "a.exe", "b.exe", "a.exe":
        folder.record(name)
    assert procedures(folder.mirror / "a.exe")
    assert (folder.real / "b.exe").read_bytes() == (folder.built / "a.exe").read_bytes()


def test_late_output_is_merged_and_overwrites_nothing_newer(folder):
    folder.record()
    for name in "late", "both", "saves/one":
        write(folder.mirror / name, "the child's")
    write(folder.real / "saves/two", "a plain run's", later_s=10)
    write(folder.real / "both", "a plain run's", later_s=10)
    for _ in range(2):
        assert f"{folder.mirror / 'both'}, which stays there" in folder.record()
    assert (folder.mirror / "both").read_text() == "the child's"
    assert folder.texts() == {
        "save": "old save", "save.1": "old save.1", "late": "the child's",
        "both": "a plain run's", "saves/one": "the child's", "saves/two": "a plain run's"}


def test_a_mirror_with_output_outlasts_sixteen_others(folder, tmp_path):
    folder.record()
    write(folder.mirror / "late", "the child's")
    for number in range(17):
        (tmp_path / f"cache/hooked/{number:016x}-2").mkdir()
        os.utime(tmp_path / f"cache/hooked/{number:016x}-2", (4e9, 4e9))
    tool("nxprof", "record", "--instrument", "--sample-hz", 0, folder.built / "a.exe", cwd=tmp_path,
         env={"NEXUS_CACHE_DIR": tmp_path / "cache"})
    assert len(list((tmp_path / "cache/hooked").glob("*-2"))) == 16
    assert (folder.mirror / "late").read_text() == "the child's"


def test_renamed_links_rotate_their_files(folder):
    folder.record()
    (folder.mirror / "save.1").rename(folder.mirror / "save.2")
    (folder.mirror / "save").rename(folder.mirror / "save.1")
    write(folder.mirror / "save", "new")
    folder.record()
    assert folder.texts() == {"save": "new", "save.1": "old save", "save.2": "old save.1"}


def test_a_name_that_stays_taken_is_told(folder):
    (folder.place / "b.c").write_text("""
        #include <stdio.h>
        #include <string.h>
        int main(int argc, char **argv) {
            char path[999];
            strcpy(strrchr(strcpy(path, argv[0]), '\\\\') + 1, "save");
            return remove(path);
        }""")
    Toolchain().image(folder.real / "b.exe", [folder.place / "b.c"], profile=False)
    assert "its name stayed taken" in folder.record("b.exe")
    assert not (folder.real / "save").exists()
