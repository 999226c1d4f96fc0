"""Link the types of Python and of other libraries, with no network.

A name that has no link here or in the manual fails the build. Intersphinx would need a stored copy
of each library's inventory, to be kept up to date, for these few links.
"""

import builtins
import pkgutil
import sys

from docutils import nodes
from sphinx.util.nodes import make_refnode

PYTHON = "https://docs.python.org/3/library/"
BUILT_IN = {
    **dict.fromkeys(["int", "float", "bool", "object", "type"], "functions.html"),
    **dict.fromkeys(["str", "bytes", "bytearray", "tuple", "list", "range"], "stdtypes.html"),
    **dict.fromkeys(["dict", "set", "frozenset"], "stdtypes.html"),
    "None": "constants.html",
}
LIBRARIES = {
    "gymnasium.spaces": "https://gymnasium.farama.org/api/spaces/",
    "gymnasium.vector": "https://gymnasium.farama.org/api/vector/",
    "hypothesis": "https://hypothesis.readthedocs.io/en/latest/reference/strategies.html",
    "numpy": "https://numpy.org/doc/stable/reference/arrays.html",
    "pettingzoo": "https://pettingzoo.farama.org/api/aec/",
    "pyspiel": "https://openspiel.readthedocs.io/en/latest/api_reference.html",
}
# Readers see these as int, with a link to a label of ours that explains them.
EXPLAINED = {"typing.SupportsIndex": "integers", "SupportsIndex": "integers"}


def address(name):
    if name in BUILT_IN:
        return f"{PYTHON}{BUILT_IN[name]}#{name}"
    if isinstance(error := getattr(builtins, name, None), type) and issubclass(
        error, BaseException
    ):
        return f"{PYTHON}exceptions.html#{name}"
    if "." in name and name.partition(".")[0] in sys.stdlib_module_names:
        pkgutil.resolve_name(name)  # fails if there is no such thing
        *module, last = (part for part in name.split(".") if not part.startswith("_"))
        return f"{PYTHON}{'.'.join(module)}.html#{'.'.join(module)}.{last}"
    return next((url for start, url in LIBRARIES.items() if name.startswith(f"{start}.")), None)


def link(app, env, node, text):
    name = node["reftarget"]
    if node.get("refdomain") != "py":
        return None
    if name in EXPLAINED:
        page, anchor = env.domains["std"].anonlabels[EXPLAINED[name]]
        text = nodes.Text("int")
        return make_refnode(app.builder, node["refdoc"], page, anchor, text, "any integer")
    url = address(name)
    return url and nodes.reference("", "", text, internal=False, refuri=url, reftitle=name)


def setup(app):
    app.connect("missing-reference", link)
    return {"parallel_read_safe": True}
