"""What linkers and optimisers do to instrumented code."""

import re

import pytest

from builds.workspace import MSVC, TREE, each_abi, each_route
from harness.program import COMPILERS


def linker_flags(abi, mingw, microsoft):
    return f"-Wl,{microsoft if abi == MSVC else mingw}"


@each_abi
@pytest.mark.parametrize("order", ["shared_first.o shared_second.o",
                                   "shared_second.o shared_first.o"])
def test_shared_functions_have_one_row(here, abi, order):
    here.run(f"nxc++ -profile {abi} -O1 -c shared_first.cpp shared_second.cpp")
    here.run(f"nxc++ -profile {abi} {order} -o a.exe")
    assert len(here.procedures()) == 4
    assert here.capture().rows(
        "select calls, unit_name from v_nxp_procedure_totals where name glob '*shared_*'"
        " order by calls") == [(2, "shared"), (3, "shared")]


@each_abi
def test_identical_functions_are_not_folded(here, abi):
    folding = linker_flags(abi, "--icf=all", "/OPT:ICF")
    build = f"nxcc {abi} -O1 -ffunction-sections twins.c {folding}"
    if abi == MSVC:  # MinGW's sections have their functions' names, which alone keeps them apart
        assert re.search(r"Removed (three|seven)", here.run(build, "-Wl,-verbose").stderr)
    here.run(build, "-profile", "-o", "a.exe")
    here.capture().check_tree("main 1\n  three 3\n  seven 7")


@each_abi
def test_dead_code_is_dropped_and_names_survive_stripping(here, abi):
    build = f"nxcc -profile {abi} -O1 -g -ffunction-sections main.c helper.c -o a.exe"
    here.run(build, linker_flags(abi, "--no-gc-sections", "/OPT:NOREF"))
    assert "unused" in here.instrumented()
    here.capture().check_tree(TREE)
    here.run(build, linker_flags(abi, "--gc-sections", "/OPT:REF"))
    here.run("llvm-strip-19 --strip-all a.exe")
    assert here.instrumented() == ["helper", "local", "local", "main"]
    here.capture().check_tree(TREE)


def test_zero_padding_between_entries(here):
    here.write("padding.s", '.section .nxprof,"dr"\n.p2align 8\n.zero 36\n')
    here.run("nxcc -profile main.c padding.s helper.c")
    here.capture().check_tree(TREE)


@each_abi
def test_every_link_has_a_build_id(here, abi):
    here.run(f"nxcc -profile {abi} main.c helper.c -o a.exe", *([] if abi == MSVC else ["-s"]))
    assert "PDBGUID" in here.run("llvm-readobj-19 --coff-debug-directory a.exe").stdout


@pytest.mark.parametrize("lto", ["", "-flto=thin", "-flto=full"])
@pytest.mark.parametrize("level", ["-O0", "-O1 -g", "-O2", "-O3 -g", "-Os"])
def test_optimisation_levels(here, lto, level):
    here.run(f"nxcc -profile {level} {lto} main.c helper.c")
    profile = here.capture()
    profile.check_tree(TREE)
    assert sorted(profile.rows("select name, source_file, source_line from v_nxp_hotspots")) == [
        ("helper", str(here / "helper.c"), 9), ("local", str(here / "helper.c"), 4),
        ("local", str(here / "main.c"), 6), ("main", str(here / "main.c"), 11)]


@each_abi
@pytest.mark.parametrize("clang, route, lto", [
    (19, "plugin", "thin"), (19, "bitcode", "full"), (22, "plugin", "full"),
    (22, "bitcode", "thin -fwhole-program-vtables")])
def test_lto_keeps_procedures_whole(here, abi, clang, route, lto):
    here.run(f"nxc++ -profile -profile-route={route} {abi} -O3 -flto={lto} -static "
             "lto_main.cpp lto_parts.cpp -o a.exe", env={"NEXUS_CLANG": f"clang-{clang}"})
    here.capture().check_tree("""
main 1
  flat 1
    tiny 1
  apply 2
    tiny 2
  catches 1
    passes_through 1 unwound
      never_throws 1
      throws 1 unwound
""")


def test_lto_cannot_take_the_tables_from_a_handler(here):
    """__CxxFrameHandler3 reads its function's tables, which LLVM writes only while it has a pad."""
    here.run(f"nxc++ -profile {MSVC} -O3 -flto lto_main.cpp lto_parts.cpp -Wl,/lldemit:asm -o a")
    assembly = "".join(path.read_text() for path in here.folder.glob("a*.s"))
    assert "$cppxdata$?passes_through" in assembly
    assert "$tryMap$?passes_through" not in assembly


@each_route
def test_coroutines_are_split_before_thin_lto(here, route):
    here.run(f"nxc++ -profile {route} -std=c++20 -O2 -flto=thin -static coroutine.cpp",
             env={"NEXUS_CLANG": "clang-22"})
    here.capture().check_tree("main 1\n  count 1\n  count.resume 1\n    step 1")


@each_abi
@pytest.mark.parametrize("clang, route", COMPILERS)
def test_no_debug_information_unless_asked(here, abi, clang, route):
    def sections(flags):
        here.run(f"nxcc {abi} {flags} -c helper.c", env={"NEXUS_CLANG": f"clang-{clang}"})
        return re.findall(r"(\.debug\S+) +(\w+)", here.run("llvm-objdump-19 -h helper.o").stdout)

    assert sections(f"-profile -profile-route={route}") == sections("")
    assert sections(f"-profile -profile-route={route} -g") != sections("")


@each_abi
def test_static_library_and_plain_object(here, abi):
    here.run(f"nxcc -profile {abi} -c helper.c")
    here.run(f"nxcc {abi} -c main.c")
    here.run("llvm-ar-19 rc libhelper.a helper.o")
    assert not here.run(f"nxcc -profile {abi} main.o libhelper.a -o a.exe").stderr
    here.capture().check_tree("helper 3\n  local 3")


@each_abi
def test_flag_missing_from_the_link(here, abi):
    here.run(f"nxcc -profile {abi} -c main.c helper.c")
    errors = here.run(f"nxcc {abi} main.o helper.o", status=1).stderr
    assert [line for line in errors.splitlines() if " -profile" in line] == [
        "nxcc: error: these objects are instrumented, so the link needs -profile too"]


@each_abi
def test_flag_missing_from_the_compile(here, abi):
    here.run(f"nxcc {abi} -c main.c helper.c")
    assert here.run(f"nxcc -profile {abi} main.o helper.o -o a.exe").stderr == (
        "nxcc: warning: a.exe will record nothing: none of its code was compiled with -profile\n")


def test_without_the_flag_the_program_is_clangs(here):
    rest = "-O2 -Wl,--no-insert-timestamp main.c helper.c -o"
    here.run(f"nxcc -profile-exclude=main {rest} a.exe")
    here.run(f"clang-19 --target=x86_64-w64-mingw32 -fuse-ld=lld {rest} b.exe")
    assert (here / "a.exe").read_bytes() == (here / "b.exe").read_bytes()


@pytest.mark.parametrize("lto", ["", "-flto=thin"])
def test_a_dll_exports_what_the_plain_one_does(here, lto):
    def exports(flags):
        here.run(f"nxc++ {flags} {lto} -shared lto_main.cpp lto_parts.cpp -o a.dll")
        return re.findall(r"Name: (.+)", here.run("llvm-readobj-19 --coff-exports a.dll").stdout)

    assert exports("-profile") == exports("") != []


def test_flag_missing_from_a_link_by_gnu_ld(here):
    here.run("nxcc -profile -c twins.c")
    errors = here.run("nxcc -fuse-ld=bfd twins.o", status=1).stderr
    assert "undefined reference" in errors and errors.endswith("the link needs -profile too\n")


def test_gnu_ld_is_refused(here):
    assert "use -fuse-ld=lld" in here.run("nxcc -profile -fuse-ld=bfd twins.c", status=1).stderr


def test_a_weak_function_that_is_overridden(here):
    here.write("weak.c", "__attribute__((weak)) int helper(int value) { return value; }")
    here.run("nxcc -profile weak.c main.c helper.c")
    profile = here.capture()
    profile.check_tree(TREE)
    assert profile.rows("select unit_name from v_nxp_hotspots where name = 'helper'") == [
        ("helper",)]


@each_route
@pytest.mark.parametrize("first_step", ["-S -emit-llvm -o helper.ll", "-c -emit-llvm -o helper.bc"])
def test_a_module_seen_twice_is_instrumented_once(here, route, first_step):
    here.run(f"nxcc -profile {route} -O2 helper.c {first_step}")
    here.run(f"nxcc -profile {route} -O2 main.c {first_step.split()[-1]}")
    assert {row["sites"] for row in here.procedures()} == {2}
    here.capture().check_tree(TREE)


@each_route
@pytest.mark.parametrize("flags", ["--target=x86_64-linux-gnu -c", "--target=x86_64-linux-gnu",
                                   "-m32 -c", "--target=aarch64-pc-windows-msvc -c"])
def test_other_targets_are_refused(here, route, flags):
    errors = here.run(f"nxcc -profile {route} {flags} twins.c -o out", status=1).stderr
    assert "error: -profile supports only Win64 x86-64, and the target is '" in errors
    assert not (here / "out").exists()


def test_an_object_of_another_metadata_version(here):
    assembly = here.run("nxcc -profile -S helper.c -o -").stdout
    here.write("future.s", assembly.replace("_v2", "_v1"))
    errors = here.run("nxcc -profile main.c future.s", status=1).stderr
    assert "is from another release of nxprof" in errors and "compile it again" in errors


def test_control_flow_guard_and_winmain_with_nxcl(here):
    here.run("nxcl -profile /O2 /guard:cf gui.c")
    headers = here.run("llvm-readobj-19 --file-headers gui.exe").stdout
    assert "GUARD_CF" in headers and "WINDOWS_GUI" in headers
    here.capture("gui.exe").check_tree("WinMain 1\n  target 1")


@pytest.mark.parametrize("library, dll", [("msvcrt", "msvcrt.dll"), ("ucrt", "api-ms-win-crt-")])
def test_winmain_with_either_c_runtime(here, library, dll):
    here.run(f"nxcc -profile -O2 -mwindows gui.c -l{library}")
    assert f"Name: {dll}" in here.run("llvm-readobj-19 --coff-imports a.exe").stdout
    here.capture().check_tree("WinMain 1\n  target 1")
