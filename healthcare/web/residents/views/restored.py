"""After a restore: a backup knows nothing of what residents have decided since."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.audit.queries import time_of_the_restored_backup
from healthcare.residents.models import Consent
from healthcare.residents.queries import consents_held_for, stays_known_to
from healthcare.residents.services import release_consents
from healthcare.web.access import StaffRequest, page


@page(Role.ADMINISTRATOR)
def review(request: StaffRequest) -> HttpResponse:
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


def _release(request: StaffRequest, consents: list[Consent]) -> None:
    if not consents:
        messages.warning(request, _("Nothing was ticked, so nothing has changed."))
        return
    release_consents(consents, by=request.user)
    said = ngettext("%(count)d consent is confirmed.", "%(count)d consents are confirmed.", len(consents))
    messages.success(request, said % {"count": len(consents)})
