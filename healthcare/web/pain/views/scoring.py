import re

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from healthcare.accounts.models import CARE_ROLES
from healthcare.alerts.models import Alert
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care import pain, rechecks
from healthcare.care.models import Assessment, Recheck
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import current_stay, latest_stay
from healthcare.web.pain.forms import RecheckForm, ScoreForm
from healthcare.web.pain.presenters.recheck import Due, comparison, face_since, saved
from healthcare.web.pain.presenters.record import lines_of_recheck
from healthcare.web.pain.views.record import may_correct
from healthcare.web.submitting import onward, posted, saving


@page(*CARE_ROLES)
def assess(request: StaffRequest, resident_id: int) -> HttpResponse:
    """Whoever comes to score while a recheck is due is doing that recheck."""
    stay, recheck = current_stay(request, resident_id, *CARE_ROLES), rechecks.open_of(resident_id).first()
    if request.method == "GET" and recheck and recheck.due_at <= timezone.now():
        return redirect(reverse("recheck", args=[recheck.pk], query=request.GET))
    form = ScoreForm(posted(request), pain.the_policy(), _last_scale(resident_id))
    if form.is_valid():
        with saving(form):
            then = pain.record(resident_id, by=request.user, alert=_alert(request, resident_id), **form.answers)
            messages.success(request, saved(stay, form.answers["score"], then))
            return onward(request, "pain", resident_id)
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    return render(request, "pain/assess.html", {"form": form, "stay": stay, "recheck": recheck})


@page(*CARE_ROLES)
def check_again(request: StaffRequest, recheck_id: int) -> HttpResponse:
    recheck = get_object_or_404(Recheck.objects.select_related("earlier", "later", "by"), pk=recheck_id)
    resident_id, now = recheck.resident_id, timezone.now()
    stay = latest_stay(request, resident_id, *CARE_ROLES)
    may_take_back = may_correct(request, stay, recheck.by) and rechecks.can_reopen(recheck)
    if "take_back" in request.POST:
        if may_take_back:
            pain.take_back(recheck, by=request.user)
        return redirect("recheck", recheck.pk)
    form = RecheckForm(posted(request), pain.the_policy(), _last_scale(resident_id))
    if form.is_valid():
        with saving(form):
            result, alert = form.cleaned_data["result"], _alert(request, resident_id)
            if recheck.ended_at and any(form.answers.values()):
                pain.record(resident_id, by=request.user, alert=alert, **form.answers)
                messages.warning(request, _("This recheck had already ended. Your score, actions and note are saved."))
                return redirect("pain", resident_id)
            then = pain.finish_recheck(recheck, result, by=request.user, alert=alert, **form.answers)
            messages.success(request, saved(stay, form.answers["score"], then, result))
            return onward(request, "ward")
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    context = {
        "form": form,
        "stay": stay,
        "recheck": recheck,
        "may_take_back": may_take_back,
        "due": Due.of(recheck, now),
        "timing": recheck.timing(now),
        "lines": lines_of_recheck(recheck, now),
        "comparison": comparison(recheck),
        "face": "" if recheck.ended_at else face_since(recheck, now),
    }
    return render(request, "pain/recheck.html", context)


def _last_scale(resident_id: int) -> str | None:
    return Assessment.objects.filter(resident=resident_id).order_by("pk").values_list("scale", flat=True).last()


def _alert(request: StaffRequest, resident_id: int) -> Alert | None:
    """The one that the address names, or else the one that is open."""
    theirs, named = Alert.objects.filter(resident=resident_id), request.GET.get("alert", "")
    is_an_id = re.fullmatch("[0-9]{1,18}", named)
    return (theirs.filter(pk=named) if is_an_id else theirs.filter(closed_at=None)).first()
