"""Tells PyInstaller, through an entry point, where the hook for threex8 is."""

from pathlib import Path


def hook_dirs() -> list[str]:
    """This folder."""
    return [str(Path(__file__).parent)]
