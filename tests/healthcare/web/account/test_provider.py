"""Signing in through the home's own OpenID Connect provider."""

import re
import socket
import time

import pytest
from django.test import Client
from django.urls import reverse
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from healthcare.accounts import identities, links, rules, services
from healthcare.accounts import provider as oidc
from healthcare.accounts.models import Identity, Role, User
from healthcare.alerts.models import Duty
from healthcare.audit.models import Entry
from healthcare.home.models import Home
from healthcare.operations.doctor.sign_in import own_provider
from tests.healthcare.story import PASSWORD, text_of
from tests.healthcare.web.account.own_provider import CLIENT_ID, SECRET, Provider
from tests.healthcare.web.browsing import faults_of

pytestmark = pytest.mark.filterwarnings("ignore::authlib.deprecate.AuthlibDeprecationWarning")  # From the mock.
MFA = ["pwd", "mfa"]


@pytest.fixture(scope="module")
def the_provider():
    return Provider()


@pytest.fixture
def provider(the_provider, ward, settings, monkeypatch):
    monkeypatch.setattr(oidc, "ANSWERS_WITHIN_S", 120)  # However busy this machine is.
    with the_provider.serving():
        settings.OIDC_ISSUER, settings.OIDC_NAME = the_provider.url, "Homeweb"
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = CLIENT_ID, SECRET
        for staff in (ward.caregiver, ward.clinician, ward.administrator):
            identities.connect(staff.user, staff.user.username, f"{staff.user.username}@home.example")
        yield the_provider


class Phone(Client):
    def __init__(self, provider):
        super().__init__(headers={"Host": "localhost"})
        self.provider = provider

    def leaves(self, subject, by="/sign-in/provider/", form=None, **claims):
        """Gives the address that it is sent back to."""
        return self.provider.lets_in(self.post(by, form).context["url"], subject, **claims)

    def opens(self, address):
        return text_of(self.get(address, follow=True))

    def visits(self, *arguments, **options):
        return self.opens(self.leaves(*arguments, **options))

    def gives_password(self, username, password=PASSWORD):
        return text_of(self.post("/sign-in/", {"username": username, "password": password}, follow=True))

    @property
    def holder(self):
        response = self.get("/account/")
        return response.context["user"].username if response.status_code == 200 else None


@pytest.fixture
def phone(provider):
    return Phone(provider)


def invite(ward, role=Role.CAREGIVER):
    nia = services.save_user(User(username="nia", name="Nia"), [services.Grant(role, ward.unit)])
    return links.issue(nia)


def joining(token):
    return reverse("provider-join", args=[token])


def actions_of(user):
    return list(Entry.objects.filter(user=user).order_by("pk").values_list("action", flat=True))


def test_a_new_caregiver_joins_nobody_else_gets_in_and_an_outage_stops_no_answer(ward, ada, provider, page):
    def press(name):
        page.get_by_role("button", name=name).dispatch_event("click")

    def visit_as(subject):
        provider.knows(subject)
        press("Continue with Homeweb")
        page.get_by_placeholder("sub").fill(subject)
        press("Authorize")

    def faults():
        page.wait_for_load_state()
        return [each for each in faults_of(page) if provider.url not in str(each) and "404" not in str(each)]

    def is_told(words):
        expect(page.get_by_role("status")).to_contain_text(words)
        expect(page.get_by_role("heading", name="Sign in")).to_be_visible()

    returns = []
    page.on("request", lambda request: "/provider/back/?" in request.url and returns.append(request.url))
    page.goto(reverse("welcome", args=[invite(ward)]))
    assert faults() == []
    visit_as("nia-at-work")
    spare = page.locator("#spare").inner_text()
    assert faults() == []
    press("Sign out")

    page.get_by_role("heading", name="Sign in").wait_for()
    page.goto("/account/")
    assert faults() == []
    visit_as("nia-at-work")
    expect(page.get_by_text("nia-at-work@home.example is connected.")).to_be_visible()
    press("Sign out")

    page.get_by_role("heading", name="Sign in").wait_for()
    page.goto(returns[-1])
    is_told("already used")
    visit_as("stranger")
    is_told("not connected to anyone")
    provider.forged = {"aud": "another program"}
    visit_as("nia-at-work")
    is_told("cannot accept the answer")
    provider.forged = None
    services.deactivate(ward.caregiver.user)
    visit_as("cara")
    is_told("not connected to anyone")

    provider.goes_down()
    ada.has_shown("sad", minutes=10)
    press("Continue with Homeweb")
    is_told("Homeweb cannot be reached")
    page.get_by_label("User name").fill("nia")
    page.get_by_label("Password").fill(spare)
    press("Sign in")
    page.wait_for_url("/ward/")
    with page.expect_response(lambda response: response.request.method == "POST"):
        press("I'm going")
    assert ada.open_alert().answered_by.username == "nia"


def test_the_subject_counts_and_the_address_does_not(ward, phone):
    User.objects.filter(username="cara").update(email="cara@home.example")
    claims = {"email": "cara@home.example", "email_verified": True, "preferred_username": "cara"}
    assert "not connected to anyone" in phone.visits("impostor", **claims)
    assert phone.holder is None
    phone.visits("cara", email="married@home.example", roles=["administrator"])
    assert (phone.holder, phone.get("/staff/").status_code) == ("cara", 403)
    assert actions_of(ward.caregiver.user)[-2:] == ["provider_vouched", "signed_in"]
    assert Duty.objects.filter(user=ward.caregiver.user).exists()
    assert "cara@home.example" in ward.administrator.sees("person", ward.caregiver.user.pk)

    Identity.objects.update(issuer="https://the-old-provider.example")
    assert "not connected to anyone" in Phone(phone.provider).visits("cara")


def test_a_token_that_is_wrong_in_any_way_is_refused(provider, phone):
    wrongs = {"aud": "another", "iss": "https://another.example", "nonce": "another", "exp": time.time() - 121}
    for claim, value in [*wrongs.items(), ("sub", ""), ("amr", "mfa"), ("auth_time", "now")]:
        provider.forged = {claim: value}
        assert ("cannot accept" in phone.visits("cara"), phone.holder) == (True, None), claim
    provider.forged, provider.publishes_key = {}, False
    assert ("cannot accept" in phone.visits("cara"), phone.holder) == (True, None)
    provider.publishes_key = True
    phone.visits("cara")
    assert phone.holder == "cara"


def test_a_return_counts_once_in_its_own_browser_and_for_ten_minutes(ward, provider, phone):
    other, back = Phone(provider), phone.leaves("cara")
    theirs = other.leaves("stranger")
    assert "already used" in other.opens(back)
    with_their_state = f"{theirs}&code={back.partition('code=')[2].partition('&')[0]}"
    assert ("cannot accept" in other.opens(with_their_state), other.holder) == (True, None)

    back = phone.leaves("cara", by="/sign-in/provider/?next=//elsewhere.example/")
    assert (phone.get(back).url, phone.holder) == ("/", "cara")
    replayed = f"{other.leaves('stranger')}&code={back.partition('code=')[2].partition('&')[0]}"
    assert ("cannot accept" in other.opens(replayed), other.holder) == (True, None)

    assert "did not sign you in" in other.opens(other.leaves("cara").replace("code=", "error="))
    back = other.leaves("cara")
    ward.wait(minutes=10)
    assert ("took too long" in other.opens(back), other.holder) == (True, None)


def test_the_last_persons_session_at_the_provider_signs_nobody_in(ward, provider, phone):
    for auth_time in (int(time.time()) - 60, None):
        assert ("did not check who you are" in phone.visits("cara", auth_time=auth_time), phone.holder) == (True, None)
    assert (provider.asked[0]["prompt"], provider.asked[0]["max_age"]) == ("login", "0")
    assert actions_of(ward.caregiver.user)[-1] == "failed_sign_in"
    assert "did not check who you are" in phone.visits("last", by=joining(invite(ward)), auth_time=1)
    assert identities.find("last") is None


@hypothesis_settings(derandomize=True, max_examples=30, deadline=None)
@given(
    clock=st.integers(0, 2**31), typing_s=st.integers(0, 300), rest_s=st.integers(0, 300), ago_s=st.integers(6, 9999)
)
def test_a_proof_is_fresh_only_within_the_visit_whatever_the_providers_clock(clock, typing_s, rest_s, ago_s):
    visit = {"issued_at": clock + typing_s + rest_s, "visit_s": typing_s + rest_s}
    assert rules.proved_during_visit(auth_time=clock + typing_s, **visit)
    assert not rules.proved_during_visit(auth_time=clock - ago_s, **visit)


def test_google_which_cannot_ask_again_works_only_on_ones_own_device(ward, provider, phone, monkeypatch):
    monkeypatch.setattr(oidc, "GOOGLE", provider.url)
    provider.forged = {"iss": provider.url.removeprefix("http://"), "auth_time": None}

    def comes_back_as(subject):
        phone.post("/sign-out/")
        phone.visits(subject)
        return phone.holder

    assert "spare password" in phone.visits("nia", by=joining(invite(ward)), form={"own": "on"})
    assert (comes_back_as("nia"), comes_back_as("cara")) == ("nia", None)
    assert (provider.asked[0]["prompt"], "max_age" in provider.asked[0]) == ("select_account", False)
    phone.gives_password("cara")
    assert comes_back_as("nia") is None
    phone.gives_password("cara")
    phone.post("/account/provider/device/", {"own": ""})
    assert comes_back_as("cara") == "cara"
    phone.post("/account/provider/device/")
    assert comes_back_as("cara") is None


def test_a_clinician_gives_a_code_unless_the_provider_attests_a_second_factor(ward, provider, phone):
    assert ("Enter your code" in phone.visits("clive", acr="2"), phone.holder) == (True, None)
    phone.post("/sign-in/code/", {"code": ward.clinician.code()})
    assert phone.holder == "clive"
    other = Phone(provider)
    other.visits("clive", amr=MFA)
    assert other.holder == "clive"
    assert actions_of(ward.clinician.user)[-2:] == ["provider_saw_two_factors", "signed_in"]
    assert "Enter your code" in other.gives_password("clive")

    assert "spare password" in phone.visits("nia", by=joining(invite(ward, Role.CLINICIAN)), amr=MFA)
    assert ("Set up an authenticator app" in phone.visits("nia", amr=MFA), phone.holder) == (True, None)


def test_neither_a_link_nor_a_password_brings_a_second_factor_of_its_own(ward, phone):
    token = links.issue(ward.clinician.user)
    assert "Continue with" not in phone.opens(reverse("welcome", args=[token]))
    assert phone.post(joining(token)).status_code == 302
    phone.gives_password("clive")
    assert phone.post("/account/provider/", {"current": PASSWORD}).url.startswith("/sign-in/code/")


def test_a_link_connects_one_account_once_and_never_someone_elses(ward, provider, phone):
    token, other = invite(ward), Phone(provider)
    assert "already connected to someone else" in phone.visits("cara", by=joining(token))
    assert not User.objects.get(username="nia").has_usable_password()
    late = other.leaves("thief", by=joining(token))
    phone.visits("nia", by=joining(token))
    assert ("already been used" in other.opens(late), other.holder, phone.holder) == (True, None, "nia")


def test_connecting_takes_the_password_and_a_new_password_or_leaving_ends_it(ward, phone):
    cara, connecting = ward.caregiver.user, {"by": "/account/provider/", "form": {"current": PASSWORD}}
    phone.gives_password("cara")
    phone.post("/account/provider/disconnect/")
    assert (identities.of(cara), actions_of(cara)[-1]) == (None, "disconnected_account")
    assert "not your current password" in text_of(phone.post("/account/provider/", {"current": "wrong"}))
    assert "new@home.example is connected" in phone.visits("new", **connecting)
    services.set_password(cara, PASSWORD)
    assert identities.of(cara) is None

    phone.gives_password("cara")
    back = phone.leaves("new", **connecting)
    services.deactivate(cara)
    phone.opens(back)
    services.deactivate(ward.clinician.user)
    services.reactivate(ward.clinician.user)
    assert (identities.of(cara), identities.of(ward.clinician.user)) == (None, None)


def test_someone_who_is_locked_out_of_their_password_can_still_use_the_provider(phone):
    assert "Too many wrong passwords" in [phone.gives_password("cara", "wrong") for _ in range(5)][-1]
    phone.visits("cara")
    assert phone.holder == "cara"


def test_a_restored_home_lets_in_only_administrators(ward, phone):
    token = invite(ward)
    Home.objects.update(awaits_review=True)
    assert "Only an administrator" in phone.visits("cara")
    assert "Only an administrator" in phone.visits("nia", by=joining(token))
    assert (Duty.objects.filter(user__username__in=["cara", "nia"]).exists(), bool(links.find(token))) == (False, True)
    phone.visits(ward.administrator.user.username, amr=MFA)
    assert phone.holder == ward.administrator.user.username


def test_no_page_asks_a_provider_that_hangs_and_only_the_first_press_waits(phone, settings, monkeypatch):
    monkeypatch.setattr(oidc, "ANSWERS_WITHIN_S", 0.05)
    asked, client = [], oidc._client
    monkeypatch.setattr(oidc, "_client", lambda: asked.append(1) or client())
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.OIDC_ISSUER = f"http://127.0.0.1:{silent.getsockname()[1]}"
        assert "Continue with Homeweb" in phone.opens("/sign-in/")
        phone.gives_password("cara")
        assert (phone.holder, asked) == ("cara", [])
        for _ in range(2):
            assert "cannot be reached" in text_of(phone.post("/sign-in/provider/", follow=True))
        assert len(asked) <= 1


def test_the_doctor_says_what_is_wrong_with_the_provider(provider, settings):
    def said():
        [result] = own_provider()
        assert SECRET not in result.what
        return f"{result.verdict} {result.what}"

    assert re.fullmatch("ok .*/sign-in/provider/back/", said())
    settings.OIDC_CLIENT_SECRET = "expired"
    assert said() == "WRONG Homeweb cannot be used. It refuses the client's id or secret."
    for description, words in [
        ({"issuer": f"{provider.url}/{{tenantid}}"}, "mismatching_issuer"),
        ({"authorization_endpoint": "http://localhost/elsewhere"}, "does not use TLS"),
        ({"jwks_uri": None}, "not OpenID Connect"),
        ({"jwks_uri": f"{provider.url}/nowhere"}, "status 404"),
    ]:
        provider.description = description
        assert re.match(f"WRONG .*{words}", said())
    provider.goes_down()
    assert said().startswith("warn Homeweb cannot be reached")
