"""Where a procedure gets its rolls and choices: from the command, from the box, or by waiting for a person."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rules.core.dice import Dice, Roll, parse
from rules.core.refusals import Forbidden, Invalid
from rules.core.state import Anyone, Ask, Reply
from rules.core.values import GM, THE_GM, Viewer


class Throw(Struct, frozen=True):
    """A roll that a procedure wants. Whoever rolls reads `reason` and `dice`, so keep foes' numbers out of them."""

    key: str
    dice: str | Dice
    who: Anyone | None  # None for the GM
    reason: str
    total_ok: bool = False  # only the sum matters
    secret: bool = False  # the GM's, from the secret stream; a hidden creature's rolls always are
    wait: bool = False  # wait for a tap even from someone whose dice the box rolls
    box: bool = False  # never wait: a tie-break, say


class Waiting(Exception):
    """Stops a procedure until people have answered."""

    def __init__(self, asks: Sequence[Ask]) -> None:
        self.asks = tuple(asks)


def may_answer(viewer: Viewer, ask: Ask) -> bool:
    return viewer.gm or (ask.who in viewer.seats and not ask.secret)


class Answers:
    """The answers at hand for one run of one command."""

    def __init__(
        self,
        kept: Mapping[str, Reply],
        fresh: Mapping[str, Reply],
        table_dice: frozenset[str],
        auto: Callable[[Ask], bool] = lambda ask: False,
    ) -> None:
        self.replies = {**kept, **fresh}
        self.used: set[str] = set()
        self._fresh = set(fresh)
        self._table_dice = table_dice
        self._auto = auto

    def rolls(self, throws: Sequence[Throw], face: Callable[[bool, int], int]) -> list[Roll]:
        """`face(secret, sides)` throws one of the box's dice."""
        rolls, waiting = [], []
        for throw in throws:
            dice = parse(throw.dice) if isinstance(throw.dice, str) else throw.dice
            ask = self._ask(throw.key, throw.who, throw.reason, throw.secret)
            ask = replace(ask, dice=str(dice), total_ok=throw.total_ok)
            roll = self._given_roll(ask, dice) if dice.pools else dice.read_faces(())
            if roll is None and (throw.box or not self._waits(ask, throw.who, throw.wait)):
                roll = dice.roll(lambda sides, secret=ask.secret: face(secret, sides))  # type: ignore[misc]
                self.replies[ask.key] = Reply(roll.faces, GM)
            if roll is None:
                waiting.append(ask)
            else:
                rolls.append(roll)
        if waiting:
            raise Waiting(waiting)
        return rolls

    def choose(self, key: str, options: Sequence[str], who: Anyone | None, reason: str, default: str | None) -> str:
        ask = replace(self._ask(key, who, reason, False), options=tuple(options), default=default)
        given = self.given(ask)
        if str(given) in options and given is not None:
            return str(given)
        if ask.key in self._fresh:
            raise Invalid(f"“{ask.key}” is one of: {', '.join(options)}.")
        if default is None or self._waits(ask, who, False):
            raise Waiting([ask])
        return default

    def given(self, ask: Ask) -> tuple[int, ...] | int | str | None:
        self.used.add(ask.key)
        reply = self.replies.get(ask.key)
        if reply is None:
            return None
        if may_answer(reply.by, ask):
            return reply.value
        if ask.key in self._fresh:
            raise Forbidden(f"“{ask.key}” is not yours to answer.")
        return None

    def _ask(self, key: str, who: Anyone | None, reason: str, secret: bool) -> Ask:
        numbered, count = key, 1
        while numbered in self.used:
            count += 1
            numbered = f"{key}#{count}"
        self.used.add(numbered)
        return Ask(numbered, who.id if who else THE_GM, None, reason, secret=secret or bool(who and who.hidden))

    def _given_roll(self, ask: Ask, dice: Dice) -> Roll | None:
        given = self.given(ask)
        try:
            if isinstance(given, tuple):
                return dice.read_faces(given)
            if isinstance(given, int) and ask.total_ok:
                return dice.read_total(given)
            if given is not None:
                raise Invalid(f"“{ask.key}” needs the faces of {dice} as a list, such as [4].", "impossible_face")
        except Invalid:
            if ask.key in self._fresh:
                raise
        return None  # none was given, or an earlier answer no longer fits because the game has changed

    def _waits(self, ask: Ask, who: Anyone | None, always: bool) -> bool:
        gms_own = ask.secret or who is None or who.side != "party"
        by_hand = (gms_own and THE_GM in self._table_dice) or (ask.who in self._table_dice and not ask.secret)
        return (always or by_hand) and not self._auto(ask)
