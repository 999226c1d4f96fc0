"""3x8 for Gymnasium, PettingZoo and OpenSpiel. Each adapter needs the extra of its name."""

__all__: list[str] = []
