"""Show `Action`, `Phase` and `Event` by name in signatures, where autodoc spells them out."""

from typing import get_args

from docutils import nodes
from sphinx import addnodes

import threex8 as tx

UNIONS = {
    name: " | ".join(member.__name__ for member in get_args(getattr(tx, name)))
    for name in ("Action", "Phase", "Event")
}
NODES_A_BAR = 3  # a space, the bar and a space


def short_name(node):
    is_link = isinstance(node, addnodes.pending_xref)
    return node["reftarget"].rpartition(".")[2] if is_link else node.astext()


def fold(link):
    siblings = link.parent.children
    start = siblings.index(link)
    for name, spelled_out in UNIONS.items():
        end = start + 1 + spelled_out.count("|") * (NODES_A_BAR + 1)
        if "".join(map(short_name, siblings[start:end])) == spelled_out:
            del siblings[start + 1 : end]
            link["reftarget"] = f"threex8.{name}"
            link[:] = [nodes.Text(name)]
            return


def fold_unions(app, doctree):
    for signature in doctree.findall(addnodes.desc_signature):
        for link in list(signature.findall(addnodes.pending_xref)):
            if link in link.parent.children:
                fold(link)


def setup(app):
    app.connect("doctree-read", fold_unions)
    return {"parallel_read_safe": True}
