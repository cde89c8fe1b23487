"""The page in the browser: its files in `static`, the table of its `calls`, and a server for both."""
