"""The panel of who suffers from what, and what each will be asked for next. It only reads the conditions."""

from collections.abc import Iterator
from typing import Any, ClassVar

from rules.core import conditions
from rules.core.blocks import AnyBlock, Face, ListBlock, MeterBlock, Offer, Row, Tone
from rules.core.clock import span
from rules.core.conditions import RemoveCondition
from rules.core.look import AnyLook
from rules.core.scenes import Scene
from rules.core.state import Condition
from rules.core.table import AnyTable
from rules.d20.effects import DEADLY_EXHAUSTION, EXHAUSTED, level_of
from rules.d20.sheet import Creature
from rules.esper_genesis.hazards import commands
from rules.esper_genesis.hazards.affliction import Affliction, AfflictionDue, borne, dormant
from rules.esper_genesis.hazards.diseases import EPISODE, FAILURES_TO_MADNESS, MINDBURN, MINDBURN_DC, Sickness
from rules.esper_genesis.hazards.madness import TALISMAN
from rules.esper_genesis.hazards.radiation import Exposure
from rules.esper_genesis.hazards.vacuum import SAFE_TURNS, Vacuum

_WHEN = {"turn_start": "as each turn starts", "turn_end": "as each turn ends", "long_rest": "after a long rest"}


class HazardPanel(Scene, frozen=True, kw_only=True):
    noun: ClassVar[str] = "panel of hazards"
    takes_focus: ClassVar[bool] = False

    def changed(self, t: AnyTable, before: Any, after: Any) -> None:
        refresh(t)

    def closing(self, t: AnyTable) -> None:
        t.say("The panel of hazards is put away. They run on.", secret=True)

    def face(self, look: AnyLook) -> Face:
        cases = [
            (c, affliction, condition)
            for c in look.cast
            for affliction, condition in borne(c)
            if c.status != "dead" and (look.viewer.gm or not condition.secret)
        ]
        meters = [_meter(look, *case) for case in cases]
        rows = tuple(_row(look, *case) for case, meter in zip(cases, meters, strict=True) if not meter)
        blocks: list[AnyBlock] = [ListBlock("", rows)] if rows else []
        blocks += filter(None, meters)
        return Face(tuple(blocks) or (ListBlock("", (Row("Nobody here is afflicted", tone="dim"),)),))


def refresh(t: AnyTable) -> None:
    """The panel is there while anyone is afflicted, and is secret while the table knows of nobody who is."""
    known = [not (c.hidden or x.secret) for c in t.state.combatants for _, x in borne(c) if c.status != "dead"]
    wanted = [HazardPanel(id="hazards", title="Hazards", secret=not any(known))] if known else []
    if wanted != [each for each in t.state.scenes if isinstance(each, HazardPanel)]:
        t.change(scenes=(*(each for each in t.state.scenes if not isinstance(each, HazardPanel)), *wanted))


def _next_save(look: AnyLook, c: Creature, affliction: Affliction, condition: Condition) -> str:
    if "in_pod" in condition.data:
        return "cured by the next long rest"
    if not affliction.again or dormant(condition):
        return ""
    dc = MINDBURN.present_dc(look, c) if affliction in (MINDBURN, EPISODE) else affliction.dc
    if isinstance(affliction, Vacuum):
        turns = condition.data.get("turns", 0)
        over = look.options.gentle_vacuum or "asleep" in condition.data or c.status != "up"
        if over or (look.options.vacuum_single_save and turns > SAFE_TURNS):
            return f"{turns} rounds so far"
        return f"turn {turns}, Con DC {dc} {'on' if look.options.vacuum_single_save else 'from'} turn {SAFE_TURNS + 1}"
    ticks = affliction.ticks(look, c)
    if isinstance(affliction, Exposure) and not ticks:
        return "it can do no more harm"
    if isinstance(affliction.again, str):
        return f"Con DC {dc} {_WHEN[affliction.again]}"
    return f"Con DC {dc} in {span((ticks[0].at_s or 0) - look.state.clock_s)}" if ticks else ""


def _outlook(look: AnyLook, c: Creature, affliction: Affliction, condition: Condition, *more: str) -> str:
    left = conditions.lasting(look, condition, hidden_too=False)
    left = f"shows in {left}" if "incubating" in condition.data else f"{left} left" * bool(left)
    parts = (affliction.note * (not dormant(condition)), _next_save(look, c, affliction, condition), *more, left)
    words = " · ".join(filter(None, parts))
    return words[:1].upper() + words[1:]


def _row(look: AnyLook, c: Creature, affliction: Affliction, condition: Condition) -> Row:
    tone: Tone = "dim" if dormant(condition) else "bad" if "incapacitated" in condition.data else "warn"
    offers = tuple(case_offers(look, c, affliction, condition))
    return Row(f"{c.name}: {condition.name}", _outlook(look, c, affliction, condition), tone, offers)


def _meter(look: AnyLook, c: Creature, affliction: Affliction, condition: Condition) -> MeterBlock | None:
    """For those that have a count to watch."""
    tone: Tone = "good"
    if dormant(condition):
        return None
    if affliction is MINDBURN:
        failed = min(FAILURES_TO_MADNESS, condition.data.get("failed", 0))
        value, maximum = condition.data.get("eased", 0), MINDBURN_DC
        counts = f"eased by {value}, {failed} of {FAILURES_TO_MADNESS} failures to madness"
    elif isinstance(affliction, Sickness):
        value, maximum, tone = level_of(c, EXHAUSTED), DEADLY_EXHAUSTION, "bad"
        counts = f"exhaustion {value}" + ", which only a medkit lowers" * (affliction.kind == "radiation")
    elif affliction.successes > 1:
        value, maximum = condition.data.get("passed", 0), affliction.successes
        wounds = condition.data.get("festering", 0) * look.knows(c)
        counts = f"ends at {maximum} successes" + f", {wounds} damage will not heal" * bool(wounds)
    else:
        return None
    note, offers = _outlook(look, c, affliction, condition, counts), case_offers(look, c, affliction, condition)
    return MeterBlock(f"{c.name}: {condition.name}", value, maximum, note, tone, True, tuple(offers))


def case_offers(look: AnyLook, c: Creature, affliction: Affliction, condition: Condition) -> Iterator[Offer]:
    if look.owns(c) and "holding" in condition.data:
        yield commands.BreatheOut.offer("Breathe out", who=c.id, main=True)
    if look.owns(c) and affliction is TALISMAN:
        parted = "parted" in condition.data
        yield commands.PartFromTalisman.offer(
            "Talisman back" if parted else "Talisman lost", who=c.id, parted=not parted
        )
    if not look.viewer.gm:
        return
    if isinstance(affliction, Exposure | Vacuum):
        yield RemoveCondition.offer(f"Out of the {affliction.kind}", who=c.id, condition=condition.id, main=True)
    if affliction is MINDBURN and not dormant(condition):
        hint = "Fights, damage and fear ask for the save by themselves."
        yield AfflictionDue.offer("Nightmare", who=c.id, affliction=MINDBURN.name, step="stress", hint=hint)
        yield commands.Infect.form("Spread", disease="mindburn", hint="To those who start a turn within 10 ft.")
    if commands.remedies(affliction, condition):
        yield commands.Treat.form("Treat", who=c.id, affliction=affliction.name)
