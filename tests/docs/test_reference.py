"""docs/reference.md lists exactly the product's flags and variables, and its pages explain them."""

import re

import pytest

from harness.tools import ROOT, tool

ROWS = {label: ((ROOT / "docs" / page).read_text(), set(re.findall(r"`(.+?)`", names)))
        for label, page, names in re.findall(
            r"^\| \[(.+?)\]\(([^)#]+).*?\) \|(.*)\|$",
            (ROOT / "docs/reference.md").read_text(), re.MULTILINE)}


def listed(label):
    return ROWS[label][1]


def options(*command):
    found = re.findall(r"^  (--[a-z-]+)", tool(*command, "--help").stdout, re.MULTILINE)
    return set(found) - {"--help", "--version"}


def in_sources(pattern, *folders):
    return {name for folder in folders for path in (ROOT / folder).rglob("*.c")
            for name in re.findall(pattern, path.read_text())}


def test_every_option_of_nxprof():
    commands = re.findall(r"^  ([a-z]+)  ", tool("nxprof", "--help").stdout, re.MULTILINE)
    assert {f"`nxprof {command}`": options("nxprof", command) for command in commands} == {
        label: listed(label) for label in ROWS if re.fullmatch(r"`nxprof \w+`", label)}


def test_every_option_of_the_importer():
    assert options("NexusProfilerImport") == listed("`NexusProfilerImport import`")


def test_every_flag_of_the_drivers():
    assert in_sources(r"[\" ](-profile(?:-[a-z]+)*)[\"= ]", "compiler-plugin/driver") == listed(
        "`nxcc`, `nxc++`, `nxcl`")


def test_every_variable():
    read = in_sources(r'"(NEXUS_[A-Z_]*[A-Z])["=]', "runtime", "compiler-plugin", "importer",
                      "cmake")
    assert read == {name for _, names in ROWS.values() for name in names if "NEXUS_" in name}


@pytest.mark.parametrize("label", ROWS)
def test_the_linked_page_explains_each(label):
    page, names = ROWS[label]
    page += (ROOT / "docs/reports.md").read_text().split("## Input")[1].split("\n## ")[0] * (
        "nxprof" in label)  # the options that every command with an input takes
    assert [name for name in names if not re.search(
        rf"[`\s]{re.sub('^--', '--?', name)}(?![\w-])", page)] == []
