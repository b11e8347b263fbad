"""How long sign-ins and links last, and who needs a second factor."""

from collections.abc import Set
from datetime import datetime, timedelta

from healthcare.accounts.models import Role

SHIFT = timedelta(hours=12)
IDLE_AFTER = timedelta(minutes=30)
INVITATION_LASTS = timedelta(days=3)
RESET_LASTS = timedelta(hours=1)
ONE_RESET_MAIL_IN = timedelta(minutes=10)

_POWERFUL = {Role.CLINICIAN, Role.ADMINISTRATOR}


def needs_second_factor(roles: Set[str], *, simulated: bool) -> bool:
    return not simulated and not roles.isdisjoint(_POWERFUL)


def sign_in_ends(roles: Set[str], *, began: datetime, last_active: datetime) -> datetime:
    """A caregiver's ward must stay up untouched for a shift. Whoever can export or administer is signed out sooner."""
    if roles.isdisjoint(_POWERFUL):
        return began + SHIFT
    return min(began + SHIFT, last_active + IDLE_AFTER)
