"""A service audits its own change, in the same transaction. A page audits what it shows, and failed sign-ins.

`by` is None for the command line and for Mien's own upkeep.
"""

from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.base_user import AbstractBaseUser
from django.utils import timezone

from healthcare.audit.models import Action, Entry

ONE_VIEW_LASTS = timedelta(minutes=5)


def record(by: AbstractBaseUser | None, action: Action, resident_id: int | None = None, *, detail: str = "") -> None:
    record_each(by, action, [resident_id], detail=detail)


def record_each(
    by: AbstractBaseUser | None, action: Action, resident_ids: Iterable[int | None], *, detail: str = ""
) -> None:
    same = {"at": timezone.now(), "user": by, "action": action, "detail": detail}
    Entry.objects.bulk_create(Entry(resident_id=resident_id, **same) for resident_id in resident_ids)


def record_view(by: AbstractBaseUser, action: Action, resident_id: int | None = None) -> None:
    record_views(by, action, [resident_id])


def record_views(by: AbstractBaseUser, action: Action, resident_ids: Iterable[int | None], *, detail: str = "") -> None:
    """Paging to and fro for a few minutes counts as one view."""
    recent = Entry.objects.filter(user=by.pk, at__gt=timezone.now() - ONE_VIEW_LASTS, action=action, detail=detail)
    seen = set(recent.values_list("resident_id", flat=True))
    record_each(by, action, [each for each in resident_ids if each not in seen], detail=detail)
