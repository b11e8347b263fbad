"""The pack's account of when Mien was not watching: each resident's unmonitored time, and the faults."""

from collections import Counter, defaultdict
from datetime import timedelta
from heapq import nlargest

from django.db.models import Q
from django.utils.translation import gettext as _

from healthcare.exports.report.fonts import own_words
from healthcare.faults.models import Fault, FaultKind
from healthcare.home.queries import among
from healthcare.residents.consent import exclusions_of
from healthcare.residents.models import Stay
from healthcare.residents.rules import Span
from healthcare.timeline.ranges import Period
from healthcare.timeline.rules import SLOT, Tally
from healthcare.timeline.seen import PROVISIONAL, READABLE, slots_on_days
from healthcare.timeline.words import duration, percent
from healthcare.web.papers.presenters.scope import Scope
from healthcare.web.papers.presenters.section import MOST_LISTED, NOTHING, Section, Table, if_cut_short
from healthcare.web.trends.presenters.coverage import slots_by_cause
from recognition.reading import Status


def unmonitored(scope: Scope) -> Section:
    groups: dict[str, list[str]] = {
        _("Face read"): ["read"],
        _("Sensor on, face not read"): [Status.NO_FACE, Status.UNREADABLE, Status.SEVERAL_PEOPLE],
        _("Paused, away or struck out"): ["paused", "away", "struck_out"],
        _("Not monitored"): ["unreported", "provisional", Status.ERROR],
    }
    slots = _slots_by_cause(scope)
    whole = sum(slots.values(), Counter[str]())

    def share(own: Counter[str], causes: list[str]) -> str:
        return percent(sum(own[cause] for cause in causes) / own.total()) if own.total() else NOTHING

    def cell(own: Counter[str], causes: list[str]) -> str:
        count = sum(own[cause] for cause in causes)
        return f"{share(own, causes)}\n{duration(count * SLOT)}" if count else NOTHING

    rows = [
        [scope.who_and_where(each), *(cell(own, causes) for causes in groups.values())] for each, own in slots.items()
    ]
    said = [
        _("These are shares of the time that each resident stayed in the home. An alert needs the face to be read."),
        _(
            "Sensor on, face not read: they were elsewhere, their face was not clear, or someone else was there. "
            "Not monitored: there was no consent, sensor or resting face, a room-mate was paused, or there was a fault."
        ),
    ]
    figures = {name: share(whole, causes) for name, causes in groups.items()}
    table = Table(_("Time by resident"), [_("Resident"), *groups], [3, 2, 2, 2, 2], rows)
    return Section(_("Unmonitored time"), figures, said, [table])


def _slots_by_cause(scope: Scope) -> dict[int, Counter[str]]:
    """By resident id, with the causes of the coverage under the charts."""
    ids, start, end = scope.cared_for, scope.start, scope.end
    seen, left_out, stayed = (
        slots_on_days(ids, scope.first, scope.last),
        exclusions_of(ids, start, end),
        defaultdict(list),
    )
    for stay in Stay.objects.overlapping(start, end).filter(resident__in=among(ids)):
        stayed[stay.resident_id].append(stay.within(start, end))

    def account_for(resident_id: int) -> Counter[str]:
        gaps = seen[resident_id].copy()
        tally = Tally(Counter(read=gaps.pop(READABLE, 0)), gaps.pop(PROVISIONAL, 0), gaps)
        elapsed = max(sum((left - came for came, left in stayed[resident_id]), timedelta()), tally.observed * SLOT)
        meant = [
            Span(max(span.start, came), min(span.end, left), span.why)
            for span in left_out[resident_id]
            for came, left in stayed[resident_id]
            if span.start < left and came < span.end
        ]
        period = Period(scope.first, start, end, elapsed, tally)
        return Counter(slots_by_cause([period], sorted(meant, key=lambda span: span.start))[0])

    return {resident_id: account_for(resident_id) for resident_id in ids}


def outages(scope: Scope) -> Section:
    theirs = Q(room=None) | Q(room__unit__in=scope.units)
    faults = list(Fault.objects.overlapping(scope.start, scope.end).filter(theirs).select_related("room__unit"))

    def lasted(fault: Fault) -> timedelta:
        return (fault.ends_at or scope.now) - fault.starts_at

    def table(title: str, some: list[Fault]) -> Table:
        rows = [
            [
                scope.time(each.starts_at),
                f"{own_words(str(each.room))}, {own_words(each.room.unit.name)}" if each.room else _("The whole home"),
                duration(lasted(each)) if each.ends_at else _("%(span)s so far") % {"span": duration(lasted(each))},
                str(FaultKind(each.kind).label),
            ]
            for each in sorted(nlargest(MOST_LISTED, some, key=lasted), key=lambda each: each.starts_at)
        ]
        heads = [_("Noticed"), _("Where"), _("Lasted"), _("What happened")]
        return Table(title, heads, [2, 2.4, 2, 3.6], rows, if_cut_short(len(some)))

    groups = {  # Listed apart, or the many faults of sensors would crowd out a short outage of the whole home.
        _("In the whole home"): [each for each in faults if not each.room_id],
        _("In one room"): [each for each in faults if each.room_id],
    }
    longest = duration(max(map(lasted, faults))) if faults else NOTHING
    figures = {title: str(len(some)) for title, some in groups.items()} | {_("Longest"): longest}
    said = [
        _("A fault counts from when Mien noticed it. Readings that were lost count as unmonitored time."),
        _("“Mien was not running” includes a database that was down, and the time lost by restoring a backup."),
    ]
    return Section(_("Outages and other faults"), figures, said, [table(*each) for each in groups.items()])
