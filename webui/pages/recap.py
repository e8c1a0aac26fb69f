"""A fight's recap as Markdown."""

import re

from rules.core.state import Recap
from rules.core.values import plural
from webui.pages.drawing import minutes


def plain(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|#&~])", r"\\\1", text)


def as_markdown(campaign: str, recap: Recap) -> str:
    rows = [
        f"| {plain(row.name)} | {row.dealt} | {row.taken} | {row.turns} | {minutes(row.turn_ms / (row.turns or 1))} |"
        for row in recap.rows
    ]
    head = ["| Who | Damage dealt | Damage taken | Turns | Mean turn |", "|---|--:|--:|--:|--:|"]
    summary = f"{plural(recap.rounds, 'round')}, played in {minutes(recap.played_ms)}."
    return "\n".join([f"# {plain(campaign)}: {plain(recap.title)}", "", summary, "", *head, *rows, ""])
