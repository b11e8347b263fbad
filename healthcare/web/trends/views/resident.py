from dataclasses import replace
from datetime import date, datetime
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from healthcare.accounts.models import CARE_ROLES, Role
from healthcare.accounts.queries import roles_in
from healthcare.alerts.changes import rise_in_words
from healthcare.alerts.models import Change, SensitivityChange
from healthcare.alerts.queries import alerts_of
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.timeline.notes import notes_between
from healthcare.timeline.ranges import Step, summarise
from healthcare.timeline.trends import trend
from healthcare.web.access import StaffRequest, page
from healthcare.web.alerts.presenters.sensitivity import sensitivity_of
from healthcare.web.lookups import latest_stay
from healthcare.web.pain.presenters.chart import score_charts
from healthcare.web.pain.presenters.record import latest_between
from healthcare.web.pilot.presenters.found import found_between
from healthcare.web.submitting import bad_address
from healthcare.web.trends.forms import HistoryForm
from healthcare.web.trends.presenters.charts import charts_of
from healthcare.web.trends.presenters.day_strip import day_strip_of
from healthcare.web.trends.presenters.frame import frame_of
from healthcare.web.trends.presenters.history import History, View
from healthcare.web.ward.presenters.tiles import current_states

ALERTS_LISTED = 5
NOTES_LISTED = 7
"""One more than their card shows, so that it can tell that there are more."""


@page(*CARE_ROLES)
def timeline(request: StaffRequest, resident_id: int) -> HttpResponse:
    """A caregiver sees one day, in minutes. A clinician also sees shares, and longer stretches."""
    stay = latest_stay(request, resident_id, *CARE_ROLES)
    form = HistoryForm(request.GET)
    if not form.is_valid():
        return bad_address(request, form)
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    now, is_clinician = timezone.now(), Role.CLINICIAN in roles_in(request.user, stay.room.unit)
    latest = timezone.localdate(stay.ends_at or now)
    view = form.cleaned_data["view"] if is_clinician else View.DAY
    last = min(form.cleaned_data["day"] or latest, latest)
    shown = _for_a_clinician(resident_id, view, last, now) if is_clinician else _for_a_caregiver(resident_id, last, now)
    whole = shown["history"].range.total
    if chart := next((each for each in shown.get("charts", ()) if each.id == form.cleaned_data["table"]), None):
        return render(request, "trends/table_page.html", {"chart": chart, "stay": stay})
    alerts = alerts_of([resident_id]).filter(opened_at__lt=whole.ends_at)
    context = {
        "current": current_states([stay], now)[0],
        "is_clinician": is_clinician,
        "views": list(View),
        "view": view,
        "today": timezone.localdate(now),
        "first": whole.date,
        "last": last,
        "earlier": last - view.length,
        "later": min(last + view.length, latest) if last < latest else None,
        "pain": latest_between(resident_id, whole.starts_at, whole.ends_at, now),
        "found": found_between([resident_id], whole.starts_at, whole.ends_at)[:ALERTS_LISTED],
        "alerts": alerts.order_by("-opened_at")[:ALERTS_LISTED],
        "sensitivity": sensitivity_of(resident_id, now),
        "notes": list(notes_between([resident_id], whole.starts_at, whole.ends_at).reverse()[:NOTES_LISTED])[::-1],
    }
    return render(request, "trends/resident.html", context | shown)


def _for_a_caregiver(resident_id: int, day: date, now: datetime) -> dict[str, Any]:
    history = History.of(resident_id, summarise(resident_id, day, day, Step.QUARTER_HOUR, now=now), now)
    return {"history": history, "day_strip": day_strip_of(history)}


def _for_a_clinician(resident_id: int, view: View, last: date, now: datetime) -> dict[str, Any]:
    days = trend(resident_id, view.first_day(last), last, now=now)
    periods = days.days
    if view is View.DAY:
        quarter_hours = summarise(resident_id, last, last, Step.QUARTER_HOUR, now=now)
        periods = replace(quarter_hours, models_before=periods.models_before)
    if view is View.YEAR and not periods.periods[0].elapsed:  # Most of a year may be from before they came.
        came = next((day.date for day in periods.periods if day.elapsed), last)
        periods = periods.since(min(came, View.MONTH.first_day(last)))
    history = History.of(resident_id, periods, now)
    is_blank = not periods.total.tally.observed and (history.is_one_day or not history.left_out)
    charts = [] if is_blank else charts_of(history, days)
    charts[1:1] = score_charts(history) if charts else []
    changes = list(Change.objects.filter(resident=resident_id).order_by("-noticed_on"))
    return {
        "history": history,
        "frame": frame_of(history),
        "charts": charts,
        "tables_come_later": view is View.YEAR,  # They are closed at first, and each walks all of its days.
        "changes": changes[:ALERTS_LISTED],
        "changes_to_heed": [
            (each, rise_in_words(each)) for each in changes if not (each.ended_on and each.reviewed_at)
        ],
        "sensitivity_changes": SensitivityChange.objects.filter(resident=resident_id)
        .select_related("by")
        .order_by("-pk"),
    }
