"""A resident's numbers for a range of local days. Screens, exports and the API all ask `summarise`, so they agree."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta, tzinfo
from enum import StrEnum
from functools import cached_property

from django.utils import timezone

from healthcare.home.queries import the_home
from healthcare.residents.models import Stay
from healthcare.residents.queries import resting_face_changes
from healthcare.timeline.models import BY_HOUR, Day, QuarterHour
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, Hours, Tally, day_bounds, quarter_hours_between

_TALLY = ("expressions", "provisional", "gaps", "read_by", "negative", "eyes_read", "eyes_closed")


class Step(StrEnum):
    QUARTER_HOUR = "quarter_hour"
    DAY = "day"


@dataclass(frozen=True, slots=True)
class Period:
    date: date
    """The local day in which it starts."""
    starts_at: datetime
    ends_at: datetime
    """Both in UTC, where a day's length is its true 23, 24 or 25 hours."""
    elapsed: timedelta
    """What coverage is a share of: the part that has passed, and in which the resident stayed in the home."""
    tally: Tally
    hours: Hours | None = None
    """Only for a day in which something was observed."""

    @classmethod
    def joining(cls, periods: Sequence["Period"]) -> "Period":
        elapsed = sum((period.elapsed for period in periods), timedelta())
        tally = Tally.total(period.tally for period in periods)
        return cls(periods[0].date, periods[0].starts_at, periods[-1].ends_at, elapsed, tally)

    @property
    def coverage(self) -> float:
        return self.tally.coverage(self.elapsed)

    @property
    def negative_share(self) -> float | None:
        """None where nothing was readable, which is not the same as calm."""
        return self.tally.negative_share if self.tally.readable else None


@dataclass(frozen=True)
class ModelChange:
    at: datetime
    """The start of the first period that this model read."""
    model: str


@dataclass(frozen=True)
class Range:
    zone: tzinfo
    step: Step
    periods: list[Period]
    """Every one, in order, with or without observations."""
    resting_face_changes: list[datetime]
    models_before: frozenset[str] = frozenset()
    """Those that read the last day before it, if that is known. Without them, its first period shows no change."""

    @cached_property
    def total(self) -> Period:
        return Period.joining(self.periods)

    def since(self, first: date) -> "Range":
        periods = [period for period in self.periods if period.date >= first]
        retaken = [at for at in self.resting_face_changes if at >= periods[0].starts_at]
        earlier = (each.tally.models for each in reversed(self.periods) if each.date < first and each.tally.models)
        return Range(self.zone, self.step, periods, retaken, frozenset(next(earlier, self.models_before)))

    @property
    def models(self) -> list[str]:
        """The versions that read it, in order of first use."""
        return list(self.total.tally.models)

    @cached_property
    def model_changes(self) -> list[ModelChange]:
        changes: list[ModelChange] = []
        before = set(self.models_before)
        for period in self.periods:
            if models := period.tally.models:
                before = before or {max(models, key=models.__getitem__)}
                changes += [ModelChange(period.starts_at, model) for model in models if model not in before]
                before = set(models)
        return changes

    @property
    def changes_of_method(self) -> list[datetime]:
        """Readings on either side of one cannot be compared."""
        return [*self.resting_face_changes, *(change.at for change in self.model_changes)]


def summarise(
    resident_id: int, first: date, last: date, step: Step = Step.DAY, *, now: datetime | None = None
) -> Range:
    """From the start of `first` to the end of `last`, in the home's time zone. The total is the same at either step.

    Memory grows with the periods, so ask for years of quarter-hours a month at a time.
    """
    if last < first:
        raise ValueError(f"The range ends on {last}, before it starts on {first}")
    zone, now = the_home().zone, now or timezone.now()
    days = [first + timedelta(days=index) for index in range((last - first).days + 1)]
    edges = [day_bounds(day, zone) for day in days]
    start, end = edges[0][0], edges[-1][1]
    stays = [
        stay.within(start, min(end, now)) for stay in Stay.objects.overlapping(start, end).filter(resident=resident_id)
    ]
    cut = _days if step is Step.DAY else _quarter_hours
    periods = [
        Period(day, starts_at, ends_at, _elapsed(starts_at, ends_at, stays, tally), tally, hours)
        for day, starts_at, ends_at, tally, hours in cut(resident_id, days, edges)
    ]
    return Range(zone, step, periods, [at for at in resting_face_changes(resident_id) if start <= at < end])


_Edges = Sequence[tuple[datetime, datetime]]
_Pieces = Iterator[tuple[date, datetime, datetime, Tally, Hours | None]]


def _days(resident_id: int, days: Sequence[date], edges: _Edges) -> _Pieces:
    rows = Day.objects.filter(resident=resident_id, date__range=(days[0], days[-1]))
    stored = {row[0]: row for row in rows.values_list("date", *BY_HOUR, *_TALLY)}
    for day, (start, end) in zip(days, edges, strict=True):
        row = stored.get(day)
        yield day, start, end, _tally(*row[5:]) if row else Tally(), Hours(*row[1:5]) if row else None


def _quarter_hours(resident_id: int, days: Sequence[date], edges: _Edges) -> _Pieces:
    rows = QuarterHour.objects.filter(resident=resident_id, starts_at__gte=edges[0][0], starts_at__lt=edges[-1][1])
    stored = {row[0]: row for row in rows.values_list("starts_at", *_TALLY)}
    for day, (start, end) in zip(days, edges, strict=True):
        for at in quarter_hours_between(start, end):
            yield day, at, at + QUARTER_HOUR, _tally(*stored[at][1:]) if at in stored else Tally(), None


def _tally(
    expressions: dict[str, int], provisional: int, gaps: dict[str, int], read_by: dict[str, int], *counts: int
) -> Tally:
    return Tally(Counter(expressions), provisional, Counter(gaps), Counter(read_by), *counts)


def _elapsed(start: datetime, end: datetime, stays: _Edges, tally: Tally) -> timedelta:
    """Never less than what was observed: the slot that holds now has not passed yet, but is counted."""
    stayed = sum(
        (min(end, left) - max(start, came) for came, left in stays if came < end and start < left), timedelta()
    )
    return max(stayed, tally.observed * SLOT)
