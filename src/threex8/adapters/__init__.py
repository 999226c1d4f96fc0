"""3x8 for PettingZoo and OpenSpiel. Each adapter is a module that needs the extra of its name."""

__all__: list[str] = []
