from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.models import CARE_ROLES
from healthcare.alerts import services
from healthcare.alerts.models import Outcome
from healthcare.alerts.queries import alerts_for
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.web.access import StaffRequest, page
from healthcare.web.forms.alert import CloseAlertForm
from healthcare.web.presenters.alert import AlertCard
from healthcare.web.submitting import posted, saving


@page(*CARE_ROLES)
def detail(request: StaffRequest, alert_id: int) -> HttpResponse:
    alert = get_object_or_404(alerts_for(request.user), pk=alert_id)
    audit.record_look(request.user, Action.VIEWED_CARE, alert.resident_id)
    form = CloseAlertForm(posted(request))
    if form.is_valid():
        outcome, note = Outcome(form.cleaned_data["outcome"]), form.cleaned_data["note"]
        with saving(form):
            if services.close(alert, outcome, by=request.user, note=note):
                audit.record(request.user, Action.CHANGED_CARE, alert.resident_id)
                messages.success(request, _("The alert for %(room)s is closed.") % {"room": alert.room})
                return redirect("ward")
        messages.warning(request, _("This alert was already closed, so your answer was not saved."))
    return render(request, "alert.html", {"card": AlertCard(alert, request.user, timezone.now()), "form": form})


@require_POST
@page(*CARE_ROLES)
def going(request: StaffRequest, alert_id: int) -> HttpResponse:
    alert = get_object_or_404(alerts_for(request.user), pk=alert_id)
    with transaction.atomic():
        if services.answer(alert, by=request.user):
            audit.record(request.user, Action.CHANGED_CARE, alert.resident_id)
        elif alert.closed_at:
            messages.warning(request, _("The alert for %(room)s is already closed.") % {"room": alert.room})
        elif alert.answered_by != request.user:
            messages.warning(request, _("Someone else is already going to %(room)s.") % {"room": alert.room})
    return redirect("ward")
