"""Orders in which to fill the cells."""
