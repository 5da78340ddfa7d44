"""Whatever a name holds, it stays text in every output."""

import csv
import gzip
import io
import json

import pytest

from reports import scenes
from reports.commands import as_json, hotspots, nxprof, on_terminal
from reports.consumers import callgrind, export, pprof
from reports.scenes import HOSTILE

CONTROLS = "\x1b\x07\r\t\x9b\u202e\u2028"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return scenes.hostile().write(tmp_path_factory.mktemp("names") / "\x1b[2J.nxtrace")


def test_json_keeps_names_exactly(source):
    assert set(hotspots(source)) == {"main", *HOSTILE}
    assert {node["name"] for node in as_json("tree", source)["nodes"]} == {"main", *HOSTILE}
    for name in HOSTILE:
        found = json.loads(nxprof("callers", "--format=json", "--", source, name).stdout)
        assert found["rows"][0]["name"] == name
    speedscope, chrome = (json.loads(nxprof("export", source, "--format", kind).stdout)
                          for kind in ("speedscope", "chrome"))
    assert {frame["name"] for frame in speedscope["shared"]["frames"]} == {"main", *HOSTILE}
    assert {e["name"] for e in chrome["traceEvents"] if e["ph"] == "B"} == {"main", *HOSTILE}


@pytest.mark.parametrize("kind", ["table", "csv", "json"])
def test_nothing_reaches_the_terminal(source, editor, kind):
    for command in (["report", source], ["tree", source], ["callers", source, "main"],
                    ["diff", editor, source]):
        result = nxprof(*command, "--format", kind)
        assert "parse" in result.stdout or "日本語" in result.stdout
        assert not set(result.stdout + result.stderr) & set(CONTROLS)
        assert kind != "json" or "</script" not in result.stdout


def test_messages_and_text_exports_are_printable(source):
    for command in (["callers", source, "*"], ["report", source, "--thread", "none"],
                    ["report", source, "--suggest-excludes", "--hot-calls=1", "--tiny-time=9s"],
                    *(["export", source, "--format", kind]
                      for kind in ("folded", "callgrind", "chrome", "speedscope"))):
        shown = on_terminal(*command, env={"NO_COLOR": "1"})[1].replace("\r\n", "\n")
        assert len(shown) > 50 and not set(shown) & set(CONTROLS)


def test_csv_has_no_formulas_and_keeps_its_shape(source):
    header, *rows = csv.reader(io.StringIO(nxprof("report", source, "--format", "csv").stdout))
    assert {len(row) for row in rows} == {len(header)}
    assert not [cell for row in rows for cell in row if cell.lstrip()[:1] in tuple("=+-@")]
    assert {row[0] for row in rows} == {
        "main", *(("'" if shown[0] in "=+-@" else "") + shown for shown in HOSTILE.values())}


def test_folded_stacks_keep_their_shape(source):
    lines = nxprof("export", source, "--format", "folded").stdout.splitlines()
    assert {line.rpartition(" ")[0] for line in lines} == {
        f"main;{scenes.folded_name(name)}" for name in HOSTILE}


@pytest.mark.conda
def test_pprof_and_callgrind_annotate_show_the_names(source, tmp_path):
    expected = {shown: (i + 1) * 10**6 for i, shown in enumerate(HOSTILE.values())}
    profile = export(source, "pprof", tmp_path / "p.gz")
    assert {name: flat for name, (flat, _) in pprof(profile).items() if flat} == expected
    assert b"\x1b[" not in gzip.decompress(profile.read_bytes())
    costs = callgrind(export(source, "callgrind", tmp_path / "c.out"))
    assert {name: cost for name, cost in costs.items() if name and cost} == expected


def test_a_suggested_rule_is_one_word(source):
    text = nxprof("report", source, "--suggest-excludes", "--hot-calls=1", "--tiny-time=9s").stdout
    rules = [line.split() for line in text.splitlines() if line and line[0] != "#"]
    assert len(rules) == len(HOSTILE) + 1
    assert all(len(rule) == 2 and rule[0] == "exclude" and "*" not in rule[1] for rule in rules)
