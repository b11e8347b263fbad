from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.models import CARE_ROLES
from healthcare.alerts import services
from healthcare.alerts.models import Alert
from healthcare.alerts.queries import answerable_by, silences_at
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care import pain, rechecks
from healthcare.residents.models import Stay
from healthcare.web.access import StaffRequest, page
from healthcare.web.alerts.forms.alert import CloseAlertForm, SilenceForm
from healthcare.web.alerts.presenters.card import AlertCard
from healthcare.web.alerts.presenters.history import history_of
from healthcare.web.lookups import current_stay, latest_stay
from healthcare.web.pain.presenters.recheck import check_again_at
from healthcare.web.pain.presenters.record import known_before, record_during
from healthcare.web.submitting import onward, posted, saving


@page(*CARE_ROLES)
def detail(request: StaffRequest, alert_id: int) -> HttpResponse:
    alert = get_object_or_404(answerable_by(request.user), pk=alert_id)
    if alert.is_theirs:
        audit.record_view(request.user, Action.VIEWED_CARE, alert.resident_id)
    form = CloseAlertForm(posted(request))
    if alert.is_theirs and alert.actions.exists():  # Pain relief that is tapped twice would read as two doses.
        form.fields["done"].label = _("Did you do anything more?")
    if form.is_valid():
        with saving(form):
            if pain.close_alert(alert, by=request.user, **form.cleaned_data):
                messages.success(request, _closed(alert))
                return redirect("ward")
        messages.warning(request, _("This alert was already closed, so your answer was not saved."))
    return render(request, "alerts/alert.html", _as_it_stands(request, alert) | {"form": form})


@page(*CARE_ROLES, polled=True)
def live(request: StaffRequest, alert_id: int) -> HttpResponse:
    alert = get_object_or_404(answerable_by(request.user), pk=alert_id)
    return render(request, "alerts/live.html", _as_it_stands(request, alert))


def _as_it_stands(request: StaffRequest, alert: Alert) -> dict[str, object]:
    now = timezone.now()
    shown: dict[str, object] = {"alert": alert, "card": AlertCard(alert, request.user, now)}
    if not alert.is_theirs:
        return shown
    is_recent = not alert.closed_at or now < alert.closed_at + rechecks.SAME_PAIN_WITHIN
    return shown | {
        "history": history_of(alert),
        "pain": record_during(alert, now),
        "before": None if alert.closed_at else known_before(alert, now),
        "may_score": is_recent and Stay.objects.current().filter(resident=alert.resident_id).exists(),
    }


def _closed(alert: Alert) -> str:
    """Someone from another unit is not told of the recheck, which is part of the record."""
    closed = _("The alert for %(room)s is closed.") % {"room": alert.where}
    if not (alert.is_theirs and (recheck := rechecks.open_of(alert.resident_id).first())):
        return closed
    context = {"closed": closed, "check_again": check_again_at(recheck), "alert": alert, "recheck": recheck}
    return render_to_string("pain/closed.html", context)


@require_POST
@page(*CARE_ROLES)
def going(request: StaffRequest, alert_id: int) -> HttpResponse:
    alert = get_object_or_404(answerable_by(request.user), pk=alert_id)
    if not services.answer(alert, by=request.user):
        if alert.closed_at:
            messages.warning(request, _("The alert for %(room)s is already closed.") % {"room": alert.where})
        elif alert.answered_by != request.user:
            messages.warning(request, _("Someone else is already going to %(room)s.") % {"room": alert.where})
    return onward(request, "ward")


@require_POST
@page(*CARE_ROLES)
def not_going(request: StaffRequest, alert_id: int) -> HttpResponse:
    services.take_back(get_object_or_404(answerable_by(request.user), pk=alert_id), by=request.user)
    return onward(request, "ward")


@page(*CARE_ROLES)
def silence(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay, form = current_stay(request, resident_id, *CARE_ROLES), SilenceForm(posted(request))
    if form.is_valid():
        with saving(form):
            services.silence(resident_id, form.cleaned_data["lasting"], by=request.user)
            return redirect("ward")
    under_way = silences_at([resident_id], timezone.now()).get(resident_id)
    return render(request, "alerts/silence.html", {"form": form, "stay": stay, "silence": under_way})


@require_POST
@page(*CARE_ROLES)
def end_silence(request: StaffRequest, resident_id: int) -> HttpResponse:
    latest_stay(request, resident_id, *CARE_ROLES)
    services.end_silence(resident_id, by=request.user)
    return onward(request, "ward")
