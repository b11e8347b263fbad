"""Logging a page that shows many residents at once. `workflows.audit_log` finds these entries for each of them."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.core.cache import cache
from django.utils import timezone

from healthcare.accounts.models import User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.residents.models import Stay

LEFT_OPEN_IS_LOGGED_EVERY = timedelta(hours=1)


def record_look(user: User, action: Action, stays: Sequence[Stay]) -> None:
    """By unit. Someone who has left is no longer found by their unit, so they get an entry of their own."""
    _record(user, action, _latest_arrivals(stays), audit.ONE_VIEW_LASTS)
    if left := [stay.resident_id for stay in stays if stay.ends_at]:
        audit.record_views(user, action, left)


def record_poll(user: User, action: Action, stays: Sequence[Stay]) -> None:
    """For a page that stays open. Between arrivals, it asks the database once in a few minutes."""
    arrivals = _latest_arrivals(stays)
    key = f"look:{user.pk}:{action}:{hash(frozenset(arrivals.items()))}"
    if cache.add(key, True, audit.ONE_VIEW_LASTS.total_seconds()):
        _record(user, action, arrivals, LEFT_OPEN_IS_LOGGED_EVERY)


def _record(user: User, action: Action, arrivals: dict[int, datetime], lasts: timedelta) -> None:
    """An earlier look stands for this one only if nobody has moved in since."""
    start = timezone.now() - lasts
    audit.record_unit_views(user, action, {unit_id: max(start, came) for unit_id, came in arrivals.items()})


def _latest_arrivals(stays: Sequence[Stay]) -> dict[int, datetime]:
    """By unit id."""
    present = sorted((stay.starts_at, stay.room.unit_id) for stay in stays if not stay.ends_at)
    return {unit_id: came for came, unit_id in present}
