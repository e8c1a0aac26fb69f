"""Parts of the rules that a campaign switches on."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from rules.core.blocks import Offer
from rules.core.command import Command
from rules.core.look import AnyLook
from rules.core.scenes import Scene
from rules.core.state import Anyone


@dataclass(frozen=True)
class Tool:
    """A part of the rules that stays out of sight until a campaign switches it on."""

    id: str
    title: str
    about: str
    commands: tuple[type[Command], ...]
    scenes: tuple[type[Scene], ...]
    offers: Callable[[AnyLook, Anyone | None], Iterable[Offer]]  # as `Game.offers`
