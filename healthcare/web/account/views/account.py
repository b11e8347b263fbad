from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from healthcare.accounts import identities, personal_tokens, provider, second_factor, services
from healthcare.accounts.models import Role
from healthcare.accounts.queries import roles_in_words
from healthcare.web.access import StaffRequest, page
from healthcare.web.account import own_device
from healthcare.web.account.forms import ChangePasswordForm
from healthcare.web.submitting import onward, posted, saving


@sensitive_post_parameters()
@page(*Role)
def account(request: StaffRequest) -> HttpResponse:
    user = request.user
    form = ChangePasswordForm(posted(request), user=user)
    if form.is_valid():
        with saving(form):
            services.set_password(user, form.cleaned_data["password"])
            update_session_auth_hash(request, user)
            messages.success(request, _("Your password is changed, and you are signed out everywhere else."))
            return redirect("account")
    identity = identities.of(user)
    context = {
        "form": form,
        "roles": roles_in_words(user),
        "has_app": second_factor.app_of(user) is not None,
        "codes_left": user.recovery_codes.count(),
        "tokens": personal_tokens.of(user),
        "provider": provider.name(),
        "identity": identity,
        "needs_own_device": not provider.can_ask_again(),
        "on_own_device": own_device.is_of(request, identity),
        "may_make_tokens": Role.CLINICIAN in request.roles,
    }
    return render(request, "account/account.html", context)


@page(*Role)
def not_saved(request: StaffRequest) -> HttpResponse:
    """Whoever pressed Pause and then had to sign in must not think that the room is paused."""
    messages.warning(request, _("You had to sign in, so what you pressed was not saved. Do it again."))
    return onward(request, "start")


@page(*Role, polled=True)
def still_signed_in(request: StaffRequest) -> HttpResponse:
    """Each open page asks, so that none keeps showing a resident after its sign-in has ended."""
    return HttpResponse(status=204)
