from base64 import b32decode

import pytest
from django.test import Client
from django_otp.oath import totp

from healthcare.accounts.models import Membership, RecoveryCode, Role
from healthcare.accounts.services import add_user
from tests.healthcare.story import PASSWORD, text_of


def sign_in(username, password=PASSWORD, **request):
    browser = Client(**request)
    browser.response = browser.post("/sign-in/", {"username": username, "password": password}, follow=True)
    return browser


def is_in(browser, page="/residents/"):
    return browser.get(page).status_code in (200, 204)


def enter(browser, code):
    return browser.post("/sign-in/code/", {"code": code}, follow=True)


def set_up_app(browser):
    key = b32decode(browser.get("/account/app/").context["key"])
    return browser.post("/account/app/", {"code": f"{totp(key):06}"}).context["codes"]


def test_a_caregiver_needs_only_a_password_however_the_phone_capitalises(ward):
    assert is_in(sign_in("Cara"))
    assert not is_in(sign_in("cara", "not the password"))


def test_five_wrong_passwords_lock_out_that_user_at_that_address_for_a_while(ward):
    ward.hire("Cora", Role.CAREGIVER)
    statuses = [sign_in(name, "wrong").response.status_code for name in ("cara", "Cara", "CARA", "cara", "cara")]
    assert statuses == [200, 200, 200, 200, 429]
    assert "Too many wrong passwords" in text_of(sign_in("cara").response)
    assert is_in(sign_in("cora"))
    assert "Cara Caregiver in Garden Locked out" in ward.administrator.sees("staff")
    ward.wait(minutes=16)
    assert is_in(sign_in("cara"))


def test_behind_a_proxy_a_lock_out_goes_by_the_address_that_the_proxy_saw(ward, settings):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    for claimed in range(5):
        sign_in("cara", "wrong", headers={"X-Forwarded-For": f"192.0.2.{claimed}, 192.0.2.100"})
    assert not is_in(sign_in("cara", headers={"X-Forwarded-For": "192.0.2.100"}))
    assert is_in(sign_in("cara", headers={"X-Forwarded-For": "192.0.2.101"}))


def test_an_administrator_unlocks(ward):
    for _ in range(5):
        sign_in("cara", "wrong")
    ward.administrator.post("person-unlock", ward.caregiver.user.pk)
    assert is_in(sign_in("cara"))


def test_a_clinician_needs_a_code_and_each_works_once(ward):
    first, second = sign_in("clive"), sign_in("clive")
    assert not is_in(first)
    enter(first, ward.clinician.code())
    assert is_in(first)
    assert "already used" in text_of(enter(second, ward.clinician.code()))
    assert not is_in(second)


def test_wrong_codes_slow_down_the_next_try(ward):
    browser = sign_in("clive")
    enter(browser, "000000")
    assert "Wait a little" in text_of(enter(browser, ward.clinician.code()))
    ward.wait(seconds=2)
    enter(browser, ward.clinician.code())
    assert is_in(browser)


@pytest.mark.parametrize("role", [Role.CLINICIAN, Role.ADMINISTRATOR])
def test_these_roles_must_set_up_an_app_except_in_a_simulated_home(ward, role):
    add_user("new", name="New", password=PASSWORD, role=role)
    assert "Set up an authenticator app" in text_of(sign_in("new").response)
    ward.home.simulated = True
    ward.home.save()
    assert is_in(sign_in("new"))


def test_a_promotion_asks_for_an_app_at_once(ward):
    browser = sign_in("cara")
    Membership.objects.create(user=ward.caregiver.user, unit=ward.unit, role=Role.CLINICIAN)
    assert not is_in(browser)
    set_up_app(browser)
    assert is_in(browser)


def test_a_recovery_code_is_stored_hashed_and_works_once(ward):
    codes = set_up_app(sign_in("cara"))
    assert codes[0].replace("-", "") not in str(list(RecoveryCode.objects.values()))
    first, second = sign_in("cara"), sign_in("cara")
    assert "9 recovery codes left" in text_of(enter(first, codes[0].upper()))
    enter(second, codes[0])
    assert (is_in(first), is_in(second)) == (True, False)


def test_a_new_phone_replaces_the_old_one_and_its_codes(ward):
    browser = sign_in("cara")
    old = set_up_app(browser)
    set_up_app(browser)
    thief = sign_in("cara")
    enter(thief, old[0])
    assert (is_in(browser), is_in(thief)) == (True, False)


def test_removing_a_lost_phone_shuts_out_the_sign_in_on_it(ward):
    browser = sign_in("clive")
    enter(browser, ward.clinician.code())
    ward.administrator.post("person-remove-app", ward.clinician.user.pk)
    assert browser.get("/account/app/").url.startswith("/sign-in/?")


def test_polling_does_not_hold_off_the_idle_sign_out_but_use_does(ward, ada):
    browser = sign_in("clive")
    enter(browser, ward.clinician.code())
    ward.wait(minutes=25)
    assert is_in(browser)
    for polled in ("/ward/live/", "/account/live/", f"/residents/{ada.pk}/resting-face/live/"):
        ward.wait(minutes=9)
        assert is_in(browser, polled)
    ward.wait(minutes=4)
    assert not is_in(browser, "/ward/live/")


def test_a_caregivers_sign_in_lasts_a_shift_and_no_longer(ward):
    browser = sign_in("cara")
    ward.wait(hours=11, minutes=59)
    assert is_in(browser)
    ward.wait(minutes=2)
    assert not is_in(browser)


def test_changing_a_password_needs_the_old_one_and_ends_other_sign_ins(ward):
    here, there = sign_in("cara"), sign_in("cara")
    new = {"password": "three other words", "again": "three other words"}
    assert "not your current password" in text_of(here.post("/account/", new | {"current": "wrong"}))
    here.post("/account/", new | {"current": PASSWORD})
    assert (is_in(here), is_in(there)) == (True, False)


@pytest.mark.parametrize("who", ["caregiver", "clinician"])
@pytest.mark.parametrize(("referer", "lands_on"), [("http://testserver/residents/", "/residents/"), ("", "/ward/")])
def test_a_tap_after_the_sign_in_ended_leads_back_and_says_that_it_was_not_saved(ward, ada, who, referer, lands_on):
    staff, browser = getattr(ward, who), Client()
    asked = browser.post(f"/residents/{ada.pk}/pause/", headers={"Referer": referer})
    page = browser.post(asked.url, {"username": staff.user.username, "password": PASSWORD}, follow=True)
    if staff.app:
        page = browser.post(page.redirect_chain[-1][0], {"code": staff.code()}, follow=True)
    assert (page.status_code, page.request["PATH_INFO"]) == (200, lands_on)
    assert "what you pressed was not saved" in text_of(page)
    assert not ada.resident.exclusions.exists()


def test_the_address_of_a_button_explains_itself(ward, ada):
    page = sign_in("cara").get(f"/residents/{ada.pk}/pause/", headers={"Accept": "text/html"})
    assert (page.status_code, page["Allow"], "Back to the start" in page.text) == (405, "POST", True)
