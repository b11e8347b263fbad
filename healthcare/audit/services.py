"""A service audits its own change, in the same transaction. A page audits what it shows, and failed sign-ins.

`by` is None for the command line and for Mien's own upkeep.
"""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Model
from django.utils import timezone

from healthcare.audit.models import Action, Entry

ONE_VIEW_LASTS = timedelta(minutes=5)


def numbered(*things: Model) -> str:
    """For a `detail`, as in "sensor #7". Never give a name that staff typed: it may be a resident's."""
    return ", ".join(f"{thing._meta.model_name} #{thing.pk}" for thing in things)


def record(by: AbstractBaseUser | None, action: Action, resident_id: int | None = None, *, detail: str = "") -> None:
    record_each(by, action, [resident_id], detail=detail)


def record_each(
    by: AbstractBaseUser | None, action: Action, resident_ids: Iterable[int | None], *, detail: str = ""
) -> None:
    same = {"at": timezone.now(), "user": by, "action": action, "detail": detail}
    Entry.objects.bulk_create([Entry(resident_id=resident_id, **same) for resident_id in resident_ids])


def record_erasure(by: AbstractBaseUser | None, resident_id: int, unit_id: int | None) -> None:
    """With the unit that held the record, so that its administrators can still read about it."""
    Entry.objects.create(
        at=timezone.now(), user_id=by.pk if by else None, action=Action.ERASED, resident_id=resident_id, unit_id=unit_id
    )


def record_view(by: AbstractBaseUser, action: Action, resident_id: int | None = None) -> None:
    record_views(by, action, [resident_id])


def record_views(by: AbstractBaseUser, action: Action, resident_ids: Iterable[int | None], *, detail: str = "") -> None:
    """Paging to and fro for a few minutes counts as one view."""
    recent = Entry.objects.filter(user=by.pk, at__gt=timezone.now() - ONE_VIEW_LASTS, action=action, detail=detail)
    seen = set(recent.values_list("resident_id", flat=True))
    record_each(by, action, [each for each in resident_ids if each not in seen], detail=detail)


def record_unit_views(by: AbstractBaseUser, action: Action, since: Mapping[int, datetime]) -> None:
    """One entry for each of these unit ids, unless the person has had one since the time beside it."""
    now = timezone.now()
    recent = Entry.objects.filter(user=by.pk, at__gte=min(since.values(), default=now), action=action)
    latest = dict(recent.order_by("at").values_list("unit_id", "at"))
    due = [unit_id for unit_id, start in since.items() if unit_id not in latest or latest[unit_id] < start]
    Entry.objects.bulk_create([Entry(at=now, user_id=by.pk, action=action, unit_id=unit_id) for unit_id in due])
