"""Hit points below zero, and Wounded (GG-47, GG-51 to GG-55)."""

from rules.core import conditions
from rules.core.health import set_status
from rules.core.table import AnyTable
from rules.core.values import Status
from rules.d20 import actions, dying, effects
from rules.d20.numbers import is_character
from rules.d20.sheet import Creature

WOUNDED = "Wounded"
MAX_WOUNDS = 5
HEALTH_PER_WOUND = 5


def status_at(c: Creature) -> Status:
    if c.health is None or c.health > 0:
        return "up"
    return "out" if not is_character(c) else "stable" if c.health == 0 else "dying"


def damaged(t: AnyTable, c: Creature) -> None:
    """GG-53, GG-G14."""
    maximum = t.game.max_health(t, c)
    if t.options.death_at_minus_maximum and maximum and (c.health or 0) <= -maximum:
        set_status(t, c, "dead")
    elif c.status != "dying":
        set_status(t, c, status_at(c))
    elif t.options.damage_fails_death_save:
        dying.mark(t, c, failures=1)


def healed(t: AnyTable, c: Creature, health_before: int) -> None:
    """GG-54: below 0, nothing changes but the total."""
    if c.health is None or c.health < 0 or c.health == health_before:
        return
    c = set_status(t, c, status_at(c))
    if health_before > 0 or c.status != "up" or not is_character(c):
        return
    wounds = effects.level_of(c, WOUNDED)
    if wounds == MAX_WOUNDS and t.options.sixth_wound_kills:
        t.say(c, " takes a sixth wound.")
        set_status(t, c, "dead")
    else:
        effects.set_level(t, c, WOUNDED, min(MAX_WOUNDS, wounds + 1))


class Help(actions.Help, frozen=True, kw_only=True):
    """Advantage on an ally's next check or attack or, if they are dying and within 5 ft, on their next death save."""

    def grant(self, t: AnyTable, c: Creature, ally: Creature) -> None:
        if ally.status == "dying":  # GG-55
            conditions.apply(t, ally, "Tended", data=effects.flagged("advantage:death_save", "once"))
        else:
            super().grant(t, c, ally)
