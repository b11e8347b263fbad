from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.models import CARE_ROLES
from healthcare.alerts import services
from healthcare.alerts.models import Alert
from healthcare.alerts.queries import answerable_by, silences_at
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.web.access import StaffRequest, page
from healthcare.web.alerts.forms.alert import CloseAlertForm, SilenceForm
from healthcare.web.alerts.presenters.card import AlertCard
from healthcare.web.alerts.presenters.history import history_of
from healthcare.web.lookups import current_stay, latest_stay
from healthcare.web.submitting import onward, posted, saving


@page(*CARE_ROLES)
def detail(request: StaffRequest, alert_id: int) -> HttpResponse:
    alert = get_object_or_404(answerable_by(request.user), pk=alert_id)
    if alert.is_theirs:
        audit.record_view(request.user, Action.VIEWED_CARE, alert.resident_id)
    form = CloseAlertForm(posted(request))
    if form.is_valid():
        with saving(form):
            if services.close(alert, by=request.user, **form.cleaned_data):
                messages.success(request, _("The alert for %(room)s is closed.") % {"room": alert.where})
                return redirect("ward")
        messages.warning(request, _("This alert was already closed, so your answer was not saved."))
    return render(request, "alerts/alert.html", _as_it_stands(request, alert) | {"form": form})


@page(*CARE_ROLES, polled=True)
def live(request: StaffRequest, alert_id: int) -> HttpResponse:
    alert = get_object_or_404(answerable_by(request.user), pk=alert_id)
    return render(request, "alerts/live.html", _as_it_stands(request, alert))


def _as_it_stands(request: StaffRequest, alert: Alert) -> dict[str, object]:
    card = AlertCard(alert, request.user, timezone.now())
    return {"alert": alert, "card": card, "history": history_of(alert) if alert.is_theirs else []}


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
