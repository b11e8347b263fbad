"""Setting targets, and proving that they reach a phone."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.delivery import channels, outbox
from healthcare.delivery.models import Channel, Delivery, Target
from healthcare.delivery.sending import TEST_LASTS

MOST_TARGETS = 1000
_CHOSEN = ["name", "user", "level", "unit", "faults"]


@transaction.atomic
def save(target: Target, *, address: str = "", by: User | None = None) -> Target:
    """Without an address, the target keeps the one it has. A new address has to be proven again."""
    if not (target.user or target.level or target.faults):
        raise ValidationError(_("It would be sent nothing. Choose alerts, faults or both."))
    if target.pk is None:
        check_there_is_room()
    if target.pk and not address:
        target.save(update_fields=_CHOSEN)
        audit.record(by, Action.SET_TARGET, detail=audit.numbered(target))
        return target
    try:
        channels.check(target.channel, address)
    except ValidationError as error:
        raise ValidationError({"address": error}) from None
    target.address, target.answered_at, target.failing_since, target.error = address, None, None, ""
    if target.channel == Channel.WEBHOOK and not target.signing_key:
        target.signing_key = channels.new_signing_key()
    target.save()
    audit.record(by, Action.SET_TARGET, detail=f"{audit.numbered(target)}, {target.channel}")
    target.deliveries.filter(kind=Delivery.Kind.TEST).delete()
    return target


def check_there_is_room() -> None:
    if Target.objects.count() >= MOST_TARGETS:
        raise ValidationError(_("A home has at most %(most)d phones. Remove one first.") % {"most": MOST_TARGETS})


@transaction.atomic
def set_faults(target: Target, faults: bool, *, by: User | None = None) -> None:
    """All that an administrator chooses for a phone that a caregiver subscribed."""
    Target.objects.filter(pk=target.pk).update(faults=faults)
    audit.record(by, Action.SET_TARGET, detail=audit.numbered(target))


@transaction.atomic
def remove(target: Target, *, by: User | None = None) -> None:
    Target.objects.select_for_update().filter(pk=target.pk).first()  # In the order in which a sender locks.
    target.deliveries.waiting().update(due_at=None)
    audit.record(by, Action.REMOVED_TARGET, detail=audit.numbered(target))
    target.delete()


@transaction.atomic
def send_test(target: Target) -> None:
    """By the path that an alert takes, so that it tests the worker too."""
    target.deliveries.waiting().filter(kind=Delivery.Kind.TEST).update(due_at=None)
    outbox.write([target], Delivery.Kind.TEST)


def latest_test(target: Target) -> Delivery | None:
    return target.deliveries.filter(kind=Delivery.Kind.TEST).order_by("pk").last()


def tested_by(key: str) -> Target | None:
    """The key is only in the message, so whoever has it got that message."""
    try:
        tests = Delivery.objects.filter(kind=Delivery.Kind.TEST, key=UUID(key))
    except ValueError:
        return None
    return Target.objects.filter(deliveries__in=tests.filter(created_at__gt=timezone.now() - TEST_LASTS)).first()


@transaction.atomic
def answer_test(target: Target, *, by: User | None = None) -> None:
    Target.objects.filter(pk=target.pk).update(answered_at=timezone.now())
    audit.record(by, Action.ANSWERED_TEST, detail=audit.numbered(target))
