"""The support library's shape on both hosts, and its Windows half under Wine."""

import graphlib
import os
import pty
import re
import subprocess
from contextlib import suppress

import pytest

from harness.tools import BUILD, ROOT, environment, run, wine

CMOCKA = ROOT / "build/sources/cmocka"
UTF8PROC = ROOT / "build/sources/utf8proc"
SUPPORT = ROOT / "importer/support"
WIN64 = ["clang-19", "--target=x86_64-w64-mingw32", "-w", "-D__USE_MINGW_ANSI_STDIO=1",
         "-DUTF8PROC_STATIC", f"-I{UTF8PROC}", f"-I{SUPPORT.parent}",
         f"-include{SUPPORT}/win32/console.h", "-pthread", "-static"]


@pytest.fixture(scope="module")
def windows_objects(tmp_path_factory):
    place = tmp_path_factory.mktemp("utf8proc")
    run(*WIN64, "-c", UTF8PROC / "utf8proc.c", cwd=place)
    objects = [place / "utf8proc.o"]
    for folder in SUPPORT, SUPPORT / "rules", SUPPORT / "win32":
        place = tmp_path_factory.mktemp(folder.name)
        run(*WIN64, "-c", *folder.glob("*.c"), cwd=place)
        objects += place.glob("*.o")
    return objects


@pytest.fixture(scope="module")
def faulty_files(windows_objects, programs, tmp_path_factory):
    program = tmp_path_factory.mktemp("faulty") / "a.exe"
    run(*WIN64, "-fuse-ld=lld", "-o", program, programs / "faulty_files.c", *windows_objects)
    return program


def check_no_circle(*files):
    """No object reaches itself through the symbols that it takes from the others."""
    listing = run("llvm-nm-19", "--extern-only", "--format=posix", "--print-file-name", *files)
    symbols = re.findall(r"^(.+): (\w+) (\w)", listing.stdout, re.MULTILINE)
    homes = {name: place for place, name, kind in symbols if kind != "U"}
    order = graphlib.TopologicalSorter()
    for place, name, kind in symbols:
        if kind == "U" and name in homes:
            order.add(place, homes[name])
    places = list(order.static_order())
    assert places.index(homes["memory_alloc"]) < places.index(homes["process_run"])


def test_no_circle_on_linux():
    objects = BUILD / "importer/support/CMakeFiles/nxp_support.dir"
    check_no_circle(*(objects / f"{source.relative_to(SUPPORT)}.o"
                      for folder in (".", "rules", "posix")
                      for source in (SUPPORT / folder).glob("*.c")))


def test_no_circle_on_windows(windows_objects):
    check_no_circle(*windows_objects)


def test_the_unit_tests_pass_on_windows(windows_objects, tmp_path):
    program, sources = tmp_path / "support_test.exe", ROOT / "tests/tools/support"
    run(*WIN64, "-fuse-ld=lld", "-o", program, "-DHAVE_SIGNAL_H", "-DHAVE_INTTYPES_H",
        "-DHAVE_MALLOC_H", f"-I{CMOCKA}/include", CMOCKA / "src/cmocka.c", *windows_objects,
        *sources.glob("*.c"))
    groups = re.findall(r"^int test_", (sources / "suite.h").read_text(), re.MULTILINE)
    assert wine(program).stderr.count("[  PASSED  ]") == len(groups)


@pytest.mark.parametrize("fault", ["rename", "held", "lock", "capture", "ids", "no_ids"])
def test_what_only_windows_does_to_files(faulty_files, tmp_path, fault):
    wine(faulty_files, fault, cwd=tmp_path)


def test_the_self_test_of_files_holds(windows_objects, programs, tmp_path):
    run(*WIN64, "-fuse-ld=lld", "-o", tmp_path / "a.exe", programs / "host_cases.c",
        ROOT / "importer/cli/doctor/selftest_host_win32.c", *windows_objects)
    assert wine("a.exe", cwd=tmp_path).stdout.splitlines() == ["held: ok", "deleted: ok", "ids: ok"]


def test_a_console_gets_wide_text_and_keeps_its_code_page(windows_objects, programs, tmp_path):
    """The program prints in every way, then saves what its console shows."""
    run(*WIN64, "-fuse-ld=lld", "-o", tmp_path / "a.exe", programs / "console.c", *windows_objects)
    terminal, device = pty.openpty()
    with subprocess.Popen(["wine", "a.exe"], cwd=tmp_path, env=environment(), stdin=device,
                          stdout=device, stderr=device) as process:
        os.close(device)
        with suppress(OSError):  # Linux reports the terminal's end as an error
            while os.read(terminal, 1 << 16):
                pass
    os.close(terminal)
    assert process.returncode == 0
    assert (tmp_path / "screen").read_text("utf-16-le").split() == [
        "printf-ü", "fputs-λ", "bytes-ж", "puts-€", "stderr-λ", "console:", "warning:", "größe",
        "foreign-\ufffdb", "unfinished-é"]
