from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from healthcare.accounts.models import Role
from healthcare.alerts import changes
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.web.access import StaffRequest, page
from healthcare.web.alerts.forms.sensitivity import ReviewForm
from healthcare.web.submitting import posted, saving


@page(Role.CLINICIAN)
def review(request: StaffRequest, change_id: int) -> HttpResponse:
    change = get_object_or_404(changes.changes_for(request.user), pk=change_id)
    audit.record_view(request.user, Action.VIEWED_CARE, change.resident_id)
    form = ReviewForm(posted(request))
    if form.is_valid():
        with saving(form):
            if changes.review(change, by=request.user, note=form.cleaned_data["note"]):
                messages.success(request, _("The change is marked as reviewed."))
                return redirect("resident", change.resident_id)
        change.refresh_from_db()
        messages.warning(request, _("It was already reviewed, so your note was not saved."))
    return render(request, "alerts/slow_change.html", {"change": change, "form": form})
