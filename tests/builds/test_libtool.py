"""Autotools projects: libtool links a DLL without the flags that it does not know."""

import shutil

import pytest

from builds.workspace import TREE
from harness.program import MATRIX

pytestmark = pytest.mark.wide

CONFIGURE = """
AC_INIT([sample], [1])
AM_INIT_AUTOMAKE([foreign no-dependencies])
AC_PROG_CC
AC_PROG_CXX
LT_INIT([win32-dll disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
"""
MAKEFILE = """
AM_LDFLAGS = -no-undefined
lib_LTLIBRARIES = libhelper.la libshared.la
libhelper_la_SOURCES = helper.c
libshared_la_SOURCES = shared_first.cpp shared_second.cpp
bin_PROGRAMS = app
app_SOURCES = main.c
app_LDADD = libhelper.la
"""


@pytest.mark.parametrize("settings", [
    "CC=nxcc CXX=nxc++ CFLAGS=-profile CXXFLAGS=-profile",
    "CC='nxcc -profile' CXX='nxc++ -profile' CFLAGS=-O0 CXXFLAGS=-O0",
    *["CC=nxcc CXX=nxc++ CPPFLAGS='-profile -profile-route=bitcode' LDFLAGS=-profile"] * MATRIX])
def test_a_program_and_its_dlls(here, settings):
    here.write("configure.ac", CONFIGURE)
    here.write("Makefile.am", MAKEFILE)
    here.run("autoreconf --install")
    here.run(f"./configure --host=x86_64-w64-mingw32 {settings}")
    assert "error" not in here.run("make").stderr
    assert "main" in here.instrumented(".libs/libshared-0.dll")
    shutil.copy(here / ".libs/libhelper-0.dll", here.folder)
    here.capture(shutil.copy(here / ".libs/app.exe", here.folder)).check_tree(TREE)


def test_only_libtools_instrumented_dlls_get_the_flag_back(here):
    (here / ".libs").mkdir()
    here.run("nxcc -profile -c helper.c")
    here.run("nxcc -c twins.c")
    assert "needs -profile too" in here.run("nxcc -shared helper.o -o a.dll", status=1).stderr
    assert not here.run("nxcc -shared twins.o -o .libs/a.dll").stderr
    assert b"nxp_" not in (here / ".libs/a.dll").read_bytes()

    here.write("broken.c", "void absent(void); void f(void) { absent(); }")
    errors = here.run("nxcc -shared helper.o broken.c -o .libs/a.dll", status=1).stderr
    assert errors.count("undefined symbol") == errors.count("undefined symbol: absent") == 1
