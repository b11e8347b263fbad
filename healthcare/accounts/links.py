"""One-time links on which someone chooses a password: the first administrator, an invitation, a reset."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts import rules, second_factor, tokens
from healthcare.accounts.models import Link, User
from healthcare.audit import services as audit
from healthcare.audit.models import Action


@transaction.atomic
def issue(user: User | None, *, by: User | None = None) -> str:
    """The token of a link that replaces any earlier one. Without a user, it makes the first administrator."""
    Link.objects.filter(user=user).delete()
    if user:
        audit.record(by, Action.ISSUED_LINK, detail=user.username)
    return _create(user, rules.INVITATION_LASTS)


@transaction.atomic
def issue_reset(user: User) -> str | None:
    """Anyone can ask for this, so it replaces no link, and gives None when asked again soon."""
    if user.links.filter(issued_at__gt=timezone.now() - rules.ONE_RESET_MAIL_IN).exists():
        return None
    return _create(user, rules.RESET_LASTS)


def find(token: str) -> Link | None:
    usable = Q(user__is_active=True) if User.objects.exists() else Q(user=None)
    return Link.objects.filter(usable, token_hash=tokens.hash_of(token), expires_at__gt=timezone.now()).first()


def find_again(link_id: int) -> Link | None:
    """For someone who has shown its token."""
    return Link.objects.filter(pk=link_id, user__is_active=True, expires_at__gt=timezone.now()).first()


def may_connect(link: Link) -> bool:
    """Not for someone with an app: whoever got their link could bring a second factor of their own in its place."""
    return link.user is not None and second_factor.app_of(link.user) is None


def use_up(link: Link) -> None:
    """Of two people who follow a link at once, one gets through."""
    deleted, _rows = Link.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise ValidationError(_("This link has already been used."))


def _create(user: User | None, lasts: timedelta) -> str:
    token, now = tokens.new_token(), timezone.now()
    Link.objects.filter(expires_at__lte=now).delete()
    Link.objects.create(user=user, token_hash=tokens.hash_of(token), issued_at=now, expires_at=now + lasts)
    return token
