"""Recognises a text's layout from the whole of it, and reads it by that."""

from squaredeal.errors import InputError
from squaredeal.formats import headings
from squaredeal.formats.draft import Draft
from squaredeal.formats.rules import Rules
from squaredeal.formats.text import pasted, tiles
from squaredeal.formats.text.comments import setting_without_comment, uncommented, without_comment
from squaredeal.formats.text.decoration import stripper_for
from squaredeal.formats.text.first_lines import FirstLines, take_size
from squaredeal.formats.text.lines import Line, Settings, fields_of, refuse_unknown_setting, split_lines
from squaredeal.formats.text.table import Table, header_text
from squaredeal.model import limits

_HEADER_WITHIN = 60  # lines that say something


def _cells(line: Line) -> list[str]:
    return [field.lower() for field in fields_of(without_comment(line.text)) if field]


def _find_header(lines: list[Line]) -> int | None:
    """Headings that are also colours of the set may be just a tile."""
    said = [n for n, line in enumerate(lines) if not line._replace(text=header_text(line)).is_blank]
    colours: dict[str, set[tuple[str, ...]]] | None = None
    for n in said[:_HEADER_WITHIN]:
        if not headings.is_header(fields := fields_of(header_text(lines[n]))):
            continue
        if colours is None:
            colours = {}
            for cells in (tuple(_cells(lines[other])) for other in said[: 4 * limits.TILES]):
                for cell in cells:
                    colours.setdefault(cell, set()).add(cells)
        own = tuple(field.lower() for field in fields if field)
        elsewhere = [bool(colours.get(cell, set()) - {own}) for cell in own]
        if len(own) > 4 or not (all if headings.names_the_sides(fields) else any)(elsewhere):
            return n
        if headings.names_the_sides(fields) and not any(
            tiles.could_be_tiles(lines[m].text) for m in said if m < n
        ):
            raise InputError(
                f"{lines[n].where}: this is ambiguous: it could be a header or a tile, "
                "as these are colours too. "
                "Put the header 'top,right,bottom,left', in your order, as the first line"
            )
    return None


def _read_table(lines: list[Line], header: int, draft: Draft, settings: Settings) -> None:
    above = [line._replace(text=setting_without_comment(line.text).strip()) for line in lines[:header]]
    title = [line for line in above if not (line.is_blank or settings.take(line) or take_size(line, draft))]
    for line in title:
        refuse_unknown_setting(line, only_near_misses=True)
    Table(lines[header], draft, settings).read(lines[header + 1 :])
    known = {name.lower() for tile in draft.tiles for name in tile.edges}
    for line in title:
        if sum(cell in known for cell in _cells(line)) >= 4:
            raise InputError(f"{line.where}: this looks like a tile, but it stands above the header")


def _read_list(lines: list[Line], draft: Draft, settings: Settings, options: Rules) -> None:
    if len(lines) > 2 * limits.TILES:
        raise InputError(f"{lines[2 * limits.TILES].where}: more tiles than the limit of {limits.TILES:,}")
    headings.check_not_half_a_header(fields_of(lines[0].text), lines[0].where)
    strip = stripper_for([line.text for line in lines])
    first_lines = FirstLines(draft, [tiles.row_of(line._replace(text=strip(line.text))) for line in lines])
    rows = first_lines.skipped()
    rules = draft.rules.overridden_by(options)
    tiles.add_tiles(draft, rows, settings.layout or tiles.layout_of(rows, rules))
    first_lines.check(rules)


def read(text: str, name: str, options: Rules) -> Draft:
    draft, lines = Draft(name), split_lines(text, name)
    settings = Settings(draft.rules)
    if (header := _find_header(lines)) is not None:
        _read_table(lines, header, draft, settings)
    elif body := [
        line for line in uncommented([line for line in lines if not line.is_blank]) if not settings.take(line)
    ]:
        if pasted.is_pasted(body):
            pasted.read(body, draft)
        else:
            _read_list(body, draft, settings, options)
    return draft
