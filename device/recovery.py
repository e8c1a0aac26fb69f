"""Opens the saved games. A damaged file is moved aside, never deleted, and the newest good backup takes its place."""

import shutil
import sqlite3
import zlib
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TypeVar

import msgspec

from device.folder import CannotStart, Folder
from device.store import NewerFormat, Store

T = TypeVar("T")

LEAP = 10_000_000
_SUFFIXES = ("", "-wal", "-shm")


class _Damaged(Exception):
    pass


def open_store(folder: Folder, load: Callable[[Store], T]) -> tuple[Store, T, str]:
    """The store, what `load` read from it, and a notice for the GM if it is not the file that was there."""
    try:
        return *_open(folder.database, load), ""
    except _Damaged as damage:
        aside = _move_aside(folder.database)
        notice = f"The saved games were damaged ({damage}) and have been kept as {aside.name}."

    def load_after_loss(store: Store) -> T:
        with store.transaction():  # how far the lost file had counted is unknown, and a revision must never fall
            store.set_counters(*(counter + LEAP for counter in store.counters()))
        return load(store)

    for backup in sorted(folder.backups.glob("*.db"), reverse=True):
        shutil.copyfile(backup, folder.database)
        try:
            return *_open(folder.database, load_after_loss), f"{notice} This is the backup {backup.name}."
        except _Damaged:
            for suffix in _SUFFIXES:
                Path(f"{folder.database}{suffix}").unlink(missing_ok=True)
    return *_open(folder.database, load_after_loss), f"{notice} There was no good backup, so this is a fresh start."


def _open(path: Path, load: Callable[[Store], T]) -> tuple[Store, T]:
    try:
        store = Store(path)
        try:
            return store, load(store)
        except BaseException:
            store.close()
            raise
    except NewerFormat as newer:
        raise CannotStart(str(newer)) from None
    except (sqlite3.DatabaseError, zlib.error, msgspec.DecodeError) as error:
        if _is_damage(error):
            raise _Damaged(error) from None
        raise CannotStart(f"Cannot open {path}: {error}. {remedy(error)}") from None


def _is_damage(error: Exception) -> bool:
    codes = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")
    return isinstance(error, zlib.error | msgspec.DecodeError) or getattr(error, "sqlite_errorname", "").startswith(
        codes
    )


def remedy(error: Exception) -> str:
    if _is_damage(error):
        return "Part of the saved games is damaged. Export the campaign, and restore a backup."
    return "Check that the disk has room and is writable, then try again."


def _move_aside(path: Path) -> Path:
    aside = next(name for n in count(1) if not (name := path.with_name(f"damaged-{n}.db")).exists())
    for suffix in _SUFFIXES:
        if (part := Path(f"{path}{suffix}")).exists():
            part.rename(f"{aside}{suffix}")
    return aside
