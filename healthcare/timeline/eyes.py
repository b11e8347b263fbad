"""How much of the time the eyes were closed. Slots in which the model was in doubt count on neither side."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from healthcare.timeline.comparison import Comparison, Declined, compare
from healthcare.timeline.ranges import Period, Range
from healthcare.timeline.rules import DAYTIME, Hours, Tally


class EyeCount(NamedTuple):
    """In slots."""

    read: int
    closed: int


def count_in(periods: Iterable[Period]) -> EyeCount:
    """Of a whole day, only its daytime."""
    read = closed = 0
    for period in periods:
        if hours := period.hours:
            read += sum(hours.eyes_read[DAYTIME.start : DAYTIME.stop])
            closed += sum(hours.eyes_closed[DAYTIME.start : DAYTIME.stop])
        else:
            read += period.tally.eyes_read
            closed += period.tally.eyes_closed
    return EyeCount(read, closed)


def compare_around(days: Range, pivot: date) -> Comparison | Declined:
    """The before-and-after of distress, with its matching hours and its interval, applied to daytime's closed eyes."""
    return compare(replace(days, periods=[_as_if_distress(day) for day in days.periods if day.hours]), pivot)


def _as_if_distress(day: Period) -> Period:
    """The eyes that were read stand for the readable slots, and the closed ones for the negative."""
    hours = day.hours or Hours()
    read, closed = (
        [count if hour in DAYTIME else 0 for hour, count in enumerate(by_hour)]
        for by_hour in (hours.eyes_read, hours.eyes_closed)
    )
    tally = Tally(Counter(eyes=sum(read)), models=day.tally.models, negative=sum(closed))
    return replace(day, tally=tally, hours=Hours(read, closed))
