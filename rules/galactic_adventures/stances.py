"""Where a creature stands: terrain and stances. They are conditions, so the table sees them and a tap ends them."""

from rules.core import conditions
from rules.galactic_adventures.sheet import Creature, GameLook, GameTable

COVER = "Cover"
CONCEALMENT = "Concealment"
TAKING_COVER = "Taking cover"
FIRING_POSITION = "Firing position"
ALL_OUT_DEFENSE = "All Out Defense"
GRAPPLED = "Grappled"
PRONE = "Prone"

_OF_THE_FIELD = (COVER, CONCEALMENT, TAKING_COVER, FIRING_POSITION, ALL_OUT_DEFENSE)


def terrain(c: Creature, kind: str) -> int:
    """What the terrain gives `c` of COVER or CONCEALMENT."""
    condition = c.condition(kind)
    return condition.level if condition else 0


def set_terrain(t: GameTable, c: Creature, kind: str, value: int | None) -> Creature:
    """None leaves it as it was."""
    c = t.now(c)
    if value and value != terrain(c, kind):
        conditions.apply(t, c, kind, level=value)
    elif value == 0:
        conditions.remove(t, c, c.condition(kind))
        if kind == COVER:
            conditions.remove(t, c, c.condition(TAKING_COVER))
    return t.now(c)


def cover(look: GameLook, c: Creature, *, clear_line: bool = False) -> int:
    """Terrain cover with the stances (GA-38, GA-39, GA-G11). A clear line cancels the terrain's part (GA-G14)."""
    ground = 0 if clear_line else terrain(c, COVER)
    times, plus = (2 if c.condition(TAKING_COVER) and ground else 1), (1 if c.condition(FIRING_POSITION) else 0)
    return times * (ground + plus) if look.options.both_stances == "add_then_double" else times * ground + plus


def leave_the_field(t: GameTable) -> None:
    for c in t.everyone:
        for name in _OF_THE_FIELD:
            conditions.remove(t, c, c.condition(name), quietly=True)
