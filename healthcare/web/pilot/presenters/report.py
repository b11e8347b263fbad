"""The pilot report. The page and the PDF both show this."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, groupby
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from healthcare.alerts.models import Outcome
from healthcare.care import estimates
from healthcare.care.counting import Counts
from healthcare.care.estimates import Advice
from healthcare.care.evidence import gather
from healthcare.residents.models import Stay
from healthcare.timeline.words import duration, percent
from healthcare.web.pilot.presenters.figures import NOTHING, Figure, Line, recorded_heads, share_heads
from healthcare.web.pilot.presenters.spans import Span

HOURS_A_WEEK = 7 * 24
ADVICE = {
    Advice.MOVE_THE_SENSOR: (
        gettext_lazy("Move a sensor"),
        gettext_lazy(
            "Their distress is often out of view. Move the sensor to where they spend their time, or add one."
        ),
    ),
    Advice.OFTEN_MISSED: (
        gettext_lazy("Often missed in view"),
        gettext_lazy("Do not rely on Mien for them. Choose “More alerts”, and take the resting face again."),
    ),
    Advice.OFTEN_FALSE: (
        gettext_lazy("Take the resting face again"),
        gettext_lazy("Staff have repeatedly seen no distress, so these faces may have changed at rest."),
    ),
    Advice.WORKS: (
        gettext_lazy("Mien works while they are in view"),
        gettext_lazy("It caught most of their recorded distress when it could read their face."),
    ),
}


class Group(NamedTuple):
    title: str
    meaning: str
    lines: list[Line]


class Table(NamedTuple):
    title: str
    remark: str
    heads: list[str]
    rows: list[tuple[Line, list[Figure]]]


class Report:
    def __init__(self, stays: Sequence[Stay], span: Span) -> None:
        """`stays` are in order of unit."""
        zone = timezone.get_current_timezone()
        self.span = span
        self.evidence = gather([stay.resident_id for stay in stays], span.start, span.end, span.now, zone)
        self._stays = [stay for stay in stays if stay.resident_id in self.evidence.residents]
        day, night = (Counts.total(each[at] for each in self.evidence.residents.values()) for at in (0, 1))
        self.total = _line(_("Day and night"), [day, night])
        weeks = self.total.weeks
        self.times = [self.total, Line(_("Day, 06:00 to 22:00"), day, weeks), Line(_("Night"), night, weeks)]

    @property
    def is_empty(self) -> bool:
        return not (self.total.counts.hours_read or self.total.counts.alerts or self.total.counts.recorded)

    @cached_property
    def is_enough(self) -> bool:
        return self.span.pilot is not None and estimates.is_enough(self.total.counts, self.total.estimated)

    @property
    def verdict(self) -> str:
        if not self.span.pilot:
            return _("These figures cannot say how much distress Mien missed. That takes the spot checks of a pilot.")
        if not (self.is_enough and self.total.estimated):
            if self.span.is_running:
                return _("There is not enough evidence yet to say how much distress Mien catches here.")
            return _("This pilot ended without enough evidence to say how much distress Mien catches here.")
        words = _("There is enough evidence: Mien caught about %(value)s of all distress here, %(low)s to %(high)s.")
        return words % {name: percent(share) for name, share in self.total.estimated.caught._asdict().items()}

    @property
    def basis(self) -> str:
        if not self.span.pilot:
            return _("An administrator can start one.")
        counts = self.total.counts
        done = _("Spot checks done: %(done)d of %(asked)d. Of those, found distress that nobody knew of: %(met)d.")
        needs = _("Enough means %(checks)d checks, and an interval no wider than %(points)d points.")
        return f"{done} {needs}" % {
            "done": counts.checks,
            "asked": self.evidence.checks_asked,
            "met": len(counts.unnoticed),
            "checks": estimates.ENOUGH_CHECKS,
            "points": round(100 * estimates.ENOUGH_WIDTH),
        }

    @property
    def headline(self) -> list[tuple[str, Figure]]:
        counts, waits = self.total.counts, self.total.counts.waits
        if self.span.pilot and self.total.estimated:
            distress = zip(share_heads(), self.total.of_all_distress[1:], strict=True)
        else:
            episodes = (counts.caught, counts.missed_in_view, counts.out_of_view)
            distress = zip(share_heads(), [Figure(str(each), _("recorded")) for each in episodes], strict=True)
        return [
            *distress,
            (_("False alerts a resident-week"), self.total.false_alerts),
            (_("Usual time to answer"), self.total.time_to_answer),
            (_("Longest time to answer"), Figure(duration(max(waits)) if waits else NOTHING)),
        ]

    @cached_property
    def residents(self) -> list[Line]:
        return [self._resident(stay) for stay in self._stays]

    @cached_property
    def groups(self) -> list[Group]:
        """Advice is for those who still live here."""
        lines = [line for line, stay in zip(self.residents, self._stays, strict=True) if not stay.ends_at]
        groups = [
            Group(str(title), str(meaning), [line for line in lines if line.advice is advice])
            for advice, (title, meaning) in ADVICE.items()
        ]
        return [group for group in groups if group.lines]

    @property
    def for_whom(self) -> str:
        words = _(
            "By what staff recorded for the %(all)d monitored, Mien works for %(works)d while they are in view, "
            "a sensor should be moved for "
            "%(move)d, Mien is often wrong for %(wrong)d, and too little is known of %(unknown)d."
        )
        advice = [line.advice for line in self.residents]
        return words % {
            "all": len(advice),
            "works": advice.count(Advice.WORKS),
            "move": advice.count(Advice.MOVE_THE_SENSOR),
            "wrong": advice.count(Advice.OFTEN_MISSED) + advice.count(Advice.OFTEN_FALSE),
            "unknown": advice.count(None),
        }

    @property
    def tables(self) -> list[Table]:
        units = [
            _line(unit.name, chain.from_iterable(self.evidence.residents[stay.resident_id] for stay in own))
            for unit, own in groupby(self._stays, lambda stay: stay.room.unit)
        ]
        recorded = Table(
            _("What was recorded"),
            _("Staff do not find every episode that Mien misses, so these shares flatter Mien."),
            [_("When or where"), *recorded_heads()],
            [(line, line.recorded) for line in (*self.times, *(units if len(units) > 1 else ()))],
        )
        if not (self.span.pilot and self.total.estimated):
            return [recorded]
        estimated = Table(
            _("All distress, estimated"),
            _("What was recorded, and what the spot checks show that nobody noticed."),
            [_("When"), _("Spot checks"), *share_heads()],
            [(line, line.of_all_distress) for line in self.times],
        )
        return [estimated, recorded]

    def by_resident(self, lines: Iterable[Line]) -> Table:
        return Table(
            _("What was recorded, by resident"),
            _("These flatter Mien too. A single resident has too few spot checks to estimate what nobody noticed."),
            [_("Resident"), *recorded_heads()],
            [(line, line.recorded) for line in lines],
        )

    @property
    def outcomes(self) -> list[tuple[str, int]]:
        return [
            (str(Outcome(outcome).label) if outcome else _("Still open"), count)
            for outcome, count in self.evidence.outcomes.most_common()
        ]

    @property
    def limits(self) -> list[str]:
        limits = [
            _("Under each figure is its 95% interval. The report is about Mien, and ranks no member of staff."),
            _(
                "Caught means that Mien alerted first and staff found distress. Missed in view means that staff found "
                "it first, and Mien had read the face for at least 5 of the 10 minutes before they came in."
            ),
            _(
                "An alert is false if staff came within 30 minutes and saw no distress. Those that they reached later "
                "are taken to be false as often. A resident-week is seven days on which a face was read."
            ),
            _("Time to answer runs from the first call until someone first acted on it."),
            _("Staff's word is taken as the truth. They could see the ward, so what Mien showed may have swayed them."),
        ]
        if self.span.pilot:
            limits.append(
                _(
                    "Spot checks favour residents who show signs or are out of view, and are weighted for that. "
                    "Distress that nobody notices is taken to last between a quarter of an hour and an hour on average."
                )
            )
            if not self.times[-1].counts.checks:
                limits.append(_("No spot check was done at night, so nights are taken to be like days."))
        if self.evidence.in_trial:
            limits.append(
                _("Alerts that were recorded in a silent trial: %(count)d.") % {"count": self.evidence.in_trial}
            )
        return limits

    def _resident(self, stay: Stay) -> Line:
        counts = Counts.total(self.evidence.residents[stay.resident_id])
        false = self.evidence.false_since_resting_face[stay.resident_id]
        advice = estimates.advice_for(counts, false_since_resting_face=false)
        return Line(stay.resident.name, counts, counts.hours_read / HOURS_A_WEEK, stay.resident_id, advice)


def _line(name: str, parts: Iterable[Counts]) -> Line:
    counts = Counts.total(parts)
    return Line(name, counts, counts.hours_read / HOURS_A_WEEK)
