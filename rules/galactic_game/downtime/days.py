"""Earning and spending downtime days (GG-94)."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from msgspec import Meta

from rules.core.campaign import MAX_SKIP_DAYS, skip_time
from rules.core.clock import DAY_S
from rules.core.command import Command
from rules.core.events import listed
from rules.core.fight import Fight
from rules.core.refusals import Refusal
from rules.core.state import Anyone
from rules.core.table import AnyTable
from rules.core.values import Several, about, plural
from rules.galactic_game.characters import party

Days = Annotated[int, Meta(ge=1, le=MAX_SKIP_DAYS)]
TRAVEL_DAYS_PER_DAY = 2


def at_hand(c: Anyone, *, aboard: bool) -> int:
    """The days that `c` could put into work that a ship can, or cannot, support."""
    days: int = c.sheet.downtime_days + c.sheet.passenger_days * aboard
    return days


def spend(t: AnyTable, c: Anyone, days: int, *, aboard: bool) -> None:
    """A passenger's days go first, since they are good for less."""
    have = at_hand(c, aboard=aboard)
    ashore = " A passenger's days are only for work that a ship can support." * (have < at_hand(c, aboard=True))
    t.require(days <= have, "GG-94", f"{c.name} has {plural(have, 'downtime day')} for this.{ashore}")
    afloat = min(days, c.sheet.passenger_days * aboard)
    left = max(0, c.sheet.downtime_days - days + afloat)
    party.write(t, c, passenger_days=c.sheet.passenger_days - afloat, downtime_days=left)


def _grant(t: AnyTable, resting: Sequence[Anyone], days: int, *, passengers: bool) -> None:
    earned, field = (days // TRAVEL_DAYS_PER_DAY, "passenger_days") if passengers else (days, "downtime_days")  # GG-G13
    for c in resting:
        party.write(t, c, **{field: getattr(c.sheet, field) + earned})
    secret, how = party.in_secret(t, *resting), f", from {plural(days, 'day')} as passengers" * passengers
    t.say(f"{plural(earned, 'downtime day')} for ", listed(resting), f"{how}.", secret=secret)
    if not secret:
        party.show(t, "downtime")


def credit_passengers(t: AnyTable, travel_days: Mapping[str, int]) -> None:
    """A voyage has ended. `travel_days` are those of it that each spent at no post."""
    riders = [c for c in party.members(t) if not c.hidden and travel_days.get(c.id, 0) >= TRAVEL_DAYS_PER_DAY]
    for days in sorted({travel_days[c.id] for c in riders}) if "downtime" in t.state.tools else ():
        _grant(t, [c for c in riders if travel_days[c.id] == days], days, passengers=True)


class GrantDowntime(Command, frozen=True, kw_only=True):
    """A downtime day is 8 working hours. Long rests, days on foot and days at a ship's post give none."""

    days: Days
    spent: Annotated[
        Literal["at_leisure", "as_passengers"], about("Spent", "A passenger earns one day for every two.")
    ] = "at_leisure"
    called: Annotated[Several, about("Who", "By default the party, without those who are away.")] = ()
    move_clock: Annotated[bool, about("Move the clock", "Untick it if these days have passed already.")] = True

    def run(self, t: AnyTable) -> None:
        if t.focused(Fight):
            raise Refusal("There is no downtime in a fight. End it first.")
        _grant(t, party.present(t, self.called), self.days, passengers=self.spent == "as_passengers")
        if self.move_clock:
            skip_time(t, self.days * DAY_S)
