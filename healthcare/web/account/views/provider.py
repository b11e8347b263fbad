"""Visits to the home's own provider: to sign in, to take up an invitation, or to connect an account."""

import logging
from typing import Literal

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_POST
from pydantic import BaseModel

from healthcare.accounts import identities, links, provider, second_factor, services
from healthcare.accounts.models import Role, User
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.web.access import StaffRequest, page
from healthcare.web.account import own_device
from healthcare.web.account.forms import CurrentPasswordForm, refuse_until_review
from healthcare.web.account.views.sign_in import begin_session
from healthcare.web.submitting import next_page, posted

logger = logging.getLogger(__name__)


class Errand(BaseModel):
    """What a visit is for."""

    purpose: Literal["sign in", "join", "connect"]
    next: str = ""
    link_id: int = 0
    on_own_device: bool = False

    @property
    def way_back(self) -> str:
        if self.purpose == "connect":
            return reverse("account")
        return reverse("sign-in", query={"next": self.next} if self.next else None)


@login_not_required
@never_cache
@require_POST
def sign_in(request: HttpRequest) -> HttpResponse:
    errand = Errand(purpose="sign in", next=next_page(request))
    return _leave(request, errand, errand.way_back)


@login_not_required
@never_cache
@require_POST
def join(request: HttpRequest, token: str) -> HttpResponse:
    link, its_page = links.find(token), reverse("welcome", args=[token])
    if not link or not links.may_connect(link):
        return redirect(its_page)
    return _leave(request, Errand(purpose="join", link_id=link.pk, on_own_device="own" in request.POST), its_page)


@sensitive_post_parameters()
@page(*Role)
def connect(request: StaffRequest) -> HttpResponse:
    if not provider.name():
        return redirect("account")
    form = CurrentPasswordForm(posted(request), user=request.user)
    if form.is_valid():
        return _leave(request, Errand(purpose="connect"), reverse("account"))
    return render(request, "account/connect.html", {"form": form, "provider": provider.name()})


@require_POST
@page(*Role)
def disconnect(request: StaffRequest) -> HttpResponse:
    identities.disconnect(request.user, by=request.user)
    messages.success(request, _("The account is disconnected. Sign in with your Mien password from now on."))
    return redirect("account")


@require_POST
@page(*Role)
def device(request: StaffRequest) -> HttpResponse:
    response = redirect("account")
    if "own" in request.POST and (identity := identities.of(request.user)):
        own_device.remember(response, identity)
    else:
        own_device.forget(response)
    return response


@login_not_required
@never_cache
@require_GET
def back(request: HttpRequest) -> HttpResponse:
    """Where the provider sends the browser. It counts once, and only in the session that left for it."""
    attempt, errand = _take_visit(request)
    if not attempt or not errand:
        messages.warning(request, _("That sign-in was already used, or took too long. Start again."))
        return redirect("start")
    try:
        if not (code := request.GET.get("code")):
            logger.warning("The sign-in provider gave no code, but %.60r", request.GET.get("error"))
            raise _refusal(_("%(provider)s did not sign you in. Try again, or use your Mien password."))
        answer = provider.finish(attempt, code)
        if errand.purpose == "sign in":
            return _sign_in(request, errand, answer)
        if not answer.is_fresh and provider.can_ask_again():
            raise _refusal(_("%(provider)s did not check who you are just now. Tell your administrator."))
        return _join(request, errand, answer) if errand.purpose == "join" else _connect(request, answer)
    except (provider.ProviderError, ValidationError) as error:
        _explain(request, error)
        if errand.purpose == "join":
            messages.warning(request, _("Open your link again to try once more, or to choose a password."))
        return redirect(errand.way_back)


def _leave(request: HttpRequest, errand: Errand, way_back: str) -> HttpResponse:
    """By a page that moves on. A redirect would count as the form's own target, which `form-action` forbids."""
    if not provider.name():
        return redirect(way_back)
    try:
        url, attempt = provider.begin(request.build_absolute_uri(reverse("provider-back")))
    except provider.ProviderError as error:
        _explain(request, error)
        return redirect(way_back)
    request.session["visit"] = [attempt.model_dump(), errand.model_dump()]
    return render(request, "account/leaving.html", {"url": url, "provider": provider.name(), "way_back": way_back})


def _take_visit(request: HttpRequest) -> tuple[provider.Attempt, Errand] | tuple[None, None]:
    if visit := request.session.get("visit"):
        attempt = provider.Attempt(**visit[0])
        if attempt.awaits(request.GET.get("state", "")):
            del request.session["visit"]
            return attempt, Errand(**visit[1])
    return None, None


def _sign_in(request: HttpRequest, errand: Errand, answer: provider.Answer) -> HttpResponse:
    if not (identity := identities.find(answer.subject)):
        stranger = _(
            "That %(provider)s account is not connected to anyone in Mien. Open your invitation, or sign in with your "
            "Mien password and connect it on your account page."
        )
        raise _refusal(stranger)
    try:
        if not answer.is_fresh and (provider.can_ask_again() or not own_device.is_of(request, identity)):
            stale = _("%(provider)s did not check who you are just now. On this device, use your Mien password.")
            raise _refusal(stale)
        refuse_until_review(identity.user)
    except ValidationError:
        audit.record(identity.user, Action.FAILED_SIGN_IN, detail=provider.name())
        raise
    response = redirect(errand.next or "start")
    begin_session(request, response, identity.user, through=provider.name(), attested=answer.has_second_factor)
    return response


def _join(request: HttpRequest, errand: Errand, answer: provider.Answer) -> HttpResponse:
    """No redirect: it would have to leave the spare password in the session."""
    link = links.find_again(errand.link_id)
    if not link or not link.user or not links.may_connect(link):
        raise ValidationError(_("This link has already been used."))
    refuse_until_review(link.user)
    with transaction.atomic():
        links.use_up(link)
        spare = services.give_spare_password(link.user)
        identity = identities.connect(link.user, answer.subject, answer.label)
    response = HttpResponse()
    begin_session(request, response, link.user, through=provider.name())
    if errand.on_own_device:
        own_device.remember(response, identity)
    context = {"identity": identity, "provider": provider.name(), "spare": spare}
    response.content = render(request, "account/spare_password.html", context).content
    return response


def _connect(request: HttpRequest, answer: provider.Answer) -> HttpResponse:
    user = request.user
    if not isinstance(user, User):
        return redirect("sign-in")
    if second_factor.app_of(user) and not user.is_verified():  # type: ignore[attr-defined]  # django-otp adds it.
        return redirect("code")
    identities.connect(user, answer.subject, answer.label)
    messages.success(request, _("%(account)s is connected.") % {"account": answer.label})
    return redirect("account")


def _refusal(sentence: str) -> ValidationError:
    return ValidationError(sentence % {"provider": provider.name()})


def _explain(request: HttpRequest, error: provider.ProviderError | ValidationError) -> None:
    if isinstance(error, provider.ProviderError):
        logger.error("The sign-in provider cannot be used. %s.", str(error))
        down = _("%(provider)s cannot be reached. Use your Mien password, which needs no internet.")
        wrong = _("Mien cannot accept the answer from %(provider)s. Use your Mien password, and tell an administrator.")
        error = _refusal(down if isinstance(error, provider.UnreachableError) else wrong)
    messages.warning(request, " ".join(error.messages))
