"""Running syntax trees on symbolic values. A node with no case here is an obstacle."""

import ast
import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from threex8.verify._symbolic import operations as op
from threex8.verify._symbolic.calls import Caller
from threex8.verify._symbolic.loaded import Definition, bound_names
from threex8.verify._symbolic.machine import ENDLESS, UNBOUND, Evaluation
from threex8.verify._symbolic.values import (
    Closure,
    Entries,
    Frame,
    Int,
    Record,
    Set,
    Stream,
    Text,
    Union,
    Value,
    is_concrete,
    options,
    parts_of,
    type_of,
)
from threex8.verify._terms import Truth, all_of, any_of, negate

_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


class Evaluator(Caller):
    """Evaluates calls with `run`. It takes the loaded code to stay as it is meanwhile."""

    def run(self, function: Value, /, *values: Value, **named: Value) -> Evaluation:
        self.store, self.reads = {}, []
        return self.outcome(lambda: self.call(function, *values, **named))

    def run_body(self, node: Definition) -> Value:
        return self.evaluate(node.body) if isinstance(node, ast.Lambda) else self._run(node.body)

    def _run(self, block: Sequence[ast.stmt]) -> None:
        for statement in block:
            self.line = statement.lineno
            self.guarded(functools.partial(self._execute, statement))

    def _execute(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.AnnAssign(value=None):
                pass
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assign(targets, value):
                result = self.evaluate(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self.evaluate(value))
            case ast.AugAssign(target, sign, value) if type(sign) in _OPERATORS:
                get, put = self._place(target)
                put(self.each(get(), functools.partial(self._augmented, type(sign), value)))
            case ast.If(test, body, orelse):
                self.branch(self._test(test), lambda: self._run(body), lambda: self._run(orelse))
            case ast.For(target, source, body, []):
                self._for(node, target, source, body)
            case ast.While(test, body, []):
                self.until("break", lambda: self._while(test, body, self.unwinding))
            case ast.Match(subject, cases):
                self._match(self.evaluate(subject), cases)
            case ast.Return(value):
                self.leave("return", None if value is None else self.evaluate(value))
            case ast.Break() | ast.Continue():
                self.leave(type(node).__name__.lower(), None)
            case ast.Raise(ast.expr() as error, None | ast.Constant(None)):
                self.each(self.evaluate(error), self.throw)
            case ast.Assert(test):
                self.require(not __debug__ or self._test(test), "it raises AssertionError")
            case ast.Try(body, _, [], []):  # so long as nothing is raised, no handler runs
                with self.inside("`try`"):
                    self._run(body)
            case ast.FunctionDef(name, decorator_list=[]):
                self.store[self.frame, name] = self._closure(node)
            case _:
                raise self.stop(f"the statement `{ast.unparse(node).splitlines()[0]}`")

    def _augmented(self, sign: type, operand: ast.expr, old: Value) -> Value:
        if op.is_list(old) and sign is ast.Add:
            op.extend(self, old, self.evaluate(operand, stream=True))
            return old
        self.require(type_of(old) in (int, bool, tuple), "changing such a value in place")
        return op.binary(self, _OPERATORS[sign], old, self.evaluate(operand))

    def _for(self, node: ast.For, target: ast.expr, source: ast.expr, body: list[ast.stmt]) -> None:
        def step(value: Value) -> None:
            self._assign(target, value)
            self.until("continue", lambda: self._run(body))

        elements = self.evaluate(source, stream=True)
        lazy = any(isinstance(each, Stream) and each.runs_code for _, each in options(elements))
        self.require(not lazy, "a loop over an iterator that runs code")
        names = [(self.frame, name) for name in bound_names(node, augmented=False)]
        self.until("break", lambda: self.loop(elements, step, names))

    def _while(self, test: ast.expr, body: list[ast.stmt], rounds: int) -> None:
        def again() -> None:
            self.line = test.lineno
            self.require(rounds > 0, ENDLESS)
            self.until("continue", lambda: self._run(body))
            self._while(test, body, rounds - 1)

        self.branch(self._test(test), again)

    def _match(self, subject: Value, cases: Sequence[ast.match_case]) -> None:
        if cases:
            case, captured = cases[0], dict[str, Value]()
            with self.inside("a pattern"):
                fits = self._fits(subject, case.pattern, captured)

            def taken() -> Truth:
                self.store |= {(self.frame, name): value for name, value in captured.items()}
                return True if case.guard is None else self._test(case.guard)

            # Captures are bound on the path that runs the body, since a merge would drop them.
            rest = functools.partial(self._match, subject, cases[1:])
            self.branch(
                fits, lambda: self.branch(taken(), lambda: self._run(case.body), rest), rest
            )

    def _fits(self, value: Value, pattern: ast.pattern, captured: dict[str, Value]) -> Truth:
        match pattern:
            case ast.MatchAs(inner, name):
                captured |= {} if name is None else {name: value}
                return inner is None or self._fits(value, inner, captured)
            case ast.MatchValue(constant):
                return op.equal(self, value, self.evaluate(constant))
            case ast.MatchSingleton(constant):
                return op.identical(self, value, constant)
            case ast.MatchOr(patterns) if not bound_names(pattern):
                return any_of(*(self._fits(value, each, captured) for each in patterns))
            case ast.MatchClass(cls, patterns, keywords, more):
                kind = self.evaluate(cls)
                names = [*getattr(kind, "__match_args__", ())[: len(patterns)], *keywords]
                found = [(g, v) for g, v in options(value) if self.call(isinstance, v, kind)]
                if len(found) == 1 and len(names) == len(patterns + more):
                    guard, instance = found[0]
                    parts = zip(names, patterns + more, strict=True)
                    return all_of(
                        guard,
                        *(self._fits(self.attribute(instance, n), p, captured) for n, p in parts),
                    )
                if not found or not patterns + more:
                    return any_of(*(guard for guard, _ in found))
        raise self.stop(f"the pattern `{ast.unparse(pattern)}`")

    def _assign(self, target: ast.expr, value: Value) -> None:
        if not isinstance(target, ast.Tuple | ast.List):
            self._place(target)[1](value)
            return

        def unpack(option: Value) -> None:
            values = op.fixed(self, option)
            self.require(len(values) == len(target.elts), "it raises ValueError")
            for each, item in zip(target.elts, values, strict=True):
                self._assign(each, item)

        self.each(value, unpack)

    def _place(self, node: ast.expr) -> tuple[Callable[[], Value], Callable[[Value], None]]:
        """How to read and how to write what a target names."""
        match node:
            case ast.Name(name):
                key = self.frame, name
                return lambda: self._look_up(name), lambda new: self.store.update({key: new})
            case ast.Attribute(ast.Name(name), "__class__"):
                return lambda: self.evaluate(node), functools.partial(self._freeze, name)
            case ast.Attribute(source, name):
                owner = self.evaluate(source)
                return lambda: self.attribute(owner, name), lambda new: self.set_attribute(
                    owner, name, new
                )
            case ast.Subscript(source, key) if not isinstance(key, ast.Slice):
                owner, index = self.evaluate(source), self.evaluate(key)
                return lambda: op.element(self, owner, index), lambda new: op.set_element(
                    self, owner, index, lambda: new
                )
        raise self.stop(f"assigning to `{ast.unparse(node)}`")

    def _freeze(self, name: str, kind: Value) -> None:
        """``name.__class__ = kind``, where that makes an object immutable."""
        self.store[self.frame, name] = self.frozen(self._look_up(name), kind)

    def _look_up(self, name: str) -> Value:
        frame: Frame | None = self.frame
        while frame is not None:
            if name in frame.names:
                return self._if_bound(name, self.store.get((frame, name), UNBOUND))
            frame = frame.parent
        self.require(name not in self.frame.rebound, f"`{name}`, which can change between calls")
        function = self.frame.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        if name in cells:
            return self.constant(name, cells[name].cell_contents)
        for scope in function.__globals__, function.__builtins__:
            if name in scope:
                return self.constant(name, scope[name])
        raise self.stop("it raises NameError")

    def _if_bound(self, name: str, value: Value) -> Value:
        def checked(option: Value) -> Value:
            self.require(option is not UNBOUND, f"`{name}`, which may have no value here")
            return option

        return self.each(value, checked) if any(v is UNBOUND for _, v in options(value)) else value

    def _closure(self, node: Definition) -> Closure:
        self.require(
            not node.args.defaults and not any(node.args.kw_defaults),
            "a default in an inner function",
        )
        return Closure(node, self.frame)

    def _test(self, node: ast.expr) -> Truth:
        match node:
            case ast.BoolOp(ast.And(), [first, *rest]) if rest:
                more = ast.BoolOp(ast.And(), rest) if rest[1:] else rest[0]
                return self.branch(self._test(first), lambda: self._test(more), lambda: False)
            case ast.BoolOp(ast.Or(), [first, *rest]) if rest:
                more = ast.BoolOp(ast.Or(), rest) if rest[1:] else rest[0]
                return self.branch(self._test(first), lambda: True, lambda: self._test(more))
        return op.truth(self, self.evaluate(node))

    def evaluate(self, node: ast.expr, *, stream: bool = False) -> Value:
        """Only where the result is used up at once may it be a `Stream`."""
        self.line = getattr(node, "lineno", self.line)
        value = self._evaluate(node)
        if not stream and type(value) in (Stream, Union):
            self.require(not _has_stream(value), "an iterator that is kept for later")
        return value

    def _evaluate(self, node: ast.expr) -> Value:
        match node:
            case ast.Tuple([ast.Starred(first), *_]) | ast.BinOp(ast.BinOp(first)) if (
                spliced := self._spliced(node, first)
            ) is not None:
                return spliced
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return self._look_up(name)
            case ast.Attribute(source, name):
                return self.attribute(self.evaluate(source), name)
            case ast.Call(ast.Name("super"), [], []) if self._look_up("super") is super:
                instance = self._look_up(self.frame.function.__code__.co_varnames[0])
                return Record(super, {"after": self._look_up("__class__"), "instance": instance})
            case ast.Call(callee, arguments, keywords) if all(k.arg for k in keywords):
                function = self.evaluate(callee)
                values = self._arguments(arguments[:1], stream=self.consumes(function))
                read = dict(self.store) if _has_stream(*values) else {}  # by an iterator, later
                values += self._arguments(arguments[1:], stream=False)
                named = {str(k.arg): self.evaluate(k.value) for k in keywords}
                self.require(self.is_as_before(read), "an iterator that is kept for later")
                self.line = node.lineno
                return self.call(function, *values, **named)
            case ast.NamedExpr(target, source) if target.id in self.frame.names:
                self._assign(target, result := self.evaluate(source))
                return result
            case ast.Tuple(elements):
                return self._display(elements)
            case ast.List(elements):
                return self.new(list, self._display(elements))
            case ast.Set(elements):
                return Set(op.members(self, self._display(elements)))
            case ast.Subscript(source, ast.Slice(start, stop, None)):
                values = [None if n is None else self.evaluate(n) for n in (source, start, stop)]
                return op.part(self, *values)
            case ast.Subscript(source, index):
                return op.element(self, self.evaluate(source), self.evaluate(index))
            case ast.UnaryOp(ast.Not(), operand):
                return negate(self._test(operand))
            case ast.UnaryOp(ast.USub(), operand):
                return op.binary(self, operator.sub, 0, self.evaluate(operand))
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return op.binary(
                    self, _OPERATORS[type(sign)], self.evaluate(left), self.evaluate(right)
                )
            case ast.BoolOp(sign, [first, *rest]):
                return self._either(
                    sign, self.evaluate(first), ast.BoolOp(sign, rest) if rest[1:] else rest[0]
                )
            case ast.Compare(left, signs, operands):
                return self._compare(self.evaluate(left), signs, operands)
            case ast.IfExp(test, body, orelse):
                return self.branch(
                    self._test(test), lambda: self.evaluate(body), lambda: self.evaluate(orelse)
                )
            case ast.ListComp():
                return self.new(list, self._comprehension(node, self.collect))
            case ast.SetComp():
                return Set(op.members(self, self._comprehension(node, self.collect)))
            case ast.GeneratorExp():
                return self._comprehension(node, self.collect_lazily)
            case ast.Lambda():
                return self._closure(node)
            case ast.JoinedStr(parts):
                texts = tuple(map(self.evaluate, parts))
                return "".join(texts) if is_concrete(texts) else Text(texts)
            case ast.FormattedValue(source, -1, None):
                return self.each(self.evaluate(source), self._formatted)
        raise self.stop(f"the expression `{ast.unparse(node)}`")

    def _formatted(self, value: Value) -> Value:
        self.require(type_of(value) in (int, str), "formatting such a value")
        return op.native(self, format, value) if is_concrete(value) else Text((value,))

    def _spliced(self, node: ast.expr, first: ast.expr) -> Value:
        """``rows[:i] + (row,) + rows[i + 1:]``, once for each index ``i``. None for other code."""

        def at(key: tuple[Frame, str], place: int) -> Value:
            index, self.store[key] = self.store[key], place
            value = self._evaluate(node)
            self.require(self.store[key] is place, "changing an index in such a place")
            self.store[key] = index
            return value

        match first:
            case ast.Subscript(rows, ast.Slice(None, ast.Name(name), None)):
                index, held = self.store.get(key := (self.frame, name)), []
                if isinstance(index, Int):
                    self.trial(lambda: held.append(self.evaluate(rows)))  # only to look
                if held and type(held[0]) is tuple:
                    self.require(op.binary(self, operator.ge, index, 0), "a slice from the end")
                    return op.at_index(self, len(held[0]), index, functools.partial(at, key))
        return None

    def _either(self, sign: ast.boolop, value: Value, more: ast.expr) -> Value:
        """``and`` and ``or``."""
        done = op.truth(self, value) if isinstance(sign, ast.Or) else negate(op.truth(self, value))
        if isinstance(sign, ast.Or) and isinstance(value, Entries) and isinstance(more, ast.Tuple):
            # Each entry's guard implies `done` already, which may be a large formula.
            return op.concatenate(
                self, value, self.branch(done, tuple, lambda: self.evaluate(more))
            )
        return self.branch(done, lambda: value, lambda: self.evaluate(more))

    def _arguments(self, nodes: Sequence[ast.expr], *, stream: bool) -> list[Value]:
        values: list[Value] = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                values += op.fixed(self, self.evaluate(node.value, stream=True))
            else:
                values.append(self.evaluate(node, stream=stream))
        return values

    def _display(self, nodes: Sequence[ast.expr]) -> Value:
        """The elements of a tuple, list or set that is written out."""
        result: Value = ()
        for node in nodes:
            starred = isinstance(node, ast.Starred)
            more = (
                op.items(self, self.evaluate(node.value, stream=True))
                if isinstance(node, ast.Starred)
                else (self.evaluate(node),)
            )
            result = op.concatenate(self, result, more) if starred or node is not nodes[0] else more
        return result

    def _compare(self, left: Value, signs: Sequence[ast.cmpop], nodes: Sequence[ast.expr]) -> Truth:
        sign, right = signs[0], self.evaluate(nodes[0])
        match sign:
            case ast.Eq() | ast.NotEq():
                holds = op.equal(self, left, right)
            case ast.Is() | ast.IsNot():
                holds = op.identical(self, left, right)
            case ast.In() | ast.NotIn():
                holds = op.contains(self, right, left)
            case _:
                holds = op.binary(self, _OPERATORS[type(sign)], left, right)
        if isinstance(sign, ast.NotEq | ast.IsNot | ast.NotIn):
            holds = negate(holds)
        if not signs[1:]:
            return holds
        return self.branch(holds, lambda: self._compare(right, signs[1:], nodes[1:]), lambda: False)

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp, collect: Callable[..., Value]
    ) -> Value:
        names = frozenset().union(*(_targets(loop) for loop in node.generators))
        outer, inner = self.frame, attrs.evolve(self.frame, names=names, parent=self.frame)

        def step(
            loops: Sequence[ast.comprehension], value: Value, add: Callable[[Value], None]
        ) -> None:
            def passed() -> None:
                if not loops[1:]:
                    add(self.evaluate(node.elt))
                    return
                source = self.evaluate(loops[1].iter, stream=True)
                self.loop(
                    source,
                    lambda each: step(loops[1:], each, add),
                    [(inner, name) for name in _targets(loops[1])],
                )

            self._assign(loops[0].target, value)
            tests = loops[0].ifs
            self.branch(
                self._test(ast.BoolOp(ast.And(), [*tests, ast.Constant(True)])) if tests else True,
                passed,
            )

        source = self.evaluate(node.generators[0].iter, stream=True)
        self.frame = inner
        try:
            return collect(source, functools.partial(step, node.generators))
        finally:
            self.frame = outer


def _targets(loop: ast.comprehension) -> set[str]:
    return {each.id for each in ast.walk(loop.target) if isinstance(each, ast.Name)}


def _has_stream(*values: Value) -> bool:
    return any(
        type(value) is Stream or (type(value) is Union and _has_stream(*parts_of(value)))
        for value in values
    )
