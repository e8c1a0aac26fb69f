from rules.d20 import numbers
from tests.kit import Play


def test_a_rating_of_only_spaces_is_no_rating():
    play = Play("galactic-game")
    kira = play[play.add("Kira", "party", stats={"level": 5}, sheet={"rating": " "})]
    assert (numbers.is_character(kira), numbers.known_proficiency(kira)) == (True, 3)
