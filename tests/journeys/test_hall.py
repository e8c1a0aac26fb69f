from tests.device.hall.kit import TOKEN, RedisServer, board, hall_config
from tests.journeys.browser import Table
from tests.live import TEST_HOST


def test_an_organiser_watches_a_table_and_calls_time(room, chromium, tmp_path):
    with RedisServer("real", tmp_path) as redis, board(redis.url, TEST_HOST) as api:
        hall = Table(chromium, api)
        organiser = hall.screen().sees("No table is here yet")

        table = room(config=hall_config(tmp_path, redis.url, "By the window"))
        table.api.add("Kira", "party", rank=1)
        organiser.sees("1 free seat Kira", ".tables li").lacks("No table is here yet", ".empty")
        kira = table.player("Kira")
        organiser.sees("No free seats", ".tables li").tap("By the window")
        table.api.do("next")
        organiser.sees("Round 1", ".stage").sees("Kira", ".roster")

        organiser.tap("All tables").tap("Announce")
        organiser.fill({"Announcement": "15 minutes left", "Organiser's token": TOKEN}).send().sees("Sent.")
        kira.sees("15 minutes left", ".banner")

        gm = table.gm()
        redis.kill()
        gm.sees("The hall is unreachable")
        hall.close()
    assert hall.faults == []
