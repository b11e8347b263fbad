"""Whether a moment may be observed."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Refusal(TextChoices):
    NO_RESIDENT = "no_resident", _("Nobody stays here")
    NO_CONSENT = "no_consent", _("No consent is recorded")
    NO_ROOM_MATE_CONSENT = "no_room_mate_consent", _("A room-mate has not agreed")


@dataclass(frozen=True)
class Occupant:
    """Someone who stays in a room. A withdrawn consent counts as none, even for moments before the withdrawal."""

    resident_id: int
    consented_at: datetime | None

    def agrees_at(self, moment: datetime) -> bool:
        return self.consented_at is not None and self.consented_at <= moment


def refusal(resident: Occupant, room: Collection[Occupant], moment: datetime) -> Refusal | None:
    """Why this resident may not be observed at this moment, or None if they may. Nothing else decides that."""
    if not resident.agrees_at(moment):
        return Refusal.NO_CONSENT
    if not all(occupant.agrees_at(moment) for occupant in room):
        return Refusal.NO_ROOM_MATE_CONSENT
    return None
