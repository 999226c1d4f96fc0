"""Show unions such as `Action` by name in signatures, where autodoc spells them out.

Sphinx's own ``autodoc_type_aliases`` works only if every module postpones its annotations.
The directive ``members-of`` lists a union's members, as links.
"""

from typing import get_args, get_type_hints

from docutils import nodes
from sphinx import addnodes
from sphinx.util.docutils import SphinxDirective

import threex8 as tx
from threex8 import codec

# Value holds two of the others, so it must be tried first.
UNIONS = {
    "codec.Value": get_type_hints(codec.dumps)["value"],
    "Action": tx.Action,
    "Phase": tx.Phase,
    "Event": tx.Event,
}
# Names that only type checkers need, by where they stand, and the classes shown in their place.
PLAINER = {
    ("threex8.codec.", "_T"): ["threex8.codec.Value"],
    ("threex8.records.", "_T"): ["threex8.Game", "threex8.Transcript"],
    ("threex8.", "TypeForm"): ["type"],
    ("threex8.Game.", "_Position"): ["threex8.State"],
    ("threex8.Transcript.", "_Position"): ["threex8.View"],
    ("threex8.", "_History"): ["threex8.Game", "threex8.Transcript"],
}
NODES_A_BAR = 3  # a space, the bar and a space


def member_names(union):
    return [member.__name__ for member in get_args(UNIONS[union])]


class MembersOf(SphinxDirective):
    required_arguments = 1

    def run(self):
        links = ", ".join(f":class:`~threex8.{name}`" for name in member_names(self.arguments[0]))
        return self.parse_text_to_nodes(f"One of {links}.")


def short_name(node):
    is_link = isinstance(node, addnodes.pending_xref)
    return node["reftarget"].rpartition(".")[2] if is_link else node.astext()


def point(link, target):
    link["reftarget"] = target
    link[:] = [nodes.Text(target.rpartition(".")[2])]


def fold(link):
    siblings = link.parent.children
    start = siblings.index(link)
    for union in UNIONS:
        members = member_names(union)
        end = start + 1 + (len(members) - 1) * (NODES_A_BAR + 1)
        if "".join(map(short_name, siblings[start:end])) == " | ".join(members):
            del siblings[start + 1 : end]
            point(link, f"threex8.{union}")
            return


def make_plainer(link, entry):
    for (start, name), targets in PLAINER.items():
        if entry.startswith(start) and short_name(link) == name:
            parts = []
            for target in targets:
                parts += [nodes.Text(" | "), link.deepcopy()]
                point(parts[-1], target)
            link.replace_self(parts[1:])
            return


def simplify_signatures(app, doctree):
    for signature in doctree.findall(addnodes.desc_signature):
        for link in list(signature.findall(addnodes.pending_xref)):
            if link in link.parent.children:
                fold(link)
                make_plainer(link, f"{signature['module']}.{signature['fullname']}")


def setup(app):
    app.add_directive("members-of", MembersOf)
    app.connect("doctree-read", simplify_signatures)
    return {"parallel_read_safe": True}
