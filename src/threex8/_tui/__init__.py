"""The terminal game. It uses only the library's public names, as any other frontend would."""
