"""Each game's library of creatures, and each campaign's prepared encounters. These are stored formats."""

import unicodedata
from hashlib import blake2b
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from device.house import House
from device.store import Store
from rules import games
from rules.core import engine
from rules.core.game import AnyGame
from rules.core.labels import tidy
from rules.core.refusals import Invalid, Refusal
from rules.core.state import Draft
from rules.core.table import Context
from rules.core.values import MAX_COMBATANTS, Name, Note, Value, Word, about, pick

CREATURE, ENCOUNTER = "creature", "encounter"
NOT_KEPT = ("type", "count", "hidden", "surprised", "request_id", "dice", "choices", "force", "turn")

Count = Annotated[int, Meta(ge=1, le=MAX_COMBATANTS), about("How many")]


class Squad(Value, frozen=True):
    creature: Annotated[Word, pick("creatures")]
    count: Count = 1
    hidden: bool = False
    surprised: bool = False


class Encounter(Value, frozen=True):
    name: Name
    squads: tuple[Squad, ...]
    start: Draft = {}  # fields of the game's `start`, such as the deck
    notes: Note = ""


def searchable(text: str) -> str:
    """Without case or accents."""
    return "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))


def id_for(name: str) -> str:
    """From the name, so that saving or importing the same creature again replaces it."""
    return blake2b(tidy(name).casefold().encode(), digest_size=6).hexdigest()


def checked(game: AnyGame, creature: Draft) -> Draft:
    """A creature is the fields of an `add`. It is tried on an empty table, so that it cannot fail in play."""
    if extra := [name for name in NOT_KEPT if name in creature]:
        raise Invalid(f"A creature in the library has no `{extra[0]}`.")
    add = game.codec.command({"type": "add", **creature})
    engine.apply(game, engine.new_campaign(game, 0), replace(add, force=True), Context())
    return creature | {"name": tidy(creature["name"])}


def save(store: Store, system: str, creature: Draft, creature_id: str = "") -> str:
    creature_id = creature_id or id_for(creature["name"])
    terms = searchable(f"{creature['name']}\t{creature.get('side', 'foe')} {creature.get('notes', '')[:200]}")
    store.put(CREATURE, system, creature_id, creature, terms)
    return creature_id


def creature(store: Store, system: str, creature_id: str) -> Draft:
    found = store.get(CREATURE, system, creature_id, Draft)
    if found is None:
        raise Refusal("That creature is not in the library.", "unknown_id")
    return found


def encounter(store: Store, campaign: str, encounter_id: str) -> Encounter:
    found = store.get(ENCOUNTER, campaign, encounter_id, Encounter)
    if found is None:
        raise Refusal("There is no such encounter.", "unknown_id")
    return found


def stock(store: Store, house: House, system: str) -> House:
    """Puts a game's starters in the library, once: those that the GM deletes stay deleted."""
    if system in house.stocked:
        return house
    for starter in games.load(system).starters():
        if store.get(CREATURE, system, id_for(starter["name"]), Draft) is None:
            save(store, system, starter)
    return replace(house, stocked=(*house.stocked, system))
