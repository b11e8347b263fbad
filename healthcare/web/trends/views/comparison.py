from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.timeline import trends
from healthcare.timeline.models import Note, NoteKind
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import latest_stay
from healthcare.web.trends.forms import ComparisonForm
from healthcare.web.trends.presenters.comparison import compared
from healthcare.web.trends.presenters.history import History

NOTES_OFFERED = 6
"""Of medication changes, and as many of the rest."""


@page(Role.CLINICIAN)
def before_and_after(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = latest_stay(request, resident_id, Role.CLINICIAN)
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    form = ComparisonForm({"days": trends.USUAL_DAYS_EACH_SIDE, **request.GET.dict()})
    notes, medication = Note.objects.filter(resident=resident_id).order_by("-at"), {"kind": NoteKind.MEDICATION}
    context = {
        "stay": stay,
        "resident": stay.resident,
        "form": form,
        "notes": [*notes.filter(**medication)[:NOTES_OFFERED], *notes.exclude(**medication)[:NOTES_OFFERED]],
    }
    if form.is_valid() and (pivot := form.cleaned_data["on"]):
        now = timezone.now()
        days, result = trends.before_and_after(resident_id, pivot, form.cleaned_data["days"], now=now)
        context |= {"pivot": pivot, "first": days.total.date, "last": min(days.periods[-1].date, timezone.localdate())}
        context["compared"] = compared(History.of(resident_id, days, now), result)
    return render(request, "trends/before_and_after.html", context)
