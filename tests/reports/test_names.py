"""Names take the room that a terminal gives them, and long ones cost no more than their size."""

import ctypes
import locale
import runpy
import unicodedata

import pytest

from harness.tools import ROOT
from harness.traces import Trace
from reports.commands import nxprof
from reports.scenes import one_call

GENERATOR = ROOT / "importer/output/text/width_table.py"


def test_the_table_of_widths_is_generated_and_agrees_with_glibc():
    generator = runpy.run_path(str(GENERATOR))
    assert GENERATOR.with_suffix(".h").read_text() == generator["header"]() + "\n"
    locale.setlocale(locale.LC_CTYPE, "C.UTF-8")
    wcwidth = ctypes.CDLL("libc.so.6").wcwidth
    widened_by_glibc = {*range(0x3248, 0x3250), *range(0x4DC0, 0x4E00)}
    assert {code for code in range(0x20000) if unicodedata.category(chr(code))[0] != "C"
            and wcwidth(code) not in (-1, generator["width"](code))} == widened_by_glibc


@pytest.mark.parametrize("name, columns", [
    ("⌚✅🟠", 6), ("🌡🕴", 2), ("か\u3099", 2), ("ก\u0e31ן\u05b8", 2), ("\u1112\u1161\u11ab", 2),
    ("a\ufeff\u2060", 1), ("ｱ\U00017000", 3)])
def test_the_next_column_stays_in_line(name, columns, tmp_path):
    trace = one_call(Trace(), name, 5).end().write(tmp_path / "a.nxtrace")
    assert f"  {name}{' ' * (len('procedure') - columns)}  app.c" in nxprof("report", trace).stdout
