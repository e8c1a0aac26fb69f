"""Reads stat-block prose. Every source's prose is more reliable than the numbers that it files beside it."""

import re
from collections.abc import Iterable
from fractions import Fraction

from rules.core.dice import parse
from rules.core.records import ABILITIES, Defences, Feature, Portion, Strike
from rules.core.refusals import Invalid

CONDITIONS = (
    *("blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated", "invisible"),
    *("paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious"),
)

_TO_HIT = re.compile(r"([-+]) ?(\d{1,3}) to hit|Attack Roll: ?([-+]) ?(\d{1,3})", re.I)
_RANGE = re.compile(r"range (\d{1,5})", re.I)
_DICE = r"(?:(\d{1,5})(?: ?\(([-+\dd ]{1,40})\))?|(\d{0,3}d\d{1,3}(?: ?[-+] ?\d{1,4})?))"  # "5 (1d6+2)", or "1d6+2"
_AMOUNT = rf"{_DICE} (?:([a-z]+)(?: or [a-z]+)? )?damage"
_FIRST = re.compile(_AMOUNT, re.I)
_FURTHER = re.compile(rf",? (?:plus|and) {_AMOUNT}(?! if| on a failed)", re.I)
_ALTERNATIVE = re.compile(rf",? or {_AMOUNT} (?:if|with|in|while|when)[^.,]{{0,100}}?(?=,? plus )", re.I)
_ENTRY = re.compile(r"^([A-Z][^.:\n]{0,60})\. (?=\S)", re.M)
_HEADINGS = {
    "traits": "trait",
    "actions": "action",
    "bonus actions": "bonus action",
    "reactions": "reaction",
    "legendary actions": "legendary",
}


def plain(text: str) -> str:
    """One line with ordinary minus signs, and words rejoined that a line break had split."""
    return " ".join(re.sub(r"(?<=[a-z])-\r?\n(?=[a-z])", "", text).replace("−", "-").replace("–", "-").split())


def strike(name: str, text: str) -> Strike | None:
    """The attack that `text` describes, with the damage that every hit deals. Riders stay in its text."""
    line = plain(text).replace("*", "").replace("_", "")
    to_hit = _TO_HIT.search(line[:200])
    if to_hit is None:
        return None
    hit = line.partition("Hit:")[2].lstrip()
    portions, match = [], _FIRST.match(hit)
    while match:
        try:
            portions.append(Portion(str(parse(match[2] or match[1] or match[3])), (match[4] or "").lower()))
        except Invalid:
            break
        other = _ALTERNATIVE.match(hit, match.end())
        match = _FURTHER.match(hit, (other or match).end())
    reach = _RANGE.search(line[:200])
    ranged = "ranged" in line[:40].lower() and "melee" not in line[:40].lower()
    bonus = int("".join(filter(None, to_hit.groups())))
    return Strike(name, bonus, tuple(portions), ranged, int(reach[1]) if reach else 0, text)


def sorted_out(features: Iterable[Feature]) -> tuple[tuple[Strike, ...], tuple[Feature, ...]]:
    """The attacks among `features`, and the rest."""
    strikes, rest = [], []
    for each in features:
        name, text = each.name.strip().rstrip(".") or "Unnamed", each.text.strip()
        if each.kind != "trait" and (found := strike(name, text)):
            strikes.append(found)
        else:
            rest.append(Feature(name, text, each.kind))
    return tuple(strikes), tuple(rest)


def features_in(block: str) -> list[Feature]:
    """The "Name. Text" entries of a pasted stat block or of one cell."""
    parts = re.split(rf"(?im)^({'|'.join(_HEADINGS)})[ \t]*\r?$", block)
    sections = [("actions", block)] if len(parts) == 1 else list(zip(parts[1::2], parts[2::2], strict=True))
    found = []
    for heading, section in sections:
        entries = _ENTRY.split(section)
        pairs = zip(entries[1::2], entries[2::2], strict=True)
        found += [Feature(name, plain(text), _HEADINGS[heading.lower()]) for name, text in pairs]
    return found


def defences(text: str) -> Defences:
    """Semicolons end a clause. In a clause with any qualifier nothing is plain: its reach cannot be known."""
    simple: list[str] = []
    qualified = []
    for clause in filter(None, map(str.strip, plain(text).split(";"))):
        words = _listed(clause)
        if all(" " not in word for word in words):
            simple += [word for word in words if word not in CONDITIONS]
        else:
            qualified.append(clause)
    return Defences(tuple(dict.fromkeys(simple)), "; ".join(qualified))


def split_defences(pieces: list[str]) -> Defences:
    """For a list made by splitting at every comma, which cuts "piercing, and slashing from..." in two."""
    text = ", ".join(piece.strip() for piece in pieces)
    if ";" not in text and (physical := re.search(r"(?i), (?=(bludgeoning|piercing|slashing)\b)", text)):
        head, tail = text[: physical.start()], text[physical.end() :]
        if not re.search(r"(?i)bludgeoning|piercing|slashing", head):
            text = f"{head}; {tail}"  # stat blocks list the qualified physical types last
    return defences(text)


def conditions_in(text: str) -> tuple[str, ...]:
    return tuple(word for word in _listed(plain(text).replace(";", ",")) if word in CONDITIONS)


def _listed(clause: str) -> list[str]:
    words = (word.strip(" .").removesuffix(" damage") for word in re.split(r",|\band\b", clause.lower()))
    return [word for word in words if word]


def ability(word: str) -> str:
    """ "DEX" or "Dexterity" as "dexterity"; anything else in lower case."""
    return next((name for name in ABILITIES if word.strip().lower() in (name, name[:3])), word.strip().lower())


def rating(value: float | str | None) -> str:
    """0.25 or "1/4" as "1/4". Raises `ValueError`."""
    if value is None or value == "":
        return ""
    text = str(value).strip().replace(",", ".")
    text = {"½": "1/2", "¼": "1/4", "⅛": "1/8"}.get(text, text)
    if not re.fullmatch(r"\d{1,2}(\.\d{1,6})?|\.\d{1,6}|\d/[1-9]", text):
        raise ValueError(f"“{text}” is not a rating such as 3 or 1/4")
    return str(Fraction(text).limit_denominator(8))
