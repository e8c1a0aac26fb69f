from tests.kit import Play, seat


def test_a_line_meant_for_a_seat_is_withheld_if_it_names_someone_hidden():
    play = Play("galactic-game")
    play.do("use_tool", tool="equipment")
    kira, fence = play.add("Kira", "party", sheet={"marks": 5}), play.add("Fence", "ally", hidden=True)
    play.do("pay_coins", who=kira, amount=1, to=fence)
    assert any("Fence" in line and "Kira" in line for line in play.log())
    assert not any("Fence" in line for line in play.log(seat(kira)))
