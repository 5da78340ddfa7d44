"""--suggest-excludes finds the rules that would take too much, in linear work."""

import random
import re
import subprocess
from fnmatch import fnmatchcase

from harness.tools import BIN, environment
from harness.traces import Trace
from reports.commands import imported, nxprof


def capture(path, symbols):
    """The procedures at even places are tiny, and the others slow."""
    trace = Trace(frequency=10**9)
    for number, symbol in enumerate(symbols):
        trace.procedure(f"p{number}", linkage=symbol)
    trace.block(" ".join(f"+p{number} {5000 if number % 2 else 5} -"
                         for number in range(len(symbols))))
    return trace.end().write(path)


def test_rules_are_withheld_just_where_they_fit_a_slow_procedure(tmp_path):
    generator = random.Random(1)
    symbols = ["".join(generator.choices("abc?é", k=generator.randint(2, 6))) for _ in range(120)]
    rules = nxprof("report", capture(tmp_path / "a.nxtrace", symbols), "--suggest-excludes",
                   "--hot-calls=1").stdout
    found = re.findall(r"^(# )?exclude (.*)", rules, re.MULTILINE)
    assert len(found) == 60 and 10 < sum(bool(mark) for mark, _ in found) < 50
    slow = symbols[1::2] + [f"p{number}" for number in range(1, 120, 2)]
    for mark, glob in found:
        assert bool(mark) == any(fnmatchcase(symbol, glob) for symbol in slow), glob


def instructions(tmp_path, count):
    """Those that writing the list takes, for names as MSVC mangles them."""
    symbols = [f"?f{n}@?$Box@H@@QEAAXXZ" for n in range(count)]
    trace = capture(tmp_path / f"{count}.nxtrace", symbols)
    program = tmp_path / "nxprof"  # Debian's valgrind cannot read Clang's DWARF 5
    subprocess.run(["objcopy", "--strip-debug", BIN / "nxprof", program], check=True)
    result = subprocess.run(
        ["valgrind", "--tool=callgrind", "--toggle-collect=excludes_write",
         f"--callgrind-out-file={tmp_path}/out", program, "report",
         imported(trace, tmp_path / f"{count}.db"), "--suggest-excludes", "--hot-calls=1"],
        env=environment({}), capture_output=True, text=True, check=True)
    return int(re.search(r"Collected : (\d+)", result.stderr)[1])


def test_four_times_the_procedures_take_about_four_times_the_instructions(tmp_path):
    assert 3 < instructions(tmp_path, 1200) / instructions(tmp_path, 300) < 6
