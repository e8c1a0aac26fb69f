"""A live page is regions of keyed fragments. Each is rendered once for all phones, and sent only when it changes."""

import threading
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from rules.core.blocks import Offer
from rules.core.values import plural
from webui.pages import assets, drawing

MAX_FRAGMENTS = 4_000

Region = dict[str, Markup]  # by key, in order; each fragment is one element

templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent.parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(asset=assets.url, draw=drawing, tap=drawing.tap, Offer=Offer, plural=plural)
templates.filters.update(json=drawing.as_json, kind=lambda block: block.__struct_config__.tag)

_fragments: dict[bytes, Markup] = {}
_rendering = threading.Lock()


class Frame(msgspec.Struct, frozen=True):
    regions: dict[str, Region]
    marks: dict[str, Any]  # what the script needs besides: the turn, who acts, the timer


@cache
def _macro(name: str) -> Any:
    part, _, macro = name.partition(".")
    return getattr(templates.get_template(f"parts/{part}.html").module, macro)


def fragment(macro: str, *values: object) -> Markup:
    """`fragment("roster.row", c)` calls the macro `row` of parts/roster.html, unless it has seen these values."""
    key = msgspec.msgpack.encode((macro, values))
    if (html := _fragments.get(key)) is None:
        with _rendering:
            if len(_fragments) >= MAX_FRAGMENTS:
                _fragments.clear()
            html = _fragments.get(key) or _fragments.setdefault(key, Markup(_macro(macro)(*values).strip()))
    return html


def changes(sent: Frame | None, frame: Frame) -> dict[str, Any]:
    """What a page that shows `sent` needs in order to show `frame`. Empty if that is nothing."""
    message: dict[str, Any] = {}
    for name, region in frame.regions.items():
        before = sent.regions.get(name, {}) if sent else {}
        if html := {key: str(each) for key, each in region.items() if before.get(key) != each}:
            message.setdefault("html", {})[name] = html
        if sent is None or list(before) != list(region):
            message.setdefault("order", {})[name] = list(region)
    if sent is None or sent.marks != frame.marks:
        message["marks"] = frame.marks
    return message
