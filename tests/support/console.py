"""Paste examples into a real interactive console, which is stricter than doctest."""

import code
import contextlib
import doctest
import io
import itertools
import re
import sys
import traceback


class Console(code.InteractiveConsole):
    """It starts with no names, and keeps the last line of a traceback in place of printing it."""

    error = None

    def showtraceback(self, *_, **__):
        self.error = traceback.format_exception_only(sys.exception())[-1]

    showsyntaxerror = showtraceback


def examples(text):
    """Each doctest example of a page or docstring, with the lines that a reader would paste."""
    # A blank line in place of each fence ends the expected output, and keeps the line numbers.
    text = re.sub(r"(?m)^ *```.*$", "", text)
    lines = text.split("\n")
    for example in doctest.DocTestParser().get_examples(text):
        first, *rest = (line[example.indent :] for line in lines[example.lineno :])
        continued = itertools.takewhile(lambda line: line.startswith("..."), rest)
        yield example, [line[4:] for line in (first, *continued)]


def first_fault(text):
    """What first goes wrong for a reader who pastes these examples in order, or None."""
    console = Console({"__name__": "__main__"})
    for example, lines in examples(text):
        console.error, place = None, f"line {example.lineno + 1}, at `{lines[0]}`"
        with contextlib.redirect_stdout(io.StringIO()) as output:
            waiting = [console.push(line) for line in lines]
        if waiting[-1]:
            return f"{place}: the prompt waits for more; end the block with a bare `...` line"
        if console.error and not example.exc_msg:
            return f"{place}: {console.error}"
        expected = example.exc_msg or example.want
        got = (console.error or "no error\n") if example.exc_msg else output.getvalue()
        flags = doctest.ELLIPSIS | sum(flag for flag, on in example.options.items() if on)
        if not doctest.OutputChecker().check_output(expected, got, flags):
            return f"{place}: expected\n{expected}but got\n{got}"
    return None
