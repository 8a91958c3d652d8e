"""The manual agrees with the code, and with itself."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
REFERENCE = ROOT / "docs/reference"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


@pytest.mark.slow(reason="It needs every feature.")
def test_the_reference_is_as_the_declarations_are():
    generated = runpy.run_path(ROOT / "packaging/reference.py")["pages"]()
    assert {name: (REFERENCE / name).read_text() for name in generated} == generated, "Run: make reference"


def test_every_command_that_the_manual_shows_is_in_the_reference():
    rows = re.findall(r"(?m)^\| `([a-z][a-z -]*)", (REFERENCE / "commands.md").read_text())
    commands = {tuple(row.split()) for row in rows}
    pages = [page for page in PAGES if page.parent.name != "developers"]
    shown = {each for page in pages for each in re.findall(r"(?m)(?:^|`)autoclawd ([a-z][a-z -]*)", page.read_text())}
    assert shown
    assert {each for each in shown if not commands & {tuple(each.split()[:length]) for length in (1, 2)}} == set()


def test_every_link_leads_somewhere_and_every_page_is_linked():
    reached, broken = {ROOT / "README.md"}, []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", prose(page))):
            reached.add(target := (page.parent / path).resolve() if path else page)
            headings = re.findall(r"(?m)^#+ (.*)", prose(target)) if anchor and target.exists() else []
            anchors = {"", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)}
            broken += [] if target.exists() and anchor in anchors else [f"{page.name}: {path}#{anchor}"]
    assert broken == []
    assert {*PAGES, *(ROOT / "docs/images").iterdir()} - reached == set()
