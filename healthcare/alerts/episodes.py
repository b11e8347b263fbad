"""Keeps the stored episodes equal to what the rule finds in the observations, however late those arrive."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from datetime import datetime
from itertools import starmap

from django.db.models import Case, QuerySet, When

from healthcare.alerts.bar import said_about
from healthcare.alerts.evidence import GRIMACES_OVER, Judged, Readings
from healthcare.alerts.models import Episode
from healthcare.alerts.replay import FoundEpisode, find_episodes
from healthcare.alerts.rules import RULE, RULES
from healthcare.home.queries import among
from healthcare.timeline.models import Observation
from healthcare.timeline.rules import SLOT
from recognition.reading import PAIN, Status

REACH = GRIMACES_OVER + RULE.ends_unseen_after
"""An observation that is further than this from an episode cannot become part of it."""


def recount(resident_id: int, first: datetime, last: datetime) -> bool:
    """After the observations from `first` to `last` changed, under the resident's lock. True if an episode is near.

    What came before is carried on and not read again, so a clip costs no more in an episode that has lasted for days.
    """
    start, end = first - REACH, last + REACH
    while True:
        stored = sorted(overlapping([resident_id], start - GRIMACES_OVER, end), key=lambda each: each.ends_at)
        found = list(_found(resident_id, start, end, stored))
        needed = max((each.ends_at + REACH for each in (*stored, *found)), default=end)
        if needed <= end:
            break
        end = needed + (needed - first)  # Doubling keeps a long episode to a few rounds.
    kept = {_content(each) for each in stored} & {_content(each) for each in found}
    if outdated := [each.pk for each in stored if _content(each) not in kept]:
        Episode.at_every_sensitivity.filter(pk__in=outdated).delete()
    Episode.at_every_sensitivity.bulk_create(each for each in found if _content(each) not in kept)
    return bool(found)


def strike_out(resident_id: int, start: datetime, end: datetime) -> None:
    """After a span's observations are deleted. Where the detail around it is no longer kept, its neighbours stay."""
    if readable([resident_id], start - REACH, end + REACH).exists():
        recount(resident_id, start, end)
    else:
        Episode.at_every_sensitivity.filter(resident=resident_id, ends_at__gte=start, starts_at__lt=end).delete()


def overlapping(resident_ids: Collection[int], start: datetime, end: datetime) -> QuerySet[Episode]:
    return Episode.at_every_sensitivity.filter(resident__in=among(resident_ids), ends_at__gte=start, starts_at__lte=end)


def readable(resident_ids: Collection[int], after: datetime, until: datetime) -> QuerySet[Observation]:
    """What the rule counts: faces that were read against a resting face."""
    in_span = Observation.objects.filter(resident__in=among(resident_ids), slot__gt=after, slot__lte=until)
    return in_span.filter(status=Status.READ, calibrated=True)


def readings_of(resident_id: int, after: datetime, until: datetime) -> Readings:
    pain = Case(When(negative=True, expression=PAIN, distress__isnull=False, then="distress"), default=0.0)
    rows = readable([resident_id], after, until).order_by("slot").values_list("slot", "negative", "evidence", pain)
    return Readings(starmap(Judged, rows))


def _found(resident_id: int, start: datetime, end: datetime, stored: Collection[Episode]) -> Iterator[Episode]:
    readings = readings_of(resident_id, start - GRIMACES_OVER, end)
    if not stored and sum(readings.is_negative) < min(rule.grimaces for rule in RULES.values()):
        return  # A stray frown, as most are, costs no further query.
    said = said_about(resident_id, start, end)
    for sensitivity, rule in RULES.items():
        own = [each for each in stored if each.sensitivity == sensitivity]
        settled = {each.starts_at: _due_before(each, start) for each in own}
        begun = [FoundEpisode(each.starts_at, each.ends_at) for each in own if settled[each.starts_at]]
        for found in find_episodes(readings, rule, said, since=start, begun=begun):
            yield Episode(
                resident_id=resident_id,
                sensitivity=sensitivity,
                starts_at=found.starts_at,
                ends_at=found.ends_at,
                sustained_slots=settled.get(found.starts_at, []) + found.sustained_slots,
            )


def _due_before(episode: Episode, moment: datetime) -> list[int]:
    slots: list[int] = episode.sustained_slots
    return slots[: bisect_left(slots, (moment - episode.starts_at) / SLOT)]


def _content(episode: Episode) -> tuple[object, ...]:
    return episode.sensitivity, episode.starts_at, episode.ends_at, *episode.sustained_slots
