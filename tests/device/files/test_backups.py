import json
import sqlite3
import time
from contextlib import closing

from device.files import backups
from device.files.backups import Backups
from tests.device.test_daemon import do
from tests.live import opened, serving


def test_a_restore_reaches_open_phones_and_a_page_left_open_cannot_overwrite_it(gm):
    """Fault 12."""
    kira = gm.add("Kira", "party", health=10)
    gm.do("next")
    then, name = gm.state(), gm.do("make_backup")["backup"]
    phone = gm.phone(kira)
    gm.do("damage", who=kira, amount=4)
    stale = gm.state()
    with phone.stream() as stream:
        next(stream)
        gm.do("restore_backup", backup=name)
        pushed = json.loads(next(stream))
    assert (pushed["combatants"][0]["health"], pushed["card"], pushed["seats"]) == (10, then["card"], [kira])
    assert pushed["revision"] > stale["revision"]
    assert gm.send("next", turn=stale["turn"]).status == 409
    assert gm.state()["undo"] == then["undo"]

    regret = next(each["name"] for each in gm.get("/api/backups").json["backups"] if each["reason"] == "before restore")
    gm.do("restore_backup", backup=regret)
    assert gm.state()["combatants"] == stale["combatants"]


def test_a_downloaded_backup_restores_on_another_box_and_survives_a_restart(gm, tmp_path):
    gm.do("new_campaign", name="Far Side")
    gm.add("Kira", "party")
    data = gm.get(f"/api/backups/{gm.do('make_backup')['backup']}").body
    with serving(tmp_path / "other") as other:
        other.do("restore_backup", backup=other.post("/api/backups", data).json["backup"])
        other.add("Oduya", "party")
        other.do("undo")
    with serving(tmp_path / "other") as other:
        assert [other.state()[key] for key in ("campaign", "combatants", "log")] == [
            gm.state()[key] for key in ("campaign", "combatants", "log")
        ]


def test_what_is_not_a_whole_backup_is_refused(gm, tmp_path):
    good = gm.get(f"/api/backups/{gm.do('make_backup')['backup']}").body
    (altered := tmp_path / "altered.db").write_bytes(good)
    with closing(sqlite3.connect(altered, isolation_level=None)) as db:
        db.execute("UPDATE steps SET snapshot = x'00'")
    for data in (b"", b"name,hp\n", good[: len(good) // 2], altered.read_bytes()):
        assert gm.post("/api/backups", data).status == 400
    assert gm.send("restore_backup", backup="../starturn.db").status == 409
    assert [each["reason"] for each in gm.get("/api/backups").json["backups"]] == ["manual"]


def test_backups_are_made_by_themselves_only_after_a_change_and_are_rotated(daemon, monkeypatch):
    monkeypatch.setitem(backups.KEPT, "auto", 2)
    keeper = Backups(daemon)
    with keeper.automatic(first_after_s=0, every_s=0.005):
        for revision in range(5):
            while revision not in [each.revision for each in keeper.listed()]:
                time.sleep(0.005)
            if revision < 4:
                do(daemon, "next")
    assert [(each.revision, each.reason) for each in keeper.listed()] == [(4, "auto"), (3, "auto"), (0, "start")]


def test_the_newest_good_backup_takes_the_place_of_a_damaged_file(tmp_path):
    with opened(tmp_path) as daemon:
        made = [Backups(daemon).make("auto") for name in "AB" if do(daemon, "add", name=name)]
        last_revision = do(daemon, "next")["revision"]
    for file in (tmp_path / "starturn.db", made[1]):
        file.write_bytes(b"\xff" * 8192)
    with opened(tmp_path) as daemon:
        assert [c.name for c in daemon.moment.saved.state.combatants] == ["A"]
        assert made[0].name in daemon.moment.desk().notices[0].text
        assert daemon.moment.saved.revision > last_revision
