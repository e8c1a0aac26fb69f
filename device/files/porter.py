"""Carries files in and out of a running daemon, for the console and for `starturn import`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from device import library
from device.daemon import Daemon
from device.files import campaigns, creatures
from device.files.backups import Backups
from device.work import Work
from rules import games
from rules.core.refusals import TooLarge
from rules.core.values import plural
from rules.formats import reading
from webui.porter import Backup, Progress, Report


def preview(data: bytes, system: str) -> Iterator[Progress | Report]:
    """What a file holds, with no box at all."""
    if text := _campaign_text(data):
        yield Report("Starturn campaign", [], [], campaigns.describe(*campaigns.read(text)))
    else:
        yield (yield from creatures.read(games.load(system), data)).report


def _campaign_text(data: bytes) -> str:
    if len(data) > reading.MAX_IMPORT_BYTES:
        raise TooLarge(reading.TOO_LARGE)
    text = reading.text_of(data) if campaigns.FORMAT.encode() in data else ""
    return text if campaigns.is_export(text) else ""


class Porter:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self.backups = Backups(daemon)

    def bring_in(self, data: bytes, system: str, dry_run: bool) -> Iterator[Progress | Report]:
        """The slow part runs on the caller's thread; the daemon only writes, in one transaction."""
        daemon = self._daemon
        if text := _campaign_text(data):
            whole, state = campaigns.read(text)

            def open_it(w: Work) -> None:
                w.say("Imported and opened." if campaigns.bring_in(w, whole, state) else "Already here, and now open.")

            outcome = "" if dry_run else daemon.perform(open_it).body["events"][-1]["text"]
            yield Report("Starturn campaign", [], [], f"{campaigns.describe(whole, state)}. {outcome}".strip())
            return

        converted = yield from creatures.read(games.load(system), data)
        replaced = creatures.replaced(daemon.store, system, converted.creatures)

        def save(w: Work) -> None:
            w.change_house(stocked=library.stock(w.store, w.house, system).stocked)
            library.save_all(w.store, system, converted.creatures)

        if not dry_run:
            if replaced:
                self.backups.make("before-import")
            daemon.perform(save)
        count, where = plural(len(converted.creatures), "creature"), f"the library of {games.TITLES[system]}"
        summary = f"{count} {'would go' if dry_run else 'went'} into {where}."
        yield replace(converted.report, summary=summary, replaced=replaced)

    def campaign(self) -> bytes:
        daemon = self._daemon
        return daemon.call(lambda: campaigns.export(daemon.store, daemon.moment.saved)).result()

    def library(self) -> bytes:
        return creatures.as_csv(self._daemon.store, self._daemon.moment.game)

    def template(self) -> bytes:
        return creatures.template(self._daemon.moment.game)

    def list_backups(self) -> Sequence[Backup]:
        return self.backups.listed()

    def backup_path(self, name: str) -> Path:
        return self.backups.path(name)

    def receive_backup(self, data: bytes) -> str:
        return self.backups.receive(data).name
