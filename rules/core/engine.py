"""The one way to change a campaign: `apply` a command, then whatever it made due."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rules.core import conditions
from rules.core.asks import Answers, Waiting, may_answer
from rules.core.blocks import Fact
from rules.core.campaign import Answer, find_owed
from rules.core.command import Command
from rules.core.events import Event
from rules.core.game import AnyGame
from rules.core.look import Look
from rules.core.refusals import Forbidden, Invalid, Refusal, Unauthorized
from rules.core.state import Ask, Campaign, Draft, Owed, Reply, State, as_draft
from rules.core.table import AnyTable, Context, Table
from rules.core.values import GM, Viewer

MAX_DUES = 5_000
MAX_OWED = 1_000
_KEY_SUFFIX = re.compile(r"[:#].*")


class Outcome(Struct, frozen=True):
    state: Campaign
    events: tuple[Event, ...]
    ids: tuple[str, ...] = ()
    owed: Owed | None = None  # the command itself is waiting
    chain: str = ""  # the owed id that this step began or answered: such steps are undone together


def new_campaign(game: AnyGame, seed: int) -> Campaign:
    return State(seed, game.options())


def apply(game: AnyGame, state: Campaign, command: Command, context: Context) -> Outcome:
    """Raises `Refusal`, and then nothing has happened."""
    _admit(game, state, command, context)
    step = _Step(game, state, context, _replies(command, context.caller))
    owed = step.answer(command) if isinstance(command, Answer) else step.begin(command)
    step.settle()
    _refuse_misspelt(step.fresh.keys(), step.asked)
    chain = command.owed if isinstance(command, Answer) else owed.id if owed else ""
    return Outcome(step.state, tuple(step.events), tuple(step.made), owed, chain)


def preview(game: AnyGame, state: Campaign, command: Command, context: Context) -> Sequence[Fact]:
    _admit(game, state, command, context)
    answers = Answers({}, _replies(command, context.caller), frozenset())
    return command.preview(Table(game, state, context, answers, force=command.force))


def check_sender(look: Look[object, object], kind: type[Command], draft: Draft) -> None:
    if look.viewer.gm:
        return
    if not look.viewer.seats:
        raise Unauthorized("Take a seat, or pair as the GM, to do this.")
    if draft.get("force") or not kind.allows(look, draft):
        raise Forbidden("Only the GM can force a step." if draft.get("force") else "That is not yours to do.")


def _admit(game: AnyGame, state: Campaign, command: Command, context: Context) -> None:
    if command.turn not in (None, context.turn) and (context.caller.gm or context.caller.seats):
        raise Refusal("That turn is already over.", "stale_turn")
    check_sender(Look(game, state, context.caller), type(command), msgspec.structs.asdict(command))


def _replies(command: Command, by: Viewer) -> dict[str, Reply]:
    choices = {key: ("yes" if v else "no") if isinstance(v, bool) else v for key, v in command.choices.items()}
    return {key: Reply(value, by) for key, value in (*command.dice.items(), *choices.items())}


def _refuse_misspelt(unused: Iterable[str], asked: Iterable[str]) -> None:
    """An answer may go unused, as damage does on a miss. One that is a letter or two off a real key is a slip."""
    names = {_KEY_SUFFIX.sub("", key) for key in asked}
    for name in sorted({_KEY_SUFFIX.sub("", key) for key in unused} - names):
        for meant in get_close_matches(name.lower(), names, 1, cutoff=0.8):
            raise Invalid(f"Nothing here is called “{name[:80]}”. The key is “{meant}”.", "unknown_key")


class _Step:
    def __init__(self, game: AnyGame, state: Campaign, context: Context, fresh: dict[str, Reply]) -> None:
        self.game = game
        self.state = state
        self.context = context
        self.fresh = fresh  # what this command carried; its dues may use what it did not
        self.asked: set[str] = set()
        self.events: list[Event] = []
        self.made: list[str] = []
        self.queue: deque[Draft] = deque()

    def begin(self, command: Command) -> Owed | None:
        draft = as_draft(replace(command, request_id=None, turn=None, dice={}, choices={}))
        return self._attempt(command, Owed("", draft, self.context.caller, (), {}))

    def answer(self, answer: Answer) -> Owed | None:
        caller = self.context.caller
        owed = find_owed(Look(self.game, self.state, caller), answer.owed)
        if not answer.auto and not any(ask.key in self.fresh for ask in owed.asks):
            keys = ", ".join(ask.key for ask in owed.asks if may_answer(caller, ask)) or "nothing of yours"
            raise Invalid(f"This answers nothing that was asked. Owed: {keys}.")
        if not caller.gm:  # an answer stands: a player cannot trade it in after seeing what followed
            self.fresh = {key: reply for key, reply in self.fresh.items() if key not in _answered(owed)}
        if answer.force:
            owed = replace(owed, command=owed.command | {"force": True})

        def auto(ask: Ask) -> bool:
            return answer.auto and may_answer(caller, ask) and (not answer.keys or ask.key in answer.keys)

        place = next(at for at, each in enumerate(self.state.owed) if each.id == owed.id)
        self.state = replace(self.state, owed=self.state.owed[:place] + self.state.owed[place + 1 :])
        return self._attempt_or_cancel(owed, auto, place)

    def settle(self) -> None:
        """Runs the dues, and moves the clock to its goal unless one of them holds it."""
        on_the_clock = False
        for _ in range(MAX_DUES):
            if self.queue:
                self._attempt_or_cancel(Owed("", self.queue.popleft(), GM, (), {}, True, on_the_clock))
            elif self._tick():
                on_the_clock = True
            else:
                return
        raise Refusal(
            f"More than {MAX_DUES:,} things would fall due at once. Move the clock in smaller steps.", "limit"
        )

    def _tick(self) -> bool:
        """Moves the clock to the next thing that happens, and says whether anything did."""
        state = self.state
        if any(owed.holds_clock for owed in state.owed):
            return False
        t = self._table()
        times = [each.at_s for each in state.triggers] + [x.ends_at_s for c in t.everyone for x in c.conditions]
        soonest_s = min((at_s for at_s in times if at_s is not None), default=None)
        goal_s = t.settled_s
        if soonest_s is None or soonest_s > goal_s:
            self.state = replace(state, clock_s=goal_s)
            return False
        t.change(clock_s=max(state.clock_s, soonest_s))
        trigger = next((each for each in state.triggers if each.at_s == soonest_s), None)
        if trigger:
            t.change(triggers=tuple(each for each in state.triggers if each is not trigger))
            t.queued.append(trigger.command)
        else:
            conditions.end_where(t, lambda each: each.ends_at_s == soonest_s)
        self._keep(t)
        return True

    def _attempt_or_cancel(
        self, owed: Owed, auto: Callable[[Ask], bool] = lambda ask: False, place: int | None = None
    ) -> Owed | None:
        unused = len(self.fresh)
        try:
            return self._attempt(self.game.codec.command(owed.command), owed, auto, place)
        except Refusal as refusal:
            if isinstance(refusal, Invalid | Forbidden) and len(self.fresh) < unused:
                raise  # a bad answer, which changes nothing
            t = self._table()
            what = owed.asks[0].reason if owed.asks else owed.command["type"].replace("_", " ")
            t.say(f"Cancelled: {what}. {refusal.message}", secret=True, seat=_own_seat(owed))
            self._keep(t)
            return None

    def _attempt(
        self, command: Command, owed: Owed, auto: Callable[[Ask], bool] = lambda ask: False, place: int | None = None
    ) -> Owed | None:
        answers = Answers(owed.replies, self.fresh, self.context.table_dice, auto)
        context = replace(self.context, caller=owed.caller)
        t = Table(self.game, self.state, context, answers, force=command.force, due=owed.due)
        try:
            command.run(t)
        except Waiting as waiting:
            return self._owe(replace(owed, asks=waiting.asks, replies=answers.replies), t.state.streams, place)
        finally:
            self.asked |= answers.used
            self.fresh = {key: reply for key, reply in self.fresh.items() if key not in answers.used}
        self._keep(t)
        return None

    def _owe(self, owed: Owed, streams: dict[str, int], place: int | None) -> Owed:
        """Keeps nothing of the attempt but its answers, and so the box's dice that it threw."""
        if len(self.state.owed) >= MAX_OWED:
            raise Refusal(f"{MAX_OWED:,} things are owed already. Answer or waive some first.", "limit")
        t = self._table()
        t.change(streams=t.state.streams | {name: at for name, at in streams.items() if name.startswith("dice")})
        if not owed.id:
            seen_by = _own_seat(owed) or next((ask.who for ask in owed.asks if not ask.secret), "")
            owed = replace(owed, id=t.new_id(stream=f"owed:{seen_by}"))
        at = len(t.state.owed) if place is None else place
        self.state = replace(t.state, owed=(*t.state.owed[:at], owed, *t.state.owed[at:]))
        return owed

    def _table(self) -> AnyTable:
        return Table(self.game, self.state, replace(self.context, caller=GM), Answers({}, {}, frozenset()))

    def _keep(self, t: AnyTable) -> None:
        self.state = t.state
        self.events += t.events
        self.made += t.made
        self.queue += t.queued


def _answered(owed: Owed) -> set[str]:
    return set(owed.replies) - {ask.key for ask in owed.asks}


def _own_seat(owed: Owed) -> str:
    who = owed.command.get("who")
    return who if isinstance(who, str) and who in owed.caller.seats else ""
