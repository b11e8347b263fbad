"""How long sign-ins and links last, and who needs a second factor."""

from collections.abc import Set
from datetime import datetime, timedelta

from healthcare.accounts.models import Role

SHIFT = timedelta(hours=12)
IDLE_AFTER = timedelta(minutes=30)
INVITATION_LASTS = timedelta(days=3)
RESET_LASTS = timedelta(hours=1)
ONE_RESET_MAIL_IN = timedelta(minutes=10)
VISIT_TO_PROVIDER_LASTS = timedelta(minutes=10)
ROUNDING_S = 5

_POWERFUL = {Role.CLINICIAN, Role.ADMINISTRATOR}


def needs_second_factor(roles: Set[str], *, simulated: bool) -> bool:
    return not simulated and not roles.isdisjoint(_POWERFUL)


def proved_during_visit(*, auth_time: float | None, issued_at: float, visit_s: float) -> bool:
    """Whether the provider checked the person after Mien sent them there. Both times are by its clock, not ours."""
    return auth_time is not None and issued_at - auth_time <= visit_s + ROUNDING_S


def sign_in_ends(roles: Set[str], *, began: datetime, last_active: datetime) -> datetime:
    """A caregiver's ward must stay up untouched for a shift. Whoever can export or administer is signed out sooner."""
    if roles.isdisjoint(_POWERFUL):
        return began + SHIFT
    return min(began + SHIFT, last_active + IDLE_AFTER)
