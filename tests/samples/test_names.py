"""Names from images: by a range that covers the address, and only from the very build."""

import shutil

import pytest

from harness.samples import Samples
from harness.tools import run
from samples.images import MSVC, addresses, build, build_id, instructions, sample_all
from samples.kit import HOTSPOTS

AREA = "_ZN6shapes4areaEi"


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return build(tmp_path_factory.mktemp("plain"), "parts.cpp")


def ran(db, columns="samples"):
    return db.by_name(columns, f"{HOTSPOTS} where samples")


def test_symbols_name_functions_leaves_and_cold_parts(db, folder, plain):
    samples, (leaf, catches, cold, area) = sample_all(plain, "hidden_leaf", "catches",
                                                      "catches.cold", AREA)
    db.load(samples.write(folder / "a.nxsample"))
    assert ran(db) == {"hidden_leaf": leaf, "catches": catches + cold, "shapes::area(int)": area}
    assert ran(db, "linkage_name, stable_id_hex, calls")["shapes::area(int)"] == (AREA, None, None)
    assert not db.stderr


def test_without_symbols_the_nearest_export_is_not_taken(db, folder, tmp_path):
    image = build(tmp_path, "parts.cpp", "-s")
    samples, (exported, hidden) = sample_all(image, "exported_leaf", "hidden_leaf")
    start = addresses(image)["exported_leaf"]
    after = instructions(image, "hidden_leaf")[0][0]
    samples.records.pop()
    number, _ = samples.export("app.exe", "exported_leaf", start)
    samples.run(samples.frame(0, 1, after, start, number, 1))
    db.load(samples.end().write(folder / "a.nxsample"))
    assert ran(db) == {"exported_leaf": exported, f"app.exe+{after:#x}": hidden + 1}


@pytest.mark.parametrize("profile", [False, True])
def test_funclets_belong_to_their_function(db, folder, tmp_path, profile):
    image = build(tmp_path, "parts.cpp", toolchain=MSVC, profile=profile)
    funclet, = (name for name in addresses(image) if name.startswith("?catch$"))
    samples, counts = sample_all(image, "catches", funclet)
    db.load(samples.write(folder / "a.nxsample"))
    assert ran(db, "samples, kind") == {
        "catches": (sum(counts), "procedure" if profile else "symbol")}


def test_a_pdb_names_what_the_image_does_not(db, folder, tmp_path):
    image = build(tmp_path, "parts.cpp", "-g", toolchain=MSVC)
    samples, (leaf, area) = sample_all(image, "hidden_leaf", "?area@shapes@@YAHH@Z")
    db.load(samples.write(folder / "a.nxsample"))
    assert ran(db) == {"hidden_leaf": leaf, "shapes::area": area}


@pytest.mark.parametrize("flags, name", [([], "app.exe+{:#x}"), (["-g"], "hidden_leaf")])
def test_a_function_that_lost_its_symbol_does_not_take_the_one_before(db, folder, tmp_path, flags,
                                                                      name):
    image = build(tmp_path, "parts.cpp", *flags)
    run("llvm-objcopy-19", "--strip-symbol=hidden_leaf", image)
    samples, (exported, hidden) = sample_all(image, "exported_leaf", "hidden_leaf")
    db.load(samples.write(folder / "a.nxsample"))
    assert ran(db) == {"exported_leaf": exported,
                       name.format(addresses(image)["hidden_leaf"]): hidden}


def test_an_image_that_has_moved_is_found_later_and_another_build_never(db, folder, plain,
                                                                        tmp_path):
    other = build(tmp_path / "other", "parts.cpp", "-O1")
    rva = addresses(plain)["catches"]
    samples = Samples(image=other, build_id=build_id(plain)).run(f"app.exe@{rva}:{rva + 1}").end()
    samples.write(folder / "a.nxsample")
    assert f"{other} is not the build that was recorded" in db.load(folder).stderr
    assert ran(db) == {f"app.exe+{rva:#x}": 1}
    assert db.row("select missing_images, mismatched_images from v_nxp_sample_summary") == (0, 1)

    kept = shutil.copytree(plain.parent, tmp_path / "kept")
    assert not db.load(folder, "-symbols", other.parent, "-symbols", kept).stderr
    assert ran(db) == {"catches": 1}

    shutil.rmtree(kept)
    Samples(process=7).run("a.dll!f").end().write(folder / "b.nxsample")
    assert not db.load(folder).stderr
    assert ran(db) == {"catches": 1, "f": 1}
    assert "needs a folder" in db.load(folder, "-symbols", kept, status=2).stderr
