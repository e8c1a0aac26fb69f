"""The party explores a wreck, forces its vault, is ambushed, and talks its way out."""

VAULT, PASSAGE = ".panel:has-text('Open the vault')", ".panel:has-text('Safe passage')"


def test_a_wreck_is_explored_against_the_clock(room):
    table = room(sample="galactic-game")
    api = table.api
    api.do("end", clear="foes")
    for tool in ("progress_tracks", "exploration", "requests"):
        api.do("use_tool", tool=tool)
    gm, kira = table.gm(), table.player("Kira Voss")

    gm.tap("More").tap("Explore").fill({"Where": "The wreck"}).send()
    with kira.at_most(1):
        kira.tap("Watch")
    gm.tap("Choose", "li:has-text('Tesh')").fill({"Activity": "Read the logs"}).send()
    gm.tap("Set a deadline").fill({"Counting down to": "Air runs out", "Steps": 4}).send()
    first_turn = api.get("/api/box/oled.png").body
    gm.next()
    kira.sees("Turn 2").sees("Read the logs").sees("30 minutes left", ".panel")
    assert api.get("/api/box/oled.png").body != first_turn

    gm.tap("Ambush").sees("on watch", ".preview").send()
    kira.sees("Caught unaware: Oduya, Tesh, Brother Amal.")
    gm.tap("End the fight").sees("Turn 2")

    api.do("table_dice", who=table.id("Kira Voss"), on=True)
    gm.tap("More").tap("New progress track").fill({"Task": "Open the vault", "Successes needed": 2}).send()
    kira.tap("Attempt").fill({"Roll": "Athletics"}).send().roll(10)
    kira.tap("Attempt").fill({"Roll": "Athletics"}).sees("tried already", ".preview")
    kira.fill({"Approach": "Lever the hinge"}).send().roll(12)
    gm.sees("Done", VAULT)

    gm.tap("More").tap("New request")
    gm.fill({"What is asked for": "Safe passage", "Who is asked": "Ilse", "The most they would grant": "An escort"})
    gm.send()
    kira.sees("DC 15", PASSAGE).lacks("An escort").tap("Ask").send().roll(4)
    kira.sees("Turned down", PASSAGE)
    gm.tap("Add leverage").fill({"Leverage": "The vault's key"}).send()
    kira.sees("DC 10", PASSAGE).tap("Ask").send().roll(20)
    kira.sees("Granted, and more: An escort", PASSAGE)
