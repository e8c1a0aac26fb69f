"""Each game's rules page says which rules the software runs. Every one of those needs a test that names it."""

import re
from collections import Counter
from pathlib import Path

import pytest

from rules import games

LAST_IDS = {"GA": (77, 28), "GG": (105, 26), "EG": (78, 25), "FX": (25, 16)}  # of each book's rules, and its gaps
MARKED = re.compile(r"^- \*\*([A-Z]{2}-G?\d+)\*\* \((run|ticked|shown|our ruling)[^)]*\)", re.M)


def marks(system):
    return MARKED.findall(games.load(system).rule_text())


@pytest.mark.parametrize("system", games.TITLES)
def test_every_rule_and_gap_is_marked_once(system):
    found = marks(system)
    book = found[0][0][:2]
    rules, gaps = LAST_IDS[book]
    ids = [f"{book}-{n + 1}" for n in range(rules)] + [f"{book}-G{n + 1}" for n in range(gaps)]
    assert Counter(rule for rule, _ in found) == Counter(ids)
    assert [rule for rule, mark in found if ("-G" in rule) != (mark == "our ruling")] == []


@pytest.mark.parametrize("system", games.TITLES)
def test_every_rule_that_is_run_has_a_test_that_names_it(system):
    tests = " ".join(file.read_text("utf-8") for file in Path(__file__).parents[1].rglob("test_*.py"))
    named = {f"{book.upper()}-{number}" for book, number in re.findall(r"(?i)(?<![a-z])(GA|GG|EG|FX)[-_](\d+)", tests)}
    assert [rule for rule, mark in marks(system) if mark == "run" and rule not in named] == []
