"""The terminal game. It plays through the library's public names, as any other frontend would."""
