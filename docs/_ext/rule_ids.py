"""Make every rule id in prose, such as R2, a link to that rule. Code is left alone."""

import re
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.util import logging

PAGE = "rules"
IDS = re.findall(
    r"(?m)^([A-Z]\d+)\n: ", (Path(__file__).parents[1] / "rules.md").read_text("utf-8")
)
AN_ID = re.compile(rf"\b({'|'.join(IDS)})\b")
NOT_PROSE = (
    nodes.literal,
    nodes.FixedTextElement,
    nodes.reference,
    nodes.title,
    addnodes.pending_xref,
    addnodes.desc_signature,
)


def label_rules(app, doctree):
    labels = app.env.domains["std"].anonlabels
    for term in doctree.findall(nodes.term):
        term["ids"].append(anchor := term.astext().lower())
        labels[f"rule-{anchor}"] = (PAGE, anchor)
        links = term.parent.findall(addnodes.pending_xref)
        if not any(link["refdomain"] == "py" for link in links):
            message = f"rule {term.astext()} links to nothing in the reference"
            logging.getLogger(__name__).warning(message, location=term)


def is_prose(node):
    if isinstance(node, NOT_PROSE) or (isinstance(node, nodes.term) and node["ids"]):
        return False
    return node.parent is None or is_prose(node.parent)


def link(rule, page):
    target = {"refdomain": "std", "reftype": "ref", "reftarget": f"rule-{rule.lower()}"}
    text = nodes.inline(rule, rule)
    return addnodes.pending_xref("", text, refdoc=page, refexplicit=True, refwarn=True, **target)


def link_rules(app, doctree):
    page = app.env.docname
    if page == PAGE:
        label_rules(app, doctree)
    for text in list(doctree.findall(nodes.Text)):
        if len(parts := AN_ID.split(text.astext())) > 1 and is_prose(text):
            linked = [link(part, page) if part in IDS else nodes.Text(part) for part in parts]
            text.parent.replace(text, linked)


def setup(app):
    app.connect("doctree-read", link_rules)
    return {"parallel_read_safe": True}
