"""The manual's commands run, and its links lead somewhere.

A page's `sh` blocks run in order, in a copy of docs/examples, with the built tools on PATH.
"""

import os
import re
import shutil

import pytest

from harness.tools import BIN, ROOT, run

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

# What a page's commands must find, beyond running.
FINDINGS = {"tutorial.md": [
    r"libraries called by curve_build, in its 51,192 calls", r"-51,188 +curve_build",
    r"^call 121 of update took .*\ncause: find_contacts took longer",
    r"475,250 +13\.9 MiB +475,250 .*is_listed.*words.cpp:10", r"-475,250 +-100\.0% .*is_listed",
    r"^cause: update waited .* for a lock that thread saver held in save ",
    r"^ +[1-9]\d\.\d% +23 +swarm->contacts"]}


def script(page):
    return "".join(text for kind, text in FENCE.findall(page.read_text()) if kind == "sh")


def prose(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)}


@pytest.mark.parametrize("page", [
    pytest.param(page, id=page.name,
                 marks=[pytest.mark.wide] * (page.name not in ("README.md", "tutorial.md")))
    for page in PAGES if script(page)])
def test_the_commands_run(page, tmp_path):
    shutil.copytree(ROOT / "docs/examples", tmp_path, dirs_exist_ok=True)
    output = run("bash", "-euxo", "pipefail", "-c", script(page), cwd=tmp_path,
                 env={"PATH": f"{BIN}:{os.environ['PATH']}"}).stdout
    for finding in FINDINGS.get(page.name, []):
        assert re.search(finding, output, re.MULTILINE), output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page for page in PAGES if page.name != "README.md"
            and f"]({page.relative_to(ROOT)}" not in readme] == []


def test_the_dev_commands_are_those_shown():
    shown = {name for page in PAGES for name in re.findall(r"\./dev ([a-z]+)", page.read_text())}
    assert shown == {path.stem for path in ROOT.glob("cmake/dev/[a-z]*.sh")}


@pytest.mark.parametrize("page, fact", [
    ("etw.md", "3 for count"), ("fleets.md", "Spark must be 3.3"),
    ("sampling.md", "Windows' timer allows about 2,000")])
def test_what_no_command_here_can_show_is_stated(page, fact):
    assert fact in " ".join((ROOT / "docs" / page).read_text().split())
