"""Whose account at the home's provider is whose. Only the provider's subject says so, never a name or an address."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import Identity, User
from healthcare.audit import services as audit
from healthcare.audit.models import Action


def of(user: User) -> Identity | None:
    return Identity.objects.filter(user=user, issuer=settings.OIDC_ISSUER).first() if settings.OIDC_ISSUER else None


def find(subject: str) -> Identity | None:
    known = Identity.objects.filter(issuer=settings.OIDC_ISSUER, subject=subject, user__is_active=True)
    return known.select_related("user").first()


@transaction.atomic
def connect(user: User, subject: str, label: str) -> Identity:
    """It replaces any earlier one."""
    Identity.objects.filter(user=user).delete()
    try:
        identity = Identity.objects.create(
            user=user, issuer=settings.OIDC_ISSUER, subject=subject, label=label, connected_at=timezone.now()
        )
    except IntegrityError:
        taken = _("%(account)s is already connected to someone else in Mien.")
        raise ValidationError(taken % {"account": label}) from None
    audit.record(user, Action.CONNECTED_ACCOUNT, detail=label)
    return identity


@transaction.atomic
def disconnect(user: User, *, by: User | None) -> None:
    deleted, _rows = Identity.objects.filter(user=user).delete()
    if deleted:
        audit.record(by, Action.DISCONNECTED_ACCOUNT, detail=user.username)
