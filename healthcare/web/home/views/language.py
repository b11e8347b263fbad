from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.languages import choose_language, speaking_to
from healthcare.accounts.models import Role
from healthcare.web.access import StaffRequest, page


@require_POST
@page(*Role)
def choose(request: StaffRequest) -> HttpResponse:
    try:
        choose_language(request.user, request.POST.get("language", ""))
    except ValidationError as error:
        messages.warning(request, error.messages[0])
    else:
        with speaking_to(request.user):
            messages.success(request, _("Your language is saved."))
    return redirect("account")
