"""Death saves where no turns are taken: one for each round that passes on the clock (EG-G1)."""

from rules.core.command import Command
from rules.core.table import AnyTable
from rules.core.values import Who
from rules.d20.dying import DeathSave
from rules.d20.sheet import Creature
from rules.esper_genesis.hazards.affliction import still_to_pass_s, turns_keep_time


def wind(t: AnyTable, c: Creature, wait_s: int = 0) -> None:
    """Call when `c`'s status changes."""
    owner = f"dying:{c.id}"
    t.drop_triggers(owner)
    if c.status == "dying":
        t.after(wait_s + t.game.round_s, DeathSaveDue(c.id), owner=owner)
        t.when("turn_start", c, DeathSaveDue(c.id, on_turn=True), owner=owner)


class DeathSaveDue(Command, frozen=True):
    """A round has passed for someone who is dying. A turn asks for its own save, and puts the clock's off."""

    who: Who
    on_turn: bool = False

    def run(self, t: AnyTable) -> None:
        c = t.get(self.who)
        if c is None or c.status != "dying" or c.away or c.parked_in:
            return
        wind(t, c, still_to_pass_s(t) * self.on_turn)
        if not (self.on_turn or turns_keep_time(t, c)):
            t.queue(DeathSave(c.id))
