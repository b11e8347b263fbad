from datetime import timedelta

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.alerts import bar, sensitivity
from healthcare.alerts.rules import Sensitivity
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.timeline import thresholds
from healthcare.web.access import StaffRequest, page
from healthcare.web.alerts.forms.sensitivity import PolicyForm, SensitivityForm
from healthcare.web.alerts.presenters.sensitivity import sensitivity_of
from healthcare.web.lookups import current_stay
from healthcare.web.submitting import posted, saving


@page(Role.ADMINISTRATOR, whole_home=True)
def of_the_home(request: StaffRequest) -> HttpResponse:
    now, policy = timezone.now(), sensitivity.the_policy()
    following, apart = sensitivity.who_follows_the_home()
    trial_until = sensitivity.trial_until(now)
    last_day = trial_until and timezone.localdate(trial_until - timedelta(seconds=1))
    initial = {"sensitivity": policy.sensitivity, "trial_last_day": last_day}
    form = PolicyForm(posted(request), initial=initial, alerts=sensitivity.preview(following, now))
    if form.is_valid():
        with saving(form):
            chosen, last_day = Sensitivity(form.cleaned_data["sensitivity"]), form.cleaned_data["trial_last_day"]
            sensitivity.set_policy(chosen, trial_last_day=last_day, by=request.user)
            trial = sensitivity.trial_in_words(last_day)
            messages.success(request, _("Saved: %(chosen)s, %(trial)s.") % {"chosen": chosen.label, "trial": trial})
            return redirect("home-sensitivity")
    context = {"form": form, "following": len(following), "apart": len(apart)}
    return render(request, "alerts/home_sensitivity.html", context)


@page(Role.CLINICIAN)
def of_a_resident(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay, now = current_stay(request, resident_id, Role.CLINICIAN), timezone.now()
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    current = sensitivity_of(resident_id, now)
    initial = {"sensitivity": current.own or "home"}
    alerts = sensitivity.preview([resident_id], now)
    form = SensitivityForm(posted(request), initial=initial, alerts=alerts, home=current.home)
    if form.is_valid():
        with saving(form):
            chosen = form.cleaned_data["sensitivity"]
            sensitivity.set_own_sensitivity(
                resident_id, None if chosen == "home" else Sensitivity(chosen), by=request.user
            )
            messages.success(request, _("The sensitivity is saved."))
            return redirect("resident", resident_id)
    knows_their_calm = thresholds.in_force([resident_id]).exists()
    context = {"form": form, "stay": stay, "sensitivity": current, "knows_their_calm": knows_their_calm}
    return render(request, "alerts/resident_sensitivity.html", context)


@require_POST
@page(Role.CLINICIAN)
def reset_bar(request: StaffRequest, resident_id: int) -> HttpResponse:
    current_stay(request, resident_id, Role.CLINICIAN)
    bar.reset(resident_id, by=request.user)
    messages.success(request, _("The bar is back at its usual height."))
    return redirect("sensitivity", resident_id)
