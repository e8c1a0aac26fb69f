"""Mindburn and sewer rot (EG-57 to EG-62)."""

from collections.abc import Iterable
from dataclasses import dataclass

from rules.core import conditions
from rules.core.clock import DAY_S, HOUR_S, MINUTE_S
from rules.core.look import AnyLook
from rules.core.state import Condition
from rules.core.table import AnyTable
from rules.d20 import effects
from rules.d20.effects import EXHAUSTED
from rules.d20.rolls import Verdict
from rules.d20.ruleset import Mark
from rules.d20.sheet import Creature, listed_in
from rules.esper_genesis.hazards.affliction import Affliction, Step, catalogued
from rules.esper_genesis.hazards.madness import madden

MINDBURN_DC = 13
FAILURES_TO_MADNESS = 3
RESISTED = "Immune to mindburn"


@dataclass(frozen=True, kw_only=True)
class Sickness(Affliction):
    """Begins with a level of exhaustion, which rises and falls by a save after each long rest."""

    kind: str = "disease"
    again: str | int = "long_rest"

    def spares(self, t: AnyTable, c: Creature) -> str:
        if self.on(t, c):
            return "already infected"
        humanoid = listed_in(c.sheet.types, "humanoid") or not (c.sheet.types or c.sheet.inanimate)
        return super().spares(t, c) or ("" if humanoid else "not a humanoid")

    def begin(self, t: AnyTable, c: Creature) -> None:
        self.take_hold(t, c)
        effects.inflict(t, c, EXHAUSTED)

    def marks(self, look: AnyLook, c: Creature) -> Iterable[Mark]:
        return () if look.options.sick_recover_normally else [Mark("keeps_exhaustion", self.name)]  # EG-G21

    def recur(self, t: AnyTable, c: Creature, *, cared_for: bool) -> None:
        if not self.save(t, c):
            self.harm(t, c, self.again_damage)
            effects.inflict(t, c, EXHAUSTED)
        elif self.kind == "radiation" and not cared_for:
            t.say(c, " is no worse, but mends only in a rest with a medkit (EG-74).")
        elif not effects.level_of(effects.exhaust(t, c, -1), EXHAUSTED):
            self.end(t, c)


class Mindburn(Sickness):
    def spares(self, t: AnyTable, c: Creature) -> str:
        return "resisted it within the last day" if c.condition(RESISTED) else super().spares(t, c)

    def resisted(self, t: AnyTable, c: Creature) -> None:
        conditions.apply(t, c, RESISTED, "time", seconds=DAY_S, secret=True)

    def events(self) -> tuple[Step, ...]:
        return ("damage", "stress")

    def present_dc(self, look: AnyLook, c: Creature) -> int:
        return MINDBURN_DC - self.tally(look, c, "eased")

    def progress(self, tallies: dict[str, int]) -> str:
        return f"DC {MINDBURN_DC - tallies.get('eased', 0)}"

    def marks(self, look: AnyLook, c: Creature) -> Iterable[Mark]:
        return [Mark("keeps_exhaustion", self.name)] * (effects.level_of(c, EXHAUSTED) == 1)

    def react(self, t: AnyTable, c: Creature, step: Step) -> None:
        if c.status == "up" and not EPISODE.on(t, c):  # EG-G20
            EPISODE.expose(t, c)

    def recur(self, t: AnyTable, c: Creature, *, cared_for: bool) -> None:
        dc = self.present_dc(t, c)
        if not self.save(t, c, dc=dc):
            self.keep(t, c, failed=self.tally(t, c, "failed") + 1)
            if self.tally(t, c, "failed") == FAILURES_TO_MADNESS:
                madden(t, c, "indefinite")
            return
        eased = t.roll("eases", "1d6", c, f"{c.name}: mindburn eases", total_ok=True).total
        t.say(c, f": mindburn eases by {eased}, to DC {max(0, dc - eased)}.")
        if eased >= dc:
            self.end(t, c)
        else:
            self.keep(t, c, eased=self.tally(t, c, "eased") + eased)

    def ended(self, t: AnyTable, c: Creature, condition: Condition) -> None:
        EPISODE.end(t, c)


class Episode(Affliction):
    def save(self, t: AnyTable, c: Creature, edges: Iterable[Mark] = (), dc: int | None = None) -> Verdict:
        return super().save(t, c, edges, MINDBURN.present_dc(t, c))


MINDBURN = catalogued(Mindburn(name="Mindburn", dc=10, onset=("1d4", HOUR_S)))
EPISODE = catalogued(
    Episode(
        name="Mindburn episode",
        kind="episode",
        damage="1d10 psychic",
        states=("incapacitated",),
        lasts=("1", MINUTE_S),
        again="turn_end",
    )
)
SEWER_ROT = catalogued(
    Sickness(name="Sewer rot", dc=11, onset=("1d4", DAY_S), flags=("half_hit_dice", "no_rest_healing"))
)
