"""Who is at work. Only they are called on their own phones, and an alert does not wait for anyone else."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from healthcare.accounts.models import Membership, Role, User
from healthcare.alerts.escalation import DUTY_LASTS, Post
from healthcare.alerts.models import Duty
from healthcare.audit import services as audit
from healthcare.audit.models import Action


@transaction.atomic
def begin(user: User) -> None:
    _begin(user)
    audit.record(user, Action.BEGAN_DUTY)


@transaction.atomic
def end(user: User) -> None:
    Duty.objects.filter(user=user).delete()
    audit.record(user, Action.ENDED_DUTY)


@transaction.atomic
def sign_in(user: User) -> None:
    """Once a sign-in is complete. It puts a caregiver on duty."""
    _begin(user)
    audit.record(user, Action.SIGNED_IN)


@transaction.atomic
def sign_out(user: User) -> datetime | None:
    """Their own phone still reaches someone who leaves a shared computer, so that duty goes on. Gives its end."""
    if not user.targets.exists():
        Duty.objects.filter(user=user).delete()
    audit.record(user, Action.SIGNED_OUT)
    return on_duty_until(user, timezone.now())


def on_duty_until(user: User, now: datetime) -> datetime | None:
    return Duty.objects.filter(user=user, ends_at__gt=now).values_list("ends_at", flat=True).first()


def posts(now: datetime) -> list[Post]:
    at_work = Membership.objects.filter(role=Role.CAREGIVER, user__is_active=True, user__duty__ends_at__gt=now)
    return [Post(*row) for row in at_work.values_list("user", "unit", "senior")]


def _begin(user: User) -> None:
    """A duty that is under way keeps its end: signing in to answer a call does not add a shift."""
    now = timezone.now()
    if user.memberships.filter(role=Role.CAREGIVER).exists() and not Duty.objects.filter(user=user, ends_at__gt=now):
        Duty.objects.update_or_create(user=user, defaults={"ends_at": now + DUTY_LASTS})
