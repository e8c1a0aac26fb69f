"""The base of every command that the daemon runs itself."""

from collections.abc import Sequence
from typing import ClassVar, Self

from device.store import Store
from device.work import Saved, Work
from rules.core import forms
from rules.core.command import Choice, Request
from rules.core.state import Draft


class Errand(Request, frozen=True):
    """`by_seat` lets the holder of `who` send it, and `by_anyone` lets a phone with no seat."""

    by_anyone: ClassVar[bool] = False

    def prepared(self) -> Self:
        """Slow work that needs no state is done here, on the sender's thread, so that it holds nobody up."""
        return self

    def run(self, w: Work) -> None:
        raise NotImplementedError

    @classmethod
    def describe(cls, saved: Saved, store: Store, draft: Draft, only: Sequence[str]) -> forms.Form:
        values = cls.prefill(saved, store, draft)
        return forms.build(cls, draft, only, values, lambda source: cls.choices_for(saved, store, source))

    @classmethod
    def prefill(cls, saved: Saved, store: Store, draft: Draft) -> Draft:
        return {}

    @classmethod
    def choices_for(cls, saved: Saved, store: Store, source: str) -> Sequence[Choice]:
        return ()
