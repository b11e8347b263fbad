from collections.abc import Collection
from datetime import datetime

from django.db.models import QuerySet
from django.db.models.functions import Length

from healthcare.accounts.models import CARE_ROLES, Role, User
from healthcare.accounts.queries import units_of
from healthcare.residents.models import RestingFace, Sitting, Stay


def stays_cared_for_by(user: User) -> QuerySet[Stay]:
    """The current stays of the residents whose observations this user may see."""
    return _current_stays(user, *CARE_ROLES)


def stays_exportable_by(user: User) -> QuerySet[Stay]:
    return _current_stays(user, Role.CLINICIAN)


def _current_stays(user: User, *roles: Role) -> QuerySet[Stay]:
    stays = Stay.objects.current().filter(room__unit__in=units_of(user, *roles))
    in_corridor_order = stays.order_by("room__unit__name", Length("room__name"), "room__name", "resident__name")
    return in_corridor_order.select_related("resident", "room__unit")


def resting_face_dates(resident_ids: Collection[int]) -> dict[int, datetime]:
    return dict(RestingFace.objects.filter(resident__in=resident_ids).values_list("resident", "taken_at"))


def latest_sittings(resident_ids: Collection[int], since: datetime) -> dict[int, Sitting]:
    sittings = Sitting.objects.filter(resident__in=resident_ids, deadline__gt=since).order_by("pk")
    return {sitting.resident_id: sitting for sitting in sittings}
