"""The pages of someone who is not signed in."""

from urllib.parse import unquote

import django_otp
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from healthcare.accounts import identities, links, mail, provider, second_factor, services
from healthcare.accounts.models import Role, User
from healthcare.alerts import duty
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.queries import the_home
from healthcare.web.account import own_device
from healthcare.web.account.forms import FirstAdministratorForm, ForgotForm, NewPasswordForm, SignInForm
from healthcare.web.submitting import onward, posted, saving


@login_not_required
@never_cache
@sensitive_post_parameters()
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request, posted(request))
    if form.is_valid():
        response = onward(request, "start")
        begin_session(request, response, form.get_user())
        return response
    if form.is_bound and (user := User.objects.filter(username=form.cleaned_data.get("username")).first()):
        audit.record(user, Action.FAILED_SIGN_IN)
    was_a_ward = reverse("ward") in unquote(request.GET.get("next", ""))
    context = {"form": form, "is_new": not User.objects.exists(), "was_a_ward": was_a_ward, "provider": provider.name()}
    return render(request, "account/sign_in.html", context)


@login_not_required
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    user = request.user
    auth.logout(request)
    if isinstance(user, User) and (until := duty.sign_out(user)):
        still = _("Your own phone is still called until %(time)s. To stop that, sign in and press “End my duty”.")
        messages.warning(request, still % {"time": f"{until.astimezone(the_home().zone):%H:%M}"})
    return redirect("sign-in")


@login_not_required
@never_cache
def forgot(request: HttpRequest) -> HttpResponse:
    """It answers alike whether or not there is such a user."""
    form = ForgotForm(posted(request))
    if mail.is_set_up() and form.is_valid():
        username = User.normalize_username(form.cleaned_data["username"])
        user = User.objects.filter(username=username, is_active=True).exclude(email="").first()
        if user and (token := links.issue_reset(user)):
            mail.send_link(user, url_of(request, token))
    return render(request, "account/forgot.html", {"form": form, "sends_mail": mail.is_set_up()})


@login_not_required
@never_cache
@sensitive_post_parameters()
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    """Looking does not use the link up: mail scanners look too."""
    link = links.find(token)
    if link is None:
        return render(request, "account/dead_link.html", status=410)
    form = (NewPasswordForm if link.user else FirstAdministratorForm)(posted(request))
    if form.is_valid():
        with saving(form):
            links.use_up(link)
            data, user = form.cleaned_data, link.user
            if user:
                services.set_password(user, data["password"])
            else:
                details = {"name": data["name"], "password": data["password"]}
                user = services.add_user(data["username"], role=Role.ADMINISTRATOR, **details)
            response = redirect("start")
            begin_session(request, response, user)
            return response
    context = {
        "form": form,
        "person": link.user,
        "token": token,
        "provider": provider.name() if links.may_connect(link) else "",
        "needs_own_device": not provider.can_ask_again(),
        "identity": link.user and identities.of(link.user),
    }
    return render(request, "account/welcome.html", context)


def url_of(request: HttpRequest, token: str) -> str:
    return request.build_absolute_uri(reverse("welcome", args=[token]))


def begin_session(
    request: HttpRequest, response: HttpResponse, user: User, *, through: str = "", attested: bool = False
) -> None:
    """If it is `through` the provider, that may have `attested` a second factor, which stands in for the app's code.

    It does not stand in for having an app, or the Mien password alone would be enough to set one up.
    """
    request.session.flush()  # Nothing carries over on a shared phone: not a second factor, nor when a shift began.
    auth.login(request, user, "django.contrib.auth.backends.ModelBackend")
    if own_device.COOKIE in request.COOKIES and not own_device.is_of(request, identities.of(user)):
        own_device.forget(response)
    app = second_factor.app_of(user)
    if app and attested:
        django_otp.login(request, app)
    if through:
        action = Action.PROVIDER_SAW_TWO_FACTORS if attested else Action.PROVIDER_VOUCHED
        audit.record(user, action, detail=through)
    if not app or attested:  # Otherwise they are not in until they have given a code.
        duty.sign_in(user)
