"""Reads a box of square tiles from photographs. It is imported only for a picture, since OpenCV is large."""
