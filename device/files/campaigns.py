"""A campaign as one JSON file that opens whole on another box. This is a stored format."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Raw, Struct
from msgspec.structs import replace

from device import library
from device.errands.campaigns import begin_campaign
from device.library import CREATURE, ENCOUNTER, Encounter
from device.store import Store
from device.work import Saved, Work
from rules import games
from rules.core import views
from rules.core.events import Event
from rules.core.look import Look
from rules.core.refusals import Invalid
from rules.core.state import Campaign, Draft
from rules.core.values import GM, MAX_COMBATANTS, PUBLIC, Name, Value, Word, plural

FORMAT = "starturn-campaign"
VERSION = 1


class _Heading(Struct):
    format: str = ""
    version: object = None


class Export(Value, frozen=True):
    format: Literal["starturn-campaign"]
    version: int
    name: Name
    system: Word
    state: Raw
    table_dice: tuple[Word, ...]
    paused: bool
    encounters: Annotated[dict[Word, Encounter], Meta(max_length=10_000)]
    creatures: dict[Word, Draft]  # those that the encounters use
    log: tuple[
        tuple[str, str, str | None, str], ...
    ]  # id, the GM's wording, the table's, and a seat that reads the GM's


def export(store: Store, saved: Saved) -> bytes:
    """Call it where no command can run meanwhile."""
    info = saved.house.campaign
    encounters = store.records(ENCOUNTER, info.id, Encounter)
    used = sorted({squad.creature for each in encounters.values() for squad in each.squads})
    whole = Export(
        "starturn-campaign",
        VERSION,
        info.name,
        info.system,
        Raw(saved.game.codec.encode(saved.state)),
        info.table_dice,
        info.paused,
        encounters,
        {key: library.creature(store, info.system, key) for key in used},
        tuple((each.id, each.text, each.public, each.seat) for each in store.events(info.id, None, -1)),
    )
    return msgspec.json.encode(whole)


def is_export(text: str) -> bool:
    try:
        heading = msgspec.json.decode(text, type=_Heading)
    except (msgspec.DecodeError, RecursionError):
        return False
    if heading.format == FORMAT and isinstance(heading.version, int) and heading.version > VERSION:
        raise Invalid(f"This campaign was exported by a newer Starturn (format {heading.version}). Upgrade to open it.")
    return heading.format == FORMAT


def read(text: str) -> tuple[Export, Campaign]:
    try:
        whole = msgspec.json.decode(text, type=Export)
        game = games.load(whole.system)
        state = game.codec.decode(bytes(whole.state))
    except (msgspec.DecodeError, RecursionError) as error:
        raise Invalid(f"This campaign file has been altered and cannot be read: {error}.") from None
    if len(state.combatants) > MAX_COMBATANTS:
        raise Invalid(f"A campaign holds at most {MAX_COMBATANTS} combatants.", "limit")
    for each in whole.encounters.values():
        if any(squad.creature not in whole.creatures for squad in each.squads):
            raise Invalid(f"The encounter {each.name} uses a creature that is not in the file.")
    try:
        msgspec.msgpack.encode(state)  # as the pages do, which fails past 64 bits
        for viewer in (GM, PUBLIC):
            views.view(Look(game, state, viewer))
    except Exception as error:  # its parts have the right types but do not fit together
        raise Invalid(f"This campaign file has been altered and cannot be shown: {error!r}.") from None
    return replace(whole, creatures={key: library.checked(game, each) for key, each in whole.creatures.items()}), state


def describe(whole: Export, state: Campaign) -> str:
    parts = (len(state.combatants), "combatant"), (len(whole.encounters), "encounter"), (len(whole.log), "log line")
    return f"{whole.name} ({games.TITLES[whole.system]}): {', '.join(plural(*part) for part in parts)}"


def bring_in(w: Work, whole: Export, state: Campaign) -> bool:
    """Opens it as a campaign of its own, and says whether it was new to this box. Nothing here is overwritten."""
    codec = games.load(whole.system).codec
    for info in w.house.campaigns:
        alike = (info.name, info.system) == (whole.name, whole.system)
        if (
            alike
            and codec.decode(w.store.snapshot(info.id, w.store.head(info.id).seq)) == state
            and whole.encounters.keys() <= w.store.records(ENCOUNTER, info.id, Encounter).keys()
        ):
            w.open(info.id)
            return False
    name = library.unused_name(whole.name, {info.name.casefold() for info in w.house.campaigns})
    begin_campaign(w, name, whole.system, state, (Event(*line) for line in whole.log))
    w.change_campaign(table_dice=whole.table_dice, paused=whole.paused, set_up=True)
    ids = {key: _keep(w.store, whole.system, creature) for key, creature in whole.creatures.items()}
    for key, each in whole.encounters.items():
        squads = tuple(replace(squad, creature=ids[squad.creature]) for squad in each.squads)
        w.store.put(ENCOUNTER, w.house.open, key, replace(each, squads=squads), library.searchable(each.name))
    return True


def _keep(store: Store, system: str, creature: Draft) -> str:
    """A different creature of the same name stays as it is, and this one comes in beside it."""
    ids = library.ids_by_name(store, system)
    same = ids.get(creature["name"].casefold())
    if same and store.get(CREATURE, system, same, Draft) == creature:
        return same
    [key] = library.save_all(store, system, [creature | {"name": library.unused_name(creature["name"], ids)}])
    return key
