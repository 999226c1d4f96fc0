"""Plumbing that knows nothing of the game: argument checks, errors, files and quoting."""
