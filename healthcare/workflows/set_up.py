"""How far an installation has come. Each step is done by the facts, never by hand."""

from dataclasses import dataclass

from healthcare.accounts.models import CARE_ROLES, Membership
from healthcare.delivery.models import Target
from healthcare.home.models import Home, Room, Unit
from healthcare.residents.models import Consent, Resident
from healthcare.sensors.queries import any_is_paired


@dataclass(frozen=True)
class Progress:
    named: bool
    units: bool
    rooms: bool
    residents: bool
    consent: bool
    sensors: bool
    staff: bool
    retention: bool
    test_alert: bool


def progress_of(home: Home) -> Progress:
    return Progress(
        named=bool(home.name),
        units=Unit.objects.exists(),
        rooms=Room.objects.exists(),
        residents=Resident.objects.exists(),
        consent=Consent.objects.exists(),
        sensors=any_is_paired(),
        staff=Membership.objects.filter(role__in=CARE_ROLES, user__is_active=True).exists(),
        retention=home.retention_chosen or bool(home.detail_days),
        test_alert=Target.objects.proven().exists(),
    )
