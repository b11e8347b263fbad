from datetime import timedelta

from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.care import findings, pilots
from healthcare.care.models import Sign
from healthcare.care.sampling import Budget
from tests.healthcare.web.roles import CARE, CLINICIANS

ROUTES = {
    "found": (None, CARE),
    "finding": ("finding", CARE),
    "spot-check": ("spot check", {Role.CAREGIVER}),
    "pilot": (None, {"home"}),
    "pilot-end": (None, {"home"}),
    "pilot-report": (None, CLINICIANS),
    "pilot-pdf": (None, CLINICIANS),
    "pilot-table": (None, CLINICIANS),
}


def subjects(ward, ada):
    pilot = pilots.plan(Budget(4, 4), last_day=timezone.localdate() + timedelta(weeks=1), by=ward.administrator.user)
    check = pilot.checks.create(resident=ada.resident, unit=ward.unit, asked_at=timezone.now(), stands_for_hours=2)
    finding = findings.record(ada.resident, Sign.CRYING, by=ward.caregiver.user)
    return {"spot check": [check.pk], "finding": [ada.pk, finding.pk]}
