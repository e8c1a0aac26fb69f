"""Galactic Adventures, as the core sees it."""

from collections.abc import Iterable, Sequence

from rules.core.blocks import Fact, Offer
from rules.core.command import Choice
from rules.core.game import Game
from rules.core.health import Damage
from rules.core.roster import Edit
from rules.core.state import Draft
from rules.core.turns import Start
from rules.core.values import Status
from rules.galactic_adventures import cards, deck, rows, stances, starters
from rules.galactic_adventures.fight import DeckFight
from rules.galactic_adventures.options import Rulings
from rules.galactic_adventures.sheet import STATS, Creature, GameLook, GameTable, Sheet

DEAD_AT = -10


class GalacticAdventures(Game[Sheet, Rulings]):
    id = "galactic-adventures"
    title = "Galactic Adventures"
    sheet = Sheet
    options = Rulings
    scenes = (DeckFight,)
    commands = (deck.Add, deck.Start, deck.Next, deck.ShuffleRest, deck.ChangeDeck)
    stats = STATS
    conditions = (stances.PRONE, stances.GRAPPLED, stances.TAKING_COVER, stances.FIRING_POSITION)
    first_options = ("decks", "trade_major", "pass_empty_cards")
    quick_fields = ("rank", "initiative")
    damage_fields = ("soak",)

    def starters(self) -> Sequence[Draft]:
        return (*starters.CHARACTERS, *starters.CREATURES)

    def demo(self) -> Sequence[Draft]:
        return starters.demo()

    def start_fight(self, t: GameTable, command: Start) -> None:
        deck.start_fight(t, command)

    def damage_needs(self, t: GameTable, c: Creature, damage: Damage) -> Sequence[str]:
        return ("toughness",) if damage.soak else ()

    def reduce(self, t: GameTable, c: Creature, damage: Damage) -> tuple[int, str]:
        if not damage.soak:
            return damage.amount, ""
        toughness = t.stat(c, "toughness")
        return max(0, damage.amount - toughness), f"{damage.amount} - {toughness} toughness"

    def goes_negative(self, look: GameLook, c: Creature) -> bool:
        return c.side == "party" or look.options.foes_can_be_dying  # GA-G25

    def status_at(self, look: GameLook, c: Creature) -> Status:
        if c.health is None or c.health > 0:
            return "up"
        if not self.goes_negative(look, c):
            return "out"
        return "dead" if c.health <= DEAD_AT else "dying"  # GA-72

    def check_healing(self, t: GameTable, c: Creature) -> None:
        super().check_healing(t, c)
        t.require(c.status not in ("dying", "stable"), "GA-73", f"{c.name} is dying and must be revived, not healed.")

    def facts(self, look: GameLook, c: Creature, owner: bool) -> Iterable[Fact]:
        return rows.facts(look, c, owner)

    def offers(self, look: GameLook, c: Creature | None) -> Iterable[Offer]:
        return [Edit.form("Rank", who=c.id, group="Sheet", fields=("sheet.rank", "sheet.colour"))] if c else []

    def choices(self, look: GameLook, source: str, draft: Draft) -> Sequence[Choice]:
        if source == "decks":
            return [Choice(each.name, each.name) for each in look.options.decks]
        if source == "cards":
            fight = look.focused(DeckFight)
            gone, ranges = (fight.flipped * bool(fight.to_come), fight.printed(look)) if fight else ((), None)
            return [Choice(card, cards.title(card, ranges)) for card in cards.CARDS if card not in gone]
        return super().choices(look, source, draft)


GAME = GalacticAdventures()
