"""The manual's examples work, and its links lead somewhere."""

import re

import pytest

import squaredeal
from common import ROOT

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("results/*.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / path).exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in (page.parent / path).read_text().lower()


def test_the_python_example():
    names = {}
    exec(blocks("python.md", "python")[0], names)
    assert names["first"] != names["last"]


def test_the_file_examples(write):
    assert squaredeal.count(write(blocks("puzzles.md", "text")[0])) > 0
    puzzle, as_json = blocks("formats.md", "json")
    for tiling in (as_json, blocks("formats.md", "text")[0]):
        assert squaredeal.verify(write(puzzle), tiling)
