"""Draws the pictures in docs/images afresh: `pytest tests/journeys/pictures.py`. The usual run leaves it out."""

from pathlib import Path

from tests.journeys.browser import LAPTOP

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def test_draw_the_pictures(room):
    table = room(sample="galactic-adventures")
    table.api.running.daemon.post(join_url="http://192.168.1.20/")
    phone = table.player("Kira", device_scale_factor=2, size={"width": 390, "height": 780}).page
    table.api.do("next", card="BS")
    table.api.do("add_condition", who=table.id("Boarder 2"), name="Prone", until="rounds", length=2)
    table.api.do("next", card="R2")
    dice = {"attack": [16], "defence": [7], "damage": [8, 2]}
    table.api.do("attack", who=table.id("Boarder 1"), target=table.id("Oduya"), dice=dice)
    table.api.do("damage", who=table.id("Boarder 1"), amount=9, soak=True)
    table.api.do("next", card="B4")

    phone.reload()
    phone.locator("[data-link] .prompt.now").wait_for()
    phone.screenshot(path=IMAGES / "phone.png")
    gm = table.gm(size=LAPTOP)
    gm.sees("Blue rank 4").page.screenshot(path=IMAGES / "console.png")
    gm.visit("/box").page.wait_for_function("() => document.querySelector('#oled').complete")
    gm.page.locator(".case").screenshot(path=IMAGES / "box.png")
    table.screen("/table", {"width": 1280, "height": 720}).page.screenshot(path=IMAGES / "table.png")
