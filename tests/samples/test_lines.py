"""v_nxp_lines, from DWARF and from PDBs, for made-up samples in real images."""

import shutil

import pytest

from harness.tools import run, tool
from samples.images import MINGW, MSVC, PROGRAMS, build, sample_all
from samples.kit import marked_lines

KINDS = {"dwarf": (MINGW, "-g"), "line-tables": (MINGW, "-gline-tables-only"), "pdb": (MSVC, "-g"),
         "mingw-pdb": (MINGW, "-g", "-gcodeview", "-Wl,--pdb=")}


def build_loops(folder, kind, *more):
    toolchain, *flags = KINDS[kind]
    return build(folder, "loops.c", *flags, *more, toolchain=toolchain, profile=True)


def load(db, folder, image, *options):
    samples, (count,) = sample_all(image, "three_loops")
    db.load(samples.write(folder / "a.nxsample"), *options)
    return count


def check_lines(db, count):
    marks = marked_lines(PROGRAMS / "loops.c")
    rows = db.rows("select inlined_name, source_line from v_nxp_lines")
    assert {(None, line) for line in marks["first"] | marks["second"]} <= set(rows)
    assert {line for name, line in rows if name == "stir"} == marks["stir"]
    assert (None, 0) not in rows
    assert db.rows("select name, stable_id_hex not null, source_file, sum(samples),"
                   " round(1000 * sum(running_seconds)) from v_nxp_lines group by 1, 2, 3") == [
                       ("three_loops", 1, str(PROGRAMS / "loops.c"), count, count)]
    assert db.rows("select distinct outer_line from nxp_sample_address"
                   " where inlined_name = 'stir'") == [tuple(marks["third"])]


def status(db):
    return db.row("select lines_status, lines_note from nxp_sample_module")


@pytest.mark.parametrize("kind", KINDS)
def test_lines_come_with_their_inlined_functions(db, folder, tmp_path, kind):
    check_lines(db, load(db, folder, build_loops(tmp_path / "a b, é", kind)))
    assert db.columns("v_nxp_lines")[:9] == """run_id run_name name stable_id_hex inlined_name
        source_file source_line samples running_seconds""".split()


@pytest.mark.parametrize("kind", KINDS)
def test_code_without_debug_information_takes_no_lines_from_the_rest(db, folder, tmp_path, kind):
    image = build_loops(tmp_path, kind)
    samples, (count, _) = sample_all(image, "three_loops", "mainCRTStartup")
    db.load(samples.write(folder / "a.nxsample"))
    assert status(db) == ("found", None)
    assert db.value("select sum(samples) from v_nxp_lines where name = 'three_loops'") == count


@pytest.mark.parametrize("kind", ["pdb", "dwarf"])
def test_a_debug_file_of_another_build_is_refused(db, folder, tmp_path, kind):
    image, other = build_loops(tmp_path / "a", kind), build_loops(tmp_path / "b", kind, "-O1")
    name = "app.pdb" if kind == "pdb" else "app.debug"
    for path in (image, other) if kind == "dwarf" else ():
        run("llvm-objcopy-19", "--only-keep-debug", path, name, cwd=path.parent)
        run("llvm-objcopy-19", "--strip-debug", f"--add-gnu-debuglink={name}", path,
            cwd=path.parent)
    right = folder.parent / "right"
    right.mkdir()
    shutil.move(image.with_name(name), right)
    load(db, folder, image)
    assert status(db)[0] == "missing" and name in status(db)[1]

    shutil.copy(other.with_name(name), image.parent)
    load(db, folder, image)
    assert status(db)[0] == "mismatch" and f"{name} does not match" in db.stderr
    assert not db.rows("select 1 from v_nxp_lines")

    check_lines(db, load(db, folder, image, "-symbols", right))
    assert status(db) == ("found", None) and not db.stderr


@pytest.mark.parametrize("toolchain", [MINGW, MSVC], ids=str)
def test_without_debug_information_the_flag_is_named(db, folder, tmp_path, toolchain):
    load(db, folder, build(tmp_path, "loops.c", toolchain=toolchain, profile=True))
    assert status(db)[0] == "none" and "with -g" in status(db)[1]
    assert not db.rows("select 1 from v_nxp_lines") and not db.stderr


def test_a_missing_symbolizer_costs_only_the_lines(db, folder, tmp_path):
    image = build_loops(tmp_path, "dwarf")
    samples, (count,) = sample_all(image, "three_loops")
    tool("NexusProfilerImport", "import", db.path, samples.write(folder / "a.nxsample"),
         env={"NEXUS_SYMBOLIZER": "no-such-program"})
    assert status(db)[0] == "failed" and "cannot find no-such-program" in status(db)[1]
    assert db.value("select samples from v_nxp_sampled_hotspots") == count
    check_lines(db, load(db, folder, image))
