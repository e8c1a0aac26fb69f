"""What people mean by a spreadsheet's headings and by what they type under them."""

import re
import unicodedata

from rules.core.records import ABILITIES

_EMPTY = {"", "na", "n/a", "#n/a", "null", "none", "nan", "nil", "-", "--", "—", "–", "?"}
_SIDES = {
    "party": ("party", "pc", "player", "players", "character", "blue"),
    "ally": ("ally", "allies", "friend", "friendly"),
    "foe": ("foe", "foes", "enemy", "monster", "hostile", "red"),
}
_ALIASES = {
    "name": ("creature", "monster", "character", "npc", "creature_name", "monster_name", "character_name"),
    "side": ("team",),
    "health": ("hp", "hit_points", "hitpoints", "max_hp", "hp_max", "max_health", "hp_number", "max_hit_points"),
    "notes": ("note", "description", "comments", "comment"),
    "armor_class": ("ac", "armour_class", "armorclass"),
    "armor": ("armour",),
    "initiative": ("init",),
    "initiative_bonus": ("initiative", "init", "init_bonus", "init_mod", "initiative_mod", "initiative_modifier"),
    "level": ("lvl", "lv"),
    "speed": ("spd", "speed_base_number"),
    "agility": ("agi",),
    "willpower": ("will",),
    "rating": ("cr", "pr", "challenge", "challenge_rating", "power_rating"),
    "kind": ("type", "creature_type"),
    "attack": ("weapon", "attack_name"),
    "to_hit": ("attack_bonus", "hit", "hit_bonus", "to_hit_bonus"),
    "damage": ("dmg", "damage_dice"),
    "damage_type": ("damage_kind",),
    "actions": ("attacks", "full_text", "stat_block"),
    "resistances": ("resistance", "resist", "damage_resistances"),
    "immunities": ("immunity", "immune", "damage_immunities"),
    "vulnerabilities": ("vulnerability", "vulnerable", "damage_vulnerabilities"),
    **{name: (name[:3],) for name in ABILITIES},
    **{f"{name}_save": (f"{name[:3]}_save",) for name in ABILITIES},
}
_NUMBER = re.compile(
    r"(?:[a-z]+ )?(?P<sign>[-+])? ?(?P<digits>\d{1,3}(?:[ ,']\d{3})+|\d{1,10})(?:[.,]0{1,2})?"
    r"(?: ?(?:ft|feet|hp)\.?)?(?: ?\(.*\)|(?<=[t.]), .*)?",
    re.I,
)


def tidied(cell: str) -> str:
    """Empty for the many ways of writing "nothing"."""
    text = unicodedata.normalize("NFC", cell).replace("\u200b", "").replace("\r\n", "\n").strip()
    return "" if text.lower() in _EMPTY else text


def slug(heading: str) -> str:
    """ "Hit Points (max):" and "hitPoints" as "hit_points"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\([^()]*\)|\.", "", heading[:100]))
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def column(heading: str, known: frozenset[str]) -> str:
    """Which of the `known` columns this heading means, or ""."""
    name = slug(heading)
    return name if name in known else next((k for k, others in _ALIASES.items() if name in others and k in known), "")


def whole_number(cell: str, decimal_comma: bool) -> int:
    """From "+2", "−2", "12.0", "1,200", "30 ft." or "33 (6d8+6)". Raises `ValueError`."""
    text = " ".join(re.sub("[−–—‐‑]", "-", unicodedata.normalize("NFKC", cell)).split())
    text = re.sub(r"^\((\d+)\)$|^(\d+)-$", r"-\1\2", text)  # as accounting formats show a minus
    if re.fullmatch(r"[-+]?\d(\.\d{1,15})?E\+0?\d", text, re.I):
        text = str(float(text))
    match = _NUMBER.fullmatch(text) if len(text) < 200 else None
    if match is None or (decimal_comma and "," in match["digits"]) or re.match(r"(?!speed |walk )[a-z]", text, re.I):
        raise ValueError("is not a whole number")
    return int((match["sign"] or "") + re.sub(r"\D", "", match["digits"]))


def side(cell: str) -> str:
    for name, words in _SIDES.items():
        if slug(unicodedata.normalize("NFKC", cell)) in words:
            return name
    raise ValueError("is not party, ally or foe")
