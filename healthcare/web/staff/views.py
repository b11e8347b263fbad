from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts import identities, links, mail, provider, second_factor, services
from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import staff_managed_by
from healthcare.web.access import StaffRequest, page
from healthcare.web.account.views.sign_in import url_of
from healthcare.web.qr import qr_code
from healthcare.web.staff.forms import StaffForm
from healthcare.web.staff.presenters import colleagues
from healthcare.web.submitting import posted, saving, trying
from healthcare.workflows import phones


@page(Role.ADMINISTRATOR)
def everyone(request: StaffRequest) -> HttpResponse:
    return render(request, "staff/list.html", {"colleagues": colleagues(staff_managed_by(request.user))})


@page(Role.ADMINISTRATOR)
def invite(request: StaffRequest) -> HttpResponse:
    form = StaffForm(posted(request), person=User(), administrator=request.user)
    if form.is_valid():
        with saving(form):
            services.save_user(form.person(), form.grants(), by=request.user)
        if not form.errors:
            return _hand_over_link(request, form.person(), links.issue(form.person(), by=request.user))
    return render(request, "staff/invite.html", {"form": form, "provider": provider.name()})


@page(Role.ADMINISTRATOR)
def person(request: StaffRequest, user_id: int) -> HttpResponse:
    form = StaffForm(posted(request), person=_find(request, user_id), administrator=request.user)
    if form.is_valid():
        with saving(form):
            services.save_user(form.person(), form.grants(), by=request.user)
            messages.success(request, _("Saved. It holds at once."))
            return redirect("start" if user_id == request.user.pk else "staff")
    [colleague] = colleagues(User.objects.filter(pk=user_id))
    account = {"provider": provider.name(), "identity": identities.of(colleague.user)}
    return render(request, "staff/person.html", {"form": form, "colleague": colleague, **account})


@require_POST
@page(Role.ADMINISTRATOR)
def new_link(request: StaffRequest, user_id: int) -> HttpResponse:
    """It also brings back someone who was deactivated."""
    user = _find(request, user_id)
    with transaction.atomic():
        if not user.is_active:
            services.reactivate(user, by=request.user)
        token = links.issue(user, by=request.user)
    return _hand_over_link(request, user, token)


@require_POST
@page(Role.ADMINISTRATOR)
def unlock(request: StaffRequest, user_id: int) -> HttpResponse:
    user = _find(request, user_id)
    with trying(request):
        services.unlock(user, by=request.user)
        messages.success(request, _("They can sign in again."))
    return redirect("person", user_id)


@require_POST
@page(Role.ADMINISTRATOR)
def remove_app(request: StaffRequest, user_id: int) -> HttpResponse:
    user = _find(request, user_id)
    with trying(request):
        second_factor.revoke(user, by=request.user)
        messages.success(request, _("They are signed out. Their app and recovery codes no longer work."))
    return redirect("person", user_id)


@require_POST
@page(Role.ADMINISTRATOR)
def deactivate(request: StaffRequest, user_id: int) -> HttpResponse:
    user = _find(request, user_id)
    with trying(request):
        phones.deactivate(user, by=request.user)
        messages.success(request, _("They are signed out everywhere, and cannot sign in."))
    return redirect("person", user_id)


def _find(request: StaffRequest, user_id: int) -> User:
    return get_object_or_404(staff_managed_by(request.user), pk=user_id)


def _hand_over_link(request: StaffRequest, user: User, token: str) -> HttpResponse:
    """No redirect: it would have to leave the token in the session."""
    url = url_of(request, token)
    can_mail = mail.is_set_up() and bool(user.email)
    context = {
        "person": user,
        "url": url,
        "qr": qr_code(url, _("QR code of the link")),
        "can_mail": can_mail,
        "was_mailed": can_mail and mail.send_link(user, url),
    }
    return render(request, "staff/link.html", context)
