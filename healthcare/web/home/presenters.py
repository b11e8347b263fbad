"""The steps from an empty installation to a working one. Each is ticked by the facts, never by hand."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from healthcare.accounts.models import CARE_ROLES, Membership
from healthcare.delivery.models import Target
from healthcare.home.models import Home, Room, Unit
from healthcare.residents.models import Consent, Resident
from healthcare.sensors.models import Sensor


@dataclass(frozen=True)
class Step:
    title: str
    what: str
    route: str
    is_done: bool


def checklist(home: Home) -> list[Step]:
    has_carers = Membership.objects.filter(role__in=CARE_ROLES, user__is_active=True).exists()
    keeps = home.retention_chosen or bool(home.detail_days)
    calls = Target.objects.proven().exists()
    return [
        Step(_("Home and time zone"), _("Every time that Mien shows is local."), "home", bool(home.name)),
        Step(_("Units"), _("Floors or wings. Staff see only their own."), "building", Unit.objects.exists()),
        Step(_("Rooms"), _("Each with a bed and a chair for every resident."), "building", Room.objects.exists()),
        Step(_("Residents"), _("One by one, or from a spreadsheet."), "residents", Resident.objects.exists()),
        Step(_("Consent"), _("Nothing is captured until it is recorded."), "residents", Consent.objects.exists()),
        Step(_("Sensors"), _("One for each chair or bed that is watched."), "sensors", Sensor.objects.exists()),
        Step(_("Staff"), _("Invite the caregivers and clinicians."), "staff", has_carers),
        Step(_("How long records are kept"), _("Until you choose, nothing is deleted."), "retention", keeps),
        Step(_("A test alert"), _("Add a phone, send it a test, and answer that on the phone."), "targets", calls),
    ]


def next_step(steps: list[Step]) -> Step | None:
    return next((step for step in steps if not step.is_done), None)
