from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from healthcare.accounts.models import Role
from healthcare.alerts import changes
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.web.access import StaffRequest, page
from healthcare.web.submitting import posted, saving
from healthcare.web.trends.forms import ReviewForm


@page(Role.CLINICIAN)
def review(request: StaffRequest, change_id: int) -> HttpResponse:
    change = get_object_or_404(changes.changes_for(request.user), pk=change_id)
    audit.record_view(request.user, Action.VIEWED_CARE, change.resident_id)
    form = ReviewForm(posted(request), initial={"note": change.note})
    if form.is_valid():
        with saving(form):
            if changes.review(change, by=request.user, note=form.cleaned_data["note"]):
                messages.success(request, _("Your review is saved."))
                return redirect("resident", change.resident_id)
            messages.warning(request, _("Someone else has already reviewed it, so your note was not saved."))
        change.refresh_from_db()
    context = {"change": change, "rise": changes.rise_in_words(change), "form": form}
    return render(request, "alerts/slow_change.html", context)
