"""What one shift tells the next, in a number of queries that does not grow with the residents."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from healthcare.alerts.models import Alert, Episode, Outcome, Silence
from healthcare.alerts.queries import episodes_between, silences_at, to_hand_over
from healthcare.residents.models import Stay
from healthcare.timeline.models import Note, NoteKind
from healthcare.timeline.notes import notes_between
from healthcare.timeline.rules import SLOT
from healthcare.timeline.words import duration
from healthcare.web.handover.presenters.time_seen import TimeSeen, times_seen
from healthcare.web.ward.presenters.tiles import Tile, tiles_for


@dataclass(frozen=True)
class ShiftEvent:
    """One of an episode, an alert and a note. A large home has hundreds, so their words are made here."""

    at: datetime
    when: str
    looked_distressed: str = ""
    raised_no_alert: bool = False
    alert: Alert | None = None
    closed: str = ""
    """When the alert was."""
    kind: str = ""
    """The alert's outcome, or the kind of note."""
    note: Note | None = None


class _Words:
    """The zone and the translations, looked up once."""

    def __init__(self) -> None:
        self._zone, self._weekdays = timezone.get_current_timezone(), [str(WEEKDAYS_ABBR[day]) for day in range(7)]
        self._until = _("Looked distressed until %(time)s.")
        self._lasted = _("Distress lasted about <b>%(span)s</b>.")
        self._seen = _("Seen for %(seen)s in all.")
        self.outcomes = {outcome: str(label) for outcome, label in Outcome.choices}
        self.kinds = {kind: str(label) for kind, label in NoteKind.choices}

    def clock(self, at: datetime | None) -> str:
        return f"{at.astimezone(self._zone):%H:%M}" if at else ""

    def lasted(self, distressed: timedelta, seen: str) -> SafeString:
        words = f"{self._lasted} {self._seen}" if seen else self._lasted
        return SafeString(words % {"span": escape(duration(distressed)), "seen": escape(seen)})

    def when(self, at: datetime) -> str:
        local = at.astimezone(self._zone)
        return f"{self._weekdays[local.weekday()]} {local:%H:%M}"

    def of(self, episode: Episode) -> str:
        return self._until % {"time": self.clock(episode.ends_at)}


@dataclass
class ResidentShift:
    stay: Stay
    tile: Tile | None
    """How they are now, unless they have left."""
    time_seen: TimeSeen | None
    silence: Silence | None
    words: _Words
    episodes: list[Episode] = field(default_factory=list)
    alerts: list[Alert] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    distressed: timedelta = timedelta()

    @property
    def how_long(self) -> SafeString:
        return self.words.lasted(self.distressed, self.time_seen.seen_for if self.time_seen else "")

    @property
    def had_a_hard_time(self) -> bool:
        return bool(self.episodes or self.alerts)

    @property
    def looks_distressed(self) -> bool:
        """Now, or when last in sight."""
        return bool(self.tile and self.tile.state.tone == "alarm")

    @cached_property
    def is_unknown(self) -> bool:
        """Too little was seen for silence to be good news."""
        return bool(
            self.tile and (not self.tile.can_raise_an_alert or not self.time_seen or self.time_seen.is_too_little)
        )

    @property
    def events(self) -> list[ShiftEvent]:
        words, when = self.words, self.words.when
        events = [
            *(ShiftEvent(e.starts_at, when(e.starts_at), words.of(e), not self._alerted_in(e)) for e in self.episodes),
            *(
                ShiftEvent(
                    alert.opened_at,
                    when(alert.opened_at),
                    alert=alert,
                    closed=words.clock(alert.closed_at),
                    kind=words.outcomes.get(alert.outcome, ""),
                )
                for alert in self.alerts
            ),
            *(ShiftEvent(note.at, when(note.at), note=note, kind=words.kinds[note.kind]) for note in self.notes),
        ]
        return sorted(events, key=lambda each: each.at)

    def _alerted_in(self, episode: Episode) -> bool:
        return any(
            alert.distressed_since <= episode.ends_at and (alert.closed_at or episode.ends_at) >= episode.starts_at
            for alert in self.alerts
        )


@dataclass(frozen=True)
class Handover:
    start: datetime
    end: datetime
    now: datetime
    entries: list[ResidentShift]
    open_alerts: list[Alert]
    """Now, whenever they opened."""

    @property
    def hard_time(self) -> list[ResidentShift]:
        return sorted((each for each in self.entries if each.had_a_hard_time), key=lambda each: -each.distressed)

    @cached_property
    def worth_a_look(self) -> list[ResidentShift]:
        alerted = {alert.resident_id for alert in self.open_alerts}
        return [each for each in self.entries if each.looks_distressed and each.stay.resident_id not in alerted]

    @property
    def expected_back(self) -> list[ResidentShift]:
        return [each for each in self.entries if each.tile and each.tile.consent_status.is_expected_back]

    @property
    def silenced(self) -> list[ResidentShift]:
        return [each for each in self.entries if each.silence]

    @property
    def unknown(self) -> list[ResidentShift]:
        return [each for each in self.entries if each.is_unknown]

    @cached_property
    def other_notes(self) -> list[ResidentShift]:
        return [each for each in self.entries if each.notes and not each.had_a_hard_time]

    @property
    def others(self) -> list[tuple[str, str, str]]:
        """Name, room and time seen. Most of a large home is here, so it is kept plain."""
        return [
            (each.stay.resident.name, each.stay.where, each.time_seen.seen_for)
            for each in self.entries
            if each.time_seen and not (each.had_a_hard_time or each.is_unknown or each.looks_distressed)
        ]


def handover_of(stays: Sequence[Stay], start: datetime, end: datetime, now: datetime) -> Handover:
    """`stays` are the latest of each resident, and may have ended. `start` is that of a quarter-hour."""
    current, ids = [stay for stay in stays if stay.ends_at is None], [stay.resident_id for stay in stays]
    tiles = {tile.stay.resident_id: tile for tile in tiles_for(current, now)}
    seen, silences = times_seen(current, start, end, now), silences_at(ids, now)
    words = _Words()
    entries = {
        each: ResidentShift(stay, tiles.get(each), seen.get(each), silences.get(each), words)
        for each, stay in zip(ids, stays, strict=True)
    }
    for episode in episodes_between(ids, start, end):
        entries[episode.resident_id].episodes.append(episode)
        entries[episode.resident_id].distressed += min(episode.ends_at + SLOT, end) - max(episode.starts_at, start)
    for note in notes_between(ids, start, end + timedelta(microseconds=1)):
        entries[note.resident_id].notes.append(note)

    for alert in (alerts := to_hand_over(ids, start, end)):
        if alert.opened_at <= end:
            entries[alert.resident_id].alerts.append(alert)
    return Handover(start, end, now, list(entries.values()), [alert for alert in alerts if alert.closed_at is None])
