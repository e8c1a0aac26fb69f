"""Edits that carry only the fields they change, so that two phones editing at once both count."""

from typing import Any, TypeVar

import msgspec
from msgspec import UNSET, Struct, UnsetType

from rules.core.refusals import Refusal
from rules.core.state import Draft
from rules.core.values import Value

T = TypeVar("T", bound=Struct)


def partial(whole: type[Struct]) -> type[Struct]:
    """`whole` with every field optional."""
    fields = [(field.name, field.type | UnsetType, UNSET) for field in msgspec.structs.fields(whole)]
    return msgspec.defstruct(f"{whole.__name__}Changes", fields, bases=(Value,))


def given(patch: Struct) -> dict[str, Any]:
    return {name: value for name, value in msgspec.structs.asdict(patch).items() if value is not UNSET}


def patched(whole: T, patch: Struct) -> T:
    """Built through the constructor, so that `__post_init__` checks the result."""
    return type(whole)(**msgspec.structs.asdict(whole) | given(patch))


def check_unchanged(was: Draft, now: Draft) -> None:
    """A list is replaced whole, so its edit says what it started from and is refused if someone got there first."""
    for name, value in was.items():
        if isinstance(value, dict) and isinstance(now.get(name), dict):
            check_unchanged(value, now[name])
        elif now.get(name) != value:
            raise Refusal(f"“{name[:80]}” was changed while this was open. Open it again to see that.", "stale_edit")
