from django.utils import timezone

from healthcare.accounts.models import Role
from tests.healthcare.web.roles import CARE, CLINICIANS

ROUTES = {
    "home-sensitivity": (None, {"home"}),
    "bar-reset": ("resident", CLINICIANS),
    "sensitivity": ("resident", CLINICIANS),
    "change": ("change", CLINICIANS),
    "alert": ("alert", CARE),
    "alert-going": ("alert", CARE),
    "alert-not-going": ("alert", CARE),
    "alert-live": ("alert", CARE),
    "silence": ("resident", CARE),
    "silence-end": ("resident", CARE),
    "duty-begin": (None, {Role.CAREGIVER}),
    "duty-end": (None, {Role.CAREGIVER}),
}


def subjects(ward, ada):
    change = ada.resident.changes.create(noticed_on=timezone.localdate(), usual_share=0.04, recent_share=0.12)
    return {"change": [change.pk]}
