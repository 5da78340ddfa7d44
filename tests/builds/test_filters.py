"""Choosing functions with flags and list files, and rebuilding when a list changes."""

import os

import pytest

from builds.workspace import each_abi, each_route

EVERYTHING = {"main", "step", "twice", "operator[]", "operator<", "util", "größe"}


def kept(here, *flags):
    here.run("nxc++ -profile filters.cpp -o a.exe", *flags)
    return {short for name in here.instrumented() for short in EVERYTHING if short in name}


@each_abi
@pytest.mark.parametrize("rules, expected", [
    ("include=game::*", {"step", "twice", "operator[]", "operator<"}),
    ("exclude=*operator* include=game::* include=main", {"main", "step", "twice"}),
    ("include=game::step include=game::twice<int> include=gr??e", {"step", "twice", "größe"}),
    ("include=game::step(int) include=game::Grid::operator[]", {"step", "operator[]"}),
    ("include=game::Grid::operator< include=step", {"operator<"}),
    ("include=_Z4utilv include=?util@@YAHXZ", {"util"}),
    ("include=file:lib/*", {"util"}),
    ("exclude=file:*.CPP include=file:.\\lib\\util.h include=main", {"util"}),
    ("exclude=file:ilters.cpp exclude=file:li exclude=file:util.h/", EVERYTHING),
])
def test_globs(here, abi, rules, expected):
    assert kept(here, abi, *(f"-profile-{rule}" for rule in rules.split())) == expected


@each_route
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_list_from_notepad(here, route, encoding):
    here.write("my list.txt", (
        "# hot\r\n\r\n  Exclude\tgröße  \r\nexclude file:lib\\util.h # why\r\n"
        "exclude game::Grid::operator[](int) const").encode(encoding))
    assert kept(here, route, "-profile-list=my list.txt") == {"main", "step", "twice", "operator<"}


@pytest.mark.parametrize("content", [
    'include "file:lib/*"', "include file:'lib/*'", "include file: lib/*", "include file:lib",
    "include file:lib\\", "include file:../lib/util.h", "include util // hot",
    "include\u00a0util\u00a0", "# one\n# two\rinclude util\r\n", "# one\n\ufeffinclude util",
    b"# \x83\x5c\xff\0\ninclude util // gr\xf6\xdfe"])
def test_a_list_as_people_type_it(here, content):
    here.write("list", content)
    assert kept(here, "-profile-list=list") == {"util"}


@pytest.mark.parametrize("content, message", [
    (b"# fine\r\n\r\nexlude main\r\n", "list:3: expected 'include GLOB' or 'exclude GLOB'"),
    (b"include main\ninclude\n", "list:2: the pattern is empty"),
    ("exclude main".encode("utf-16-le"), "list:1: the rule is not UTF-8"),
    ("# a\nexclude main".encode("utf-16-le"), "list:2: the rule is not UTF-8"),
    ("# größe\nexclude größe".encode("cp1252"), "list:2: the rule is not UTF-8"),
    ("\nexclude \ud800a".encode("utf-16", "surrogatepass"), "list:2: the rule is not UTF-8"),
])
def test_a_bad_list(here, content, message):
    here.write("list", content)
    assert message in here.run("nxcc -profile -profile-list=list -c main.c", status=None).stderr
    assert not (here / "main.o").exists()


def test_a_missing_list(here):
    assert "absent" in here.run("nxcc -profile -profile-list=absent -c main.c", status=1).stderr


def stable_ids(here, *sources):
    here.run("nxcc -profile", *sources)
    return {(row["name"], os.path.basename(row["source_file"])): row["stable_id_hex"]
            for row in here.procedures()}


def test_stable_ids(here):
    before = stable_ids(here, "main.c", "helper.c")
    assert len(set(before.values())) == 5
    assert before["main", "main.c"] == "bae56040c476b982", "stored ids would no longer match"
    here.write("helper.c", "\n\nint added;\n" + (here / "helper.c").read_text())
    assert stable_ids(here, "-O2", "-g", "lib/../helper.c", here / "main.c") == before


def test_statics_in_files_of_one_name_differ(here):
    for folder in "ab":
        here.write(f"{folder}/util.c", "__attribute__((used)) static void same(void) {}")
    here.run("nxcc -profile twins.c a/util.c b/util.c")
    assert len({row["stable_id_hex"] for row in here.procedures() if row["name"] == "same"}) == 2


@each_route
@pytest.mark.parametrize("compile_rule", [
    "nxcc $flags -MD -MF $out.d -c $in -o $out\n  depfile = $out.d\n  deps = gcc",
    "nxcl $flags /showIncludes /c $in /Fo$out\n  deps = msvc"])
def test_ninja_rebuilds_when_the_list_changes(here, route, compile_rule):
    here.write("build.ninja", f"""
flags = -profile {route} -profile-list=list
rule compile
  command = {compile_rule}
rule link
  command = {compile_rule.split()[0]} $flags $in -o $out
build twins.obj: compile twins.c
build a.exe: link twins.obj
""")
    here.write("list", "exclude three")
    here.run("ninja")
    assert here.instrumented() == ["main", "seven"]
    assert "no work to do" in here.run("ninja").stdout
    here.write("list", "exclude seven")
    here.run("ninja")
    assert here.instrumented() == ["main", "three"]


@each_route
@pytest.mark.parametrize("mode", ["CCACHE_DIRECT", "CCACHE_NODIRECT"])
@pytest.mark.parametrize("driver, kind, flags", [("nxcc", "auto", "-c"),
                                                 ("nxcl", "clang-cl", "/c /Fotwins.o")])
def test_ccache_misses_when_the_list_changes(here, route, mode, driver, kind, flags):
    here.env.update({"CCACHE_DIR": here / "cache", mode: 1, "CCACHE_COMPILERTYPE": kind,
                     "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime"})
    for excluded, left in ("three", "seven"), ("seven", "three"), ("three", "seven"):
        here.write("list", f"exclude {excluded}")
        here.run(f"ccache {driver} -profile {route} -profile-list=list {flags} twins.c")
        here.run(f"{driver} -profile twins.o -o a.exe")
        assert here.instrumented() == ["main", left]
    counts = dict(line.split() for line in here.run("ccache --print-stats").stdout.splitlines())
    hits = "direct_cache_hit" if mode == "CCACHE_DIRECT" else "preprocessed_cache_hit"
    assert (counts["cache_miss"], counts[hits]) == ("2", "1")


@pytest.mark.parametrize("command, marks", [
    ("nxcc -E", 1), ("nxcl /E", 1), ("nxcc -E -P", 0), ("nxcc -E -dM", 0), ("nxcc -E -M", 0),
    ("nxcl /EP", 0)])
def test_the_list_is_named_only_among_other_line_markers(here, command, marks):
    here.write("list", "exclude three")
    output = here.run(f"{command} -profile -profile-list=list twins.c").stdout
    assert output.count('# 1 "list"\n') == marks
