"""One creature of our own, the Hull Leech, as each tool would file it, with each tool's traps."""

import json

BITE = "Melee Weapon Attack: +5 to hit, reach 5 ft. Hit: 7 (1d8 + 3) piercing damage plus 2 (1d4) acid damage."
CLING = "The leech sticks to any hull."
QUALIFIED = "bludgeoning, piercing, and slashing from nonmagical weapons"
SCORES = {"strength": 8, "dexterity": 16, "constitution": 12, "intelligence": 2, "wisdom": 10, "charisma": 3}
SHARED = {"name": "Hull Leech", "hit_points": 11, "actions": [{"name": "Bite", "desc": BITE}]}

FIVE_E_BITS = {
    **SHARED,
    **SCORES,
    "index": "hull-leech",
    "armor_class": [{"type": "natural", "value": 14}, {"type": "condition", "value": 11}],
    "challenge_rating": 0.5,
    "damage_resistances": ["cold", QUALIFIED],
    "proficiencies": [{"value": 5, "proficiency": {"name": "Saving Throw: DEX"}}],
    "special_abilities": [{"name": "Cling", "desc": CLING}],
}
OPEN5E_V1 = {
    **SHARED,
    **SCORES,
    "slug": "hull-leech",
    "armor_class": 14,
    "challenge_rating": "1/2",
    "damage_resistances": f"cold; {QUALIFIED}",
    "dexterity_save": 5,
    "wisdom_save": None,
    "reactions": None,
    "legendary_actions": "",
    "special_abilities": [{"name": "Cling", "desc": CLING}],
}
OPEN5E_V2 = {
    **SHARED,
    "ability_scores": SCORES,
    "armor_class": 14,
    "challenge_rating": 0.5,
    "actions": [{"name": "Bite", "desc": BITE, "attacks": [{"damage_type": {"name": "Thunder"}, "to_hit_mod": 5}]}],
    "resistances_and_immunities": {
        "damage_resistances": [{"name": name} for name in ("Cold", "Bludgeoning", "Piercing", "Slashing")],
        "damage_resistances_display": f"cold; {QUALIFIED}",
    },
    "saving_throws": {"dexterity": 5},
    "traits": [{"name": "Cling", "desc": CLING}],
}
IMPROVED_INITIATIVE = {
    "Name": "Hull Leech",
    "HP": {"Value": 11},
    "AC": {"Value": "14"},
    "Challenge": "1/2",
    "InitiativeModifier": 2,
    "Abilities": {name[:3].capitalize(): score for name, score in SCORES.items()},
    "Saves": [{"Name": "Dex", "Modifier": 5}],
    "DamageResistances": ["cold", *QUALIFIED.split(", ")],
    "Traits": [{"Name": "Cling", "Content": CLING}],
    "Actions": [{"Name": "Bite", "Content": BITE}],
}


def foundry(bite):
    return {
        "name": "Hull Leech",
        "type": "npc",
        "system": {
            "abilities": {n[:3]: {"value": score, "proficient": int(n == "dexterity")} for n, score in SCORES.items()},
            "attributes": {"hp": {"max": 11}, "ac": {"calc": "default", "flat": None}},
            "details": {"cr": 0.5},
            "traits": {"dr": {"value": ["cold", "bludgeoning", "piercing", "slashing"], "bypasses": ["mgc"]}},
        },
        "items": [
            {"type": "equipment", "system": {"equipped": True, "type": {"value": "medium"}, "armor": {"value": 12}}},
            {"type": "equipment", "system": {"equipped": False, "type": {"value": "shield"}, "armor": {"value": 2}}},
            {"name": "Cling", "type": "feat", "system": {"description": {"value": f"<p>{CLING}</p>"}}},
            {"name": "Bite", "type": "weapon", "system": {"properties": ["fin"], **bite}},
        ],
    }


FILES = {
    "5e-bits": [FIVE_E_BITS],
    "Open5e v1": {"count": 1, "results": [OPEN5E_V1]},
    "Open5e v2": OPEN5E_V2,
    "Improved Initiative": IMPROVED_INITIATIVE,
    "Improved Initiative, old export": {
        "ImprovedInitiative.Creatures": "[]",
        "ImprovedInitiative.Creatures.x": json.dumps(IMPROVED_INITIATIVE),
    },
    "Improved Initiative, new export": {"Creatures": [], "Creatures.x": IMPROVED_INITIATIVE, "Spells.y": {}},
    "Foundry dnd5e, 3": foundry(
        {"actionType": "mwak", "damage": {"parts": [["1d8 + @mod", "piercing"], ["1d4", "acid"]]}}
    ),
    "Foundry dnd5e, 4": foundry(
        {
            "damage": {"base": {"number": 1, "denomination": 8, "types": ["piercing"]}},
            "activities": {
                "a": {
                    "type": "attack",
                    "damage": {"includeBase": True, "parts": [{"number": 1, "denomination": 4, "types": ["acid"]}]},
                }
            },
        }
    ),
}
