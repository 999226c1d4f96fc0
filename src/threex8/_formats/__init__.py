"""The versions and limits of what is stored."""

MAX_RECORD_SIZE = 4_000_000  # characters
