"""What programs can add, follow and stop."""

import re
import subprocess
import sys
import threading
from dataclasses import replace
from xml.etree import ElementTree

import pytest

import squaredeal
from common import EXAMPLES, ROOT
from squaredeal.engines.search.strategies import STRATEGIES

SMALL = {"board": "2x2"}


def test_the_manuals_order_counts_lists_and_benches():
    names = {}
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/search.md").read_text(), re.DOTALL)[1], names)
    assert names["count"] == 364_704
    assert sum(1 for _ in squaredeal.solve("4x6", up_to="colours", strategy="diagonals", **SMALL)) == 7_708
    assert [run.count for run in squaredeal.bench("4x6", strategy="diagonals", **SMALL).runs] == [364_704]


@pytest.mark.parametrize(
    ("cells", "fault"), [([(1, 1)], "left out"), ([(1, 1), (1, 1)], "twice"), ([(0, 0)], "no cell")]
)
def test_a_bad_order_is_refused(cells, fault):
    squaredeal.register_order("bad", lambda puzzle: cells)
    with pytest.raises(squaredeal.InputError, match=fault):
        squaredeal.count("4x6", strategy="bad", **SMALL)


def test_an_order_from_an_entry_point(tmp_path, monkeypatch):
    (tmp_path / "snake.py").write_text("def order(puzzle):\n    return [(1, 1), (1, 2), (2, 2), (2, 1)]\n")
    (info := tmp_path / "snake-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: snake\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[squaredeal.orders]\nsnake = snake:order\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert squaredeal.count("4x6", strategy="snake", **SMALL) == 364_704


def test_a_tree_that_ignores_symmetry_still_lists_each_class_once(monkeypatch):
    rows = STRATEGIES["rows"]
    monkeypatch.setitem(
        STRATEGIES, "rows", replace(rows, build=lambda spec: rows.build(replace(spec, symmetries=())))
    )
    assert sum(1 for _ in squaredeal.solve("4x6", up_to="colours", strategy="rows", **SMALL)) == 7_708


def test_progress_rises_to_one():
    seen = []
    squaredeal.count("4x6", up_to="rotation", progress=seen.append)
    assert (seen == sorted(seen), seen[-1], any(0 < each < 1 for each in seen)) == (True, 1, True)


@pytest.mark.parametrize("name", ["count", "tally", "best", "challenge", "estimate"])
def test_cancelling(name):
    cancel = threading.Event()
    with pytest.raises(squaredeal.Cancelled):
        getattr(squaredeal, name)("5x5", cancel=cancel, progress=lambda done: cancel.set())


@pytest.mark.parametrize(
    ("keywords", "named"),
    [({"up_to": "x"}, "`up_to`"), ({"seed": "a"}, "`seed`"), ({"board": "x"}, "`board`")],
)
def test_errors_name_keywords(keywords, named):
    with pytest.raises(squaredeal.InputError, match=named):
        next(squaredeal.solve("5x5", **keywords))


def test_puzzles_and_tilings_show_themselves():
    puzzle = squaredeal.load(["RGBB"])
    for shown in (puzzle, next(squaredeal.solve(puzzle))):
        assert "G" in str(shown)
        assert ElementTree.fromstring(shown._repr_svg_()).tag.endswith("svg")


def run_python(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()


def test_a_thread_may_outlive_the_main_one():
    work = "lambda: (time.sleep(0.2), print(squaredeal.count('macmahon')))"
    assert run_python(f"import squaredeal, threading, time; threading.Thread(target={work}).start()") == [
        "106624"
    ]


@pytest.mark.parametrize(
    "use",
    [
        "assert s.count(path) == 4 and s.count(path, up_to='rotation') == 1",
        "assert len(list(s.solve(path))) == 4 and next(s.solve(path, limit=1)) and s.hint(path)",
        "assert s.count(s.generate('3x3', 4, seed=1)) == 3792",
        "from squaredeal.cli.main import main; main(['count', path], standalone_mode=False)",
    ],
)
def test_nine_tiles_need_no_numba(use):
    start = f"import sys, squaredeal as s; path = {str(EXAMPLES / 'halves-by-suffix.csv')!r}"
    assert run_python(f"{start}; {use}; print('numba' in sys.modules)")[-1] == "False"


def test_nine_tiles_load_neither_the_sieve_nor_the_beam():
    path = str(EXAMPLES / "halves-by-suffix.csv")
    use = f"s.count({path!r}), next(s.solve({path!r})), s.hint({path!r})"
    loaded = "[name for name in sys.modules if 'engines.sieve' in name or 'engines.beam' in name]"
    assert run_python(f"import sys, squaredeal as s; {use}; print({loaded})") == ["[]"]
