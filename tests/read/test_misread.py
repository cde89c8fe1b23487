"""Files that invite the count of another puzzle. Each is read rightly, or the message says what is wrong."""

import io
import re
import threading
import zipfile
from pathlib import Path

import openpyxl
import pytest

import squaredeal

MISREAD = Path(__file__).parent / "misread"
CASES = [line.split("\t") for line in (MISREAD / "counts.tsv").read_text().splitlines()[1:]]
ROWS = [list("RGBB"), list("GGRB"), list("BRRG"), list("RRGB")]


def tiles_of(text, **rules):
    return squaredeal.load(text if isinstance(text, bytes) else text.encode(), **rules).as_dict()["tiles"]


def workbook(*sheets, merged=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(("name", "options", "count", "message"), CASES)
def test_the_right_count_or_a_message(cli, name, options, count, message):
    result = cli("count", MISREAD / name, *options.split(), "--json", code=None)
    if result.exit_code or not count:
        assert (result.exit_code, result.stdout) == (2, "")
        assert message
        assert re.search(message, result.stderr)
    else:
        assert f'"count": "{count}"' in result.stdout


@pytest.mark.parametrize(
    "heading", ["# copies", "#copies", "No. of copies", "how many", "Qty", "x", "Anzahl", "n"]
)
def test_a_column_that_might_be_a_count_is_never_dropped(heading):
    text = f"top,right,bottom,left,{heading}\nR,G,B,B,2\nG,G,R,B,1\nB,R,R,G,1\n"
    try:
        outcome = len(tiles_of(text, board="1x3"))
    except squaredeal.InputError as error:
        outcome = str(error)
    assert outcome == 4 or f"'{heading}'" in outcome


def test_a_column_of_serial_numbers_is_no_count():
    assert (
        tiles_of(
            "#,top,right,bottom,left\n" + "\n".join(f"{n},{','.join(row)}" for n, row in enumerate(ROWS, 1))
        )
        == ROWS
    )


@pytest.mark.parametrize(
    ("text", "old_reading"),
    [
        ("G-H B-H R-T\nR-H B-T G-T\nG-H R-H B-T\nB-H G-T R-T", ["G", "H B", "H R", "T"]),
        ("Piece(1,B,C,a)\nPiece(2,a,B,C)\nPiece(3,C,a,B)\nPiece(4,B,a,C)", ["1", "B", "C", "a"]),
    ],
)
def test_a_refusal_names_the_option_that_reads_four_edges(text, old_reading):
    with pytest.raises(squaredeal.InputError, match="layout") as caught:
        tiles_of(text, board="2x2")
    (remedy,) = caught.value.finding.remedies
    assert tiles_of(text, board="2x2", match="same", **{remedy.rule: remedy.value})[0] == old_reading
    assert tiles_of(f"layout: {remedy.value}\n{text}", board="2x2", match="same")[0] == old_reading


@pytest.mark.parametrize("rule", ["|-|-|-|-|", "| - | - | - | - |", "|:-|:-:|-:|--|", "-|-|-|-"])
def test_a_markdown_rule_is_no_tile(rule):
    lines = ["|top|right|bottom|left|", rule, *(f"|{'|'.join(row)}|" for row in ROWS)]
    assert tiles_of("\n".join(lines)) == ROWS


def test_a_merged_cell_holds_for_each_row_that_it_covers():
    rows = [["top", "right", "bottom", "left", "count"], [*ROWS[0], 2], [*ROWS[1], None]]
    assert tiles_of(workbook(rows, merged=["E2:E3"])) == [ROWS[0]] * 2 + [ROWS[1]] * 2


def test_sheets_share_the_limit_on_rows(monkeypatch):
    monkeypatch.setattr("squaredeal.puzzle.limits.LINES", 6)
    with pytest.raises(squaredeal.InputError, match="past the limit of 6 rows"):
        squaredeal.load(workbook(ROWS, ROWS))


def test_a_small_workbook_that_unpacks_to_many_cells_is_refused():
    source, result = zipfile.ZipFile(io.BytesIO(workbook(ROWS))), io.BytesIO()
    with zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as out:
        for name in source.namelist():
            out.writestr(name, source.read(name).replace(b"</row>", b"<c/>" * 100_000 + b"</row>"))
    with pytest.raises(squaredeal.InputError, match="past the limit"):
        squaredeal.load(result.getvalue())


def test_reading_can_be_cancelled():
    (cancel := threading.Event()).set()
    with pytest.raises(squaredeal.Cancelled):
        squaredeal.load(workbook(ROWS), cancel=cancel)


@pytest.mark.parametrize(
    "typed",
    [
        "RGBB BRRG\nBBRG RRGB\n",
        "RGBB BRRG /\nBBRG RRGB",
        "| RGBB | BRRG |\n| BBRG | RRGB |",
        "RGBB,BRRG\nBBRG,RRGB",
    ],
)
def test_verify_reads_a_tiling_with_a_row_on_each_line(cli, write, typed):
    puzzle = write("RGBB\nBRRG\nBBRG\nRRGB")
    one_line = cli("verify", puzzle, write("RGBB BRRG / BBRG RRGB", "line.txt"), "--json", code=None)
    assert cli("verify", puzzle, write(typed, "rows.txt"), "--json", code=None).stdout == one_line.stdout
    assert one_line.exit_code == 0


@pytest.mark.parametrize("name", ["lettered-tiles.txt", "bracketed-rows.txt", "two-colour-border.txt"])
def test_an_ordinary_file_is_not_refused(cli, name):
    (options,) = (options for file, options, *_ in CASES if file == name)
    cli("count", MISREAD / name, *options.split())


@pytest.mark.parametrize("form", ["({});({})", "[{}], [{}]", "({}) ({})"])
def test_verify_reads_cells_in_brackets(form):
    tiles = [["elm", "oak", "ash", "oak"], ["ash", "ash", "elm", "oak"]] * 2
    (tiling,) = squaredeal.solve(tiles, limit=1)
    rows = [form.format(*(", ".join(cell.edges) for cell in row)) for row in tiling.grid]
    assert squaredeal.verify(tiles, "\n".join(rows))
    assert not squaredeal.verify(tiles, "\n".join(rows).replace("elm", "oak", 1))


@pytest.mark.parametrize(
    "text",
    [
        "this will fail here",
        "RGBB BRRG BBRG RRGB",
        "RGBB\nBRRG\nBBRG\nRRGB",
        "'R','G','B','B' 'B','R','R','G' / 'B','B','R','G' 'R','R','G','B'",
        "[[R,G,B,B] [B,R,R,G] / [B,B,R,G] [R,R,G,B]]",
    ],
)
def test_verify_gives_no_verdict_on_text_that_it_cannot_read(cli, write, text):
    assert not cli("verify", write("RGBB\nBRRG\nBBRG\nRRGB"), write(text, "tiling.txt"), code=2).stdout


def test_a_border_colour_that_no_tile_has(cli, write):
    said = cli("count", write("****"), "--border", "R", code=None).output
    assert not re.search(r"[:;,] *$", said, re.MULTILINE)
    assert "'R'" in said


@pytest.mark.parametrize("name", ["three-halves.txt", "numbered-threes.txt"])
def test_the_advice_to_read_triangles_works(name):
    assert squaredeal.count(MISREAD / name, shape="triangle", match="halves") == 783
