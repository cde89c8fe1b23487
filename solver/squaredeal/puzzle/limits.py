"""The largest inputs that are accepted."""

FILE_BYTES = 2_000_000
FILE_WITH_ART_BYTES = 16_000_000
PHOTO_BYTES, PHOTO_PIXELS = 60_000_000, 110_000_000
LINK_CHARACTERS = 100_000
SCANNED_TILES, SCANNED_COLOURS = 100, 12
UNPACKED_BYTES = 12_000_000  # of a workbook, whose XML is far longer than its cells
WORKBOOK_ELEMENTS = 250_000  # of its XML. A cell with a value is two
SHEETS = 100
LINES = 50_000
LINE_LENGTH = 50_000
STREAMED_LINE = 16_000_000  # characters of one tiling, or of one puzzle under `--each`
TILES = 2_000
COLOURS = 250
BOARD_SQUARES = 2_500
NAME_LENGTH = 100
PICTURE_TILES = 10_000  # on one sheet
