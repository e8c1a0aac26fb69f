"""Short ways to set a d20 table."""

import pytest

from rules.d20.sheet import ABILITIES
from tests.kit import Play

BOTH = pytest.mark.parametrize("system", ["galactic-game", "esper-genesis"])
PLAIN = dict.fromkeys(ABILITIES, 10)


class D20Play(Play):
    def hero(self, name="Kira", health=20, sheet=None, initiative=None, **stats):
        stats = PLAIN | {"level": 1, "speed": 30} | stats
        return self.add(name, "party", health=health, stats=stats, sheet=sheet, initiative=initiative)

    def foe(self, name="Drone", health=50, sheet=None, initiative=None, hidden=False, **stats):
        stats = PLAIN | {"armor_class": 12, "speed": 30} | stats
        sheet = {"rating": "1"} | (sheet or {})
        return self.add(name, health=health, stats=stats, sheet=sheet, initiative=initiative, hidden=hidden)

    def acting(self):
        return [self[who].name for who in self.view().acting]

    def turns(self, count):
        """Presses Next, and gives who acted on each turn."""
        names = []
        for _ in range(count):
            self.do("next")
            names.append("+".join(self.acting()))
        return names

    def afflict(self, who, name, **fields):
        self.do("add_condition", who=who, name=name, **fields)

    def conditions(self, who):
        return {each.name: each.level for each in self[who].conditions}

    def counters(self, who):
        return {each.name: each.value for each in self[who].counters}

    def state_of(self, who):
        return self[who].health, self[who].status

    def counts(self, who):
        return self[who].sheet.death_successes, self[who].sheet.death_failures

    def fact(self, who, label):
        row = next(c for c in self.view().combatants if c.id == who)
        return next((fact.value for fact in row.facts if fact.label == label), None)

    def attack_roll(self, who, target, **fields):
        return self.preview("attack", who=who, target=target, **fields)["Roll"]

    def check_roll(self, who, test, **fields):
        return self.preview("check", who=who, test=test, **fields)["Roll"]

    def passes(self, who, test, dc, *faces, **fields):
        key = f"{'save' if test.endswith('save') else 'check'}:{who}"
        outcome = self.do("check", who=who, test=test, dc=dc, dice={key: faces}, **fields)
        return ": success" in outcome.events[0].text

    def asked(self):
        return [ask.key for owed in self.state.owed for ask in owed.asks]


def galactic():
    return D20Play("galactic-game")


def esper():
    return D20Play("esper-genesis")
