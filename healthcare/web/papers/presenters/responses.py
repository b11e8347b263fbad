"""The pack's account of what staff did, and how soon: answers to alerts, pain scores and rechecks."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from heapq import nlargest
from math import ceil
from typing import NamedTuple

from django.utils.translation import gettext as _

from healthcare.alerts.escalation import WAITS
from healthcare.alerts.models import Outcome
from healthcare.alerts.queries import opened_between
from healthcare.care.models import OVERDUE_AFTER, Recheck, Timing
from healthcare.care.timeliness import assessments_between, rechecks_between, timeliness
from healthcare.delivery.levels import Level
from healthcare.timeline.words import duration
from healthcare.web.papers.presenters.scope import Scope
from healthcare.web.papers.presenters.section import MOST_LISTED, NOTHING, Section, Table, if_cut_short

SOON = WAITS[Level.CAREGIVERS]
MINUTE = timedelta(minutes=1)
NOT_IN_TIME = (Timing.LATE, Timing.OVERDUE, Timing.MISSED)


class _Alert(NamedTuple):
    opened_at: datetime
    resident_id: int
    outcome: str
    wait: timedelta | None
    """From the first call until the answer, or until now. None if nobody was called."""
    is_answered: bool


def alerts(scope: Scope) -> Section:
    opened = opened_between(scope.cared_for, scope.start, scope.end).order_by("opened_at")
    found = [
        _Alert(at, whose, outcome, (heeded or scope.now) - called if called else None, heeded is not None)
        for at, whose, outcome, called, heeded in opened.values_list(
            "opened_at", "resident", "outcome", "first_called_at", "heeded_at"
        )
    ]
    by_resident = defaultdict(list)
    for alert in found:
        by_resident[alert.resident_id].append(alert)
    totals = [
        [scope.who_and_where(each), *_figures(by_resident[each]).values()]
        for each in scope.cared_for
        if each in by_resident
    ]
    slowest = nlargest(MOST_LISTED, found, key=lambda alert: alert.wait or timedelta())
    listed = [
        [scope.time(each.opened_at), scope.who(each.resident_id), _answer(each), _outcome(each)]
        for each in sorted(slowest, key=lambda alert: alert.opened_at)
    ]
    said = _(
        "The time to answer runs from the first call until someone says that they are going, closes or silences the "
        "alert, or records that the resident is away. It is not the time until they reached the room. An alert that "
        "still waits counts until now. One that called nobody, as in a silent trial, has no such time."
    )
    figures, heads = _figures(found), [_("Opened"), _("Resident"), _("Time to answer"), _("Staff found")]
    tables = [
        Table(_("Alerts by resident"), [_("Resident"), *figures], [2, 1, 1.3, 1.3, 1.3], totals),
        Table(_("Each alert"), heads, [2, 2.4, 2, 3.6], listed, if_cut_short(len(found))),
    ]
    return Section(_("Alerts"), figures, [said], tables)


def _figures(found: Sequence[_Alert]) -> dict[str, str]:
    waits = sorted(each.wait for each in found if each.wait is not None)
    soon = sum(each.is_answered and each.wait is not None and each.wait <= SOON for each in found)
    median = (waits[len(waits) // 2] + waits[(len(waits) - 1) // 2]) / 2 if waits else None
    return {
        _("Alerts"): str(len(found)),
        _("Answered within %(minutes)d min") % {"minutes": SOON // MINUTE}: _of(soon, len(waits)),
        _("Median time to answer"): NOTHING if median is None else _waited(median),
        _("Longest time to answer"): _waited(waits[-1]) if waits else NOTHING,
    }


def _answer(alert: _Alert) -> str:
    if alert.wait is None:
        return _("Nobody was called")
    return _waited(alert.wait) if alert.is_answered else _("No answer after %(span)s") % {"span": _waited(alert.wait)}


def _waited(wait: timedelta) -> str:
    """With seconds, or an answer that was just too late would be listed at the limit."""
    minutes, seconds = divmod(ceil(wait.total_seconds()), 60)
    if seconds and minutes < 60:
        return _("%(minutes)d min %(seconds)d s") % {"minutes": minutes, "seconds": seconds}
    return duration(wait)


def _outcome(alert: _Alert) -> str:
    return str(Outcome(alert.outcome).label) if alert.outcome else _("Still open")


def rechecks(scope: Scope) -> Section:
    span = scope.cared_for, scope.start, scope.end
    whole, scores = timeliness(*span, scope.now), Counter(assessments_between(*span).values_list("resident", flat=True))
    timings: defaultdict[int, Counter[Timing]] = defaultdict(Counter)
    late = []
    for recheck in rechecks_between(*span):
        timings[recheck.resident_id][timing := recheck.timing(scope.now)] += 1
        late += [recheck] if timing in NOT_IN_TIME else []

    def lateness(recheck: Recheck) -> timedelta:
        return (recheck.ended_at or scope.now) - recheck.due_at

    totals = [
        [scope.who_and_where(each), str(scores[each]), str(timings[each].total()), _in_time(timings[each])]
        for each in scope.cared_for
        if scores[each] or timings[each]
    ]
    listed = [
        [
            scope.time(each.due_at),
            scope.who(each.resident_id),
            duration(lateness(each)),
            str(each.timing(scope.now).label),
        ]
        for each in sorted(nlargest(MOST_LISTED, late, key=lateness), key=lambda each: each.due_at)
    ]
    figures = {
        _("Pain scores"): whole.assessments,
        _("Pain alerts with a score"): _of(whole.pain_alerts_scored, whole.pain_alerts),
        _("Rechecks"): whole.rechecks.total(),
        _("Done in time"): _in_time(whole.rechecks),
    }
    said = _(
        "A recheck is in time until %(minutes)d minutes after it is due. One that is not yet overdue, or that ended "
        "before then because the resident went away, counts as neither in time nor late."
    ) % {"minutes": OVERDUE_AFTER // MINUTE}
    by_resident = [_("Resident"), _("Pain scores"), _("Rechecks"), _("Done in time")]
    heads = [_("Was due"), _("Resident"), _("Late by"), _("What happened")]
    tables = [
        Table(_("Scores and rechecks by resident"), by_resident, [2, 1, 1, 1], totals),
        Table(_("Rechecks that were not done in time"), heads, [2, 2.4, 2, 3.6], listed, if_cut_short(len(late))),
    ]
    return Section(_("Pain scores and rechecks"), figures, [said], tables)


def _in_time(timings: Counter[Timing]) -> str:
    return _of(timings[Timing.IN_TIME], sum(timings[each] for each in (Timing.IN_TIME, *NOT_IN_TIME)))


def _of(some: int, whole: int) -> str:
    return _("%(some)d of %(all)d") % {"some": some, "all": whole} if whole else NOTHING
