from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from itertools import groupby

from django.utils.formats import number_format
from django.utils.translation import gettext as _

from healthcare.alerts.models import Outcome
from healthcare.alerts.quality import RETAKE_AFTER_FALSE_ALARMS, Quality, count_false_alarms, quality_of
from healthcare.residents.models import Stay
from healthcare.timeline.words import duration

NOTHING = "\N{EN DASH}"
MOST_ALERTED = 20


@dataclass(frozen=True)
class Figures:
    name: str
    quality: Quality
    resident_id: int | None = None

    @property
    def per_resident_week(self) -> str:
        rate = self.quality.per_resident_week
        return NOTHING if rate is None else number_format(round(rate, 1), 1)

    @property
    def confirmed(self) -> str:
        confirmed, closed = self.quality.confirmed, self.quality.closed
        if not closed:
            return NOTHING
        return _("%(percent)d%% of %(closed)d") % {"percent": round(100 * confirmed / closed), "closed": closed}

    @property
    def usual_wait(self) -> str:
        return NOTHING if (wait := self.quality.usual_wait) is None else duration(wait)

    @property
    def longest_wait(self) -> str:
        return NOTHING if (wait := self.quality.longest_wait) is None else duration(wait)

    @property
    def outcomes(self) -> list[tuple[str, int]]:
        return [
            (str(Outcome(outcome).label) if outcome else _("Still open"), count)
            for outcome, count in self.quality.outcomes.most_common()
        ]


@dataclass(frozen=True)
class Report:
    total: Figures
    units: list[Figures]
    most_alerted: list[Figures]
    to_retake: list[tuple[Stay, int]]
    """With how often staff saw no distress."""


def report_on(stays: Sequence[Stay], since: date, now: datetime, zone: tzinfo) -> Report:
    """`stays` are in order of unit."""
    ids = [stay.resident_id for stay in stays]
    qualities, false_alarms = quality_of(ids, since, now, zone), count_false_alarms(ids, now)
    units = [
        Figures(unit.name, Quality.total(qualities[stay.resident_id] for stay in own))
        for unit, own in groupby(stays, lambda stay: stay.room.unit)
    ]
    residents = [Figures(stay.resident.name, qualities[stay.resident_id], stay.resident_id) for stay in stays]
    alerted = sorted((each for each in residents if each.quality.alerts), key=lambda each: -each.quality.alerts)
    return Report(
        Figures("", Quality.total(qualities.values())),
        [unit for unit in units if unit.quality.days_seen or unit.quality.alerts],
        alerted[:MOST_ALERTED],
        [
            (stay, false_alarms[stay.resident_id])
            for stay in stays
            if false_alarms[stay.resident_id] >= RETAKE_AFTER_FALSE_ALARMS
        ],
    )
