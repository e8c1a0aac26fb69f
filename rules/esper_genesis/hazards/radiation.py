"""Radiation (EG-72 to EG-74): exposure, which asks for a save each period, and the sickness that it brings."""

from dataclasses import dataclass
from typing import Literal

from rules.core import conditions
from rules.core.clock import HOUR_S, MINUTE_S
from rules.core.state import Condition
from rules.core.table import AnyTable
from rules.d20.sheet import Creature, listed_in
from rules.esper_genesis.hazards.affliction import Affliction, borne, catalogued
from rules.esper_genesis.hazards.diseases import Sickness

Level = Literal["minor", "severe", "deadly"]
UNAFFECTED = ("ashenforged", "automaton", "construct")


class RadiationSickness(Sickness):
    def ended(self, t: AnyTable, c: Creature, condition: Condition) -> None:
        for exposure in EXPOSURES.values():
            exposure.wind(t, c)


@dataclass(frozen=True, kw_only=True)
class Exposure(Affliction):
    kind: str = "radiation"
    sickness: Sickness

    def spares(self, t: AnyTable, c: Creature) -> str:
        if listed_in((*c.sheet.immunities, *c.sheet.condition_immunities), "disease"):
            return "immune to disease"
        nature = next((name for name in UNAFFECTED if listed_in(c.sheet.types, name)), "")
        return nature or ("an object" if c.sheet.inanimate else super().spares(t, c))

    def enter(self, t: AnyTable, c: Creature, seconds: int, onset_s: int) -> None:
        """For `seconds`, or given 0 until it is ended."""
        if why := self.spares(t, c):
            t.say(c, f" is unaffected by {self.name.lower()}", t.numbers(c, f": {why}"), ".")
            return
        condition = self.take_hold(t, c, onset_s=onset_s)
        if seconds:
            conditions.change(t, c, condition, until="time", ends_at_s=t.state.clock_s + seconds)
        if not t.options.radiation_saves_wait:  # EG-G23
            t.queue(self.due(c, "recur"))

    def recur(self, t: AnyTable, c: Creature, *, cared_for: bool) -> None:
        held = sickness_of(c)
        if held and held[0].dc >= self.dc:
            self.unwind(t, c)  # no save could change anything until a cure, which winds it again
        elif self.save(t, c):
            return
        elif held and "incubating" not in held[1].data:
            conditions.remove(t, c, held[1], quietly=True)
            self.sickness.take_hold(t, c)  # EG-G23: the worse degree, and no second level of exhaustion
        else:
            onset_s = (held[1].ends_at_s or 0) - t.state.clock_s if held else self.tally(t, c, "onset_s")
            conditions.remove(t, c, held[1] if held else None, quietly=True)
            if onset_s > 0:
                self.sickness.incubate(t, c, onset_s)
            else:
                self.sickness.begin(t, c)


def sickness_of(c: Creature) -> tuple[Affliction, Condition] | None:
    return next((each for each in borne(c) if isinstance(each[0], RadiationSickness)), None)


def _level(level: Level, dc: int, period: str | int, dice: str) -> Exposure:
    name = f"{level.capitalize()} radiation"
    sickness = RadiationSickness(
        name=f"{name} sickness", kind="radiation", dc=dc, again_damage=f"{dice} necrotic", flags=("no_rest_healing",)
    )
    return catalogued(Exposure(name=name, note="exposed", dc=dc, again=period, sickness=catalogued(sickness)))


EXPOSURES: dict[Level, Exposure] = {
    "minor": _level("minor", 10, HOUR_S, "1d6"),
    "severe": _level("severe", 15, MINUTE_S, "2d6"),
    "deadly": _level("deadly", 20, "turn_start", "3d6"),
}
