"""Imported attacks as weapons, and weapons as attacks in no game's terms."""

from rules.core.dice import parse
from rules.core.records import Portion, Record, Strike
from rules.core.refusals import Invalid
from rules.core.state import Draft
from rules.galactic_adventures.sheet import Sheet


def armed(creature: Draft, record: Record) -> Draft:
    """`creature` with the record's attacks. What a weapon has no place for goes into the notes."""
    weapons, notes = [], [creature["notes"]]
    for strike in record.strikes:
        damage = "+".join(portion.dice for portion in strike.damage).replace("+-", "-")
        rest = [
            "" if strike.bonus is None else f"{strike.bonus:+} to hit",
            *(p.kind for p in strike.damage),
            strike.text,
        ]
        try:
            parse(damage)
            weapons.append({"name": strike.name, "damage": damage, "ranged": strike.ranged})
        except Invalid:
            rest = [damage or "no damage given", *rest]
        if any(rest):
            notes.append(f"{strike.name}: {', '.join(filter(None, rest))}")
    sheet = creature["sheet"] | ({"weapons": weapons} if weapons else {})
    return creature | {"sheet": sheet, "notes": "\n".join(filter(None, notes))}


def strikes(sheet: Sheet) -> list[Strike]:
    return [Strike(weapon.name, None, (Portion(weapon.damage),), weapon.ranged) for weapon in sheet.weapons]
