"""How a puzzle or a tiling looks: as a scene of shapes, as SVG, and as plain text. It needs no library."""
