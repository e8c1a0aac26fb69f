"""Whole copies of the saved games: made while play goes on, rotated, and restored in one step."""

import re
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from device import work
from device.daemon import Daemon
from device.errands.errand import Errand
from device.house import House
from device.store import NewerFormat, Store
from device.work import Work
from rules.core.refusals import Invalid, NotSaved, Refusal
from rules.core.values import Word
from webui.porter import Backup

Reason = Literal["auto", "start", "manual", "before-import", "before-restore", "uploaded"]

EVERY_S = 600
FIRST_AFTER_S = 30  # out of the way of start-up
KEPT = {"auto": 12, "start": 8, "manual": 8, "before-import": 3, "before-restore": 3, "uploaded": 3}

_NAME = re.compile(r"(\d{12})-([a-z-]+)\.db")  # by revision, since a Pi does not know the date


class MakeBackup(Errand, frozen=True):
    """Makes a backup now."""


class RestoreBackup(Errand, frozen=True):
    """Puts every campaign and the library back as they were. What is here now is backed up first."""

    backup: Word


class Backups:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._folder = daemon.folder.backups
        self._copying = threading.Lock()
        daemon.register(MakeBackup, self._on_request)
        daemon.register(RestoreBackup, self._restore)

    @contextmanager
    def automatic(self, first_after_s: float = FIRST_AFTER_S, every_s: float = EVERY_S) -> Iterator[None]:
        stopping = threading.Event()

        def keep_up() -> None:
            reason: Reason = "start"
            while not stopping.wait(first_after_s if reason == "start" else every_s):
                self._catch_up(reason)
                reason = "auto"

        thread = threading.Thread(target=keep_up, name="backups", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()

    def _catch_up(self, reason: Reason) -> None:
        try:
            if all(each.revision != self._daemon.moment.saved.revision for each in self.listed()):
                self.make(reason)
            self._daemon.notify("backups", "")
        except NotSaved as failure:
            self._daemon.notify("backups", failure.message)

    def listed(self) -> list[Backup]:
        """The newest first."""
        with self._copying:
            files = [
                (match, file.stat()) for file in self._folder.glob("*.db") if (match := _NAME.fullmatch(file.name))
            ]
        backups = [Backup(m[0], int(m[1]), m[2].replace("-", " "), stat.st_size, stat.st_mtime) for m, stat in files]
        return sorted(backups, key=lambda each: (each.revision, each.made_at), reverse=True)

    def path(self, name: str) -> Path:
        if not _NAME.fullmatch(name) or not (self._folder / name).is_file():
            raise Refusal("There is no such backup. It may have been rotated out.", "unknown_id")
        return self._folder / name

    def make(self, reason: Reason) -> Path:
        with self._adding(reason) as part, closing(sqlite3.connect(self._daemon.store.path)) as source:
            with closing(sqlite3.connect(part)) as copy:
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # one file, whole by itself
                (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":  # or good backups would be rotated out by bad ones
                raise sqlite3.DatabaseError("the saved games are damaged; export your campaigns and restore a backup")
        return self._newest(reason)

    def receive(self, data: bytes) -> Path:
        """Takes in a backup that was downloaded from this box or another."""
        with self._adding("uploaded") as part:
            part.write_bytes(data)
            with _opened(part):
                pass
        return self._newest("uploaded")

    def _newest(self, reason: Reason) -> Path:
        return self._of(reason)[-1]

    def _of(self, reason: Reason) -> list[Path]:
        return sorted(self._folder.glob(f"{'[0-9]' * 12}-{reason}.db"))

    @contextmanager
    def _adding(self, reason: Reason) -> Iterator[Path]:
        part = self._folder / "unfinished"
        with self._copying:
            try:
                self._folder.mkdir(exist_ok=True)
                part.unlink(missing_ok=True)
                yield part
                part.replace(self._folder / f"{self._daemon.moment.saved.revision:012}-{reason}.db")
                for old in self._of(reason)[: -KEPT[reason]]:
                    old.unlink()
            except (OSError, sqlite3.Error) as error:
                raise NotSaved(f"No backup could be made: {error}.") from None
            finally:
                if part.exists():
                    part.unlink()

    def _on_request(self, command: MakeBackup, w: Work) -> None:
        w.extras["backup"] = self.make("manual").name
        w.say("Backed up.")

    def _restore(self, command: RestoreBackup, w: Work) -> None:
        now = w.house
        with _opened(self.path(command.backup)) as (backup, then):
            w.store.copy_from(backup)
            revision, turns = backup.counters()
        self.make("before-restore")  # it reads what is committed, which is still the old games
        # Who is who stays as it is today: a device dropped since must not come back, nor the GM be locked out.
        seated = {each.id: each.seats for each in now.campaigns}
        campaigns = tuple(replace(each, seats=seated.get(each.id, ()), claims=()) for each in then.campaigns)
        house = replace(then, campaigns=campaigns, devices=now.devices, passphrase=now.passphrase)
        w.saved = work.load(w.store, house, max(revision + 1, w.saved.revision), max(turns, w.saved.turns) + 1)
        w.store.put("house", "", "", house)
        w.say(f"Restored. {house.campaign.name} is open.")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Store, House]]:
    """A backup in which every campaign opens."""
    try:
        store = Store(path, read_only=True)
    except NewerFormat as newer:
        raise Invalid(str(newer)) from None
    except sqlite3.Error:
        raise Invalid("This is not a Starturn backup, or it is damaged.") from None
    with closing(store):
        try:
            house = store.get("house", "", "", House) or House()
            for campaign_id in {house.open, *(each.id for each in house.campaigns)}:
                work.load(store, replace(house, open=campaign_id), 0, 0)
        except (sqlite3.Error, zlib.error, msgspec.DecodeError, ValueError, StopIteration) as error:
            raise Invalid(f"This backup is damaged: {error!r}.") from None
        yield store, house
