"""--format markdown, as GitHub's own parser reads it."""

import re
import subprocess
from xml.etree import ElementTree

import pytest

from harness.tools import ROOT
from reports import scenes
from reports.commands import as_json, notes, nxprof, on_terminal

MARKUP = ["operator|(a, b)", "a\\|b", "`anonymous namespace'::f", "``", "__init__", "*p * q*",
          "[link](x)", "![x](y)", "&lt;", "~~gone~~", "# title", "1. first", "- item", "> quote",
          "end\\", "ns::lock::get<T>"]
SHOWN = scenes.HOSTILE | {name: name for name in MARKUP}
PLAIN_TAGS = {"body", "p", "br", "code", "blockquote", "table", "thead", "tbody", "tr", "th", "td"}


def rendered(*arguments, **options):
    text = nxprof(arguments[0], "--format=markdown", *arguments[1:], **options).stdout
    html = subprocess.run(["cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough"],
                          input=text, capture_output=True, text=True, check=True).stdout
    page = ElementTree.fromstring(f"<body>{html}</body>")
    assert {element.tag for element in page.iter()} <= PLAIN_TAGS
    return page


def text_of(element):
    return "".join(element.itertext())


def column(page, title):
    titles, *rows = [[text_of(cell) for cell in row] for row in page.iter("tr")]
    return [row[titles.index(title)] for row in rows]


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    trace = scenes.Trace().thread(1, "<i>|*x*").block("+main")
    for i, name in enumerate(SHOWN):
        scenes.one_call(trace, name, i + 1, file="C:\\a|`b`<u>.c")
    return trace.block("-:main").end().write(tmp_path_factory.mktemp("md") / "- <b>*a*.nxtrace")


@pytest.mark.parametrize("command", ["report", "tree", "callers", "diff", "why", "sql"])
def test_names_stay_text_in_a_table(marked, editor, command):
    arguments = {"tree": [marked, "--min-share=0"], "report": [marked, "--limit=0"],
                 "diff": [editor, marked, "--limit=0"],
                 "sql": [marked, "select name as procedure from v_nxp_hotspots"]}
    page = rendered(command, *arguments.get(command, [marked, "main", "--limit=0"]))
    assert {name.lstrip("├└\u2002") for name in column(page, "procedure")} >= set(SHOWN.values())


@pytest.mark.parametrize("name", MARKUP)
def test_names_stay_text_in_a_heading(marked, name):
    assert text_of(rendered("calls", "--", marked, name)[0]).startswith(f"{name}: 1 call")


def words(text):
    return re.sub("[█-▏]", "", text).split()


@pytest.mark.parametrize("command", [
    ["report"], ["report", "--sort=waiting"], ["tree"], ["callers", "update"], ["calls", "update"],
    ["why", "update"]], ids=" ".join)
def test_it_says_what_the_table_says_whatever_the_width(game, command):
    arguments = [command[0], game, *command[1:]]
    page = rendered(*arguments, columns="40")
    said = " ".join(text_of(part) for part in page if part.tag != "blockquote")
    assert page.find("table") is not None
    assert words(said) == words(nxprof(*arguments).stdout)


def test_inspect_lists_its_procedures():
    image = ROOT / "tests/fixtures/image1/program.exe.bin"
    names = {row["name"] for row in as_json("inspect", image)["procedures"]}
    assert set(column(rendered("inspect", image), "procedure")) >= names and names


def test_warnings_are_pasted_with_the_figures(exits_early):
    warnings = [f"warning: {note['text']}" for note in notes(exits_early).values()
                if note["level"] == "warning"]
    quoted = rendered("report", exits_early).findall("blockquote")
    assert [text_of(quote).strip() for quote in quoted] == warnings and warnings


def test_a_terminal_gets_no_colour_in_it(game):
    shown = on_terminal("report", game, "--format=markdown")[1]
    assert "`update`" in shown and "\x1b" not in shown
