"""Seats and the GM's pairing, as phones meet them."""

import pytest

from device.pairing import FREE_TRIES, TRIES_PER_CODE, WAIT_S, Pairing, Throttled
from rules.core.refusals import Unauthorized


def approve_all(gm, approve=True):
    for notice in gm.get("/api/desk").json["notices"]:
        gm.post("/api/commands", notice["offers"][0 if approve else 1]["command"])


def test_one_phone_can_hold_several_seats(gm):
    kira, oduya, vex = (gm.add(name, "party") for name in ("Kira", "Oduya", "Vex"))
    view = gm.phone(kira, oduya).state()
    assert (view["seats"], view["free_seats"]) == ([kira, oduya], [vex])
    assert gm.phone().send("claim_seat", who=gm.add("Drone")).status == 409


def test_a_taken_seat_moves_only_when_the_gm_approves(gm):
    kira = gm.add("Kira", "party")
    old, new = gm.phone(kira), gm.phone(kira)
    assert (old.state()["seats"], new.state()["seats"]) == ([kira], [])
    approve_all(gm)
    assert (old.state()["seats"], new.state()["seats"]) == ([], [kira])


@pytest.mark.parametrize("approve", [True, False])
def test_with_seating_set_to_ask_every_claim_waits(gm, approve):
    gm.do("settings", seating="ask")
    phone = gm.phone(kira := gm.add("Kira", "party"))
    assert phone.state()["seats"] == []
    approve_all(gm, approve)
    assert (phone.state()["seats"], gm.get("/api/desk").json["notices"]) == ([kira] * approve, [])


def test_a_code_pairs_one_browser_and_a_dropped_one_is_nobody(gm):
    code, first, second = gm.running.daemon.pairing.code(), gm.phone(), gm.phone()
    assert first.post("/api/pair", {"secret": f"{code[:3]} {code[3:]}"}).json == {"gm": True}
    assert second.post("/api/pair", {"secret": code}).status == 401
    first.do("next")
    [device] = gm.running.daemon.moment.saved.house.devices
    gm.do("drop_device", device=device.id)
    assert first.send("next").status == 401


def test_a_passphrase_turns_the_code_off_and_is_not_stored(gm, tmp_path):
    code, phone = gm.running.daemon.pairing.code(), gm.phone()
    assert gm.send("set_passphrase", passphrase="abc").status == 400
    gm.do("set_passphrase", passphrase="warp core breach")
    assert phone.post("/api/pair", {"secret": code}).status == 401
    assert phone.post("/api/pair", {"secret": "warp core breach "}).status == 200
    assert not any(b"warp core" in file.read_bytes() for file in (tmp_path / "data").glob("starturn.db*"))


def test_wrong_tries_are_throttled_by_address():
    now = [0.0]
    pairing = Pairing(lambda: now[0])
    code = pairing.code()
    for _ in range(FREE_TRIES):
        with pytest.raises(Unauthorized):
            pairing.check("wrong", "a", "")
    with pytest.raises(Throttled):
        pairing.check(code, "a", "")
    now[0] += WAIT_S
    pairing.check(code, "a", "")


def test_a_code_that_many_addresses_guess_at_is_withdrawn():
    pairing = Pairing(lambda: 0.0)
    for address, guess in enumerate(["wrong"] * TRIES_PER_CODE + [pairing.code()]):
        with pytest.raises(Unauthorized):
            pairing.check(guess, str(address), "")
