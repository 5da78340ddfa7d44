"""nxprof annotate with samples: made-up ones, at the addresses of real images."""

import re
import shutil

import pytest

from harness.samples import Samples
from harness.tools import tool
from samples.images import MSVC, PROGRAMS, build, build_id, instructions, sample_all
from samples.kit import marked_lines

MARKS = marked_lines(PROGRAMS / "loops.c")


def annotate(*arguments, **options):
    return tool("nxprof", "annotate", *arguments, **options)


def shares(block):
    """The percentage beside each line or RVA that has one."""
    return {place: float(share) for share, place in re.findall(
        r"^ *([\d.]+)% +(?:[\d.]+ [mµn]?s +)*(\S+)", block, re.M)}


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    return build(tmp_path_factory.mktemp("loops"), "loops.c", "-g", profile=True)


def test_each_instruction_and_line_has_its_own_heat(image, folder):
    code, main = instructions(image, "three_loops"), instructions(image, "main")
    first, second, third = (rva for rva, text in code if text.startswith("imul"))
    call, = (main[at + 1][0] - 1 for at, (_, text) in enumerate(main) if "<three_loops>" in text)
    samples = Samples(image=image, build_id=build_id(image))
    for rva, count in (first, 20), (second, 60), (third, 120):
        samples.run(f"app.exe@{call};app.exe@{rva}", count)
    samples.wait(f"app.exe@{call};app.exe@{first};ntdll.dll!NtDelayExecution", 7)
    samples.end().write(folder / "a.nxsample")

    result = annotate(folder, "three_loops")
    heading, source, inlined, machine = result.stdout.split("\n\n")
    assert "200 samples, 200 ms ± 27.7 ms running" in heading
    assert shares(source) == {str(max(MARKS[mark])): share for mark, share in (
        ("first", 10), ("second", 30), ("third", 60))}
    assert re.search(r"10\.0% +7\.00 ms +\d+ +STEP\(x\); +/\* first", source)
    assert re.search(rf"60\.0% +loops.c:{max(MARKS['stir'])} in stir +STEP", inlined)
    assert re.findall(r"([\d.]+)% .* (\w+) [ >] imul", machine) == [
        ("10.0", f"{first:x}"), ("30.0", f"{second:x}"), ("60.0", f"{third:x}")]
    assert len(re.findall(r"nop .*; profiler counter", machine)) == 2

    text = annotate(folder, "main", "--no-code").stdout
    assert re.search(r"200 ms +7\.00 ms +\d+ +three_loops\(", text) and "imul" not in text


def test_recursion_counts_at_the_innermost_call(image, folder):
    outer, inner, top = (rva for rva, text in instructions(image, "three_loops") if "imul" in text)
    samples = Samples(image=image, build_id=build_id(image))
    samples.run(f"app.exe@{outer};app.exe@{inner};msvcrt.dll!memset", 5)
    samples.run(f"app.exe@{outer};app.exe@{top}", 3).end().write(folder / "a.nxsample")
    source = annotate(folder, "three_loops").stdout.split("\n\n")[1]
    assert re.findall(r"(\S+%|\S+ ms) .*/\* (\w+)", source) == [("5.00 ms", "second"),
                                                                ("100.0%", "third")]


@pytest.mark.parametrize("profile", [False, True])
def test_without_debug_information_instructions_still_have_heat(tmp_path, folder, profile):
    samples, (count,) = sample_all(build(tmp_path, "loops.c", profile=profile), "three_loops")
    result = annotate(samples.write(folder / "a.nxsample"), "three_loops")
    assert "compile and link with -g" in result.stderr and "its shares are rough" in result.stderr
    assert len(shares(result.stdout)) == count


def test_another_builds_image_or_pdb_is_refused(tmp_path, folder):
    image = build(tmp_path / "a", "loops.c", "-g", toolchain=MSVC, profile=True)
    other = build(tmp_path / "b", "loops.c", "-g", "-O1", toolchain=MSVC, profile=True)
    sample_all(image, "three_loops")[0].write(folder / "a.nxsample")
    right = shutil.copytree(image.parent, tmp_path / "right")
    shutil.copy(other.with_suffix(".pdb"), image.parent)
    result = annotate(folder, "three_loops", status=1)
    assert "app.pdb does not match" in result.stderr and not result.stdout
    assert re.search(r"% .*/\* third", annotate(folder, "three_loops", "--symbols", right).stdout)
    result = annotate(folder, "three_loops", "--image", other, status=1)
    assert "is not the build that was traced" in result.stderr and not result.stdout
