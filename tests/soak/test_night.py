import pytest

from rules import games
from tests.soak.night import Night


@pytest.mark.parametrize("system", games.TITLES)
def test_a_short_game_night(tmp_path, system):
    with Night(tmp_path, system, seed=1) as night:
        night.play(1_500)
    assert len(night.accepted) > 20
