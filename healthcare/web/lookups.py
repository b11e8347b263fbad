"""The resident that an address names, if the user has the role for it in that resident's unit."""

from django.shortcuts import get_object_or_404

from healthcare.accounts.models import Role
from healthcare.residents.models import Stay
from healthcare.residents.queries import stays_known_to
from healthcare.web.access import StaffRequest

CONSENT_ROLES = (Role.CLINICIAN, Role.ADMINISTRATOR)
"""Who may record a consent, quiet hours and conditions. Anyone may stop capture."""


def latest_stay(request: StaffRequest, resident_id: int, *roles: Role) -> Stay:
    return get_object_or_404(stays_known_to(request.user, *roles), resident=resident_id)


def current_stay(request: StaffRequest, resident_id: int, *roles: Role) -> Stay:
    return get_object_or_404(stays_known_to(request.user, *roles), resident=resident_id, ends_at=None)
