"""All text for players, in every language: the catalogues, and the class that fills them in."""

from threex8._language.catalogues import CATALOGUES
from threex8._language.localiser import Localiser, sanitised

__all__ = ["CATALOGUES", "Localiser", "sanitised"]
