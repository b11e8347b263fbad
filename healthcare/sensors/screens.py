"""Wall screens. Each is paired like a sensor, and may see the room numbers of its own units."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from healthcare.accounts import tokens
from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import units_of
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.models import Unit
from healthcare.sensors.models import SILENT_AFTER, Screen


def screens_managed_by(user: User) -> QuerySet[Screen]:
    """Only those that show no other unit: whoever can pair a screen can see what it shows."""
    beyond = Unit.objects.exclude(pk__in=units_of(user, Role.ADMINISTRATOR))
    return Screen.objects.exclude(units__in=beyond).prefetch_related("units").order_by(Lower("name"))


def screen_with_token(token: str) -> Screen | None:
    return Screen.objects.filter(token_hash=tokens.hash_of(token)).first()


@transaction.atomic
def save_screen(screen: Screen, units: Collection[Unit], *, by: User | None = None) -> Screen:
    """Of a screen that exists only the name is written, so that a pairing in the meantime stands."""
    screen.full_clean()
    if screen.pk:  # A new one shows nothing until it is given a pairing code, which is audited.
        audit.record(by, Action.CHANGED_SCREEN, detail=audit.numbered(screen))
    screen.save(update_fields=["name"] if screen.pk else None)
    screen.units.set(units)
    return screen


@transaction.atomic
def remove_screen(screen: Screen, *, by: User | None = None) -> None:
    audit.record(by, Action.REMOVED_SCREEN, detail=audit.numbered(screen))
    screen.delete()


def note_contact(screen: Screen) -> None:
    """Written only as often as it takes to tell a screen that is on from one that is off."""
    now = timezone.now()
    if not screen.is_in_contact(now + SILENT_AFTER / 2):
        Screen.objects.filter(pk=screen.pk).update(last_contact_at=now)
