"""The stretches of time that the report can cover."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from healthcare.care.models import Pilot
from healthcare.home.formats import format_date
from healthcare.timeline.rules import day_bounds

WEEKS, USUAL_SPAN = (1, 4, 12), "4-weeks"


@dataclass(frozen=True)
class Span:
    key: str
    label: str
    start: datetime
    end: datetime
    now: datetime
    pilot: Pilot | None = None

    @property
    def is_running(self) -> bool:
        return self.pilot is not None and self.pilot.ends_at > self.now

    @property
    def in_words(self) -> str:
        last = max(self.start, self.end - timedelta(microseconds=1))
        return _("%(first)s to %(last)s") % {"first": _day(self.start), "last": _day(last)}


def spans_at(now: datetime) -> list[Span]:
    """Pilots, the latest first, and then the last few weeks."""
    spans = [
        Span(
            f"pilot-{pilot.pk}",
            _("Pilot of %(day)s") % {"day": _day(pilot.starts_at)},
            *pilot.within(pilot.starts_at, now),
            now,
            pilot,
        )
        for pilot in Pilot.objects.order_by("-starts_at", "-pk")
    ]
    for weeks in WEEKS:
        first_day = timezone.localdate(now) - timedelta(weeks=weeks, days=-1)
        label = ngettext("%(count)d week", "%(count)d weeks", weeks) % {"count": weeks}
        spans.append(Span(f"{weeks}-weeks", label, day_bounds(first_day, timezone.get_current_timezone())[0], now, now))
    return spans


def chosen_span(spans: Sequence[Span], key: str | None) -> Span:
    by_key = {span.key: span for span in spans}
    return by_key.get(key or "") or (spans[0] if spans[0].pilot else by_key[USUAL_SPAN])


def _day(moment: datetime) -> str:
    return format_date(timezone.localtime(moment), "j M Y")
