"""What one shift tells the next, in a number of queries that does not grow with the residents."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from math import ceil

from django.utils import timezone
from django.utils.dates import WEEKDAYS_ABBR
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from healthcare.alerts.models import Alert, Episode, Outcome, Silence
from healthcare.alerts.queries import episodes_between, silences_at, to_hand_over
from healthcare.alerts.rules import RULE
from healthcare.care.pain_record import Entry, entries_between
from healthcare.residents.models import Stay
from healthcare.timeline.models import Note, NoteKind
from healthcare.timeline.notes import notes_between
from healthcare.timeline.recent import quarter_counts
from healthcare.timeline.rules import QUARTER_HOUR, SLOT
from healthcare.timeline.words import duration
from healthcare.web.badge import Badge
from healthcare.web.handover.presenters.time_seen import TimeSeen, times_seen
from healthcare.web.pain.presenters.recheck import Due
from healthcare.web.pain.presenters.record import Line, record_of
from healthcare.web.ward.presenters import state
from healthcare.web.ward.presenters.tiles import Tile, tiles_for

SIGNS_WORTH_TELLING = timedelta(minutes=10)


@dataclass(frozen=True)
class ShiftEvent:
    """An episode, an alert, a note or a line of the pain record. There may be hundreds, so words are made here."""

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
    line: Line | None = None


class _Words:
    """The zone and the translations, looked up once."""

    def __init__(self) -> None:
        self._zone, self._weekdays = timezone.get_current_timezone(), [str(WEEKDAYS_ABBR[day]) for day in range(7)]
        self._until = _("Looked distressed until %(time)s.")
        self._lasted = _("Distress lasted about <b>%(span)s</b>.")
        self._lasts = _("Distress has lasted about <b>%(span)s</b> so far.")
        self._seen = _("Seen for %(seen)s in all.")
        self.outcomes = {outcome: str(label) for outcome, label in Outcome.choices}
        self.kinds = {kind: str(label) for kind, label in NoteKind.choices}

    def clock(self, at: datetime | None) -> str:
        return f"{at.astimezone(self._zone):%H:%M}" if at else ""

    def lasted(self, distressed: timedelta, seen: str, *, goes_on: bool) -> SafeString:
        lasted = self._lasts if goes_on else self._lasted
        words = f"{lasted} {self._seen}" if seen else lasted
        return SafeString(words % {"span": escape(duration(distressed)), "seen": escape(seen)})

    def when(self, at: datetime) -> str:
        local = at.astimezone(self._zone)
        return f"{self._weekdays[local.weekday()]} {local:%H:%M}"

    def of(self, episode: Episode, going_on_as: Badge | None) -> str:
        if going_on_as is state.OUT_OF_SIGHT:
            return _("Still looked distressed at %(time)s, and is now out of sight.") % {
                "time": self.clock(episode.ends_at)
            }
        if going_on_as:
            return _("Began to look distressed. It is still going on.")
        return self._until % {"time": self.clock(episode.ends_at)}


@dataclass
class ResidentShift:
    stay: Stay
    tile: Tile | None
    """How they are now, unless they have left."""
    time_seen: TimeSeen | None
    silence: Silence | None
    signs: timedelta
    """The time seen in quarter-hours that the ward's strip colours as some signs of distress, or worse."""
    words: _Words
    episodes: list[Episode] = field(default_factory=list)
    alerts: list[Alert] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    pain: Sequence[Line] = ()
    recheck: Due | None = None
    distressed: timedelta = timedelta()

    @property
    def how_long(self) -> SafeString:
        seen = self.time_seen.seen_for if self.time_seen else ""
        return self.words.lasted(self.distressed, seen, goes_on=self.going_on is not None)

    @cached_property
    def going_on(self) -> Episode | None:
        """An episode's end is only its latest distressed reading. It is not over while the ward still shows it."""
        if not (self.tile and self.episodes):
            return None
        latest = max(self.episodes, key=lambda episode: episode.ends_at)
        recent = RULE.looks_back if self.looks_distressed else state.RIGHT_NOW
        is_shown = self.looks_distressed or self.tile.state is state.SOME_SIGNS
        return latest if is_shown and latest.ends_at >= self.tile.consent_status.now - recent else None

    @cached_property
    def showed_some_signs(self) -> bool:
        is_shown_now = bool(self.tile and self.tile.state is state.SOME_SIGNS)
        return not self.had_a_hard_time and (is_shown_now or self.signs >= SIGNS_WORTH_TELLING)

    @property
    def signs_for(self) -> str:
        return duration(self.signs) if self.signs else ""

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
            *map(self._event_of, self.episodes),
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
            *(ShiftEvent(line.entry.at, when(line.entry.at), line=line) for line in self.pain),
        ]
        return sorted(events, key=lambda each: each.at)

    def _event_of(self, episode: Episode) -> ShiftEvent:
        going_on_as = self.tile.state if self.tile and episode is self.going_on else None
        at, words = episode.starts_at, self.words
        return ShiftEvent(at, words.when(at), words.of(episode, going_on_as), not self._alerted_in(episode))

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
    def some_signs(self) -> list[ResidentShift]:
        return sorted((each for each in self.entries if each.showed_some_signs), key=lambda each: -each.signs)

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
    def rechecks(self) -> list[tuple[Due, Stay]]:
        return sorted(((each.recheck, each.stay) for each in self.entries if each.recheck), key=lambda pair: pair[0].at)

    @cached_property
    def other_pain(self) -> list[ResidentShift]:
        return [each for each in self.entries if each.pain and not (each.had_a_hard_time or each.showed_some_signs)]

    @cached_property
    def other_notes(self) -> list[ResidentShift]:
        noted = (each for each in self.entries if each.notes and not each.pain)
        return [each for each in noted if not (each.had_a_hard_time or each.showed_some_signs)]

    @property
    def others(self) -> list[tuple[str, str, str]]:
        """Name, room and time seen. Most of a large home is here, so it is kept plain."""
        return [
            (each.stay.resident.name, each.stay.where, each.time_seen.seen_for)
            for each in self.entries
            if each.time_seen
            and not (each.had_a_hard_time or each.showed_some_signs or each.is_unknown or each.looks_distressed)
        ]


def handover_of(stays: Sequence[Stay], start: datetime, end: datetime, now: datetime) -> Handover:
    """`stays` are the latest of each resident, and may have ended. `start` is that of a quarter-hour."""
    current, ids = [stay for stay in stays if stay.ends_at is None], [stay.resident_id for stay in stays]
    tiles = {tile.stay.resident_id: tile for tile in tiles_for(current, now)}
    seen, silences = times_seen(current, start, end, now), silences_at(ids, now)
    signs, words = _time_with_signs(ids, start, end), _Words()
    entries = {
        each: ResidentShift(stay, tiles.get(each), seen.get(each), silences.get(each), signs[each], words)
        for each, stay in zip(ids, stays, strict=True)
    }
    for episode in episodes_between(ids, start, end):
        entries[episode.resident_id].episodes.append(episode)
        entries[episode.resident_id].distressed += min(episode.ends_at + SLOT, end) - max(episode.starts_at, start)
    for note in notes_between(ids, start, end + timedelta(microseconds=1)):
        entries[note.resident_id].notes.append(note)
    pain: defaultdict[int, list[Entry]] = defaultdict(list)
    for entry in entries_between(ids, start, end):
        pain[entry.resident_id].append(entry)
    for resident_id, own in pain.items():
        entries[resident_id].pain, entries[resident_id].recheck = record_of(own, now)

    for alert in (alerts := to_hand_over(ids, start, end)):
        if alert.opened_at <= end:
            entries[alert.resident_id].alerts.append(alert)
    return Handover(start, end, now, list(entries.values()), [alert for alert in alerts if alert.closed_at is None])


def _time_with_signs(resident_ids: Sequence[int], start: datetime, end: datetime) -> dict[int, timedelta]:
    quarters = quarter_counts(resident_ids, start, ceil((end - start) / QUARTER_HOUR))
    return {
        resident_id: SLOT * sum(each[0] for each in counts if state.tone_of(*each) in ("warning", "alarm"))
        for resident_id, counts in quarters.items()
    }
