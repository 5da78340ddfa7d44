"""Images share their state only if their runtimes were built from the same sources."""

import shutil

from harness.tools import ROOT, STAGE, run


def runtime_id(runtime, folder):
    run("cmake", f"-DRUNTIME={runtime}", f"-DOUTPUT={folder / 'id.h'}", "-P",
        ROOT / "runtime/src/runtime_id.cmake")
    return (folder / "id.h").read_text().split('"')[1]


def test_both_libraries_name_the_section_after_todays_sources(tmp_path):
    name = f"Local\\nxprof-{runtime_id(ROOT / 'runtime', tmp_path)}-".encode()
    for library in ("libnxprof.a", "nxprof.lib"):
        assert name in (STAGE / "lib/nxprof" / library).read_bytes()


def test_two_swapped_fields_change_it_and_line_ends_do_not(tmp_path):
    copy = shutil.copytree(ROOT / "runtime", tmp_path / "runtime")
    header = copy / "src/hook/thread.h"
    text, before = header.read_text(), runtime_id(copy, tmp_path)
    header.write_text(text, newline="\r\n")
    assert runtime_id(copy, tmp_path) == before
    header.write_text(text.replace("    uint64_t sequence;\n    uint64_t time;\n",
                                   "    uint64_t time;\n    uint64_t sequence;\n"))
    assert runtime_id(copy, tmp_path) != before
