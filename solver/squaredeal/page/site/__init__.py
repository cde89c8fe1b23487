"""Builds the page as static files, which run squaredeal in the browser."""
