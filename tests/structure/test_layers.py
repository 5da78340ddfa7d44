"""A folder uses only those before it in its table, by its includes and by its objects' symbols."""

import re
from collections import Counter
from pathlib import Path

import pytest

from harness.tools import BUILD, ROOT, run

TABLES = {
    "runtime/src": ["base", "modules", "hook", "imports", "unwind", "waits", "heap", "trace",
                    "observe", "drain", "control", "host"],
    "importer": ["support", "image", "database", "ingest", "input", "analysis", "output", "cli"]}
OBJECTS = {"runtime/src": BUILD / "win64", "importer": BUILD}


def sources(part):
    return [path.relative_to(ROOT / part) for path in (ROOT / part).rglob("*.[chS]")]


def upward(part, uses):
    """Those of the (user, used) pairs of paths that break the part's table."""
    rank = TABLES[part].index
    return sorted((str(user), str(used)) for user, used in uses
                  if rank(used.parts[0]) > rank(user.parts[0]))


def includes(part):
    found = set()
    for source in sources(part):
        for name in re.findall(r'^#\s*include "(.+)"', (ROOT / part / source).read_text(), re.M):
            for place in (ROOT / part / name, ROOT / part / source.parent / name):
                if place.exists():
                    found.add((source, place.resolve().relative_to(ROOT / part)))
    return found


def links(part):
    """The pairs of sources of which the first's object needs a symbol of the second's."""
    commands = (OBJECTS[part] / "compile_commands.json").read_text()
    source_of = {}
    for folder, output, source in re.findall(
            r'"directory": "(.+)",\s+"command": ".* -o (\S+) .*",\s+"file": "(.+)"', commands):
        if Path(source).is_relative_to(ROOT / part):
            source_of[f"{folder}/{output}"] = Path(source).relative_to(ROOT / part)
    needs, owners = [], {}
    listing = run("llvm-nm-19", "--extern-only", "--print-file-name", "--portability", *source_of)
    for path, symbol, kind in re.findall(r"^(.+): (\S+) (\w)", listing.stdout, re.M):
        if kind == "U":
            needs.append((source_of[path], symbol))
        else:
            owners.setdefault(symbol, set()).add(source_of[path])
    return {(user, used) for user, symbol in needs for used in owners.get(symbol, ())}


def circles(uses):
    """The sets of files that all reach each other."""
    reach = {}
    for user, used in uses:
        reach.setdefault(user, set()).add(used)
    for middle in reach:
        for reached in reach.values():
            if middle in reached:
                reached |= reach[middle]
    return {frozenset(other for other in reached if user in reach.get(other, ()))
            for user, reached in reach.items() if user in reached}


@pytest.mark.parametrize("part", TABLES)
def test_every_source_stands_in_a_layer_that_the_manual_lists(part):
    assert {source.parts[0] for source in sources(part)} == set(TABLES[part])
    table = (ROOT / "docs/architecture.md").read_text().split(f"| `{part}/` |")[1].split("\n\n")[0]
    assert re.findall(r"^\| `(\w+)/`", table, re.M) == TABLES[part]


@pytest.mark.parametrize("part", TABLES)
@pytest.mark.parametrize("uses", [includes, links])
def test_no_layer_uses_a_later_one(part, uses):
    found = uses(part)
    assert upward(part, found) == []
    assert upward(part, {(used, user) for user, used in found}), "the check sees no uses at all"


@pytest.mark.parametrize("part, back", [("runtime/src", ("base/lock.c", "host/lifecycle.c")),
                                        ("importer", ("support/memory.c", "cli/main.c"))])
def test_no_circle_of_objects_is_larger_than_three(part, back):
    found = links(part)
    assert [sorted(circle) for circle in circles(found) if len(circle) > 3] == []
    closed = found | {tuple(map(Path, back))}
    assert max(map(len, circles(closed))) > 3, "the check cannot see a circle"


def test_no_folder_holds_over_twenty_c_files():
    folders = Counter(path.parent for part in ("compiler-plugin", "importer", "runtime")
                      for path in (ROOT / part).rglob("*.c"))
    assert [folder for folder, count in folders.items() if count > 20] == [] and folders
