"""The manual's table leads from every rule to code, tests and claims that exist."""

import ast
import pkgutil
import re
from pathlib import Path

import pytest

from threex8.verify._deciding import STATEMENTS

ROOT = Path(__file__).parent.parent.parent
PAGE = (ROOT / "docs" / "verification.md").read_text(encoding="utf-8")
RULES = re.findall(r"(?m)^([A-Z]\d+)\n: ", (ROOT / "docs" / "rules.md").read_text(encoding="utf-8"))
TABLE = [
    (rule, [re.findall(r"`(.+?)`", cell) for cell in cells.split("|")])
    for rule, cells in re.findall(r"(?m)^\| ([A-Z]\d+) \|(.*)\|$", PAGE)
]
TESTS = [
    (path.name, node.name)
    for path in (ROOT / "tests" / "rules").glob("test_*.py")
    for node in ast.parse(path.read_text(encoding="utf-8")).body
    if isinstance(node, ast.FunctionDef)
]


def exists(name, *packages):
    for package in packages:
        try:
            pkgutil.resolve_name(f"threex8.{package}.{name}")
        except (ImportError, AttributeError):
            continue
        return True
    return False


def test_the_table_has_every_rule_once():
    assert "R2" in RULES
    assert [rule for rule, _ in TABLE] == RULES


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_has_code_and_tests_and_names_nothing_that_does_not_exist(rule):
    code, files, model, claims = dict(TABLE)[rule]
    tested_in = {file for file, test in TESTS if test.startswith(f"test_{rule.lower()}_")}
    assert tested_in, f"{rule} has no test"
    assert set(files) == tested_in
    assert code
    assert [name for name in code if not exists(name, "_core", "_game")] == []
    assert [name for name in model if not exists(name, "verify._model")] == []
    assert [claim for claim in claims if claim not in STATEMENTS] == []


def test_no_test_is_of_a_rule_that_does_not_exist():
    ids = {found[1].upper() for _, test in TESTS if (found := re.match(r"test_([a-z]\d+)_", test))}
    assert ids <= set(RULES)


def test_the_page_states_exactly_the_claims_that_are_proved():
    assert dict(re.findall(r"(?m)^\| `(\w+)` \| ([^|]+) \|$", PAGE)) == STATEMENTS
