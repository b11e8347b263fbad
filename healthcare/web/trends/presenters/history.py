"""A stretch of one resident's history. Its charts, sentences and tables all show these same periods."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import groupby

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from healthcare.home.formats import format_date, short_days
from healthcare.residents.consent import exclusions_of
from healthcare.residents.rules import Span
from healthcare.timeline.ranges import Period, Range, Step
from healthcare.timeline.series import Share, distress_shares
from healthcare.timeline.usual import MONTH
from healthcare.web.trends.presenters import coverage
from healthcare.web.trends.presenters.marks import Mark, marks_on

MANY_PERIODS = 120
"""With more, a bar is about a pixel wide on a phone, and has no room for a gap beside it."""


class View(TextChoices):
    DAY = "day", _("Day")
    WEEK = "week", _("Week")
    MONTH = "month", _("Month")
    YEAR = "year", _("Year")

    @property
    def length(self) -> timedelta:
        return timedelta(days={View.DAY: 1, View.WEEK: 7, View.MONTH: MONTH.days, View.YEAR: 365}[self])

    def first_day(self, last: date) -> date:
        return last - self.length + timedelta(days=1)


@dataclass(frozen=True, eq=False)
class PeriodGroup:
    """A run of a history's periods."""

    indexes: Sequence[int]
    start: datetime
    last_day: date
    label: str
    query: str
    """That of the page which shows it closer, if there is one."""
    period: Period


@dataclass(frozen=True)
class History:
    range: Range
    marks: list[Mark]
    left_out: list[Span]
    """The gaps that were meant, in order."""

    @classmethod
    def of(cls, resident_id: int, periods: Range, now: datetime) -> "History":
        spans = exclusions_of([resident_id], periods.total.starts_at, periods.total.ends_at)[resident_id]
        begun = sorted((span for span in spans if span.start <= now), key=lambda span: span.start)
        return cls(periods, marks_on(resident_id, periods), begun)

    @property
    def is_one_day(self) -> bool:
        return self.range.step is Step.QUARTER_HOUR

    @cached_property
    def starts(self) -> list[datetime]:
        """Of each period, in local time."""
        return [period.starts_at.astimezone(self.range.zone) for period in self.range.periods]

    @cached_property
    def labels(self) -> list[str]:
        if self.is_one_day:  # The hour that an autumn night repeats is told apart by its zone's name.
            return [f"{start:%H:%M %Z}" if start.fold else f"{start:%H:%M}" for start in self.starts]
        return short_days(self.starts)

    @cached_property
    def ticks(self) -> dict[int, str]:
        """Few enough for a phone, by period."""
        count = len(self.starts)
        if self.is_one_day:
            chosen = [index for index, start in enumerate(self.starts) if (start.hour % 6, start.minute) == (0, 0)]
        elif count > View.MONTH.length.days * 3:
            months = [index for index, start in enumerate(self.starts[: -count // 20]) if start.day == 1]
            chosen = months[:: len(months) // 5 + 1]
        else:
            every = 2 if count <= View.WEEK.length.days else 7 * round(count / 28 + 0.1)
            chosen = list(range(count - 1 - every // 3, -1, -every))
        return {index: self.labels[index] for index in chosen}

    @cached_property
    def rows(self) -> list[PeriodGroup]:
        """For tables: a day by the hour, and many days by the month. Time that has not passed has none."""
        periods, by_month = self.range.periods, len(self.starts) > MANY_PERIODS

        def together(index: int) -> object:
            start = self.starts[index]
            return (start.hour, start.fold) if self.is_one_day else start.month if by_month else index

        rows = []
        for _key, run in groupby(range(len(periods)), together):
            indexes = list(run)
            start, last_day = self.starts[indexes[0]], periods[indexes[-1]].date
            label = format_date(start, "M Y") if by_month else self.labels[indexes[0]]
            query = "" if self.is_one_day else f"?day={last_day}&view={View.MONTH if by_month else View.DAY}"
            rows.append(
                PeriodGroup(indexes, start, last_day, label, query, Period.joining([periods[i] for i in indexes]))
            )
        return [row for row in rows if row.period.elapsed]

    @cached_property
    def shares(self) -> dict[int, Share]:
        return distress_shares(self.range.periods)

    @cached_property
    def slots(self) -> list[dict[str, int]]:
        """Each period's slots, by whether the face was read, or else why not."""
        return coverage.slots_by_cause(self.range.periods, self.left_out)

    @cached_property
    def marks_by_period(self) -> dict[int, list[Mark]]:
        starts = [period.starts_at for period in self.range.periods]
        marks: dict[int, list[Mark]] = {}
        for mark in self.marks:
            marks.setdefault(bisect_right(starts, mark.at) - 1, []).append(mark)
        return marks

    @property
    def changes_of_method(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind == "method"]
