"""Tidy the reference's entries, and warn of one that lacks its arguments or its result."""

import importlib
import inspect
import pkgutil
import re
from typing import Protocol

import attrs
from docutils import nodes
from sphinx import addnodes
from sphinx.util import logging
from sphinx.util.inspect import object_description

import threex8


def public_classes():
    """Each by its public name."""
    found = (module.name for module in pkgutil.walk_packages(threex8.__path__, "threex8."))
    for module in [threex8, *(importlib.import_module(name) for name in found if "._" not in name)]:
        for name in module.__all__:
            if inspect.isclass(value := getattr(module, name)):
                yield f"{module.__name__}.{name}", value


def field_names(content):
    """Such as ["param", "seat"] or ["returns"], for the entry itself and not its members."""
    lists = (child for child in content.children if isinstance(child, nodes.field_list))
    return [field[0].astext().split() for fields in lists for field in fields]


def gaps(kind, signature, content):
    if not content.children or isinstance(content[0], addnodes.index):
        yield "a description"
    fields = field_names(content)
    kinds = {field[0] for field in fields}
    explained = {field[-1].lstrip("\\*") for field in fields if field[0] in ("param", "ivar")}
    members = (child for child in content.children if isinstance(child, addnodes.desc))
    explained |= {member[0].next_node(addnodes.desc_name).astext() for member in members}
    parameters = signature.findall(addnodes.desc_parameter)
    names = [name.astext() for p in parameters if (name := p.next_node(addnodes.desc_sig_name))]
    yield from (f":param {name}:" for name in names if name not in explained)
    if kind in ("function", "method"):
        result = signature.next_node(addnodes.desc_returns)
        if result is None:
            yield "the type of its result"
        elif result.rawsource != "None" and "returns" not in kinds:
            yield ":returns:"


def check(app, domain, kind, content):
    signatures = [node for node in content.parent if isinstance(node, addnodes.desc_signature)]
    if domain == "py":
        missing = dict.fromkeys(gap for each in signatures for gap in gaps(kind, each, content))
        if missing:
            name = f"{signatures[0]['module']}.{signatures[0]['fullname']}"
            message = f"{name} lacks {', '.join(missing)}"
            logging.getLogger(__name__).warning(message, location=signatures[0])


def check_members(app, env):
    """Autodoc silently leaves out a member that has no docstring, or that is inherited."""
    for name, cls in public_classes():
        members = {member for base in cls.__mro__ if attrs.has(base) for member in vars(base)}
        for member in sorted(member for member in members if not member.startswith("_")):
            if f"{name}.{member}" not in env.domains["py"].objects:
                logging.getLogger(__name__).warning(f"{name}.{member} has no entry")


def hide_protocol_arguments(app, what, name, cls, *_):
    return ("", None) if what == "class" and Protocol in cls.__bases__ else None


def name_the_standard_blockers(app, what, name, value, options, signature, result):
    """Autodoc spells out any default that is a tuple, even one with a short repr of its own."""
    spelled_out = object_description(threex8.STANDARD.blockers)
    if signature and spelled_out in signature:
        return signature.replace(spelled_out, "STANDARD.blockers"), result
    return None


def put_types_beside_names(app, what, name, value, options, lines):
    """Napoleon gives each attribute's type a paragraph. As an option, it follows the name."""
    text = re.sub(
        r"(?ms)^(\.\. attribute:: \w+\n)((?:\n| [^\n]*\n)*?)(   :type: [^\n]*\n)",
        r"\1\3\2",
        "\n".join(lines) + "\n",
    )
    lines[:] = text.split("\n")


def setup(app):
    app.connect("autodoc-process-docstring", put_types_beside_names, priority=600)
    app.connect("autodoc-process-signature", hide_protocol_arguments)
    app.connect("autodoc-process-signature", name_the_standard_blockers)
    app.connect("env-check-consistency", check_members)
    app.connect("object-description-transform", check)
    return {"parallel_read_safe": True}
