"""A ship is entered and crewed, and its voyage ends in a ship fight."""

from playwright.sync_api import expect

MERIDIAN = ".panel:has(h2:text-is('Meridian'))"


def enter_ship(gm, numbers, mount):
    gm.fill(numbers).tap("Add a row").fill(mount, ".item").send()


def call_out(gm, total):
    gm.digits(total).tap("Enter", "#owed")


def test_a_voyage_ends_in_a_ship_fight(room):
    table = room(sample="galactic-game")
    api = table.api
    api.do("end", clear="foes")
    api.do("use_tool", tool="starships")
    gm, kira = table.gm(), table.player("Kira Voss")

    gm.tap("New ship")
    numbers = {"Name": "Meridian", "Hull points": 48, "Shields": 10, "AC": 14, "Hull's FTL rating": "Fast"}
    enter_ship(gm, numbers, {"Name": "Lance", "Damage": "2d8", "To hit": 6})
    kira.tap("Take", "li:has-text('Gunner')").fill({"Qualified by class": "Yes"}).send()
    gm.sees("Kira Voss, trained: +1 hardpoint")
    gm.tap("Fill", "li:has-text('Pilot')").fill({"Who": "Oduya", "Qualified by skill": "Yes"})
    gm.send()
    api.do("set_ship_post", post="engineer", who=table.id("Tesh"), by_skill=True)
    kira.sees("60/60", MERIDIAN)

    gm.tap("Set course").fill({"Destination": "Orison", "Lane days": 4, "Lane danger": 3})
    gm.sees("= 2.16", ".preview")
    gm.send()
    for who in ("gm", table.id("Oduya"), table.id("Kira Voss")):
        api.do("table_dice", who=who, on=True)
    setting_off = api.get("/api/box/oled.png").body
    gm.next()
    kira.sees("1 day to go", ".track")
    assert api.get("/api/box/oled.png").body != setting_off
    gm.tap("Lane shear").roll(2)
    kira.sees("15 damage, a day lost", ".result").sees("55/60", MERIDIAN)
    gm.next().sees("Day 2 of 3").next().roll(5)
    gm.tap("Hostile contact").tap("Add a foe ship")
    enter_ship(gm, {"Name": "Corsair", "Hull points": 41, "AC": 12}, {"Name": "Ripper", "Damage": "1d10", "To hit": 4})
    kira.sees("Hostile contact", ".result").sees("Corsair", ".panel").lacks("41", ".panel")

    api.do("table_dice", who=table.id("Oduya"), on=False)
    for name, total in (("Kira Voss", 25), ("Oduya", 3), ("Tesh", 2), ("Brother Amal", 1)):
        api.do("set_initiative", who=table.id(name), initiative=total)
    call_out(gm.next(), 10)
    kira.sees("gunner", ".prompt.now")
    with kira.at_most(1):
        kira.tap("Fire Lance")
    kira.roll(15).sees("damage", "#owed").roll(6, 5)
    call_out(gm.sees("a system fails", "#owed"), 1)
    kira.sees("22 Hull hit, drive failed", ".result").lacks("19/41")
    gm.sees("19/41")
    kira.caught_up().tap("Done")
    call_out(gm.tap("Fire Ripper").roll(18).sees("damage", "#owed"), 8)
    kira.sees("16 Hull 49/60", ".result")

    gm.tap("End the ship fight")
    kira.sees("10/10", MERIDIAN).sees("49/60", MERIDIAN).lacks("Corsair crew", ".roster")


def test_a_ship_fight_stays_on_the_first_screen_with_every_tool_in_use(room):
    table = room(sample="galactic-game")
    api, who = table.api, table.id("Kira Voss")
    api.do("end", clear="foes")
    for tool in ("starships", "exploration", "progress_tracks", "requests", "characters", "equipment", "downtime"):
        api.do("use_tool", tool=tool)
    api.do("start_progress_track", title="Plot a way out")
    api.do("open_request", title="Safe passage", terms={"listener": "Ilse"})
    api.do("award_milestone")
    api.do("grant_downtime", days=2)
    api.do("show_party_panel", panel="equipment")
    sheet = {"hull": 40, "armor_class": 12, "mounts": [{"name": "Lance", "damage": "2d8"}]}
    api.do("add_ship", name="Meridian", sheet=sheet)
    api.do("add_ship", name="Corsair", sheet=sheet, side="foe", hired_bonus=0)
    api.do("set_ship_post", post="gunner", who=who, by_skill=True)
    api.do("set_initiative", who=who, initiative=30)
    api.do("start_ship_fight")
    for screen in (table.gm(), table.player("Kira Voss")):
        screen.page.evaluate("scrollTo(0, 0)")
        expect(screen.key("Fire Lance")).to_be_in_viewport(ratio=1)
        screen.sees("Safe passage", ".panel").lacks("Downtime", ".panel")
