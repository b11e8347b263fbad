"""Scores, actions and rechecks as lines of text, for every page that lists them."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.urls import reverse

from healthcare.alerts.models import Alert, Outcome
from healthcare.alerts.queries import alerts_of
from healthcare.care import patterns
from healthcare.care.models import Recheck
from healthcare.care.pain_record import Entry, entries_between
from healthcare.care.rechecks import SAME_PAIN_WITHIN
from healthcare.web.pain.presenters.recheck import Due

LATEST_SHOWN, HELPED_SHOWN = 5, 3
_ALWAYS = (datetime(1970, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC))
_ROUTES = {"score": "assessment", "action": "care-action"}


class Line(NamedTuple):
    entry: Entry
    text: str
    """An action's words, which only the last of those that were saved together repeats."""

    @property
    def address(self) -> str:
        kind, ids = self.entry.kind, [self.entry.resident_id, self.entry.id]
        return reverse("recheck", args=ids[1:]) if kind == "recheck" else reverse(_ROUTES[kind], args=ids)


class Record(NamedTuple):
    lines: list[Line]
    due: Due | None


class Before(NamedTuple):
    """What someone who goes to an alert should know."""

    comforts: str
    followed: list[patterns.Followed]
    helped: list[tuple[datetime, str]]
    """The staff's words on earlier alerts."""


def record_of(entries: Iterable[Entry], now: datetime) -> Record:
    """Of one resident's entries, oldest first."""
    lines: list[Line] = []
    due = None
    for entry in entries:
        if entry.is_open:
            due = Due(entry.id, entry.resident_id, entry.at, entry.score, now)
            continue
        if entry.text and lines and (lines[-1].entry.at, lines[-1].text) == (entry.at, entry.text):
            lines[-1] = lines[-1]._replace(text="")
        lines.append(Line(entry, entry.text))
    return Record(lines, due)


def whole_record(resident_id: int, now: datetime) -> Record:
    """Newest first."""
    lines, due = record_of(entries_between([resident_id], *_ALWAYS), now)
    return Record(lines[::-1], due)


def latest_between(resident_id: int, start: datetime, end: datetime, now: datetime) -> Record:
    """Newest first."""
    lines, due = record_of(entries_between([resident_id], start, end - timedelta(microseconds=1)), now)
    return Record(lines[::-1][:LATEST_SHOWN], due)


def lines_of_recheck(recheck: Recheck, now: datetime) -> list[Line]:
    """What led up to it, always with the earlier score."""
    start = min(recheck.set_at - SAME_PAIN_WITHIN, recheck.earlier.at if recheck.earlier else recheck.set_at)
    entries = entries_between([recheck.resident_id], start, recheck.ended_at or _ALWAYS[1])
    return record_of((each for each in entries if (each.kind, each.id) != ("recheck", recheck.pk)), now).lines


def record_during(alert: Alert, now: datetime) -> Record:
    """While it was open, in the hour after, and up to its recheck. A later pain's recheck is not part of it."""
    end = now
    if alert.closed_at:
        rechecked = (at or now for at in alert.rechecks.values_list("ended_at", flat=True))
        end = max([alert.closed_at + SAME_PAIN_WITHIN, *rechecked])
    record = record_of(entries_between([alert.resident_id], alert.opened_at, end), now)
    return record._replace(due=None) if end < now else record


def known_before(alert: Alert, now: datetime) -> Before:
    resident_id = alert.resident_id
    followed = patterns.what_followed(resident_id, now - patterns.LOOKS_BACK, now)
    earlier = alerts_of([resident_id]).exclude(helped="").exclude(outcome=Outcome.NO_DISTRESS).order_by("-opened_at")
    return Before(
        patterns.comforts_of(resident_id),
        [each for each in followed if each.relieved][:HELPED_SHOWN],
        list(earlier.values_list("opened_at", "helped")[:HELPED_SHOWN]),
    )
