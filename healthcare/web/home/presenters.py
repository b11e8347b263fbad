"""The steps from an empty installation to a working one."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from healthcare.home.models import Home
from healthcare.workflows.set_up import progress_of


@dataclass(frozen=True)
class Step:
    title: str
    what: str
    route: str
    is_done: bool


def checklist(home: Home) -> list[Step]:
    done = progress_of(home)
    return [
        Step(_("Home, time zone and language"), _("Every time that Mien shows is local."), "home", done.named),
        Step(_("Units"), _("Floors or wings. Staff see only their own."), "building", done.units),
        Step(_("Rooms"), _("Each with a bed and a chair for every resident."), "building", done.rooms),
        Step(_("Residents"), _("One by one, or from a spreadsheet."), "residents", done.residents),
        Step(_("Consent"), _("Nothing is captured until it is recorded."), "residents", done.consent),
        Step(_("Sensors"), _("Register and pair one for each chair or bed that is watched."), "sensors", done.sensors),
        Step(_("Staff"), _("Invite the caregivers and clinicians."), "staff", done.staff),
        Step(_("How long records are kept"), _("Until you choose, nothing is deleted."), "retention", done.retention),
        Step(
            _("A test alert"),
            _("Add a phone, send it a test, and answer that on the phone."),
            "targets",
            done.test_alert,
        ),
    ]


def next_step(steps: list[Step]) -> Step | None:
    return next((step for step in steps if not step.is_done), None)
