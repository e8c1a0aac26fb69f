"""A new player's character (EG-6)."""

from collections.abc import Sequence

from rules.core.blocks import Fact
from rules.core.command import Command
from rules.core.refusals import Refusal
from rules.core.roster import Add
from rules.core.table import AnyTable
from rules.core.values import Name, Positive
from rules.d20 import numbers


class AddNewcomer(Command, frozen=True):
    """A character who joins at the party's lowest level."""

    name: Name
    health: Positive | None = None

    def level(self, t: AnyTable) -> int:
        party = [c for c in t.everyone if c.side == "party" and numbers.is_character(c)]
        living = [c for c in party if c.status != "dead" and not c.hidden]
        if not living:
            raise Refusal("There is no party to join yet. Add its first character as usual.")
        return min(t.need(*((c, "level") for c in living)))

    def preview(self, t: AnyTable) -> Sequence[Fact]:
        return [Fact("Level", str(self.level(t)))]

    def run(self, t: AnyTable) -> None:
        level = self.level(t)
        t.game.command(Add)(name=self.name, side="party", health=self.health, stats={"level": level}).run(t)
        t.say(f"The newcomer starts at level {level}, the party's lowest.")
