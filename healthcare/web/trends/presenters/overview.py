"""A unit at a glance: each resident's last week against their own weeks before, in a fixed number of queries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from healthcare.alerts.changes import changes_to_heed
from healthcare.alerts.models import Change
from healthcare.alerts.queries import opened_between
from healthcare.residents.models import Stay
from healthcare.residents.queries import resting_face_changes_of
from healthcare.timeline import usual
from healthcare.timeline.queries import read_days
from healthcare.timeline.rules import ENOUGH_OF_A_DAY, SLOT, day_bounds
from healthcare.timeline.usual import ReadDay, Usual
from healthcare.timeline.words import duration, percent
from healthcare.web.badge import Badge
from healthcare.web.trends.presenters.tables import band_in_words

RECENT_DAYS = 7
DAYS_DRAWN = RECENT_DAYS + usual.MOST_DAYS
TALLEST_PERCENT = 40
"""The same for every resident, so that their sketches can be compared."""

TO_REVIEW = Badge(_("Slow change"), "chart", "warning")
ENDED_UNREVIEWED = Badge(_("Slow change: ended, not reviewed"), "chart", "warning")
REVIEWED = Badge(_("Slow change: reviewed"), "chart", "ask")
MORE = Badge(_("More distress than usual"), "wave", "warning")
LESS = Badge(_("Less distress than usual"), "wave", "ask")
AS_USUAL = Badge(_("As usual"), "check", "good")
HARDLY_SEEN = Badge(_("Seen too little"), "eye-closed", "unseen")
NO_USUAL = Badge(_("No usual range yet"), "clock", "unseen")
NEW_USUAL = Badge(_("Usual range too new to compare"), "clock", "unseen")
UNKNOWN = (HARDLY_SEEN, NO_USUAL, NEW_USUAL)


@dataclass(frozen=True)
class ResidentTrend:
    stay: Stay
    days: Sequence[ReadDay]
    first_recent: date
    their_usual: Usual | None
    lately: Usual | None
    change: Change | None
    alerts: int

    @cached_property
    def badge(self) -> Badge:
        if self.change:
            return REVIEWED if self.change.reviewed_at else ENDED_UNREVIEWED if self.change.ended_on else TO_REVIEW
        if self.lately:
            return AS_USUAL if not self.lately.has_shifted else MORE if self.lately.shift > 0 else LESS
        well_read = sum(day.readable >= ENOUGH_OF_A_DAY for day in self._recent)
        return HARDLY_SEEN if well_read < usual.FEWEST_RECENT_DAYS else NEW_USUAL if self.their_usual else NO_USUAL

    @property
    def shares(self) -> dict[str, str]:
        return {
            "recent": percent(self.lately.share) if self.lately else "",
            "usual": band_in_words(self.their_usual.band) if self.their_usual else "",
        }

    @property
    def read_a_day(self) -> str:
        return duration(sum(day.readable for day in self._recent) * SLOT / RECENT_DAYS)

    @property
    def sketch(self) -> dict[str, str]:
        """SVG paths: a unit across for each day, and one up for each percent. A day hardly seen is a dot below."""
        first = self.first_recent - timedelta(days=usual.MOST_DAYS)
        heights = {(day.date - first).days: _height(day.share) for day in self.days if day.readable >= ENOUGH_OF_A_DAY}
        paths = {"usual": "", "earlier": "", "recent": "", "unseen": ""}
        for x in range(DAYS_DRAWN):
            if x in heights:
                paths["earlier" if x < usual.MOST_DAYS else "recent"] += f"M{x}.5 1V-{heights[x]}"
            else:
                paths["unseen"] += f"M{x}.5 3v2"
        if self.their_usual:
            paths["usual"] = (
                f"M0 -{_height(self.their_usual.band.low)}h{DAYS_DRAWN}V-{_height(self.their_usual.band.high)}H0z"
            )
        return paths

    @property
    def _recent(self) -> list[ReadDay]:
        return [day for day in self.days if day.date >= self.first_recent]


@dataclass(frozen=True)
class Overview:
    first: date
    last: date
    changing: list[ResidentTrend]
    unknown: list[ResidentTrend]
    steady: list[ResidentTrend]


def overview_of(stays: Sequence[Stay], today: date) -> Overview:
    """Today is left out: half a day would be compared with whole ones."""
    ids, zone = [stay.resident_id for stay in stays], timezone.get_current_timezone()
    first, last = today - timedelta(days=RECENT_DAYS), today - timedelta(days=1)
    days = read_days(ids, usual.baseline_days(first, today)[0], today)
    retaken = resting_face_changes_of(ids)
    changes: dict[int, Change] = {}
    for change in sorted(changes_to_heed(ids), key=lambda change: change.reviewed_at is not None):
        changes.setdefault(change.resident_id, change)
    opened = opened_between(ids, day_bounds(first, zone)[0], day_bounds(last, zone)[1])
    alerts = Counter(opened.values_list("resident", flat=True))

    def line(stay: Stay, resident_id: int) -> ResidentTrend:
        face_changes = [at.astimezone(zone).date() for at in retaken[resident_id]]
        theirs = usual.at_present(today, days[resident_id], face_changes)
        lately = usual.lately(theirs, first, last) if theirs else None
        whole_days = [day for day in days[resident_id] if day.date <= last]
        return ResidentTrend(stay, whole_days, first, theirs, lately, changes.get(resident_id), alerts[resident_id])

    lines = sorted(map(line, stays, ids), key=_most_changed_first)
    return Overview(
        first,
        last,
        changing=[each for each in lines if each.badge not in (AS_USUAL, *UNKNOWN)],
        unknown=[each for each in lines if each.badge in UNKNOWN],
        steady=[each for each in lines if each.badge is AS_USUAL],
    )


def _most_changed_first(line: ResidentTrend) -> tuple[bool, bool, float]:
    is_to_review = line.change is not None and not line.change.reviewed_at
    return not is_to_review, line.badge is not TO_REVIEW, -abs(line.lately.shift) if line.lately else 0


def _height(share: float) -> int:
    return min(TALLEST_PERCENT, round(100 * share))
