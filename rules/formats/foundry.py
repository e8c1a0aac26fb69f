"""An actor of Foundry VTT's dnd5e system, version 3 or 4. It stores the parts; the totals are worked out here."""

import html
import math
import re
from fractions import Fraction
from typing import Any

from msgspec import convert
from msgspec.structs import replace

from rules.core.dice import parse
from rules.core.records import Defences, Feature, Portion, Record, Strike
from rules.core.refusals import Invalid
from rules.formats import prose

_SIZES = {"tiny": "Tiny", "sm": "Small", "med": "Medium", "lg": "Large", "huge": "Huge", "grg": "Gargantuan"}
_BYPASSES = {"mgc": "magical", "sil": "silvered", "ada": "adamantine"}
_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_SKILL_NAMES = """acr acrobatics,
    ani animal handling, arc arcana, ath athletics, dec deception, his history, ins insight,
    itm intimidation, inv investigation, med medicine, nat nature, prc perception, prf performance, per persuasion,
    rel religion, slt sleight of hand, ste stealth, sur survival"""
_SKILLS = dict(pair.strip().split(" ", 1) for pair in _SKILL_NAMES.split(","))
_ACTIVATIONS = {"action": "action", "bonus": "bonus action", "reaction": "reaction", "legendary": "legendary"}


def _at(data: Any, path: str, kind: Any, default: Any = None) -> Any:
    for key in path.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return default if data is None or data == "" else convert(data, kind, strict=False)


def _text(markup: str) -> str:
    return prose.plain(html.unescape(re.sub(r"<[^<>]*>", " ", markup))).replace(" ,", ",").replace(" .", ".")


def recognises(data: dict[str, Any]) -> bool:
    system = data.get("system")
    return isinstance(system, dict) and "abilities" in system and "name" in data


def title(data: dict[str, Any]) -> str:
    return "Foundry dnd5e"


def read(data: dict[str, Any]) -> Record:
    return _Actor(data).record()


class _Actor:
    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        self.system = data["system"]
        self.items = _at(data, "items", list[dict[str, Any]], [])
        keys = _at(self.system, "abilities", dict[str, Any], {})
        self.scores = {key: _at(self.system, f"abilities.{key}.value", int, 10) for key in keys}
        self.rating = prose.rating(_at(self.system, "details.cr", float))
        level = sum(_at(item, "system.levels", int, 0) for item in self.items if item.get("type") == "class")
        self.proficiency = 2 + max(0, math.ceil(Fraction(self.rating or level)) - 1) // 4
        self.unread: dict[str, str] = {}

    def modifier(self, key: str) -> int:
        return (int(self.scores.get(key, 10)) - 10) // 2

    def formula(self, text: str, key: str = "") -> str:
        """Plain dice notation. Raises `Invalid` if it refers to something that only Foundry knows."""
        text = re.sub(r"@abilities\.(\w+)\.mod", lambda match: str(self.modifier(match[1])), text)
        text = text.replace("@mod", str(self.modifier(key))).replace("@prof", str(self.proficiency))
        return str(parse(re.sub(r"\+\s*([-+])", r"\1", re.sub(r"\[\w*\]", "", text))))

    def number(self, text: str, label: str) -> int:
        try:
            dice = parse(self.formula(text or "0"))
            if not dice.pools:
                return dice.bonus
        except Invalid:
            pass
        self.unread[f"Not counted in {label}"] = text
        return 0

    def record(self) -> Record:
        system = self.system
        bonus = self.number(str(_at(system, "attributes.init.bonus", str | int, "")), "initiative")
        numbers = {prose.ability(key): score for key, score in self.scores.items()} | {
            "armor_class": self.armor_class(),
            "initiative_bonus": self.modifier(_at(system, "attributes.init.ability", str, "dex")) + bonus,
            "speed": _at(system, "attributes.movement.walk", int),
        }
        saves = {key: _at(system, f"abilities.{key}.proficient", float) for key in self.scores}
        skills = {key: _at(system, f"skills.{key}.value", float) for key in _SKILLS}
        strikes, features = [], []
        for item in self.items:
            if found := self.strike(item):
                strikes.append(found)
            elif item.get("type") in ("feat", "weapon", "spell"):
                features.append(self.feature(item))
        return Record(
            name=_at(self.data, "name", str, ""),
            side="party" if self.data.get("type") == "character" else "foe",
            health=_at(system, "attributes.hp.max", int) or _at(system, "attributes.hp.value", int) or None,
            numbers={name: value for name, value in numbers.items() if value is not None},
            rating=self.rating,
            size=_SIZES.get(_at(system, "traits.size", str, ""), ""),
            kind=_at(system, "details.type.value", str, ""),
            saves={prose.ability(key): self.trained(key, times) for key, times in saves.items() if times},
            skills={
                _SKILLS[key]: self.trained(_at(system, f"skills.{key}.ability", str, ""), times)
                for key, times in skills.items()
                if times
            },
            strikes=tuple(strikes),
            features=tuple(features),
            resistances=self.defences("dr"),
            immunities=self.defences("di"),
            vulnerabilities=self.defences("dv"),
            condition_immunities=tuple(_at(system, "traits.ci.value", list[str], [])),
            texts={
                "Speed": self.distances("movement"),
                "Senses": self.distances("senses"),
                "Languages": ", ".join(_at(system, "traits.languages.value", list[str], [])),
                "Alignment": _at(system, "details.alignment", str, ""),
            }
            | self.unread,
            notes=_text(_at(system, "details.biography.value", str, "")),
        )

    def trained(self, key: str, times: float) -> int:
        return self.modifier(key) + int(min(times, 2) * self.proficiency)

    def distances(self, key: str) -> str:
        found = _at(self.system, f"attributes.{key}", dict[str, Any], {})
        return ", ".join(f"{name} {feet} ft." for name, feet in found.items() if type(feet) is int and feet)

    def armor_class(self) -> int | None:
        calc, dexterity = _at(self.system, "attributes.ac.calc", str, "default"), self.modifier("dex")
        flat: int | None = _at(self.system, "attributes.ac.flat", int)
        worn = {
            _at(item, "system.type.value", str) or _at(item, "system.armor.type", str, ""): item
            for item in self.items
            if item.get("type") == "equipment" and _at(item, "system.equipped", bool)
        }

        def worth(kind: str) -> int:
            return sum(_at(worn.get(kind), f"system.armor.{part}", int, 0) for part in ("value", "magicalBonus"))

        if calc == "flat":
            return flat
        base = {
            "natural": flat,
            "default": 10 + dexterity,
            "mage": 13 + dexterity,
            "draconic": 13 + dexterity,
            "unarmoredMonk": 10 + dexterity + self.modifier("wis"),
            "unarmoredBarb": 10 + dexterity + self.modifier("con"),
        }.get(calc)
        for kind, cap in (("light", 99), ("medium", 2), ("heavy", 0)):
            if calc == "default" and kind in worn:
                base = worth(kind) + (min(dexterity, _at(worn[kind], "system.armor.dex", int, cap)) if cap else 0)
        if base is None:
            self.unread["Armor class"] = _at(self.system, "attributes.ac.formula", str, calc)
        return None if base is None else base + worth("shield")

    def defences(self, key: str) -> Defences:
        kinds = _at(self.system, f"traits.{key}.value", list[str], [])
        bypasses = [_BYPASSES.get(each, each) for each in _at(self.system, f"traits.{key}.bypasses", list[str], [])]
        bypassed = [kind for kind in kinds if bypasses and kind in _PHYSICAL]
        unless = f"{', '.join(bypassed)} from weapons that are not {' or '.join(bypasses)}" if bypassed else ""
        qualified = "; ".join(filter(None, (unless, _at(self.system, f"traits.{key}.custom", str, ""))))
        return Defences(tuple(kind for kind in kinds if kind not in bypassed), qualified)

    def feature(self, item: dict[str, Any]) -> Feature:
        activities = _at(item, "system.activities", dict[str, Any], {}).values()
        when = next(filter(None, (_at(each, "activation.type", str) for each in (item.get("system"), *activities))), "")
        name, recharge = _at(item, "name", str, "Unnamed"), _at(item, "system.recharge.value", int)
        for recovery in _at(item, "system.uses.recovery", list[Any] | str, []):
            if _at(recovery, "period", str) == "recharge":
                recharge = _at(recovery, "formula", int, 6)
        name += f" (Recharge {recharge}-6)".replace("6-6", "6") if recharge and "Recharge" not in name else ""
        return Feature(name, _text(_at(item, "system.description.value", str, "")), _ACTIVATIONS.get(when, "trait"))

    def strike(self, item: dict[str, Any]) -> Strike | None:
        system, feature = item.get("system"), self.feature(item)
        activities = _at(system, "activities", dict[str, Any], {}).values()
        activity = next((each for each in activities if _at(each, "type", str) == "attack"), None)
        action = _at(system, "actionType", str, "")
        if activity is None and action not in ("mwak", "rwak", "msak", "rsak"):
            return None
        ranged = _at(activity, "attack.type.value", str) == "ranged" or action.startswith("r")
        key = _at(activity, "attack.ability", str) or _at(system, "ability", str) or self.usual_ability(item, ranged)
        key = _at(self.system, "attributes.spellcasting", str, "int") if key == "spellcasting" else key
        magic, attack = _at(system, "magicalBonus", int, 0), _at(activity or system, "attack", dict[str, Any], {})
        bonus = self.number(str(attack.get("bonus") or _at(system, "attackBonus", str | int, "")), feature.name)
        if not attack.get("flat"):
            bonus += self.modifier(key) + magic + (self.proficiency if _at(system, "proficient", int | bool, 1) else 0)
        parts = (
            _v4_damage(system, activity) if activity else _at(system, "damage.parts", list[tuple[str, str | None]], [])
        )
        try:
            damage = [Portion(self.formula(dice, key), kind or "") for dice, kind in parts]
        except Invalid:
            self.unread[f"Damage of {feature.name}"] = ", ".join(dice for dice, _ in parts)
            damage = []
        if damage:
            damage[0] = replace(damage[0], dice=str(parse(damage[0].dice).plus(magic)))
        range_ft = int(_at(system, "range.value", float, 0)) if ranged else 0
        return Strike(feature.name, bonus, tuple(damage), ranged, range_ft, feature.text)

    def usual_ability(self, item: dict[str, Any], ranged: bool) -> str:
        if item.get("type") == "spell":
            return "spellcasting"
        if "fin" in _at(item, "system.properties", list[str], []):
            return max("str", "dex", key=self.modifier)
        return "dex" if ranged else "str"


def _v4_damage(system: Any, activity: Any) -> list[tuple[str, str]]:
    base = _at(system, "damage.base", dict[str, Any]) if _at(activity, "damage.includeBase", bool) else None
    parts = []
    for part in filter(None, (base, *_at(activity, "damage.parts", list[dict[str, Any]], []))):
        dice = f"{_at(part, 'number', int, 1)}d{sides}" if (sides := _at(part, "denomination", int)) else ""
        formula = "+".join(filter(None, (dice, str(_at(part, "bonus", str | int, "")))))
        formula = _at(part, "custom.formula", str, "") if _at(part, "custom.enabled", bool) else formula
        if formula:
            implied = "+@mod" if part is base and "@mod" not in formula and re.search(r"d\d", formula) else ""
            parts.append((formula + implied, next(iter(_at(part, "types", list[str], [])), "")))
    return parts
