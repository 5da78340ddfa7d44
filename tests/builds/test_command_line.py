"""The drivers take what Clang takes and answer as it does, by both routes."""

import codecs

import pytest

from builds.workspace import MSVC, TREE, each_abi, each_route

CLANG = "clang-19 --target=x86_64-w64-mingw32"
ALL = ["helper", "local", "local", "main", "unused"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_response_files(here, encoding):
    (here / "helper.c").rename(here / "hél per.c")
    here.write("outer.rsp", '-profile\r\n"hél per.c" @inner.rsp\r\n'.encode(encoding))
    here.write("inner.rsp", "'-profile-exclude=un*' -I \"folder\\\\\" -o out\\ put.exe main.c")
    here.run("nxcc @outer.rsp")
    assert here.instrumented("out put.exe") == ALL[:-1]


@each_route
def test_response_file_with_windows_quoting(here, route):
    text = ('/I"some folder\\\\" -profile /DTEXT=\\"a\\" check.c /link /out:"a b.exe"\r\n'
            "main.c helper.c\r\n")
    here.write("check.c", '_Static_assert(sizeof TEXT == 2 && NXP_PROFILE, "");')
    here.write("cl.rsp", codecs.BOM_UTF16_LE + text.encode("utf-16-le"))
    here.run(f"nxcl {route} @cl.rsp")
    here.capture("a b.exe").check_tree(TREE)


def test_a_response_file_that_includes_itself(here):
    here.write("loop.rsp", "@loop.rsp")
    assert "loop.rsp includes itself" in here.run("nxcc @loop.rsp", status=2).stderr


@each_route
def test_a_command_too_long_for_windows(here, route):
    here.write("many.rsp", "\n".join(f"-DNAME_{i}={i} -Lfolder{i:020}" for i in range(2000)))
    here.write("list", "".join(f"exclude absent_{i}\n" for i in range(2000)) + "exclude unused")
    log = here.run(f"nxcc -profile {route} -profile-list=list @many.rsp main.c helper.c",
                   env={"NEXUS_PROFILE_TRACE": 1}).stderr
    assert max(map(len, log.splitlines())) < 32767
    assert here.instrumented() == ALL[:-1]


@each_route
def test_awkward_names_and_paths_stay_text(here, route):
    path = 'a "b" $0 {c|d} \\n; ü/x y.c'
    names = ['$dollar', 'quote"d', "sp ace;#", "größe", "${0:c}"]
    here.write(path, "".join(
        f'void f{i}(void) __asm__("{name.replace(chr(34), chr(92) + chr(34))}");\n'
        f"void f{i}(void) {{}}\n" for i, name in enumerate(names)) + "int main(void) { f1(); }")
    here.run(f"nxcc -profile {route}", path)
    assert here.instrumented() == sorted([*names, "main"])
    assert {row["source_file"] for row in here.procedures()} == {str(here / path)}


@each_route
def test_language_option_and_standard_input(here, route):
    (here / "helper.c").rename(here / "helper.txt")
    here.run(f"nxcc -profile {route} -x c - helper.txt", input=(here / "main.c").read_text())
    here.capture().check_tree(TREE)


@each_route
def test_dependency_files(here, route):
    here.run(f"nxc++ -profile {route} -MD -c shared_first.cpp shared_second.cpp")
    assert (here / "shared_second.d").read_text() == "shared_second.o: shared_second.cpp shared.h\n"
    assert here.run(f"nxc++ -profile {route} -MM shared_first.cpp").stdout == (
        "shared_first.o: shared_first.cpp shared.h\n")


@each_route
@pytest.mark.parametrize("arguments", ["--version", "-v", "-dumpmachine", "-E -P main.c", "",
                                       "-fsyntax-only main.c", "-c absent.c main.c", "-fq main.c"])
def test_same_answers_as_clang(here, route, arguments):
    ours = here.run(f"nxcc -profile {route} {arguments}", status=None)
    clangs = here.run(f"{CLANG} {arguments}", status=None)
    assert (ours.returncode, ours.stdout, ours.stderr) == (
        clangs.returncode, clangs.stdout, clangs.stderr)


@each_route
def test_diagnostics_come_once_and_other_sources_are_still_compiled(here, route):
    here.write("bad.c", "int f(void) { return missing; }")
    here.write("doubtful.c", "int g(void) { int unused; return 0; }")
    here.write("bad.o", "stale")
    arguments = "-Wall -lunused -c bad.c doubtful.c"
    ours = here.run(f"nxcc -profile {route} {arguments}", status=1)
    assert (here / "doubtful.o").exists() and not (here / "bad.o").exists()
    assert ours.stderr == here.run(f"{CLANG} {arguments}", status=1).stderr


@each_route
def test_our_options_cause_no_warning_and_leave_no_file(here, route):
    here.write("empty.s", "")
    (here / "tmp").mkdir()
    for arguments in "-c empty.s", "-c main.c helper.c", "main.o helper.o", "-E main.c", "twins.c":
        assert not here.run(f"nxcc -profile {route} -profile-exclude=x -Werror {arguments}",
                            env={"TMPDIR": here / "tmp"}).stderr
        assert not list((here / "tmp").iterdir())


@each_abi
@pytest.mark.parametrize("clang, flags", [(19, "-masm=intel"), (19, "-profile-route=bitcode"),
                                          (22, "-masm=intel -profile-route=bitcode"), (22, "")])
def test_assembly_output_can_be_assembled(here, abi, clang, flags):
    here.env["NEXUS_CLANG"] = f"clang-{clang}"
    here.run(f"nxc++ -profile {abi} {flags} -O1 -S lto_main.cpp lto_parts.cpp")
    here.run(f"nxc++ -profile {abi} -static lto_main.s lto_parts.s -o a.exe")
    assert here.capture().value("calls('tiny')") == 3


@each_route
def test_saved_temporary_files(here, route):
    here.run(f"nxcc -profile {route} -save-temps main.c helper.c")
    assert here.instrumented() == ALL and (here / "helper.i").exists()


@each_route
@pytest.mark.parametrize("clang", [19, 22])
def test_precompiled_header(here, route, clang):
    here.env["NEXUS_CLANG"] = f"clang-{clang}"
    here.write("use.cpp", "volatile int total; int main() { shared_inline(); }")
    here.run(f"nxc++ -profile {route} -x c++-header shared.h -o shared.pch")
    here.run(f"nxc++ -profile {route} -include-pch shared.pch use.cpp")
    assert here.instrumented() == ["main", "shared_inline()"]


@each_route
def test_nxcl_with_its_own_options(here, route):
    here.write("pch.cpp", '#include "shared.h"')
    here.run(f"nxcl -profile {route} /c /Ycshared.h /Fpshared.pch pch.cpp")
    here.run(f"nxcl -profile {route} /c /Z7 /Yushared.h /Fpshared.pch /Foone -- shared_first.cpp")
    shown = here.run(f"nxcl -profile {route} /showIncludes /Feapp one.obj pch.obj "
                     "shared_second.cpp /link /debug").stdout
    assert shown.count("shared.h") == 1
    assert here.capture("app.exe").value("calls('shared_inline')") == 3


def test_a_value_that_looks_like_our_flag_is_clangs(here):
    here.run("nxcc -c helper.c -o -profile")
    assert b".nxprof" not in (here / "-profile").read_bytes()


@pytest.mark.parametrize("driver", ["nxcc", f"nxcc {MSVC}", "nxcl"])
def test_the_header_is_found_with_and_without_the_flag(here, driver):
    here.write("api.c", "#include <nxprof.h>\nint main(void) { return nxp_flush() ? 0 : 7; }")
    here.run(f"{driver} api.c -o plain.exe")
    here.run("wine plain.exe", status=7)
    here.run(f"{driver} -profile api.c -o a.exe")
    here.capture().check_tree("main 1")


def test_help_lists_clangs_options_and_ours(here):
    text = here.run("nxcc --help").stdout
    assert text.index("-fsyntax-only") < text.index("-profile-list=FILE")


@pytest.mark.parametrize("flag, message", [
    ("-profile-exlude=x", "unknown flag '-profile-exlude=x'"),
    ("-profile-include=", "-profile-include=: the pattern is empty"),
    ("-profile-min-size=-1", "'-1' is not a number of instructions"),
    ("-profile-route=fast", "'plugin' or 'bitcode', not 'fast'"),
    ("-profile-clang", "-profile-clang needs the name of a program"),
    ("-pg", "cannot be combined with -pg"),
    ("-fno-integrated-as", "needs Clang's integrated assembler"),
    ("-fsjlj-exceptions", "needs Win64's own exceptions"),
    ("-fseh-exceptions -fdwarf-exceptions", "needs Win64's own exceptions"),
])
def test_misuse(here, flag, message):
    assert message in here.run(f"nxcc -profile -c main.c {flag}", status=2).stderr


def test_an_option_that_is_overridden_is_no_misuse(here):
    here.run("nxcc -profile -fno-integrated-as -fintegrated-as -fsjlj-exceptions -fseh-exceptions "
             "main.c helper.c")
    assert here.instrumented() == ALL
