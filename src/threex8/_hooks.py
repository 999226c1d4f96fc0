"""How states, views and histories show themselves in IPython and Jupyter."""

from typing import Any


def table_bundle(self: Any, /, include: object = None, exclude: object = None) -> dict[str, str]:
    """A ``_repr_mimebundle_`` method: the table as a picture and as text.

    The text takes the place of the ``repr``, which a notebook would otherwise store beside the
    picture, with all of a state's hidden cards.
    """
    from threex8 import State, render, view  # the library's one import upwards

    try:
        seen = view(self, None) if isinstance(self, State) else self
        return {"image/svg+xml": str(render.svg(seen)), "text/plain": str(render.text(seen))}
    except Exception:  # a state that was made by hand can be any nonsense
        return {"text/plain": f"<{type(self).__name__} that is not valid, and cannot be drawn>"}
