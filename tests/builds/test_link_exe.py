"""What the drivers give link.exe and make of its answers, with a script in its place."""

import codecs
import re

import pytest

from builds.workspace import MSVC, TREE, each_route


def link_exe(here, script):
    """The flag that makes it the linker."""
    here.env["PATH"] += f":{here.script('vc/link.exe', script).parent}"
    return "-fuse-ld=link.exe"


@each_route
def test_it_neither_folds_functions_nor_links_incrementally(here, route):
    linker = link_exe(here, 'echo "$@"; exec lld-link-19 "$@"')
    words = here.run(f"nxcl -profile {route} /O2 main.c helper.c /Fea.exe", linker).stdout.split()
    assert {"-opt:noicf", "-incremental:no"} <= set(words) and "-build-id" not in words
    assert here.instrumented()


@each_route
@pytest.mark.parametrize("driver, comdats", [
    ("nxcl /Od", 0), ("nxcl /O2 /Od", 0), ("nxcl /Ob2", 0), ("nxcl /O2 /Gy-", 0), ("nxcl /O2", 3),
    ("nxcl /Od /Gy", 3), (f"nxcc {MSVC} -O2", 0), (f"nxcc {MSVC} -ffunction-sections", 3)])
def test_table_entries_are_associated_only_with_comdats(here, route, driver, comdats):
    here.run(f"{driver} -profile {route} -c helper.c -o helper.o")
    symbols = here.run("llvm-readobj-19 --symbols helper.o").stdout
    selections = dict(re.findall(r"Section: \S+ \((\d+)\)\n[^}]*?Selection: (\w+)", symbols))
    partners = re.findall(r"Name: \.nxprof\n[^}]*?AssocSection: \S+ \((\d+)\)", symbols)
    assert "Name: .nxprof" in symbols
    assert [selections[number] for number in partners] == ["NoDuplicates"] * comdats


def test_its_response_file_is_marked_as_unicode_and_has_short_lines(here):
    linker = link_exe(here, 'cp "${1#@}" seen.rsp; exec lld-link-19 "$@"')
    here.write("many.rsp", "/link " + " ".join(f"/libpath:{i:060}" for i in range(2500)))
    here.run("nxcl -profile -profile-route=bitcode main.c helper.c '/Fegröße 日本.exe'", linker,
             "@many.rsp")
    seen = (here / "seen.rsp").read_bytes()
    assert seen.startswith(codecs.BOM_UTF8) and '"-out:größe 日本.exe"'.encode() in seen
    assert len(seen) > 131071 > max(map(len, seen.splitlines()))
    here.capture("größe 日本.exe").check_tree(TREE)


@pytest.mark.parametrize("message, explanation", [
    ("a.obj : error LNK2019: unresolved external symbol nxp_hook_v2 referenced in function main",
     "the link needs -profile too"),
    ('a.obj : error LNK2001: Nicht aufgelöstes externes Symbol "nxp_hook_v2".',
     "the link needs -profile too"),
    ("a.obj : error LNK2001: unresolved external symbol nxp_hook_v7", "metadata of version 7"),
    ("a.obj : error LNK2005: nxp_hook_v2 already defined in b.obj", None),
    ("a.obj : error LNK2001: unresolved external symbol other", None)])
def test_its_errors_are_passed_on_and_explained(here, message, explanation):
    linker = link_exe(here, f"echo '{message}'; exit 96")
    result = here.run("nxcl twins.c", linker, status=None)
    ours = [line for line in result.stderr.splitlines() if line.startswith("nxcl: ")]
    assert result.returncode and result.stdout == f"{message}\n"
    assert [explanation in line for line in ours] == ([True] if explanation else [])
