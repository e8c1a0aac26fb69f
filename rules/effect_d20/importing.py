"""An imported creature in this game's terms. Whatever has no place on the sheet stays in the notes."""

import re

from rules.core.records import Record
from rules.core.state import Draft
from rules.effect_d20.sheet import shoots, stat_name

_LEVEL = re.compile(r"[-+]?[0-9]{1,2}")


def completed(creature: Draft, record: Record) -> Draft:
    # Skills are free-form (FX-G6), so a column of small whole numbers is one.
    skills = {stat_name(label): int(text) for label, text in record.texts.items() if _LEVEL.fullmatch(text)}
    stats = skills | record.skills | creature["stats"]
    weapons, notes = [], [creature["notes"]]
    for strike in record.strikes:
        dice = "+".join(portion.dice for portion in strike.damage).replace("+-", "-")
        if dice:
            weapons.append({"name": strike.name, "damage": dice, "ranged": strike.ranged or shoots(stats)})
        to_hit = [] if strike.bonus is None else [f"{strike.bonus:+} to hit"]
        rest = [each for each in (*to_hit, *(portion.kind for portion in strike.damage), strike.text) if each]
        if rest or not dice:
            notes.append(f"{strike.name}: {', '.join(rest) or 'no damage given'}")
    sheet = {"weapons": weapons} if weapons else {}
    return creature | {"stats": stats, "sheet": sheet, "notes": "\n".join(filter(None, notes))}
