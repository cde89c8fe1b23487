"""The largest inputs that are accepted."""

FILE_BYTES = 2_000_000
TILES = 2_000
COLOURS = 250
BOARD_SQUARES = 2_500
NAME_LENGTH = 100
