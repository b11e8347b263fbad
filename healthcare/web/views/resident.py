from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from healthcare.accounts.models import CARE_ROLES
from healthcare.alerts.queries import alerts_for
from healthcare.residents.queries import stays_cared_for_by, stays_exportable_by
from healthcare.web.access import StaffRequest, page
from healthcare.web.forms import DayForm, ExportForm
from healthcare.web.presenters import charts, history
from healthcare.web.presenters.ward import tiles_for
from healthcare.web.views.problem import bad_address


@page(*CARE_ROLES)
def timeline(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = get_object_or_404(stays_cared_for_by(request.user), resident=resident_id)
    form = DayForm(request.GET)
    if not form.is_valid():
        return bad_address(request, form)
    now, today = timezone.now(), timezone.localdate()
    day = min(form.cleaned_data["day"] or today, today)
    alerts = alerts_for(request.user).filter(resident=resident_id)
    quarters, month = history.day(resident_id, day, alerts, now), history.month(resident_id, day, alerts, now)
    may_export = stays_exportable_by(request.user).filter(pk=stay.pk).exists()
    context = {
        "tile": tiles_for([stay], now)[0],
        "consent": stay.resident.consents.current().first(),
        "today": today,
        "date": day,
        "day_before": day - timedelta(days=1),
        "day_after": day + timedelta(days=1) if day < today else None,
        "day": quarters,
        "day_chart": charts.day_chart(quarters),
        "month": month,
        "month_chart": charts.month_chart(month),
        "export": ExportForm(initial={"first": month.periods[0].starts_at.date(), "last": day}) if may_export else None,
    }
    return render(request, "resident/page.html", context)
