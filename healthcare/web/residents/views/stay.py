"""Arriving, moving, being away and leaving."""

from datetime import datetime, timedelta

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.home.dated import in_words
from healthcare.home.models import Home
from healthcare.residents import exclusions
from healthcare.residents.models import Resident
from healthcare.residents.queries import stays_known_to
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import current_stay
from healthcare.web.residents.forms.resident import AdmitForm, AwayForm, MoveForm, SinceForm, StayForm
from healthcare.web.residents.presenters.monitoring import Monitoring
from healthcare.web.submitting import ask_before_striking, onward, posted, saving
from healthcare.workflows import services as workflows
from healthcare.workflows.striking import Struck


@page(Role.ADMINISTRATOR)
def admit(request: StaffRequest) -> HttpResponse:
    form = AdmitForm(posted(request), user=request.user)
    if form.is_valid():
        with saving(form):
            return _admit(request, form, Resident(**form.details()))
    return render(request, "residents/admit.html", {"form": form})


@page(Role.ADMINISTRATOR)
def readmit(request: StaffRequest, resident_id: int) -> HttpResponse:
    ended = stays_known_to(request.user, Role.ADMINISTRATOR).exclude(ends_at=None)
    stay = get_object_or_404(ended, resident=resident_id)
    form = StayForm(posted(request), user=request.user)
    if form.is_valid():
        with saving(form):
            return _admit(request, form, stay.resident)
    return render(request, "residents/readmit.html", {"form": form, "stay": stay})


@page(Role.ADMINISTRATOR)
def move(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, Role.ADMINISTRATOR)
    form = MoveForm(posted(request), user=request.user, resident=stay.resident)
    if form.is_valid():
        with saving(form):
            before = Monitoring.around(stay.resident, form.cleaned_data["berth"])
            struck = workflows.move(form.moves(), by=request.user, since=form.cleaned_data["since"])
            _ask_before_arriving(form, before, struck)
            messages.success(request, _("Moved. Sensors stay where they are, so check that the new room has one."))
            return redirect("stay-and-consent", resident_id)
    return render(request, "residents/move.html", {"form": form, "stay": stay})


@page(*Role)
def away(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *Role)
    form = AwayForm(posted(request), user=request.user, stay=stay)
    if form.is_valid():
        with saving(form):
            before = Monitoring.around(stay.resident)
            struck = workflows.mark_away(stay.resident, by=request.user, **form.cleaned_data)
            ask_before_striking(form, stay.resident, struck, *before.faces_erased())
            return redirect("stay-and-consent", resident_id)
    return render(request, "residents/away.html", {"form": form, "stay": stay})


@require_POST
@page(*Role)
def back(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, *Role)
    exclusions.mark_back(stay.resident, by=request.user)
    return onward(request, "stay-and-consent", resident_id)


@page(Role.ADMINISTRATOR)
def discharge(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = current_stay(request, resident_id, Role.ADMINISTRATOR)
    form = SinceForm(posted(request), user=request.user, stay=stay)
    if form.is_valid():
        with saving(form):
            struck = workflows.discharge(stay.resident, by=request.user, **form.cleaned_data)
            ask_before_striking(form, stay.resident, struck, *_early_erasure(request.home, form.cleaned_data["since"]))
            return redirect("stay-and-consent", resident_id)
    return render(request, "residents/discharge.html", {"form": form, "stay": stay})


def _early_erasure(home: Home, left_at: datetime | None) -> list[str]:
    """A discharge with the wrong month or year would have the resident erased before their time."""
    if not (home.discharged_days and left_at):
        return []
    now, erased_at = timezone.now(), left_at + timedelta(home.discharged_days)
    if erased_at < now:
        warning = _("They left on %(left)s, so all that Mien has of them will be erased within the hour.")
    elif now - left_at > timedelta(weeks=1):
        warning = _("They left on %(left)s, so all that Mien has of them will be erased on %(erased)s.")
    else:
        return []
    return [warning % {"left": in_words(left_at), "erased": in_words(erased_at)}]


def _admit(request: StaffRequest, form: StayForm, resident: Resident) -> HttpResponse:
    before = Monitoring.around(resident, form.cleaned_data["berth"])
    struck = workflows.admit(resident, form.cleaned_data["berth"], by=request.user, since=form.cleaned_data["since"])
    _ask_before_arriving(form, before, struck)
    messages.success(request, _("Admitted. Nothing is captured in the room until a consent is recorded."))
    return redirect("stay-and-consent", resident.pk)


def _ask_before_arriving(form: StayForm, before: Monitoring, struck: list[Struck]) -> None:
    erased = before.faces_erased()
    form.deletes_nothing = not (struck or erased)
    ask_before_striking(form, before.resident, struck, *erased, *before.stopped())
