"""What each viewer may see. A view is built up from what is allowed, never cut down from the state."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.core import conditions
from rules.core.asks import may_answer
from rules.core.blocks import AnyBlock, CardBlock, Fact, Offer, Prompt
from rules.core.campaign import concerns
from rules.core.clock import time_of_day
from rules.core.fight import Fight
from rules.core.look import AnyLook
from rules.core.scenes import Scene
from rules.core.state import Anyone, Ask, Counter, Owed, Recap
from rules.core.turns import End, Resume
from rules.core.values import Side, Status

Wounds = Literal["unhurt", "hurt", "badly hurt", "down"]


class ConditionView(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    lasts: str = ""
    secret: bool = False


class CombatantView(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    side: Side
    status: Status
    wounds: Wounds
    away: bool = False
    conditions: tuple[ConditionView, ...] = ()
    facts: tuple[Fact, ...] = ()
    # Where the viewer may know
    health: int | None = None
    max_health: int | None = None
    temp_health: int | None = None
    # For its own seat and the GM
    surprised: bool = False
    stats: dict[str, int] | None = None
    sheet: Any = None
    counters: tuple[Counter, ...] = ()
    player_notes: str = ""
    # For the GM
    hidden: bool = False
    notes: str = ""


class SceneView(Struct, frozen=True):
    id: str
    title: str
    caption: str
    blocks: tuple[AnyBlock, ...]
    offers: tuple[Offer, ...] = ()
    secret: bool = False


class Card(Struct, frozen=True):
    id: str
    bonus: bool


class OwedView(Struct, frozen=True):
    id: str
    asks: tuple[Ask, ...]  # those that the viewer may answer: none while their action waits for someone else
    due: bool


class LogLine(Struct, frozen=True):
    id: str
    text: str


class View(Struct, frozen=True, kw_only=True):
    system: str
    round: int
    card: Card | None
    acting: tuple[str, ...]
    combatants: tuple[CombatantView, ...]
    owed: tuple[OwedView, ...]
    game: str
    clock: str
    gm: bool
    seats: tuple[str, ...]
    scene: SceneView | None  # in focus
    panels: tuple[SceneView, ...]  # trackers, and scenes set aside
    prompts: tuple[Prompt, ...]
    acting_hidden: tuple[str, ...]  # hidden creatures that act now, for whoever runs them
    recap: Recap | None  # of the last fight, until the next begins

    # The daemon adds these, which are not part of the game.
    revision: int = 0
    turn: str = ""
    campaign: str = ""
    log: tuple[LogLine, ...] = ()  # the last lines, oldest first
    undo: str | None = None  # the GM's alone: what undo would take back
    redo: str | None = None
    paused: bool = False
    turn_timer_s: int = 0
    table_dice: tuple[str, ...] = ()  # of those the viewer speaks for
    free_seats: tuple[str, ...] = ()
    announcement: str = ""


Rows = dict[tuple[str, bool, bool], CombatantView]


def view(look: AnyLook, rows: Rows | None = None) -> View:
    """`rows` lets the views of one state share the combatants' rows that they have in common."""
    rows = {} if rows is None else rows
    focus, gm = look.focus, look.viewer.gm
    face = focus.face(look) if focus else None
    acting = focus.acting(look) if focus else []
    deck = next((block for block in face.blocks if isinstance(block, CardBlock)), None) if face else None
    combatants = []
    for c in _in_order(look):
        key = (c.id, look.owns(c), gm)
        combatants.append(rows.get(key) or rows.setdefault(key, _row(look, c)))
    return View(
        system=look.game.id,
        round=focus.round_number() if focus else 0,
        card=Card(deck.card.id, deck.bonus) if deck and deck.card else None,
        acting=tuple(c.id for c in acting if not c.hidden),
        combatants=tuple(combatants),
        owed=tuple(owed_view(look, owed) for owed in look.state.owed if concerns(look, owed)),
        game=look.game.title,
        clock=time_of_day(look.state.clock_s),
        gm=gm,
        seats=look.viewer.seats,
        scene=SceneView(focus.id, focus.title, face.caption, face.blocks, face.offers) if focus and face else None,
        panels=tuple(_panel(look, scene) for scene in look.scenes(Scene) if scene is not focus and _shown(look, scene)),
        prompts=tuple(p for p in face.prompts if look.viewer.speaks_for(p.who)) if face else (),
        acting_hidden=tuple(c.id for c in acting if c.hidden and look.owns(c)),
        recap=None if isinstance(focus, Fight) else look.state.recap if gm else look.state.public_recap,
    )


def owed_view(look: AnyLook, owed: Owed) -> OwedView:
    return OwedView(owed.id, tuple(ask for ask in owed.asks if may_answer(look.viewer, ask)), owed.due)


def _shown(look: AnyLook, scene: Scene) -> bool:
    return all(tool.id in look.state.tools for tool in look.game.tools if type(scene) in tool.scenes)


def _panel(look: AnyLook, scene: Scene) -> SceneView:
    if not scene.takes_focus:
        face = scene.face(look)
        return SceneView(scene.id, scene.title, face.caption, face.blocks, face.offers, scene.secret)
    offers = (Resume.offer("Resume", scene=scene.id, main=True), End.offer("End", scene=scene.id))
    return SceneView(scene.id, scene.title, "Set aside", (), offers if look.viewer.gm else (), scene.secret)


def _in_order(look: AnyLook) -> list[Anyone]:
    places = {who: place for place, who in enumerate(look.focus.order(look) if look.focus else ())}
    sides = {"party": 0, "ally": 1, "foe": 2}
    return sorted(look.cast, key=lambda c: (places.get(c.id, len(places)), sides[c.side]))


def _wounds(c: Anyone, maximum: int | None) -> Wounds:
    if c.status != "up":
        return "down"
    if c.health is None or maximum is None or c.health >= maximum:
        return "unhurt"
    return "badly hurt" if 2 * c.health < maximum else "hurt"


def _row(look: AnyLook, c: Anyone) -> CombatantView:
    gm, maximum = look.viewer.gm, look.game.max_health(look, c)
    row = CombatantView(
        c.id,
        c.name,
        c.side,
        c.status,
        _wounds(c, maximum),
        c.away,
        tuple(
            ConditionView(each.id, conditions.title(each), conditions.lasting(look, each, hidden_too=gm), each.secret)
            for each in c.conditions
            if gm or not each.secret
        ),
        tuple(look.game.facts(look, c, look.owns(c))),
    )
    if look.knows(c):
        row = replace(row, health=c.health, max_health=maximum, temp_health=c.temp_health)
    if look.owns(c):
        row = replace(
            row, surprised=c.surprised, stats=c.stats, sheet=c.sheet, counters=c.counters, player_notes=c.player_notes
        )
    return replace(row, hidden=c.hidden, notes=c.notes) if gm else row
