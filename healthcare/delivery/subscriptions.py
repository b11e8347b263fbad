"""Phones that Mien alerts by itself, through Web Push. Each is a target, which its browser knows by a token."""

from dataclasses import dataclass
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts import tokens
from healthcare.accounts.models import User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.delivery import targets, web_push
from healthcare.delivery.models import Channel, Delivery, PushKey, Target
from healthcare.delivery.problems import Problem
from healthcare.home.services import lock_home

MOST_OF_ONE_PERSON = 10
LONGEST_ADDRESS = 1000


@dataclass(frozen=True)
class Subscription:
    """As a browser gives it."""

    address: str
    public_key: str
    auth_secret: str


def key_for_browsers() -> str:
    return web_push.public_half(_signing_key())


def phone_with(token: str) -> Target | None:
    return Target.objects.filter(token_hash=tokens.hash_of(token)).first() if token else None


@transaction.atomic
def subscribe(subscription: Subscription, user: User, *, device: str, token: str = "") -> str:
    """Have this phone alert the user, and send it a test. Gives its new token. One that Mien knows is renewed."""
    _check(subscription)
    lock_home()
    is_this_phone = Q(token_hash=tokens.hash_of(token)) | Q(channel=Channel.PUSH, address=subscription.address)
    known = Target.objects.select_for_update(no_key=True).filter(is_this_phone)
    phone, *doubles = list(known) or [Target(channel=Channel.PUSH)]
    for double in doubles:
        targets.remove(double, by=user)
    if phone.pk is None:
        _check_there_is_room(user)
    token = tokens.new_token()
    phone.user, phone.name, phone.token_hash = user, _name(user, device), tokens.hash_of(token)
    phone.address, phone.signing_key = subscription.address, _signing_key()
    phone.public_key, phone.auth_secret = subscription.public_key, subscription.auth_secret
    phone.answered_at, phone.failing_since, phone.error, phone.confirm_by = None, None, "", None
    phone.save()
    audit.record(user, Action.SET_TARGET, detail=f"{audit.numbered(phone)}, {phone.channel}")
    phone.deliveries.filter(kind=Delivery.Kind.TEST).delete()
    targets.send_test(phone)
    return token


@transaction.atomic
def hand_over(phone: Target, user: User, *, device: str) -> None:
    Target.objects.filter(pk=phone.pk).update(user=user, name=_name(user, device))
    audit.record(user, Action.SET_TARGET, detail=audit.numbered(phone))


def note_loss(phone: Target, problem: Problem) -> None:
    """What the phone's own browser found. Mien still sends to it, since a browser can be wrong about that."""
    since = Coalesce("failing_since", timezone.now())
    Target.objects.filter(pk=phone.pk).exclude(error=Problem.LAPSED).update(failing_since=since, error=problem)


@transaction.atomic
def confirm_receipt(key: str) -> None:
    """The key is only in the encrypted message, so whoever has it got that message. It counts once."""
    try:
        unconfirmed = Delivery.objects.filter(key=UUID(key), received_at=None)
    except ValueError:
        return
    phones = Target.objects.filter(channel=Channel.PUSH, pk__in=unconfirmed.values("target"))
    if phones.exclude(error=Problem.LAPSED).update(failing_since=None, error="", confirm_by=None):
        unconfirmed.update(received_at=timezone.now())


def note_the_unconfirmed() -> None:
    """A push service takes a message even if the phone is off, so only the phone can say that it arrived."""
    now = timezone.now()
    if (overdue := Target.objects.filter(confirm_by__lte=now, failing_since=None)).exists():
        overdue.update(failing_since=now, error=Problem.UNCONFIRMED)


def _signing_key() -> str:
    return PushKey.objects.get_or_create(pk=1, defaults={"key": web_push.new_signing_key()})[0].key


def _name(user: User, device: str) -> str:
    return f"{user.name[:80]} ({device})" if device else user.name[:80]


def _check(subscription: Subscription) -> None:
    if len(subscription.address) > LONGEST_ADDRESS or not web_push.service_of(subscription.address):
        raise ValidationError(
            _("Mien is not set up to use this browser's push service. Try another browser, or ask your administrator.")
        )
    if not web_push.can_encrypt_with(subscription.public_key, subscription.auth_secret):
        raise ValidationError(_("This browser gave keys that Mien cannot use. Update it, or try another browser."))


def _check_there_is_room(user: User) -> None:
    targets.check_there_is_room()
    if user.targets.filter(channel=Channel.PUSH).count() >= MOST_OF_ONE_PERSON:
        raise ValidationError(
            _("You can have at most %(most)d phones. Remove one first.") % {"most": MOST_OF_ONE_PERSON}
        )
