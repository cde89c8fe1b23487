"""The page in the browser: a thin layer over the public API and the games."""
