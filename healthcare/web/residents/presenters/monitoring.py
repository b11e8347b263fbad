"""Whom a change leaves without alerts. A page notes how things stand, runs the change, and compares."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.home.models import Place
from healthcare.home.services import lock_home
from healthcare.residents.consent import agreed_in
from healthcare.residents.models import Resident, Stay
from healthcare.residents.queries import current_consents, resting_face_dates, with_beds


@dataclass(frozen=True)
class Monitoring:
    resident: Resident
    room_ids: set[int]
    agreed: set[int]
    with_a_resting_face: set[int]

    @classmethod
    def around(cls, resident: Resident, arriving_at: Sequence[Place] = ()) -> Self:
        """In each room that the resident has stayed in, or is about to. Call it in the change's transaction."""
        lock_home()
        room_ids = {place.room_id for place in arriving_at}
        room_ids.update(resident.stays.values_list("room", flat=True) if resident.pk else ())
        residents = set(Stay.objects.filter(room__in=room_ids).values_list("resident", flat=True))
        return cls(resident, room_ids, agreed_in(room_ids, timezone.now()), set(resting_face_dates(residents)))

    def faces_erased(self) -> list[str]:
        """Not of someone whose consent has ended too: that page says so, and no alert could open anyway."""
        erased = self.with_a_resting_face - resting_face_dates(self.with_a_resting_face).keys()
        own = _(
            "This erases the resident's resting face, which was taken in that time. "
            "Mien raises no alert for them until a caregiver takes a new one."
        )
        others = _(
            "This erases the resting face of another resident in the room, which was taken in that time. "
            "Mien raises no alert for them until a caregiver takes a new one."
        )
        return sorted({own if each == self.resident.pk else others for each in current_consents(erased)})

    def stopped(self) -> list[str]:
        stopped = Stay.objects.current().filter(resident__in=self.agreed - agreed_in(self.room_ids, timezone.now()))
        warning = _(
            "This stops the monitoring of %(name)s, in %(where)s. "
            "Mien raises no alert there until everyone in the room has a consent recorded."
        )
        stays = with_beds(stopped).select_related("resident", "room").order_by("resident")
        return [warning % {"name": stay.resident.name, "where": stay.where} for stay in stays]
