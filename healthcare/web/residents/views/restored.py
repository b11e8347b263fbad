"""After a restore: a backup knows nothing of who has left, or what residents have decided, since."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from healthcare.accounts.models import Role
from healthcare.accounts.queries import runs_the_home
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.audit.queries import time_of_the_restored_backup
from healthcare.residents.models import Consent
from healthcare.residents.queries import consents_held_for, stays_known_to
from healthcare.residents.services import release_consents
from healthcare.web.access import StaffRequest, page
from healthcare.web.residents.forms.restored import GoneForm
from healthcare.web.submitting import posted, saving
from healthcare.workflows.restored import finish_review


@page(Role.ADMINISTRATOR)
def review(request: StaffRequest) -> HttpResponse:
    if request.home.awaits_review:
        return _review_access(request)
    held = {consent.resident_id: consent for consent in consents_held_for(request.user)}
    if request.method == "POST":
        ticked = set(request.POST.getlist("consent"))
        _release(request, [consent for consent in held.values() if str(consent.pk) in ticked])
        return redirect("restored")
    audit.record_view(request.user, Action.VIEWED_RESIDENTS)
    stays = stays_known_to(request.user, Role.ADMINISTRATOR)
    context = {
        "held": [(stay, held[stay.resident_id]) for stay in stays if stay.resident_id in held],
        "backed_up_at": time_of_the_restored_backup(),
    }
    return render(request, "residents/restored.html", context)


def _review_access(request: StaffRequest) -> HttpResponse:
    form = GoneForm(posted(request), user=request.user) if runs_the_home(request.user) else None
    if form and form.is_valid():
        with saving(form):
            finish_review(by=request.user, **form.cleaned_data)
            messages.success(request, _("Staff can sign in, and phones get their messages again."))
            return redirect("restored")
    context = {"form": form, "backed_up_at": time_of_the_restored_backup()}
    return render(request, "residents/restored_access.html", context)


def _release(request: StaffRequest, consents: list[Consent]) -> None:
    if not consents:
        messages.warning(request, _("Nothing was ticked, so nothing has changed."))
        return
    release_consents(consents, by=request.user)
    said = ngettext("%(count)d consent is confirmed.", "%(count)d consents are confirmed.", len(consents))
    messages.success(request, said % {"count": len(consents)})
