"""The rulings that a table may change, and its lists."""

from typing import Annotated

from rules.core.values import about
from rules.d20 import sheet
from rules.d20.sheet import Ability, SkillList, Words, skill_list

EXTRA_SKILLS: dict[str, Ability] = dict.fromkeys(
    ("Astrophysics", "Computers", "Lore", "Mechanics", "Xenobiology"), "intelligence"
)


class Options(sheet.Options, frozen=True, kw_only=True):
    average_damage: Annotated[
        bool, about("Threats deal average damage", "EG-36. No damage roll but on a critical.")
    ] = False
    mobs_need_20_or_less: Annotated[bool, about("A mob that needs over 20 never hits", "EG-G13.")] = False
    skills: SkillList = skill_list(**EXTRA_SKILLS)
    damage_types: Words = (
        *("acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing", "poison", "psychic"),
        *("radiant", "slashing", "thunder"),
    )
