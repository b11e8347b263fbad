"""Tokens with which a clinician's programs read history. Revoking one deletes it."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import PersonalToken, User
from healthcare.accounts.tokens import hash_of, new_token
from healthcare.audit import services as audit
from healthcare.audit.models import Action

MOST_FOR_ONE_PERSON = 20
_USE_IS_NOTED_EVERY = timedelta(minutes=1)


def of(user: User) -> QuerySet[PersonalToken]:
    return user.personal_tokens.filter(expires_at__gt=timezone.now()).order_by("pk")


@transaction.atomic
def make(user: User, name: str, *, lasts: timedelta) -> tuple[PersonalToken, str]:
    """Also returns the secret, which nothing can recover later."""
    now = timezone.now()
    user.personal_tokens.filter(expires_at__lte=now).delete()
    if user.personal_tokens.count() >= MOST_FOR_ONE_PERSON:
        raise ValidationError(_("You have %(most)d tokens already. Revoke one first.") % {"most": MOST_FOR_ONE_PERSON})
    secret = new_token()
    token = user.personal_tokens.create(name=name, token_hash=hash_of(secret), expires_at=now + lasts)
    audit.record(user, Action.MADE_TOKEN, detail=f"#{token.pk}")
    return token, secret


@transaction.atomic
def revoke(token: PersonalToken) -> None:
    audit.record(token.user, Action.REVOKED_TOKEN, detail=f"#{token.pk}")
    token.delete()


def use(secret: str) -> PersonalToken | None:
    """The token with this secret, unless it has expired or its owner has left."""
    now = timezone.now()
    found = PersonalToken.objects.filter(token_hash=hash_of(secret), expires_at__gt=now, user__is_active=True)
    token = found.select_related("user").first()
    if token and (token.used_at is None or now - token.used_at >= _USE_IS_NOTED_EVERY):
        PersonalToken.objects.filter(pk=token.pk).update(used_at=now)
    return token
