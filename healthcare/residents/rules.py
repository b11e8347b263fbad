"""Whether a moment may be observed."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import groupby, pairwise

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

PAUSE_LASTS = timedelta(minutes=30)
REVIEW_NOTICE = timedelta(days=14)
_DAY = timedelta(days=1)


class Refusal(TextChoices):
    NO_RESIDENT = "no_resident", _("Nobody stays here")
    NO_CONSENT = "no_consent", _("No consent is recorded")
    NOT_FOR_THEMSELVES = "not_for_themselves", _("Chose not to be monitored")
    NO_ROOM_MATE_CONSENT = "no_room_mate_consent", _("A room-mate has not agreed")
    RESTORED = "restored", _("Off since a restore: an administrator must review consents")
    AWAY = "away", _("Away")
    NOT_THE_RESIDENT = "not_the_resident", _("Struck out: not the resident")
    PAUSED = "paused", _("Paused")
    QUIET_HOURS = "quiet_hours", _("Quiet hours")
    ROOM_MATE_PAUSED = "room_mate_paused", _("Paused for a room-mate")


NOT_AGREED = (
    Refusal.NO_RESIDENT,
    Refusal.NO_CONSENT,
    Refusal.NOT_FOR_THEMSELVES,
    Refusal.NO_ROOM_MATE_CONSENT,
    Refusal.RESTORED,
)
"""With these an agent gets no permission at all, and erases what it still holds. The others are pauses in one."""

FOR_THE_WHOLE_ROOM = (Refusal.PAUSED, Refusal.QUIET_HOURS)
"""These are for privacy, and the sensor at the next bed may see as much as one's own."""


@dataclass(frozen=True)
class Span:
    """Time that may not be observed, up to but not including `end`."""

    start: datetime
    end: datetime
    why: Refusal


@dataclass(frozen=True)
class Occupant:
    """Someone who stays in a room. A withdrawn consent counts as none, even for moments before the withdrawal."""

    resident_id: int
    consented_at: datetime | None
    for_room_mates_only: bool = False
    excluded: Sequence[Span] = ()
    held: bool = False

    def agrees_at(self, moment: datetime) -> bool:
        return self.consented_at is not None and self.consented_at <= moment

    def exclusions_at(self, moment: datetime) -> list[Refusal]:
        return [span.why for span in self.excluded if span.start <= moment < span.end]


def refusal(resident: Occupant, room: Collection[Occupant], moment: datetime) -> Refusal | None:
    """Why this resident may not be observed at this moment, or None if they may. Nothing else decides that."""
    if not resident.agrees_at(moment):
        return Refusal.NO_CONSENT
    if resident.for_room_mates_only:
        return Refusal.NOT_FOR_THEMSELVES
    if not all(occupant.agrees_at(moment) for occupant in room):
        return Refusal.NO_ROOM_MATE_CONSENT
    if any(occupant.held for occupant in room):
        return Refusal.RESTORED
    if own := resident.exclusions_at(moment):
        return own[0]
    if any(why in FOR_THE_WHOLE_ROOM for occupant in room for why in occupant.exclusions_at(moment)):
        return Refusal.ROOM_MATE_PAUSED
    return None


def refused_spans(resident: Occupant, room: Collection[Occupant], start: datetime, end: datetime) -> list[Span]:
    """`refusal` over a stretch of time, asked at each moment at which its answer can change."""
    changes = {edge for occupant in room for span in occupant.excluded for edge in (span.start, span.end)}
    changes |= {occupant.consented_at for occupant in room if occupant.consented_at}
    edges = sorted({start, end} | {each for each in changes if start < each < end})
    spans = []
    for why, alike in groupby(pairwise(edges), key=lambda piece: refusal(resident, room, piece[0])):
        if why:
            pieces = list(alike)
            spans.append(Span(pieces[0][0], pieces[-1][1], why))
    return spans


@dataclass(frozen=True)
class Weekly:
    """Quiet hours by the clock on the wall. An end that is not after the start is on the next day."""

    weekdays: Collection[int]
    """The days on which they start. Monday is 0."""
    from_time: time
    to_time: time

    def spans(self, start: datetime, end: datetime, zone: tzinfo) -> Iterator[Span]:
        """Where the clocks change and a time could mean two moments, the quiet is the longer."""
        day, until = start.astimezone(zone).date() - _DAY, end.astimezone(zone).date()
        while day <= until:
            last_day = day if self.to_time > self.from_time else day + _DAY
            first = max(start, min(_meanings(day, self.from_time, zone)))
            last = min(end, max(_meanings(last_day, self.to_time, zone)))
            if day.weekday() in self.weekdays and first < last:
                yield Span(first, last, Refusal.QUIET_HOURS)
            day += _DAY


@lru_cache(maxsize=2048)  # Most residents share their quiet hours, and a year's chart asks for every day.
def _meanings(day: date, clock: time, zone: tzinfo) -> tuple[datetime, ...]:
    return tuple(datetime.combine(day, clock.replace(fold=fold), zone).astimezone(UTC) for fold in (0, 1))
