"""The variables that bots read, and whether another process has the same.

The search starts at the bots, and follows the names in the user's code through functions, classes
and modules. It runs no bot, and does not enter the functions of libraries.
"""

import contextlib
import importlib
import inspect
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from types import FunctionType, ModuleType
from typing import Any

import attrs

from threex8.arena._code import Names, has_library_base, is_users, module_of, names_in
from threex8.arena._digests import Digester, has_identity
from threex8.arena._entrants import Entrant, built_in

# Members that Python or attrs make for a class, and that differ from one process to the next.
_GENERATED_MEMBERS = ("__annotate", "__hash__", "_abc_impl")


@attrs.frozen
class _Place:
    """Where a variable is kept: in a class, or among the globals of a module."""

    owner: type | dict[str, Any]
    name: str
    value: object

    def assign(self, value: object) -> None:
        if isinstance(self.owner, dict):
            self.owner[self.name] = value
        else:
            setattr(self.owner, self.name, value)


class Variables:
    """The variables that some entrants can reach, by full names such as ``mybot.Bot.greed``.

    A full name can have several places, as for two classes that one function has made.

    Attributes:
        names: The names in all of the user's code that the entrants can reach.
        modules: The user's modules that this code refers to or imports.
    """

    def __init__(self, entrants: Iterable[Entrant]) -> None:
        self.names = Names()
        self.modules: set[str] = set()
        self._places: defaultdict[str, list[_Place]] = defaultdict(list)
        self._namespaces: list[Any] = []  # modules and classes
        self._finder = Digester({})  # only for the definitions that it meets
        for entrant in entrants:
            self._add_entrant(entrant)
        while self._finder.definitions:
            while self._finder.definitions:
                self._add_definition(self._finder.definitions.pop())
            for namespace in self._namespaces:  # new code may read more of their attributes
                self._add_attributes(namespace)

    def values(self) -> dict[str, list[object]]:
        """The distinct values of each variable."""
        values = {}
        for variable, places in sorted(self._places.items()):
            by_id = {id(place.value): place.value for place in places}
            values[variable] = list(by_id.values())
        return values

    def digests(self) -> dict[str, frozenset[str]]:
        """The digests of each variable's values."""
        values = self.values()
        variables_by_id: dict[int, str] = {}
        for variable, found in values.items():
            for value in filter(has_identity, found):
                variables_by_id.setdefault(id(value), variable)
        digester = Digester(variables_by_id)
        return {name: frozenset(map(digester.digest, found)) for name, found in values.items()}

    def assign(self, values: Mapping[str, object]) -> None:
        """Give these variables new values. One that does not exist here is not made."""
        for variable, value in values.items():
            for place in self._places.get(variable, []):
                place.assign(value)

    def _search(self, value: object) -> None:
        """Queue the functions, classes and modules inside a value, for the search to enter."""
        self._finder.digest(value)

    def _add_entrant(self, entrant: Entrant) -> None:
        if not isinstance(entrant, str):
            self._search(entrant)
        elif bot := built_in(entrant):
            self._search(bot)
        else:
            module, _, path = entrant.partition(":")
            self.names.attributes.update(path.split("."))
            self._search(importlib.import_module(module))

    def _add(self, prefix: str, place: _Place) -> None:
        places = self._places[f"{prefix}.{place.name}"]
        if not any(each.owner is place.owner for each in places):
            places.append(place)
            self._search(place.value)

    def _add_definition(self, definition: Any) -> None:
        if isinstance(definition, FunctionType):
            if is_users(definition):
                self._add_function(definition)
            return
        self._namespaces.append(definition)
        if isinstance(definition, type):
            self._search(definition.__bases__)
        elif is_users(definition):
            self.modules.add(module_of(definition))

    def _add_function(self, function: FunctionType) -> None:
        module = module_of(function)
        namespace = function.__globals__
        names = names_in(function.__code__)
        self.names.update(names)
        if "globals" in names.globals:  # it may read any constant
            names.globals.update(filter(str.isupper, namespace))
        for name in names.globals & namespace.keys():
            self._add(module, _Place(namespace, name, namespace[name]))
        if "<" not in function.__qualname__:
            # Pickle sends only such a function's name, so its code and defaults must be compared.
            # Its owner is a throwaway dict, since a worker cannot be given another function.
            self._add(module, _Place({}, function.__qualname__, function))
        for name in names.imports:
            self._search(_imported_modules(name, namespace.get("__package__") or ""))

    def _add_attributes(self, namespace: Any) -> None:
        """Add those variables of a module or a class that the code found so far may read."""
        prefix = module_of(namespace)
        owner = vars(namespace)
        if isinstance(namespace, type):
            prefix += f".{namespace.__qualname__}"
            owner = namespace
        is_own = is_users(namespace)
        for name, value in list(vars(namespace).items()):
            if is_own:
                if self._may_be_read(namespace, name, value):
                    self._add(prefix, _Place(owner, name, value))
            elif name in self.names.attributes or name == "__call__":
                self._add_from_library(prefix, _Place(owner, name, value))

    def _add_from_library(self, prefix: str, place: _Place) -> None:
        """A library's variable counts only if the user has patched a function into it."""
        kind = type(place.value)
        if kind is FunctionType and is_users(place.value):
            self._add(prefix, place)
        elif issubclass(kind, type | ModuleType):
            self._search(place.value)

    def _may_be_read(self, namespace: Any, name: str, value: object) -> bool:
        is_function = inspect.isfunction(value)
        is_slot = inspect.ismemberdescriptor(value)
        if is_slot or name.startswith(_GENERATED_MEMBERS):
            return False
        if name.startswith("__"):  # Python itself calls a special method
            return is_function
        if name in self.names.attributes or self.names.are_computed:
            return True
        return is_function and isinstance(namespace, type) and has_library_base(namespace)


def _imported_modules(name: str, package: str) -> list[ModuleType]:
    """Each loaded module that an import of this name may mean inside this package."""
    candidates = [name, name.partition(".")[0]]
    while package:
        candidates.append(f"{package}.{name}" if name else package)
        package = package.rpartition(".")[0]
    return [sys.modules[each] for each in candidates if each in sys.modules]


@attrs.frozen
class Snapshot:
    """The variables of one process, for another one to compare with its own."""

    modules: frozenset[str]
    digests: Mapping[str, frozenset[str]]

    def variables_here(self, entrants: Iterable[Entrant]) -> Variables:
        """This process's variables, also in the modules that the bots import only as they play."""
        for module in sorted(self.modules):
            with contextlib.suppress(ImportError):  # its variables will be found to differ
                importlib.import_module(module)
        return Variables(entrants)

    def differences(self, entrants: Iterable[Entrant]) -> set[str]:
        """The variables that this process lacks, or that have another value here."""
        here = self.variables_here(entrants).digests()
        return {name for name, digests in self.digests.items() if here.get(name) != digests}


def take_snapshot(variables: Variables) -> Snapshot:
    """The snapshot of this process's variables."""
    return Snapshot(frozenset(variables.modules), variables.digests())
