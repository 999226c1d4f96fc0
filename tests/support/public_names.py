"""Checking that an example uses threex8 as any user could."""

import ast
import importlib


def private_names(*paths):
    """The names that these files take from threex8, and that are in no public `__all__`."""
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    packages = ("analysis", "codec", "messages", "records", "render")
    modules = {"tx": "threex8", **{name: f"threex8.{name}" for name in packages}}
    used = [
        (modules[node.value.id], node.attr)
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in modules
    ]
    used += [
        (node.module, name.name)
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.startswith("threex8")
        for name in node.names
        if name.name not in modules
    ]
    assert len(used) > 20
    return [
        f"{module}.{name}"
        for module, name in used
        if "._" in module or name not in importlib.import_module(module).__all__
    ]
