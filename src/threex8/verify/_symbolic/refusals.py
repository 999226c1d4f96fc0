"""All that the evaluator does not follow, each with a form that it does follow."""

from typing import NamedTuple


class Refusal(NamedTuple):
    """A construct that the evaluator does not follow, and what to write in its place."""

    construct: str
    advice: str

    def of(self, *details: object) -> "Refusal":
        """The same, with the blanks in its construct filled in."""
        return self._replace(construct=self.construct.format(*details))


# Statements and expressions

STATEMENT = Refusal(
    "the statement `{}`",
    "Use assignments, `if`, `for`, `while`, `return`, `raise`, `assert` and `try` with `except`.",
)
MATCH = Refusal("a `match` statement", "Write `if isinstance(value, Class):` and `elif`.")
INNER_FUNCTION = Refusal(
    "an inner function or a lambda",
    "Define the function in the module, and pass it what it needs. Or write a comprehension.",
)
LOOP_WITH_ELSE = Refusal("a loop with `else`", "Move the loop to a function, and `return` from it.")
EXPRESSION = Refusal(
    "the expression `{}`",
    "Use integers, strings, tuples and lists, with `+ - * // %`, comparisons, indices and slices "
    "without a step.",
)
DICT = Refusal("a dict", "Use a list that is indexed by seat, slot or colour, or `if` and `elif`.")
SET_DISPLAY = Refusal("a set that is written out", "Write a tuple, as in `card in (1, 2)`.")
UNPACKING_CALL = Refusal("a call with `*` or `**`", "Write each argument out.")
ASSIGNMENT = Refusal(
    "assigning to `{}`", "Assign to a local name, an attribute or one element of a list."
)
NEW_CLASS = Refusal(
    "assigning to `__class__`",
    "Call the class. `unchecked` serves only a frozen class that holds nothing but its fields.",
)
IN_PLACE = Refusal("changing a {} in place", "Make a new value, as in `rest = rest - gone`.")
MANGLED_NAME = Refusal("the name `{}`, which Python may rewrite", "Start it with one underscore.")
UNSET_NAME = Refusal(
    "`{}`, which may have no value here",
    "Give it a value before the branch. A loop over a pile can set no variable for later use, so "
    "append to a list there.",
)
FORMATTING = Refusal(
    "formatting a {}", "Put only strings and integers of up to 1,024 bits into an f-string."
)

# Errors

# An error of Python's own, such as an IndexError. The evaluator follows no `except` for it.
CRASH = Refusal("it raises {}", "Test for that case before this line.")
# A `raise` statement. The evaluator follows it, so it needs no advice.
RAISE = Refusal("it raises {}", "")
RAISE_INSIDE = Refusal(
    "`raise` inside {}", "Test for the fault with `if` or `any`, and raise the error outside."
)
RAISE_ODD = Refusal(
    "raising something else than a new error with immutable attributes",
    "Write `raise SomeError(...)`, with tuples in place of lists and sets.",
)

# Loops and iterators

ENDLESS = Refusal(
    "a `while` loop that runs more than `display_size` times", "Write `for` over a `range`."
)
KEPT_ITERATOR = Refusal(
    "an iterator that is not used up at once",
    "Pass it straight to `tuple`, `list`, `set`, `any`, `all` or `sum`, or write a list "
    "comprehension.",
)
MUTABLE_RESULT = Refusal(
    "a generator or a `map` that gives a mutable object", "Write a list comprehension."
)
ITERATOR_SOURCE = Refusal("`{}` of a {}", "Pass it a tuple.")
SLICE = Refusal("a slice of a {}", "Slice a tuple, as in `tuple(items)[1:]`, and by integers.")
USED_UP = Refusal(
    "an object that is used up, or that was made in a loop over a pile", "Keep a tuple instead."
)
LOOP_CHANGES_SOURCE = Refusal(
    "a loop that changes the list that it runs over", "Run over a copy, as in `tuple(items)`."
)
UNORDERED_LOOP = Refusal(
    "a loop whose order is not known, and which does more than append to lists",
    "Write a comprehension, `any` or `all`. Or run over `sorted(cards)`.",
)
NESTED_LOOPS = Refusal(
    "nested loops or searches over elements whose order is not known",
    "Let one of them run over `sorted(cards)`, or over a `range` with fixed bounds.",
)
SIDE_EFFECT = Refusal("a side effect in {}", "Make the change in a statement of its own.")

# Collections

OPERATION = Refusal(
    "{} of {}",
    "Calculate with integers, divide only by a positive constant, and join tuples or lists with "
    "`+`. Of sets, use `in`, `len`, `-`, `difference`, `issuperset` and `sorted`.",
)
EQUALITY = Refusal(
    "comparing {}",
    "Use `==` for integers, strings, tuples and frozen attrs classes that compare all fields. "
    "Use `is` for None, True, False, classes and the members of an enum. Convert an argument "
    "that may be an `IntegerLike` first, as in `integer(seat)`.",
)
ITERATION = Refusal(
    "running over a {}", "Run over a tuple, a list or a range. For a set, write `sorted(cards)`."
)
WIDE_RANGE = Refusal("a range that may go beyond 0 to 2,047", "Check its bounds first.")
UNKNOWN_LENGTH = Refusal(
    "{} of elements whose number depends on the input",
    "Take cards by index or by slice, as in `cards[0]` and `cards[1:]`, and count them with `len`.",
)
UNKNOWN_ORDER = Refusal(
    "{} of cards that may not ascend",
    "Use `sorted(cards)`. From a pile, take only the top cards, as in `pile[0]` and `pile[1:]`.",
)
NO_CARDS = Refusal(
    "{} of values that need not be cards",
    "Select the cards unchanged, as in `[card for card in hand if ...]`. Change a row in a copy, "
    "as in `changed = list(rows)` and `changed[slot] = row`.",
)
CARD_TWICE = Refusal("a tuple that has a card twice", "Keep each card in one place.")

# Calls and objects

CALL = Refusal(
    "a call of `{}`",
    "Call a function that is written in Python, or write a loop or a comparison. For `extend`, "
    "write `+=`; for `remove` or `filter`, a comprehension; for `min`, `cards[0]` or `if`; for "
    "`zip`, `enumerate`. The built-ins that it knows are in verify/_symbolic/library.py.",
)
ARGUMENTS = Refusal(
    "these arguments of `{}`", "Use its simplest form, with no optional or keyword argument."
)
FUNCTION = Refusal(
    "`{}`, which is a generator, takes `*` or `**` arguments, or has attributes",
    "Write a plain function with named parameters, which returns a tuple or a list.",
)
RECURSION = Refusal("so deep a recursion", "Write a loop.")
NO_SOURCE = Refusal(
    "`{}`, whose source is not installed", "Install the package with its .py files."
)
SHARED_LINE = Refusal("`{}`, which shares its line with another", "Write each with `def`.")
STALE_CODE = Refusal(
    "`{}`, whose source is not what was loaded",
    "Delete the __pycache__ folder beside it, and start Python again.",
)
CHANGEABLE = Refusal(
    "`{}`, which can change between calls",
    "Keep in modules, classes and defaults only what is immutable: integers, strings, tuples, "
    "frozensets, plain enums and frozen attrs instances. Assign to none of them with `global`.",
)
CACHE = Refusal(
    "a cache of other values than immutable ones",
    "Give it only integers and tuples of them, and let it return tuples or frozen instances.",
)
CLASS = Refusal(
    "the class `{}`, which has a metaclass, a built-in base or a special method",
    "Use a frozen attrs class with plain fields, or a class with only methods and properties.",
)
ANY_CLASS = Refusal(
    "asking for the class of an argument that can have any", "Convert it first, and ask the result."
)
SECOND_CALL = Refusal("a second call of `{}`", "Call it once, and keep the result.")
ATTRIBUTE = Refusal(
    "the attribute `{}` of a {}",
    "Use an instance's own fields, properties and methods. In place of a class attribute or an "
    "enum's `value`, use a constant of the module.",
)

# Faults of the evaluator itself

_REPORT = "This is a fault in the evaluator. Please report it."
LOST = Refusal("an input for which it found no outcome", _REPORT)
UNEXPECTED = Refusal("code that it did not expect ({})", _REPORT)
