import asyncio
import os
import re
import select
import subprocess

import pytest

import squaredeal
from common import COMMAND, EXAMPLES, posix_only, wait_for
from squaredeal.cli.tui.duel import DuelApp
from squaredeal.cli.tui.solo import SoloApp
from squaredeal.game.rules import FLIP
from squaredeal.puzzle.tiles import Pose
from squaredeal.puzzle.tiling import Tiling


def piloted(app, script):
    async def run():
        async with app.run_test(size=(80, 24)) as pilot:
            await asyncio.wait_for(script(pilot), 200)

    asyncio.run(run())
    return app


async def click(pilot, grid, square):
    area = grid.area_of(square)
    await pilot.click(grid, offset=(area.x + 3, area.y + 1))


@pytest.mark.slow
def test_hints_solve_the_solitaire():
    puzzle = squaredeal.load(EXAMPLES / "pinned.txt", order="tlrb", rotate=False)

    async def script(pilot):
        while not pilot.app.state.is_full:
            await pilot.press("h")
            await pilot.app.workers.wait_for_complete()
            await pilot.press("enter")

    app = piloted(SoloApp(puzzle), script)
    assert app.news == "Solved!"
    assert squaredeal.verify(
        puzzle, Tiling(puzzle, tuple(face for _, (_, face) in sorted(app.state.laid.items())))
    )


@pytest.mark.slow
def test_choose_turn_place_lift_and_undo():
    puzzle = squaredeal.load("5x5")

    async def script(pilot):
        app = pilot.app
        await pilot.press("tab", "r", "right", "enter")
        assert app.state.laid == {1: (1, Pose(turns=1).of(puzzle.tiles[1]))}
        await click(pilot, app.hand, (0, 0))
        await pilot.press("up", "down", "down", "enter", "u")
        assert (len(app.state.laid), app.held) == (1, 0)
        await pilot.press("shift+tab", "shift+tab")
        await click(pilot, app.board, (0, 2))
        assert "left edge does not match" in app.news
        await click(pilot, app.board, (4, 4))
        await click(pilot, app.board, (0, 1))
        assert (list(app.state.laid), app.held) == ([24], 1)

    piloted(SoloApp(puzzle), script)


@pytest.mark.slow
def test_a_whole_game_by_mouse():
    async def script(pilot):
        app = pilot.app
        while app.table.moves:
            if not app.humans_turn:
                await pilot.pause(0.02)
            elif app.lays:
                (row, col), (top, left) = app.lays[-1].square, app.corner
                await click(pilot, app.board, (row - top, col - left))
            else:
                assert FLIP in app.table.moves
                await click(pilot, app.hands[0], divmod(app.table.left[0] - 1, app.hand_width()))
        await pilot.press("n")

    app = piloted(DuelApp(squaredeal.load("5x5"), ["human", "strong"], 1, 12, False, pause=0.01), script)
    assert len(app.finished) == 1
    assert len(app.finished[0].table.board) > 15
    assert len(app.table.board) == 1


@pytest.mark.slow
@posix_only
def test_a_whole_game_by_keyboard_in_a_real_terminal():
    ours, theirs = os.openpty()
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "100", "LINES": "30"}
    command = [*COMMAND, "play", "--players", "human,human", "--seed", "2"]
    seen = bytearray()

    def shows(pattern, keys):
        os.write(ours, keys)
        while select.select([ours], [], [], 0.05)[0]:
            seen.extend(os.read(ours, 65536))
        return re.search(pattern, seen)

    process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    try:
        wait_for(lambda: shows(b"flip a tile", b""))
        wait_for(lambda: shows(b"Press n or q", b"f\r"))
        wait_for(lambda: shows(b"1 game, ", b"q"))
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)
