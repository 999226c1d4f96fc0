"""Running syntax trees on symbolic values. A node that has no case here is refused."""

import ast
import functools
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

import attrs

from threex8.verify._symbolic import elements, integers, library, refusals
from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.calls import Caller, Named, Scope, Values
from threex8.verify._symbolic.loops import Collector, Step
from threex8.verify._symbolic.machine import Evaluation, Local, Machine
from threex8.verify._symbolic.sources import Definition
from threex8.verify._symbolic.values import (
    UNSET,
    AnyInt,
    Entries,
    Int,
    Opaque,
    Super,
    Value,
    options,
    type_of,
)
from threex8.verify._terms import Truth, negate

_ARITHMETIC: dict[type, Callable[[Machine, Value, Value], Value]] = {
    ast.Add: op.add,
    ast.Sub: op.subtract,
    ast.Mult: op.multiply,
    ast.FloorDiv: lambda m, a, b: op.divide(m, a, b, operator.floordiv),
    ast.Mod: lambda m, a, b: op.divide(m, a, b, operator.mod),
    ast.Pow: op.power,
    ast.BitOr: op.union_of_classes,
}
_COMPARISONS: dict[type, Callable[[Machine, Value, Value], Truth]] = {
    ast.Eq: op.equal,
    ast.NotEq: lambda m, a, b: negate(op.equal(m, a, b)),
    ast.Is: op.identical,
    ast.IsNot: lambda m, a, b: negate(op.identical(m, a, b)),
    ast.In: lambda m, a, b: op.contains(m, b, a),
    ast.NotIn: lambda m, a, b: negate(op.contains(m, b, a)),
    ast.Lt: lambda m, a, b: op.in_order(m, a, b, operator.lt),
    ast.LtE: lambda m, a, b: op.in_order(m, a, b, operator.le),
    ast.Gt: lambda m, a, b: op.in_order(m, a, b, operator.gt),
    ast.GtE: lambda m, a, b: op.in_order(m, a, b, operator.ge),
}
# The nodes that are refused with more advice than the usual.
_REFUSED = {
    ast.Match: refusals.MATCH,
    ast.FunctionDef: refusals.INNER_FUNCTION,
    ast.Lambda: refusals.INNER_FUNCTION,
    ast.For: refusals.LOOP_WITH_ELSE,
    ast.While: refusals.LOOP_WITH_ELSE,
    ast.Dict: refusals.DICT,
    ast.DictComp: refusals.DICT,
    ast.Set: refusals.SET_DISPLAY,
    ast.GeneratorExp: refusals.KEPT_ITERATOR,
}
_MOST_CASES = 16  # of a variable by which a tuple is sliced

_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp


class _Place(NamedTuple):
    """How to read and how to write what the target of an assignment names."""

    get: Callable[[], Value]
    put: Callable[[Value], None]


class Evaluator(Caller):
    """Evaluates calls with `run`. It takes the loaded code to stay as it is meanwhile."""

    def __init__(self, width: int, unwinding: int = 0) -> None:
        """``unwinding`` is how often the body of a ``while`` loop is followed."""
        super().__init__(width)
        self.unwinding = unwinding

    def run(self, function: object, /, *values: Value, **named: Value) -> Evaluation:
        """What becomes of one call, for all the inputs that the values stand for."""
        self.store = {}
        self.reads = []
        return self.outcome(lambda: self.call(function, values, named))

    def run_body(self, definition: Definition) -> Value:
        if isinstance(definition, ast.Lambda):
            return self.evaluate(definition.body)
        self._run(definition.body)
        return None

    # Statements

    def _run(self, block: Sequence[ast.stmt]) -> None:
        """Run statements, one after the other."""
        for statement in block:
            self.line = statement.lineno
            self.guarded(functools.partial(self._execute, statement))

    def _execute(self, node: ast.stmt) -> None:
        """Run one statement."""
        match node:
            case ast.Pass() | ast.AnnAssign(ast.Name(), value=None):
                pass
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self.evaluate(value))
            case ast.AugAssign(target, sign, operand) if type(sign) in _ARITHMETIC:
                place = self._place(target)
                place.put(self.each(place.get(), lambda old: self._augmented(old, sign, operand)))
            case ast.If(test, body, orelse):
                self.branch(self._test(test), lambda: self._run(body), lambda: self._run(orelse))
            case ast.For(orelse=[]):
                self._for(node)
            case ast.While(test, body, []):
                self.until("break", lambda: self._while(test, body, self.unwinding))
            case ast.Return(value):
                self.leave("return", None if value is None else self.evaluate(value))
            case ast.Break():
                self.leave("break")
            case ast.Continue():
                self.leave("continue")
            case ast.Raise(ast.expr() as error, None | ast.Constant(None)):
                self.each(self.evaluate(error), self.throw)
            case ast.Assert(test):
                self._assert(test)
            case ast.Try(body, _, [], []):  # nothing is raised inside, so no handler runs
                with self.without_raising("`try`"):
                    self._run(body)
            case _:
                first_line = ast.unparse(node).splitlines()[0]
                raise self.refuse(_REFUSED.get(type(node), refusals.STATEMENT), first_line)

    def _augmented(self, old: Value, sign: ast.operator, operand: ast.expr) -> Value:
        """The value after ``+=`` or the like. Only a list is changed in place."""
        if not (elements.is_list(old) and isinstance(sign, ast.Add)):
            self.require(type_of(old) in (int, bool, tuple), refusals.IN_PLACE, op.classes_of(old))
            return _ARITHMETIC[type(sign)](self, old, self.evaluate(operand))
        earlier_reads = len(self.reads)
        more = self._iterable(operand)
        # Python would let an iterator see the elements that it has already added.
        self.require(old not in self.reads[earlier_reads:], refusals.LOOP_CHANGES_SOURCE)
        elements.extend(self, old, more)
        return old

    def _assert(self, test: ast.expr) -> None:
        """With ``python -O`` it does not run, so it must hold and must change nothing."""
        assigns = any(isinstance(node, ast.NamedExpr) for node in ast.walk(test))
        self.require(not assigns, refusals.SIDE_EFFECT, "an `assert`")
        with self.without_side_effects("an `assert`"), self.without_raising("an `assert`"):
            self.require(self._test(test), refusals.CRASH, "AssertionError")

    def _for(self, node: ast.For) -> None:
        """Run a ``for`` loop."""

        def step(value: Value) -> None:
            self._assign(node.target, value)
            self.until("continue", lambda: self._run(node.body))

        source = self._iterable(node.iter, may_run_code=False)
        self.until("break", lambda: self.loop(source, step, self._assigned_in(node)))

    def _while(self, test: ast.expr, body: list[ast.stmt], rounds: int) -> None:
        """Run a ``while`` loop that must end within so many rounds."""

        def another_round() -> None:
            self.line = test.lineno
            self.require(rounds > 0, refusals.ENDLESS)
            self.until("continue", lambda: self._run(body))
            self._while(test, body, rounds - 1)

        self.when(self._test(test), another_round)

    # Names and assignments

    def _assign(self, target: ast.expr, value: Value) -> None:
        """``target = value``."""
        if not isinstance(target, ast.Tuple):
            self._place(target).put(value)
            return

        def unpack(option: Value) -> None:
            values = elements.fixed(self, option, "unpacking")
            self.require(len(values) == len(target.elts), refusals.CRASH, "ValueError")
            for each, item in zip(target.elts, values, strict=True):
                self._assign(each, item)

        self.each(value, unpack)

    def _place(self, node: ast.expr) -> _Place:
        """Evaluate the parts of a target once, as Python does."""
        match node:
            case ast.Name(name) if name in self.scope.names:
                return _Place(lambda: self._look_up(name), functools.partial(self._bind, name))
            case ast.Attribute(ast.Name(name), "__class__") if name in self.scope.names:
                return _Place(lambda: self.evaluate(node), functools.partial(self._freeze, name))
            case ast.Attribute(source, name):
                owner = self.evaluate(source)
                self._require_unmangled(name)
                get = functools.partial(self.attribute, owner, name)
                return _Place(get, functools.partial(self.set_attribute, owner, name))
            case ast.Subscript(source, key):
                owner = self.evaluate(source)
                index = self.evaluate(key)
                return _Place(
                    lambda: op.element(self, owner, index),
                    lambda new: op.set_element(self, owner, index, (new,)),
                )
        raise self.refuse(refusals.ASSIGNMENT, ast.unparse(node))

    def _bind(self, name: str, value: Value) -> None:
        """Set a variable of the present scope."""
        self._require_unmangled(name)
        self.store[self.scope, name] = value

    def _freeze(self, name: str, kind: Value) -> None:
        """``name.__class__ = kind``."""
        self._bind(name, self.as_frozen(self._look_up(name), kind))

    def _assigned_in(self, node: ast.AST) -> set[Local]:
        """The variables that a piece of code sets anew, which ``+=`` does not."""
        return {(self.scope, name) for name in _assigned_names(node)}

    def _look_up(self, name: str) -> Value:
        """The value of a name: from the scopes, the closure, the module or the built-ins."""
        self._require_unmangled(name)
        scope: Scope | None = self.scope
        while scope is not None:
            if name in scope.names:
                return self._if_set(name, self.store.get((scope, name), UNSET))
            scope = scope.parent

        can_change = name in self.scope.rebound or name == "__debug__"
        self.require(not can_change, refusals.CHANGEABLE, name)
        if name in self.scope.cells:
            return self.constant(name, self.scope.cells[name].cell_contents)
        for names in self.scope.namespaces:
            if name in names:
                return self.constant(name, names[name])
        raise self.refuse(refusals.CRASH, "NameError")

    def _if_set(self, name: str, value: Value) -> Value:
        """A variable's value. The inputs for which it has none are refused."""
        if all(option is not UNSET for _, option in options(value)):
            return value

        def checked(option: Value) -> Value:
            self.require(option is not UNSET, refusals.UNSET_NAME, name)
            return option

        return self.each(value, checked)

    def _require_unmangled(self, name: str) -> None:
        """In a class, Python turns ``__name`` into another name."""
        if name.startswith("__") and not name.endswith("__"):
            raise self.refuse(refusals.MANGLED_NAME, name)

    # Expressions

    def evaluate(self, node: ast.expr) -> Value:
        """The value of an expression."""
        self.line = node.lineno
        match node:
            case ast.Name(name):
                return self._look_up(name)
            case ast.Attribute(source, name):
                owner = self.evaluate(source)
                self._require_unmangled(name)
                return self.attribute(owner, name)
            case ast.Call(callee):
                return self._call(node, self.evaluate(callee))
            case ast.Constant(int() | str() | None as value):
                return value
            case ast.Subscript(source, ast.Slice(start, stop, None)):
                container = self.evaluate(source)
                return op.part(self, container, self._optional(start), self._optional(stop))
            case ast.Subscript(source, index):
                return op.element(self, self.evaluate(source), self.evaluate(index))
            case ast.Compare(left, signs, operands):
                return self._compare(self.evaluate(left), signs, operands)
            case ast.BinOp(ast.BinOp(ast.Subscript(_, ast.Slice(None, ast.Name(name))))):
                # A sum that starts with ``items[:name]``, as one that replaces an element does.
                return self._for_each_value_of(name, lambda: self._arithmetic(node))
            case ast.BinOp(op=sign) if type(sign) in _ARITHMETIC:
                return self._arithmetic(node)
            case ast.UnaryOp(ast.Not(), operand):
                return negate(self._test(operand))
            case ast.UnaryOp(ast.USub(), operand):
                return op.subtract(self, 0, self.evaluate(operand))
            case ast.BoolOp(sign, operands):
                return self._either(sign, operands)
            case ast.IfExp(test, body, orelse):
                return self.branch(
                    self._test(test), lambda: self.evaluate(body), lambda: self.evaluate(orelse)
                )
            case ast.NamedExpr(target, source) if self.scope.parent is None:
                result = self.evaluate(source)
                self._assign(target, result)
                return result
            case ast.Tuple(written):
                return self._written_out(written)
            case ast.List(written):
                return self.new(list, self._written_out(written))
            case ast.ListComp():
                return self.new(list, self._comprehension(node, self.collect))
            case ast.SetComp():
                return elements.as_set(self, self._comprehension(node, self.collect), set)
            case ast.JoinedStr(parts):
                return Opaque(str, tuple(map(self.evaluate, parts)))
            case ast.FormattedValue(source, -1, None):
                return self.each(self.evaluate(source), self._formatted)
        raise self.refuse(_REFUSED.get(type(node), refusals.EXPRESSION), ast.unparse(node))

    def _optional(self, node: ast.expr | None) -> Value:
        """The value of a slice's bound, which may be left out."""
        return None if node is None else self.evaluate(node)

    def _arithmetic(self, node: ast.BinOp) -> Value:
        """``left + right``, and the like."""
        self.require(type(node.op) in _ARITHMETIC, refusals.EXPRESSION, ast.unparse(node))
        return _ARITHMETIC[type(node.op)](self, self.evaluate(node.left), self.evaluate(node.right))

    def _for_each_value_of(self, name: str, code: Callable[[], Value]) -> Value:
        """Run code once for each value of a variable, if it has only a few.

        In ``rows[:slot] + (row,) + rows[slot + 1 :]``, each part then has a known length.
        """
        number = self._look_up(name)
        if not isinstance(number, Int) or number.high - number.low >= _MOST_CASES:
            return code()

        def with_value(value: int) -> Value:
            with self.entering(self._inner_scope({name}), {name: value}):
                return code()

        return self.cases(
            (integers.compare(operator.eq, number, value), functools.partial(with_value, value))
            for value in range(number.low, number.high + 1)
        )

    def _formatted(self, value: Value) -> Value:
        """A part of an f-string. Python refuses to print a very long integer."""
        is_printable: Truth = type_of(value) is str
        if isinstance(value, AnyInt):
            is_printable = integers.is_between(-integers.LARGEST, value, integers.LARGEST)
        self.require(is_printable, refusals.FORMATTING, op.classes_of(value))
        return value

    def _test(self, node: ast.expr) -> Truth:
        """The truth of an expression. For ``and`` and ``or`` it needs no merge of their values."""
        if isinstance(node, ast.BoolOp):
            return self._test_each(node.op, node.values)
        return op.truth(self, self.evaluate(node))

    def _test_each(self, sign: ast.boolop, operands: Sequence[ast.expr]) -> Truth:
        """The truth of ``and`` or ``or``. An operand runs only if no earlier one decides."""
        first = self._test(operands[0])
        if len(operands) == 1:
            return first
        rest = functools.partial(self._test_each, sign, operands[1:])
        if isinstance(sign, ast.And):
            return self.branch(first, rest, lambda: False)
        return self.branch(first, lambda: True, rest)

    def _either(self, sign: ast.boolop, operands: Sequence[ast.expr]) -> Value:
        """The value of ``and`` or ``or``: that of the operand which decides."""
        first = self.evaluate(operands[0])
        if len(operands) == 1:
            return first
        rest = functools.partial(self._either, sign, operands[1:])
        is_true = op.truth(self, first)
        if isinstance(sign, ast.And):
            return self.branch(negate(is_true), lambda: first, rest)
        if isinstance(first, Entries) and len(operands) == 2 and isinstance(operands[1], ast.Tuple):
            # For tuples, `a or b` is `a + (() if a else b)`. That leaves a's guards as they are.
            return elements.concatenate(self, first, self.branch(is_true, lambda: (), rest))
        return self.branch(is_true, lambda: first, rest)

    def _compare(self, left: Value, signs: Sequence[ast.cmpop], nodes: Sequence[ast.expr]) -> Truth:
        """A chain of comparisons, which stops at the first that fails."""
        right = self.evaluate(nodes[0])
        holds = _COMPARISONS[type(signs[0])](self, left, right)
        if len(signs) == 1:
            return holds
        return self.branch(holds, lambda: self._compare(right, signs[1:], nodes[1:]), lambda: False)

    def _written_out(self, nodes: Sequence[ast.expr]) -> Value:
        """The elements of a tuple or a list that is written out."""
        result: Value = ()
        for node in nodes:
            if isinstance(node, ast.Starred):
                more = elements.items(self, self._iterable(node.value))
            else:
                more = (self.evaluate(node),)
            result = elements.concatenate(self, result, more)
        return result

    # Calls and iterators

    def _call(self, node: ast.Call, function: Value) -> Value:
        """The value of a call, whose function has been evaluated."""
        match node:
            case ast.Call(ast.Name("super"), [], []) if function is super:
                return self._super()
            case ast.Call(_, [ast.GeneratorExp() as generator, default], []) if function is next:
                return self._next(generator, default)
            case ast.Call(_, [argument], []) if any(function is f for f in library.CONSUMERS):
                values: Values = (self._iterable(argument),)
                named: Named = {}
            case _:
                is_iterator = any(function is each for each in (map, *library.ITERATORS))
                self.require(not is_iterator, refusals.KEPT_ITERATOR)
                values, named = self._arguments(node)
        self.line = node.lineno
        return self.call(function, values, named)

    def _arguments(self, node: ast.Call) -> tuple[Values, Named]:
        """The arguments of a call, evaluated from left to right."""
        is_starred = any(isinstance(argument, ast.Starred) for argument in node.args)
        is_starred = is_starred or any(keyword.arg is None for keyword in node.keywords)
        self.require(not is_starred, refusals.UNPACKING_CALL)
        values = tuple([self.evaluate(argument) for argument in node.args])
        return values, {str(keyword.arg): self.evaluate(keyword.value) for keyword in node.keywords}

    def _super(self) -> Super:
        """``super()``, in the body of a method."""
        self.require(self.scope.parent is None, refusals.ARGUMENTS, "super")
        after = self._look_up("__class__")
        assert isinstance(after, type)
        return Super(after, self._look_up(self.scope.parameters[0]))

    def _iterable(self, node: ast.expr, *, may_run_code: bool = True) -> Value:
        """The value of an expression that is run over at once. Only here may it be an iterator.

        An iterator is worked out in full, as a tuple. A generator and a `map` run code as they
        advance, which must not alternate with other code: the body of a ``for`` loop, or the
        clauses of a comprehension after its first.
        """
        if isinstance(node, ast.GeneratorExp):
            self.require(may_run_code, refusals.KEPT_ITERATOR)
            return self._comprehension(node, self.collect_lazily)
        if not isinstance(node, ast.Call):
            return self.evaluate(node)
        function = self.evaluate(node.func)
        if function is map:
            self.require(may_run_code, refusals.KEPT_ITERATOR)
            return self._map(*self._arguments(node))
        for known, stand_in in library.ITERATORS.items():
            if function is known:
                return self.call_stand_in(function, stand_in, *self._arguments(node))
        return self._call(node, function)

    def _map(self, values: Values, named: Named) -> Value:
        """``tuple(map(function, collection))``."""
        self.require(len(values) == 2 and not named, refusals.ARGUMENTS, "map")
        function, collection = values
        return self.collect_lazily(collection, lambda v, add: add(self.call(function, (v,), {})))

    def _next(self, generator: ast.GeneratorExp, default: ast.expr) -> Value:
        """``next(generator, default)``. Python evaluates the default before the generator runs."""
        listed = elements.entries(self, self._iterable(generator))
        self.require(listed.ordered, refusals.UNKNOWN_ORDER, "the first")
        with self.without_side_effects("the default of `next`"):
            first = self.evaluate(default)
        for entry in reversed(listed.entries):
            first = self.merge(entry.guard, entry.value, first)
        return first

    # Comprehensions

    def _comprehension(
        self, node: _Comprehension, collect: Callable[[Value, Collector], Value]
    ) -> Value:
        """The results of a comprehension, as a tuple. Its first source is outside its scope."""
        if any(clause.is_async for clause in node.generators):
            raise self.refuse(refusals.EXPRESSION, ast.unparse(node))
        source = self._iterable(node.generators[0].iter)
        names = {name for clause in node.generators for name in _assigned_names(clause.target)}
        with self.entering(self._inner_scope(names), {}):
            return collect(source, functools.partial(self._clauses, node.elt, node.generators))

    def _inner_scope(self, names: set[str]) -> Scope:
        """A scope for these names, inside the present one."""
        return attrs.evolve(self.scope, names=frozenset(names), parent=self.scope)

    def _clauses(
        self, result: ast.expr, clauses: Sequence[ast.comprehension], value: Value, add: Step
    ) -> None:
        """Run the ``for`` clauses of a comprehension, for one element of the first."""
        clause, *inner = clauses

        def go_on() -> None:
            if not inner:
                add(self.evaluate(result))
                return
            self.loop(
                self._iterable(inner[0].iter, may_run_code=False),
                lambda each: self._clauses(result, inner, each, add),
                self._assigned_in(inner[0].target),
            )

        self._assign(clause.target, value)
        self.when(self._test_each(ast.And(), clause.ifs) if clause.ifs else True, go_on)


@functools.lru_cache(maxsize=1024)
def _assigned_names(node: ast.AST) -> frozenset[str]:
    """The names that are assigned to anywhere in a node, other than by ``+=`` and the like."""
    nodes = list(ast.walk(node))
    augmented = [each.target for each in nodes if isinstance(each, ast.AugAssign)]
    names = [each for each in nodes if isinstance(each, ast.Name) and each not in augmented]
    return frozenset(name.id for name in names if isinstance(name.ctx, ast.Store))
