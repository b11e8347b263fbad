from base64 import b32encode

import django_otp
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from healthcare.accounts import second_factor
from healthcare.accounts.models import Role
from healthcare.alerts import duty
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.web.access import StaffRequest, page
from healthcare.web.account.forms import CodeForm
from healthcare.web.qr import qr_code
from healthcare.web.submitting import onward, posted


@page(*Role, before_second_factor=True)
def code(request: StaffRequest) -> HttpResponse:
    if request.step_to_go != "code":
        return onward(request, "start")
    app, form = second_factor.app_of(request.user), CodeForm(posted(request))
    if form.is_valid():
        try:
            was_recovery_code = second_factor.verify(app, form.cleaned_data["code"])
        except ValidationError as error:
            form.add_error("code", error)
            audit.record(request.user, Action.FAILED_SIGN_IN)
        else:
            _complete_sign_in(request, app)
            duty.sign_in(request.user)
            if not was_recovery_code:
                return onward(request, "start")
            messages.warning(request, _("That recovery code is now used up. If your phone is lost, set up a new one."))
            return redirect("account")
    return render(request, "account/code.html", {"form": form})


@page(*Role, before_second_factor=True)
def set_up(request: StaffRequest) -> HttpResponse:
    """The key belongs to this sign-in, so nobody else who has had the password can have seen it."""
    if request.step_to_go == "code":
        return redirect("code")
    app = second_factor.being_set_up(request.user, request.session.get("new_app"))
    form = CodeForm(posted(request) if app else None)
    if app is None:
        app = second_factor.begin_setting_up(request.user)
        request.session["new_app"] = app.pk
    elif form.is_valid():
        try:
            codes = second_factor.finish_setting_up(app, form.cleaned_data["code"])
        except ValidationError as error:
            form.add_error("code", error)
        else:
            _complete_sign_in(request, app)
            return render(request, "account/recovery_codes.html", {"codes": codes})
    qr = qr_code(app.config_url, _("QR code for your authenticator app"))
    return render(request, "account/app.html", {"form": form, "qr": qr, "key": b32encode(app.bin_key).decode()})


def _complete_sign_in(request: StaffRequest, app: TOTPDevice) -> None:
    request.session.cycle_key()
    django_otp.login(request, app)
