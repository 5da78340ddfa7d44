"""What the runtime takes from a program's link, and what it adds."""

import re

import pytest

from harness.tools import STAGE, run

pytestmark = pytest.mark.parametrize(
    "library", [STAGE / "lib/nxprof/libnxprof.a", STAGE / "lib/nxprof/nxprof.lib"],
    ids=["mingw", "msvc"])


def symbols(library, *options):
    return set(run("llvm-nm-19", "--format=just-symbols", "--extern-only", *options,
                   library).stdout.split())


def own_symbols(library):
    return {name for name in symbols(library, "--defined-only") if not name.endswith(":")
            } - {"atexit"}  # a weak reference, which COFF writes as a definition


def test_it_needs_kernel32_and_no_c_library(library):
    kernel32 = run("clang-19", "--target=x86_64-w64-mingw32",
                   "-print-file-name=libkernel32.a").stdout.strip()
    needed = symbols(library, "--undefined-only") - symbols(library, "--defined-only")
    assert "__imp_WriteFile" in needed
    assert needed - symbols(kernel32, "--defined-only") <= {"_tls_used", "__ImageBase", "atexit"}


def test_its_symbols_begin_with_nxp(library):
    names = own_symbols(library)
    assert "nxp_hook_v2" in names
    assert [name for name in names if not re.match(r"nxp_|\.refptr\.|\.weak\.", name)] == []


def test_the_code_that_is_copied_refers_to_nothing_outside_itself(library):
    listing = run("llvm-objdump-19", "--reloc", library).stdout
    sections = re.findall(r"FOR \[\.nxcode\$[a-z]\]:\n.*\n((?:.+\n)+)", listing)
    named = {line.split()[-1] for section in sections for line in section.splitlines()}
    code = run("llvm-objdump-19", "-d", "-j", ".nxcode$a", "-j", ".nxcode$b", library).stdout
    inside = set(re.findall(r"^\w+ <(\w+)>:", code, re.MULTILINE))
    assert named - inside == {"nxp_resident_in_place"}


def test_all_of_its_code_is_in_the_section_that_samplers_know(library):
    sections = re.findall(r"^ +\d+ (\S+) +([0-9a-f]+) \w+ TEXT$",
                          run("llvm-objdump-19", "-h", library).stdout, re.MULTILINE)
    assert {name.split("$")[0] for name, size in sections if int(size, 16)} == {".nxcode"}
