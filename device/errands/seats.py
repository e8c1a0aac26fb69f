"""Who holds which character, and which devices are the GM's."""

from typing import Annotated, ClassVar, Self

from msgspec import Meta
from msgspec.structs import replace

from device.errands.errand import Errand
from device.house import Device, Seat
from device.pairing import MIN_PASSPHRASE, hashed
from device.work import Work
from rules.core.refusals import Invalid, Refusal, Unauthorized
from rules.core.values import Word, about

MAX_CLAIMS = 50


def enrol(w: Work, gm: bool = False) -> Device:
    """Lists the caller's device, and forgets those that hold nothing."""
    if not w.caller.device:
        raise Unauthorized("This needs a browser that keeps cookies.")
    known = w.house.device(w.caller.device)
    name = " ".join(filter(None, (w.caller.name or "Device", w.caller.address and f"at {w.caller.address}")))
    device = Device(w.caller.device, name, gm or bool(known and known.gm))
    busy = {seat.device for campaign in w.house.campaigns for seat in (*campaign.seats, *campaign.claims)}
    others = (each for each in w.house.devices if each is not known and (each.gm or each.id in busy))
    w.change_house(devices=(*others, device))
    return device


def _sit(w: Work, seat: Seat) -> None:
    campaign = w.house.campaign
    w.change_campaign(
        seats=(*(each for each in campaign.seats if each.who != seat.who), seat),
        claims=tuple(each for each in campaign.claims if each != seat),
    )


class ClaimSeat(Errand, frozen=True):
    """Takes a character's seat. If it is taken, or seating is "ask", the GM is asked first."""

    who: Word

    by_anyone: ClassVar[bool] = True

    def run(self, w: Work) -> None:
        c, campaign = w.look.find(self.who), w.house.campaign
        if c.side != "party":
            raise Refusal(f"{c.name} is run by the GM.")
        seat = Seat(c.id, enrol(w).id)
        taken = any(each.who == c.id and each != seat for each in campaign.seats)
        if w.viewer.speaks_for(c.id) or not (taken or w.house.seating == "ask"):
            _sit(w, seat)
            w.say(f"You are {c.name}.")
        else:
            w.change_campaign(claims=(*(each for each in campaign.claims if each != seat), seat)[-MAX_CLAIMS:])
            w.say(f"The GM has been asked to seat you as {c.name}.")


class AnswerClaim(Errand, frozen=True):
    """Lets a device have the seat that it asked for, or turns it down."""

    who: Word
    device: Word
    approve: bool = True

    def run(self, w: Work) -> None:
        claim, claims = Seat(self.who, self.device), w.house.campaign.claims
        if claim not in claims:
            raise Refusal("That request has already been answered.", "unknown_id")
        w.change_campaign(claims=tuple(each for each in claims if each != claim))
        if self.approve:
            _sit(w, claim)
        w.say("Seated." if self.approve else "Turned down.")


class LeaveSeat(Errand, frozen=True):
    """Frees a character's seat."""

    who: Word

    by_seat: ClassVar[bool] = True

    def run(self, w: Work) -> None:
        w.change_campaign(seats=tuple(each for each in w.house.campaign.seats if each.who != self.who))
        w.say("The seat is free.")


class DropDevice(Errand, frozen=True):
    """Takes away a device's seats, and its place as the GM's."""

    device: Word

    def run(self, w: Work) -> None:
        device = w.house.device(self.device)
        if device is None:
            raise Refusal("There is no such device.", "unknown_id")

        def without(seats: tuple[Seat, ...]) -> tuple[Seat, ...]:
            return tuple(each for each in seats if each.device != device.id)

        w.change_house(
            devices=tuple(each for each in w.house.devices if each is not device),
            campaigns=tuple(replace(c, seats=without(c.seats), claims=without(c.claims)) for c in w.house.campaigns),
        )
        w.say(f"{device.name} is dropped.")


class SetPassphrase(Errand, frozen=True):
    """With a passphrase set, the GM pairs by it and the box shows no code. Leave it empty to go back to codes."""

    passphrase: Annotated[str, Meta(max_length=200), about("Passphrase")] = ""

    def prepared(self) -> Self:
        if 0 < len(self.passphrase.strip()) < MIN_PASSPHRASE:
            raise Invalid(f"A passphrase has at least {MIN_PASSPHRASE} characters.")
        return replace(self, passphrase=self.passphrase.strip() and hashed(self.passphrase))

    def run(self, w: Work) -> None:
        w.change_house(passphrase=self.passphrase)
        w.say("The passphrase is set." if self.passphrase else "The passphrase is off. Pair by the box's code.")


ERRANDS = (ClaimSeat, AnswerClaim, LeaveSeat, DropDevice, SetPassphrase)
