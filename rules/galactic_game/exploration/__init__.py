"""Play between fights: progress and pressure tracks, exploration turns, and requests (GG-8, GG-18 to GG-22)."""
