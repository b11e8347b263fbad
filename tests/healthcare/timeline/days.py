"""Invented days: as values for the pure rules, and as stored summaries for the pages."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from harness.simulated_changes import counted, tally_of
from healthcare.residents.models import Stay
from healthcare.timeline.ranges import Range, Step
from healthcare.timeline.summaries import add_quarter_hours
from tests.healthcare.story import ZONE

TODAY = date(2027, 1, 12)


def day_of(offset, shares, *, slots=360, model="m-1"):
    """`offset` days after the pivot. `shares` is the negative share of each hour that was read."""
    readable = [slots if hour in shares else 0 for hour in range(24)]
    return counted(offset, readable, [round(slots * shares.get(hour, 0)) for hour in range(24)], model)


def range_of(days, resting_face_changes=()):
    return Range(UTC, Step.DAY, list(days), list(resting_face_changes))


def has_lived(person, days_ago, share, *, hours=range(9, 20), model="m-1"):
    """The first quarter of each of those hours was read. `share` is a number, or a function of days ago and hour."""
    Stay.objects.filter(resident=person.pk).update(starts_at=datetime(2025, 1, 1, tzinfo=UTC))
    quarters = {}
    for ago in days_ago:
        for hour in hours:
            at = datetime.combine(TODAY - timedelta(days=ago), time(hour), ZoneInfo(ZONE)).astimezone(UTC)
            quarters[at] = tally_of(90, round(90 * (share(ago, hour) if callable(share) else share)), model)
    add_quarter_hours(person.pk, quarters)
