"""Vacuum and open space (EG-75 to EG-78)."""

from dataclasses import dataclass

from rules.core.clock import MINUTE_S
from rules.core.conditions import remove
from rules.core.state import Condition
from rules.core.table import AnyTable
from rules.d20 import breath, effects, numbers
from rules.d20.sheet import Creature
from rules.esper_genesis.hazards.affliction import Affliction, catalogued, choke

SAFE_TURNS = 3
HELD_BREATH_DAMAGE = "3d6 necrotic"


@dataclass(frozen=True, kw_only=True)
class Vacuum(Affliction):
    kind: str = "vacuum"
    dc: int = 20
    again: str | int = "turn_start"

    def enter(self, t: AnyTable, c: Creature, *, holding: bool) -> None:
        """Going from one kind of vacuum to the other does not restart the count."""
        other = VACUUM if self is OPEN_SPACE else OPEN_SPACE
        kept = {key: max(x.tally(t, c, key) for x in (self, other)) for key in ("turns", "asleep")}
        if condition := other.on(t, c):
            remove(t, c, condition, quietly=True)
        self.take_hold(t, c, holding=holding, **kept)
        if not holding:
            choke(t, c)  # EG-G24
        if self is OPEN_SPACE and t.options.gentle_vacuum:
            t.say(c, " is in extreme cold, whose effects are the GM's to enter (EG-78).", secret=True)

    def progress(self, tallies: dict[str, int]) -> str:
        return "holding breath" if tallies.get("holding") else ""

    def let_go(self, t: AnyTable, c: Creature) -> None:
        self.keep(t, c, holding=0)
        choke(t, c)

    def recur(self, t: AnyTable, c: Creature, *, cared_for: bool) -> None:
        turn, holding, options = self.tally(t, c, "turns") + 1, self.tally(t, c, "holding"), t.options
        self.keep(t, c, turns=turn)
        lost = 0
        if not options.gentle_vacuum:
            if holding:
                self.harm(t, c, HELD_BREATH_DAMAGE)
                if turn == 1 or not options.vacuum_exhausts_once:
                    effects.inflict(t, c, effects.EXHAUSTED)
            lost = self.harm(t, c, self.again_damage * (t.now(c).status != "dead"))
            saves = turn == SAFE_TURNS + 1 if options.vacuum_single_save else turn > SAFE_TURNS
            if saves and t.now(c).status == "up" and not self.tally(t, c, "asleep") and not self.save(t, c):
                self.keep(t, c, asleep=1)
                t.say(c, " blacks out.")
        c = t.now(c)
        if holding and c.status != "dead" and (c.status != "up" or self.tally(t, c, "asleep") or _spent(t, c, turn)):
            self.let_go(t, c)
        hurting = lost or (self.again_damage and not options.gentle_vacuum and c.status == "dying")
        if c.condition(breath.SUFFOCATING) and not hurting:
            self.unwind(t, c)  # all that is left is death saves

    def ended(self, t: AnyTable, c: Creature, condition: Condition) -> None:
        if t.now(c).status != "dead":
            breath.breathe(t, c)


def _spent(t: AnyTable, c: Creature, turns: int) -> bool:
    """The SRD's limit on holding one's breath: a minute, plus one for each point of Constitution modifier."""
    return turns * t.game.round_s >= max(MINUTE_S // 2, (1 + numbers.mod(t, c, "constitution")) * MINUTE_S)


VACUUM = catalogued(Vacuum(name="Vacuum"))
OPEN_SPACE = catalogued(Vacuum(name="Open space", again_damage="3d6 cold + 3d6 necrotic"))
