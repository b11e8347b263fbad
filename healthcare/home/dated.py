"""Facts that hold for a span of time: a stay, a placement, a consent."""

from datetime import datetime
from typing import ClassVar, Self, TypeVar

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.home.formats import format_date

DatedModel = TypeVar("DatedModel", bound="Dated")


class DatedQuerySet(models.QuerySet[DatedModel]):
    def current(self) -> Self:
        return self.filter(ends_at=None)

    def reaching_past(self, moment: datetime) -> Self:
        return self.filter(Q(ends_at=None) | Q(ends_at__gt=moment))

    def at(self, moment: datetime) -> Self:
        return self.reaching_past(moment).filter(starts_at__lte=moment)

    def overlapping(self, start: datetime, end: datetime) -> Self:
        return self.reaching_past(start).filter(starts_at__lt=end)


class Dated(models.Model):
    """Holds from `starts_at` up to but not including `ends_at`, which is empty while it lasts."""

    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True, blank=True)

    objects = DatedQuerySet.as_manager()

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.CheckConstraint(condition=Q(ends_at__gte=F("starts_at")), name="%(class)s_ends_after_it_starts"),
        ]

    def within(self, start: datetime, end: datetime) -> tuple[datetime, datetime]:
        return max(self.starts_at, start), min(self.ends_at or end, end)


def holds_at(moment: datetime, starts_at: datetime, ends_at: datetime | None) -> bool:
    return starts_at <= moment and (ends_at is None or moment < ends_at)


def since_or_now(since: datetime | None) -> datetime:
    """A change may be recorded late but never early, so a span without an end is one that holds now."""
    now = timezone.now()
    if since and since > now:
        raise ValidationError(_("That time is in the future. Record it once it has happened."))
    return since or now


def in_words(moment: datetime) -> str:
    """With its offset from UTC, if the clocks went back and that time came twice."""
    local = timezone.localtime(moment)
    came_twice = local.utcoffset() != local.replace(fold=1 - local.fold).utcoffset()
    return format_date(local, "j F Y, H:i") + (f" (UTC{local:%z})" if came_twice else "")


def in_numbers(start: datetime, end: datetime) -> str:
    """A span as the audit log keeps it, in no language. One of no length is not worth a mention."""
    edges = (timezone.localtime(each).isoformat(" ", "minutes") for each in (start, end))
    return " / ".join(edges) if start < end else ""
