"""One module for each language, named by its code. A new file here is a new language.

Each has the language's own ``NAME``, its ``plural`` rule, ``REASONS``, ``COLOURS`` and ``PHRASES``.
A key that ends in a plural category, as ``cards_one`` does, is the form for such a ``count``.
A key with ``_you`` is the form that addresses the reader, where the plain key names a player.
"""

import importlib
import pkgutil

from threex8.messages._catalogues import de, en

# The first two are also imported by name, for their order and so that bundlers find them.
CATALOGUES = {"en": en, "de": de} | {
    module.name: importlib.import_module(f"{__name__}.{module.name}")
    for module in pkgutil.iter_modules(__path__)
}
