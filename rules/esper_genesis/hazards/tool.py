"""The hazards tool, and what the game asks of it as play goes on."""

from collections.abc import Iterator

from rules.core.blocks import Offer
from rules.core.conditions import RemoveCondition
from rules.core.look import AnyLook
from rules.core.state import Condition
from rules.core.table import AnyTable
from rules.core.tools import Tool
from rules.d20 import budget
from rules.d20.ruleset import Mark
from rules.d20.sheet import Creature
from rules.esper_genesis.hazards import commands
from rules.esper_genesis.hazards.affliction import AfflictionDue, behind, borne
from rules.esper_genesis.hazards.diseases import MINDBURN
from rules.esper_genesis.hazards.madness import PARTED, TALISMAN, TERMS
from rules.esper_genesis.hazards.poisons import HarvestPoison
from rules.esper_genesis.hazards.radiation import Exposure


def marks(look: AnyLook, c: Creature) -> Iterator[Mark]:
    for affliction, condition in borne(c):
        yield from () if "incubating" in condition.data else affliction.marks(look, c)


def stress(t: AnyTable, c: Creature) -> None:
    """EG-58: a fight has begun, or `c` has been frightened."""
    t.fire("stress", c.id)


def condition_ended(t: AnyTable, c: Creature, condition: Condition) -> None:
    if affliction := behind(condition):
        affliction.ended(t, c, condition)
        if affliction is TALISMAN:
            PARTED.end(t, c)


def undo_healing(t: AnyTable, c: Creature, health_before: int) -> Creature:
    """EG-64: takes back as much of a healing as went to wounds that cannot be healed."""
    wounds, maximum = sum(x.data.get("festering", 0) for x in c.conditions), t.game.max_health(t, c)
    if not wounds or maximum is None or c.health is None or c.health <= max(health_before, maximum - wounds):
        return c
    c = t.update(c, health=max(health_before, maximum - wounds))
    t.say(c, ": the poison's damage does not heal", t.numbers(c, f", which leaves {c.health}/{maximum}"), ".")
    return c


def _offers(look: AnyLook, c: Creature | None) -> Iterator[Offer]:
    if look.viewer.gm:
        given = {"targets": [c.id]} if c else {}
        yield commands.ApplyPoison.form("Poison", **given)
        yield commands.Infect.form("Disease", **given)
        yield commands.Madden.form("Madness", **given)
        yield commands.Irradiate.form("Radiation", **given)
        yield commands.EnterVacuum.form("Vacuum", **given)
    if c is None:
        return
    yield from _for_gm(look, c) if look.viewer.gm else ()
    if any("holding" in each.data for _, each in borne(c)):
        yield commands.BreatheOut.offer("Breathe out", who=c.id, main=True)
    if TALISMAN.on(look, c):
        parted = bool(PARTED.on(look, c))
        label = "Has the talisman again" if parted else "Parted from the talisman"
        yield commands.PartFromTalisman.offer(label, who=c.id, parted=not parted)
    for other in look.cast:
        if other.id != c.id and any(x.shaken_awake and "asleep" in each.data for x, each in borne(other)):
            barred = budget.barred(look, c, "action")
            yield commands.ShakeAwake.offer(f"Shake {other.name} awake", who=c.id, target=other.id, barred=barred)


def _for_gm(look: AnyLook, c: Creature) -> Iterator[Offer]:
    for affliction, condition in borne(c):
        if isinstance(affliction, Exposure) or affliction.kind == "vacuum":
            label = f"Out of the {affliction.kind}"
            yield RemoveCondition.offer(label, who=c.id, condition=condition.id, main=True)
        elif affliction.kind in ("disease", "radiation", *TERMS):
            yield commands.Treat.form(f"Treat: {affliction.name}", who=c.id, affliction=affliction.name)
        if affliction is MINDBURN and "incubating" not in condition.data:
            hint = "Fights, damage and fear ask for the save by themselves."
            yield AfflictionDue.offer("Nightmare", who=c.id, affliction=MINDBURN.name, step="stress", hint=hint)
            yield commands.Infect.form("Spreads mindburn", disease="mindburn", hint="To those within 10 ft.")
    if c.active:
        yield HarvestPoison.form("Harvest poison", who=c.id)


HAZARDS = Tool(
    "hazards",
    "Hazards",
    "Diseases, poisons, madness, radiation and vacuum, which ask for their own saves until they end.",
    (
        *(commands.ApplyPoison, commands.Infect, commands.Madden, commands.Irradiate, commands.EnterVacuum),
        *(commands.ResistAffliction, commands.ResistMadness, AfflictionDue, commands.Treat, commands.ShakeAwake),
        *(commands.BreatheOut, commands.PartFromTalisman, HarvestPoison),
    ),
    (),
    _offers,
)
