"""The manual's examples work, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

import photos
import squaredeal
from common import ROOT

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("results/*.md")]
SHORTER = {
    "best": ["--time-limit", 0.3],
    "bench": ["--seeds", 1, "--rounds", 1, "--node-limit", 20_000],
    "challenge": ["--number", 1, "--level", "easy"],
    "play": ["--games", 2],
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / path).exists()
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in (page.parent / path).read_text().lower()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_cited_paths_exist(page):
    """A path is cited by its last few parts, such as `engines/protocol.py`."""
    folders = ("solver", "tests", "benchmarks", "docs", "results", ".ci", ".github")
    known = [
        f"/{path.as_posix()}/" for folder in folders for path in [ROOT / folder, *(ROOT / folder).rglob("*")]
    ]
    for cited in re.findall(r"`([\w.][\w./-]*(?:/|\.py|\.js|\.c|\.yml))`", page.read_text()):
        assert any(path.endswith(f"/{cited.rstrip('/')}/") for path in known), cited


def commands_on(page):
    for block in re.findall(r"```(?:sh|text)\n(.*?)```", page.read_text(), re.DOTALL):
        for line in re.findall(r"^(?:uv run )?((?:squaredeal|python solver).*)", block, re.MULTILINE):
            yield shlex.split(line, comments=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(commands_on(page))], ids=lambda page: page.name
)
def test_the_commands_run(page, cli, tmp_path, monkeypatch):
    """They run in order, beside the files that the manual has its reader make."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "docs" / "examples", "docs/examples")
    (tmp_path / "my-box.txt").write_text(blocks("puzzles.md", "text")[0])
    (tmp_path / "big.txt").write_text(
        squaredeal.export(squaredeal.generate(frame=True, seed=1), to="text").text
    )
    # A file hides the built-in puzzle of its name, whose certificate is slow to make.
    (tmp_path / "macmahon").write_text(blocks("puzzles.md", "text")[0])
    (tmp_path / "box.jpg").write_bytes(photos.photo(1, 4e5, hardness=0).jpeg)
    for program, *words in commands_on(page):
        if program == "python":
            paths = [ROOT / word if (ROOT / word).exists() else word for word in words]
            subprocess.run([sys.executable, *paths], check=True)
        elif {"site", "--solo", "--scheduler"} & set(words):
            # These need a build, a terminal or a cluster, and have their own tests. Check their options.
            cli(*words, "--help")
        else:
            cli(*words, *SHORTER.get(words[0], ()))


def test_the_python_example():
    names = {}
    exec(blocks("python.md", "python")[0], names)
    assert names["first"] != names["last"]


def test_the_file_examples(write):
    assert squaredeal.count(write(blocks("puzzles.md", "text")[0])) > 0
    puzzle, as_json = blocks("formats.md", "json")
    for tiling in (as_json, blocks("formats.md", "text")[0]):
        assert squaredeal.verify(write(puzzle), tiling)
