"""Changing the source of a loaded function, as an edit of its file would."""

import inspect
import itertools
import linecache
import textwrap

_numbers = itertools.count()


def compiled(source, scope):
    """Run source that the symbolic evaluator can read back, and return what it defines."""
    file, defined = f"<rewritten {next(_numbers)}>", {}
    linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec", dont_inherit=True), scope, defined)
    return defined


def rewrite(monkeypatch, function, right, wrong):
    source = textwrap.dedent(inspect.getsource(function))
    assert source.count(right) == 1, f"{function.__name__} has changed"
    source, name = source.replace(right, wrong), function.__name__
    if function.__closure__:  # it calls super(), which needs a class around it
        source = f"class Around:\n{textwrap.indent(source, '    ')}"
        new = getattr(compiled(source, function.__globals__)["Around"], name)
    else:
        new = compiled(source, function.__globals__)[name]
    monkeypatch.setattr(function, "__code__", new.__code__)
