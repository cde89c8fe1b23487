"""What the page can ask. Nothing here knows how a call arrives, so any transport can use `table`."""
