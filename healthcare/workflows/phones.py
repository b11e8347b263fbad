"""What happens to a phone that Mien alerts, when the person who holds it changes."""

from django.db import transaction

from healthcare.accounts import services as accounts
from healthcare.accounts.models import Role, User
from healthcare.alerts.models import Duty
from healthcare.delivery import subscriptions, targets
from healthcare.delivery.models import Channel, Target


@transaction.atomic
def follow_sign_in(phone: Target, user: User, *, device: str) -> None:
    """Calls follow the caregiver who signed in last. Nobody else has calls, so nobody else takes them away.

    Whoever had the phone has left it. Without another, their duty ends, as it would have when they signed out.
    """
    if phone.user_id != user.pk and user.memberships.filter(role=Role.CAREGIVER).exists():
        subscriptions.hand_over(phone, user, device=device)
        Duty.objects.filter(user=phone.user_id, user__targets=None).delete()


@transaction.atomic
def deactivate(user: User, *, by: User | None = None) -> None:
    """Their subscriptions end too, so that none rings again if they return."""
    accounts.deactivate(user, by=by)
    for phone in user.targets.filter(channel=Channel.PUSH):
        targets.remove(phone, by=by)
