import csv
import datetime
import io
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rules.core.records import Portion, Strike
from rules.core.refusals import Refusal
from rules.formats import grids
from rules.formats.reading import MAX_IMPORT_BYTES, read

NUMBERS = ("armor_class", "dexterity", "initiative_bonus", "speed")
CLEAN = 'name,health,armor class,initiative bonus,damage\n"Zoë, the Bold",33,15,-2,1d6+2 fire\nDrone,1200,,0,\n'


def records(data):
    reading = read(data if isinstance(data, bytes) else data.encode(), NUMBERS, True)
    return [replace(each, where="") for each in reading.records]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_a_clean_file():
    zoe, drone = records(CLEAN)
    assert (zoe.name, zoe.health, zoe.numbers) == ("Zoë, the Bold", 33, {"armor_class": 15, "initiative_bonus": -2})
    assert zoe.strikes == (Strike("Attack", None, (Portion("1d6+2", "fire"),)),)
    assert (drone.health, drone.numbers, drone.strikes) == (1200, {"initiative_bonus": 0}, ())


@pytest.mark.parametrize(
    "data",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("ë", "e\u0308"),
        "sep=;\nName;HP;AC;Init;Dmg\nZoë, the Bold;33,0;15;−2;1d6+2 fire\nDrone;1 200;NA;0;\n",
        "NAME\t Hit Points \tArmour Class\tinitiative\tDamage\n"
        "Zoë, the Bold\t33\t15\t-2\t1d6 + 2 Fire\nDrone\t1,200\t-\t+0",
        'Monsters, by name\n\n,,,,\n,Creature:,maxHP,A.C.,Init (bonus),Damage\n\n,"Zoë, the Bold", 33 (6d8+6),'
        "15 (natural armor),– 2,5 (1d6+2) fire damage\n,,,,,\n,Drone,1200.0,n/a,0\n,Total,1233\n",
        CLEAN.replace("Drone", "name,health,armor class,initiative bonus,damage\nDrone"),
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("-2", "(2)").replace("33", "3.3E+01"),
        workbook(
            Cover=[["My campaign"]],
            Foes=[
                ["Foes"],
                [],
                ["Name", "HP", "AC", "Init", "Damage"],
                ["Zoë, the Bold", 33.0, "15", -2, "1d6+2 fire"],
            ],
            More=[["Name", "HP", "Init"], ["Drone", 1200, 0]],
        ),
    ],
    ids=[
        "bom-crlf",
        "cr",
        "decomposed",
        "semicolons",
        "pasted",
        "messy",
        "header-again",
        "fenced",
        "accounting",
        "xlsx",
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(data):
    assert records(data) == records(CLEAN)


def test_columns_that_are_not_understood_are_named_and_kept():
    reading = read(b"name,hp,Favourite food\nDrone,3,bolts\n", NUMBERS, True)
    assert (reading.records[0].texts, "Favourite food" in reading.warnings[0]) == ({"Favourite food": "bolts"}, True)


def test_a_list_of_names_keeps_its_commas():
    assert [each.name for each in records("Name\nZoë, the Bold\nDrone\n")] == ["Zoë, the Bold", "Drone"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "No header row"),
        ("Drone,12\n", "No header row"),
        ("name,hp\n", "no creatures"),
        ("name,hp\n\nDrone,lots\n", "Row 3: hp “lots” is not a whole number"),
        ("name,hp\nDrone,12.5\n", "“12.5”"),
        ("name,hp\nDrone,1.200\n", "“1.200”"),
        ("name;hp\nDrone;1,200\n", "“1,200”"),
        ("name,hp\nDrone,6d8+6\n", "“6d8+6”"),
        ("name,hp\n,12\n", "Row 2 has no name"),
        ("name,hp\nZoë, the Bold,12\n", "Row 2 has more cells"),
        ('name,hp\n"Drone,12\nTurret,3\n', "Row 2 cannot be read"),
        ("name,hp,health\nDrone,12,13\n", "hp and health mean the same thing but disagree"),
        ("name,side\nDrone,left\n", "party, ally or foe"),
        ("name,damage\nDrone,2d\n", "Row 2, damage: Cannot roll"),
        (workbook(Foes=[["name", "cr"], ["Drone", datetime.date(2026, 1, 4)]]), "made it a date"),
        ("name\nZoë\n".encode("cp1252"), "Line 2 is not UTF-8"),
        (b"PK\x03\x04 and no more", "not an .xlsx"),
        ("name\n" + "Drone\n" * grids.MAX_ROWS, "10,000 rows"),
        (b" " * (MAX_IMPORT_BYTES + 1), "20 MB"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_read_is_named(data, cause):
    with pytest.raises(Refusal) as refusal:
        records(data)
    assert cause in refusal.value.message


def test_a_workbook_that_unpacks_to_too_much_is_not_unpacked(monkeypatch):
    monkeypatch.setattr(grids, "MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**21)
    with pytest.raises(Refusal, match="unpacks to more than 1 MB"):
        records(out.getvalue())


@pytest.mark.parametrize("text", ["=1+1", "+1", "-cmd", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1", "'=1"])
def test_no_exported_cell_can_run_as_a_formula_and_each_reads_back(text):
    written = grids.to_csv([[text, -2]]).decode("utf-8-sig")
    assert next(csv.reader(io.StringIO(written, newline=""))) == [f"'{text}", "-2"]
    assert list(grids.csv_rows(written, ",")) == [[text, "-2"]]


@given(st.lists(st.sampled_from([*CLEAN.split(","), *'\n,;\t"\0(−', "cr", "actions", "Bite. +4 to hit Hit: 1"])))
def test_any_text_is_read_or_refused(pieces):
    try:
        assert all(each.name for each in records("name," + "".join(pieces)))
    except Refusal as refusal:
        assert refusal.message
