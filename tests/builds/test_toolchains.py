"""Which Clang and route the drivers choose, what they say about it, and that the routes agree."""

import re
import shutil

import pytest

from builds.workspace import TREE, each_abi
from harness.tools import STAGE


def probe(here, *flags, driver="nxcc", **options):
    lines = here.run(f"{driver} -profile-probe", *flags, **options).stdout.splitlines()
    return dict(line.split("=", 1) for line in lines)


def copy_of_prefix(here):
    prefix = here / "moved, with spaces"
    shutil.copytree(STAGE, prefix, ignore=shutil.ignore_patterns("Nexus*", "*.exe"))
    return prefix, f"'{prefix}/bin/nxcc'"


@pytest.mark.parametrize("clang", ["19", "22"])
def test_probe(here, clang):
    here.env["NEXUS_CLANG"] = f"clang-{clang}"
    answers = probe(here)
    assert (answers["clang"], answers["clang_version"], answers["route"]) == (
        shutil.which(f"clang-{clang}"), clang, "plugin")
    assert answers["plugin"].endswith(f"{clang}.so") and answers["runtime"].endswith("libnxprof.a")
    answers = probe(here, "-profile-route=bitcode", driver="nxcl")
    assert answers["route"] == "bitcode" and f"LLVM-{clang}" in answers["llvm_library"]
    assert answers["runtime"].endswith("nxprof.lib")


def test_a_supported_clang_is_preferred_to_an_old_default(here):
    here.script("old/clang", "echo 'clang version 14.0.6'")
    path = f"{here / 'old'}:{here.env['PATH']}"
    assert probe(here, env={"NEXUS_CLANG": "", "PATH": path})["clang_version"] == "19"


@pytest.mark.parametrize("answer, message", [
    ("Debian clang version 14.0.6", "is Clang 14, and -profile needs Clang 19 to 22"),
    ("clang version 23.1.0", "is Clang 23, and -profile needs Clang 19 to 22"),
    ("gcc (GCC) 12.2.0", "does not answer --version as Clang does"),
])
def test_another_compiler_is_refused_only_with_the_flag(here, answer, message):
    here.env["NEXUS_CLANG"] = here.script("cc", f"echo '{answer}'")
    assert message in here.run("nxcc -profile -c main.c", status=1).stderr
    assert probe(here, status=1).keys() >= {"clang", "runtime"}
    assert here.run("nxcc -c main.c").stdout == f"{answer}\n"


@pytest.mark.parametrize("clang, message", [
    ("absent", "cannot find absent, which NEXUS_CLANG names"), ("nxcc", "is this driver")])
def test_no_clang(here, clang, message):
    assert message in here.run("nxcc -c main.c", env={"NEXUS_CLANG": clang}, status=1).stderr


def test_exit_codes_and_signals_are_passed_on(here):
    assert not here.run("nxcc", env={"NEXUS_CLANG": here.script("a", "exit 42")}, status=42).stderr
    killed = here.run("nxcc", env={"NEXUS_CLANG": here.script("b", "kill -9 $$")}, status=137)
    assert "was ended by signal 9" in killed.stderr


def test_a_wrapper_is_asked_for_its_version(here):
    wrapper = here.script("wrapper", 'exec clang-22 "$@"')
    answers = probe(here, "-profile-clang", wrapper)
    assert (answers["clang_version"], answers["route"]) == ("22", "plugin")


@pytest.mark.parametrize("name, is_asked", [
    ("clang.exe", False), ("clang-cl.exe", False), ("Clang++.EXE", False), ("clang-19.exe", False),
    ("clang-wrapper.exe", True)])
def test_clang_is_not_started_for_a_version_that_its_folders_tell(here, name, is_asked):
    clang = here.script(f"llvm/bin/{name}", "touch asked; echo clang version 19.1.0")
    (here / "llvm/lib/clang/19").mkdir(parents=True)
    answers = probe(here, "-profile-route=bitcode", "-profile-clang", clang,
                    env={"NEXUS_LLVM": "main.c"})
    assert (answers["clang_version"], (here / "asked").exists()) == ("19", is_asked)


def test_bitcode_is_chosen_when_there_is_no_plugin(here):
    prefix, nxcc = copy_of_prefix(here)
    (prefix / "lib/nxprof/nxprof-llvm19.so").unlink()
    assert probe(here, driver=nxcc)["route"] == "bitcode"
    assert "no plugin that" in here.run(f"{nxcc} -profile -profile-route=plugin", status=1).stderr
    here.run(f"{nxcc} -profile main.c helper.c")
    here.capture().check_tree(TREE)


def test_another_build_of_clang_gets_a_trial(here):
    prefix, nxcc = copy_of_prefix(here)
    here.env["NEXUS_LLVM"] = probe(here, "-profile-route=bitcode")["llvm_library"]
    here.env["NEXUS_CLANG"] = here.script(
        "other", '[ "$1" != --version ] && exec clang-19 "$@"; echo clang version 19.1.0')
    assert probe(here, driver=nxcc)["route"] == "plugin"
    (prefix / "lib/nxprof/nxprof-llvm19.so").write_text("not for this Clang")
    assert probe(here, driver=nxcc)["route"] == "bitcode"


def test_the_library_must_match_the_compiler(here):
    other = probe(here, "-profile-route=bitcode", "-profile-clang=clang-22")["llvm_library"]
    command = "nxcc -profile -profile-route=bitcode -c main.c"
    assert "is LLVM 22, and the compiler is Clang 19" in here.run(
        command, env={"NEXUS_LLVM": other}, status=1).stderr
    assert "there is no absent" in here.run(command, env={"NEXUS_LLVM": "absent"}, status=1).stderr


@each_abi
@pytest.mark.parametrize("clang, level", [(19, "-O0"), (19, "-O2"), (22, "-O0"), (22, "-O2")])
def test_both_routes_make_the_same_code(here, abi, clang, level):
    plugin, bitcode = (here.run(
        f"nxc++ -profile -profile-route={route} -profile-clang=clang-{clang} {abi} {level} "
        "-fno-verbose-asm -S -o - lto_main.cpp").stdout for route in ("plugin", "bitcode"))
    assert "nxp_hook_v2" in plugin and plugin == bitcode


@pytest.mark.parametrize("clang, level", [(19, "-O0"), (19, "-O2"), (22, "-O2")])
def test_both_routes_agree_with_address_sanitizer(here, clang, level):
    here.write("array.c", "int f(int i) { int a[4] = {0}; a[i] = 1; return a[1]; }")
    plugin, bitcode = (here.run(
        f"nxcc -profile -profile-route={route} -profile-clang=clang-{clang} {level} "
        "-fsanitize=address -fno-verbose-asm -S -o - array.c").stdout
        for route in ("plugin", "bitcode"))
    assert "nxp_hook_v2" in plugin and "__asan_report" in plugin and plugin == bitcode


@pytest.mark.parametrize("route, launches", [("plugin", 1), ("bitcode", 4)])
def test_launch_diagnostics(here, route, launches):
    here.write("a b.c", "")
    log = here.run(f"nxcc -profile -profile-route={route} -c 'a b.c'",
                   env={"NEXUS_PROFILE_TRACE": 1}).stderr
    started = re.findall(r"started: pid=(\d+) epoch_ms=\d+", log)
    assert len(started) == launches and '"a b.c"' in log and str(here.folder) in log
    assert re.findall(r"ended: pid=(\d+) elapsed_ms=\d+ exit_code=0", log) == started


def test_launch_diagnostics_of_a_program_that_does_not_start(here):
    (here / "broken").write_text("#!/absent/interpreter\n")
    (here / "broken").chmod(0o755)
    log = here.run("nxcc -profile-clang=./broken", env={"NEXUS_PROFILE_TRACE": 1}, status=1).stderr
    assert re.search(r'process not started: .*"./broken".* reason="cannot run ./broken: ', log)
