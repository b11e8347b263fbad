"""Who may open what, and something for each address to name.

Each feature's folder has a `routes.py`. Its `ROUTES` give, by name, what the address names and who may open it. Where
addresses name things of the feature's own, `subjects(ward, ada)` makes them and gives their ids.
"""

from importlib import import_module

from healthcare.accounts.models import Role
from healthcare.residents.models import QuietHours
from healthcare.web.urls import FEATURES
from healthcare.workflows.services import discharge
from tests.healthcare.api import routes as api

TABLES = [api, *(import_module(f"tests.healthcare.web.{feature}.routes") for feature in FEATURES)]
ROUTES = {name: rule for table in TABLES for name, rule in table.ROUTES.items()}


def arguments_by_subject(ward, ada):
    ada.has_shown("sad", minutes=5)
    gone = ward.admit("Gone")
    discharge(gone.resident, by=ward.administrator.user)
    ward.clinician.post("quiet-hours", ada.pk, weekdays=[0], from_time="07:00", to_time="08:00")
    arguments = {
        None: [],
        "token": ["mien_unknown"],
        "alert": [ada.open_alert().pk],
        "resident": [ada.pk],
        "discharged": [gone.pk],
        "quiet hours": [ada.pk, QuietHours.objects.get().pk],
        "person": [ward.hire("Gita", Role.CLINICIAN).user.pk],
        "unit": [ward.unit.pk],
        "room": [ada.chair.room_id],
        "sensor": [ada.agent.sensor.pk],
    }
    for table in TABLES:
        arguments |= table.subjects(ward, ada) if hasattr(table, "subjects") else {}
    return arguments
