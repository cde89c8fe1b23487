"""Runs the steps that read a text, in order."""

from contextlib import suppress

from squaredeal.errors import InputError, refusal
from squaredeal.formats import headings, suspicions
from squaredeal.formats.boards import sides_stated
from squaredeal.formats.draft import Draft
from squaredeal.formats.stated import Rules
from squaredeal.formats.text import comments, tiles
from squaredeal.formats.text.guesses import decoration, hashes, header, layout, pasted
from squaredeal.formats.text.guesses.first_lines import FirstLines, check_not_pairs
from squaredeal.formats.text.lines import Line, fields_of, key_and_value, split_lines, take_setting
from squaredeal.formats.text.table import Table
from squaredeal.model import limits
from squaredeal.model.mesh import SHAPE_NAMES


def _read_list(lines: list[Line], draft: Draft, rules: Rules) -> None:
    if len(lines) > 2 * limits.TILES:
        raise refusal(
            lines[2 * limits.TILES].where, f"more tiles than the limit of {limits.TILES:,}", "limit"
        )
    headings.check_not_half_a_header(fields_of(lines[0].text), lines[0].where)
    first_lines = FirstLines(
        draft, [tiles.row_of(line, draft.sides) for line in decoration.stripped(lines, draft, rules)], rules
    )
    rows = first_lines.skipped()
    check_not_pairs(rows)
    rules = first_lines.rules
    tiles.add_tiles(draft, rows, rules["layout"] or layout.guessed(rows, rules, draft))
    first_lines.check(rows[0].line)


def _read(lines: list[Line], name: str, options: Rules, sides: int) -> Draft:
    draft = Draft(name, sides=sides)
    if (at := header.find(lines, options["as_written"])) is not None:
        title = header.title_above(lines[:at], draft)
        (table := Table(lines[at], draft)).read(lines[at + 1 :])
        header.check_title(title, draft, draft.rules.overridden_by(options))
        table.columns.check_left_out(draft.rules.overridden_by(options))
    else:
        texts = hashes.restored(comments.uncommented([line for line in lines if not line.is_blank]), draft)
        bare = (line._replace(text=text.strip(" ")) for line, text in texts.items())
        body = [line for line in bare if not line.is_blank and not take_setting(line, draft.rules)]
        if pasted.is_pasted(body):
            pasted.read(body, draft)
        elif body:
            _read_list(body, draft, draft.rules.overridden_by(options))
        header.heed_named_sides(lines, draft, draft.rules.overridden_by(options))
    suspicions.check(draft, draft.rules.overridden_by(options))
    return draft


def _stated_sides(lines: list[Line], options: Rules) -> int | None:
    settings = Rules()
    for line in lines:
        if (key_and_value(line.text) or [""])[0] in ("shape", "board"):
            take_setting(line._replace(text=comments.setting_without_comment(line.text).strip()), settings)
    return sides_stated(settings.overridden_by(options))


def read(text: str, name: str, options: Rules) -> Draft:
    """Unless the shape is stated, it is the square; or another, if the text can be read in no other way."""
    lines = split_lines(text, name)
    if sides := _stated_sides(lines, options):
        return _read(lines, name, options, sides)
    try:
        return _read(lines, name, options, 4)
    except InputError as error:
        drafts = []
        # One line that could be squares is enough to say that the others are slips.
        has_squares = any(tiles.could_be_tiles(comments.without_comment(line.text), 4) for line in lines)
        for sides in (3, 6) if error.finding.kind == "unreadable" and not has_squares else ():
            with suppress(InputError):
                drafts.append(_read(lines, name, options, sides))
        if (
            len(drafts := [each for each in drafts if len(each.tiles) > 1 and len(each.tiles[0].edges) != 4])
            != 1
        ):
            raise
    drafts[0].note("shape", f"the tiles are read as {SHAPE_NAMES[len(drafts[0].tiles[0].edges)]}s")
    return drafts[0]
