"""For how long each resident was seen in a span, and what became of the rest of it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.translation import gettext_lazy as _

from healthcare.residents.consent import refusals_between
from healthcare.residents.models import Stay
from healthcare.residents.queries import time_stayed
from healthcare.residents.rules import NOT_AGREED, Span
from healthcare.timeline.rules import SLOT
from healthcare.timeline.seen import PROVISIONAL, READABLE, slots_between
from healthcare.timeline.words import duration
from healthcare.web.ward.presenters.state import UNREAD
from recognition.reading import Status

HARDLY_SEEN = timedelta(minutes=15)
LONG_UNMONITORED = timedelta(hours=1)
WORTH_A_MENTION = timedelta(minutes=5)

NO_REPORT = _("Nothing came from a sensor")
NOT_MONITORED = {PROVISIONAL: _("No resting face"), Status.ERROR: _("Mien failed to read")}


@dataclass(frozen=True)
class TimeSeen:
    stayed: timedelta
    seen: timedelta
    out_of_sight: dict[str, timedelta]
    not_monitored: dict[str, timedelta]
    """Both by cause, in words."""

    @property
    def is_too_little(self) -> bool:
        """A short span is judged by a share of itself."""
        hardly_seen = self.seen < min(HARDLY_SEEN, self.stayed / 10)
        return hardly_seen or sum(self.not_monitored.values(), timedelta()) >= min(LONG_UNMONITORED, self.stayed / 2)

    @property
    def seen_for(self) -> str:
        return duration(self.seen) if self.seen else ""

    @property
    def causes(self) -> list[tuple[str, str]]:
        longest_first = sorted((self.out_of_sight | self.not_monitored).items(), key=lambda cause: -cause[1])
        return [(why, duration(span)) for why, span in longest_first if span >= WORTH_A_MENTION]


def times_seen(stays: Sequence[Stay], start: datetime, end: datetime, now: datetime) -> dict[int, TimeSeen]:
    """By resident id. Time before someone was admitted counts for nothing."""
    ids = [stay.resident_id for stay in stays]
    slots, refusals = slots_between(ids, start, end), refusals_between({s.room_id for s in stays}, now, start, end)
    stayed = time_stayed(ids, start, end)
    words = {cause: str(word) for cause, word in (NOT_MONITORED | {s: b.word for s, b in UNREAD.items()}).items()}
    return {
        each: _time_seen(stayed[each], slots[each], refusals.get(each, ()), words) for each in ids if each in stayed
    }


def _time_seen(stayed: timedelta, slots: Counter[str], refusals: Sequence[Span], words: dict[str, str]) -> TimeSeen:
    not_monitored = defaultdict(timedelta, {words[cause]: slots[cause] * SLOT for cause in NOT_MONITORED})
    unexplained = max(stayed - slots.total() * SLOT, timedelta())
    # A consent that has ended refuses the whole span, even what was seen before, so it explains only what is left.
    for span in sorted(refusals, key=lambda span: span.why in NOT_AGREED):
        explained = min(span.end - span.start, unexplained)
        not_monitored[str(span.why.label)] += explained
        unexplained -= explained
    not_monitored[str(NO_REPORT)] = unexplained
    out_of_sight = {words[status]: slots[status] * SLOT for status in UNREAD}
    return TimeSeen(stayed, slots[READABLE] * SLOT, out_of_sight, not_monitored)
