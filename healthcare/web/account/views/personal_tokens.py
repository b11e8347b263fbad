from datetime import timedelta

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from healthcare.accounts import personal_tokens
from healthcare.accounts.models import Role
from healthcare.web.access import StaffRequest, page
from healthcare.web.account.forms import PersonalTokenForm
from healthcare.web.submitting import posted, saving


@sensitive_post_parameters()
@page(Role.CLINICIAN)
def make(request: StaffRequest) -> HttpResponse:
    form = PersonalTokenForm(posted(request), user=request.user)
    if form.is_valid():
        with saving(form):
            lasts = timedelta(days=form.cleaned_data["days"])
            token, secret = personal_tokens.make(request.user, form.cleaned_data["name"], lasts=lasts)
            return render(request, "account/token.html", {"token": token, "secret": secret})
    return render(request, "account/new_token.html", {"form": form})


@require_POST
@page(*Role)
def revoke(request: StaffRequest, token_id: int) -> HttpResponse:
    personal_tokens.revoke(get_object_or_404(request.user.personal_tokens, pk=token_id))
    messages.success(request, _("The token is revoked. Any program that uses it can read no more."))
    return redirect("account")
