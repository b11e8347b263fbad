"""Distress that staff found, for the handover and a resident's page."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from healthcare.care.checks import distress_between
from healthcare.care.findings import findings_between


class FoundLine(NamedTuple):
    at: datetime
    resident: str
    what: str
    by: str
    address: str


def found_between(resident_ids: Collection[int], start: datetime, end: datetime) -> list[FoundLine]:
    """Newest first."""
    lines = [
        FoundLine(
            each.at,
            each.resident.name,
            each.get_sign_display(),
            each.by.name,
            reverse("finding", args=[each.resident_id, each.pk]),
        )
        for each in findings_between(resident_ids, start, end)
    ]
    lines += [
        FoundLine(at, name, _("Looked distressed at a spot check"), by, reverse("resident", args=[resident_id]))
        for at, resident_id, name, by in distress_between(resident_ids, start, end).values_list(
            "answered_at", "resident", "resident__name", "by__name"
        )
        if at
    ]
    return sorted(lines, reverse=True)
