"""Every route, as everyone. A route that is missing from the table fails the test."""

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from healthcare.accounts.models import Membership, Role
from healthcare.home.services import add_unit
from healthcare.operations.certificates import of_our_own
from tests.healthcare.story import Staff
from tests.healthcare.web.every_route import ROUTES, arguments_by_subject
from tests.healthcare.web.roles import ADMINISTRATORS

EXPORT = {"first": "2027-01-12", "last": "2027-01-12", "rows": "observations"}
OF_THE_UNIT = ("Ada Berg", "Room 1", "Garden", "Gita")
EXPLAIN_WHAT_MIEN_DOES = ("consent", "api-reference", "api-schema", "home-sensitivity")
OF_FACES = ("distress", "I'm going", "resting face is taken", "-figure")


def names_in(patterns):
    for pattern in patterns:
        yield from names_in(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern.name]


def visits(browser, address):
    """By GET and by POST, where the route takes them. Whatever they change is undone."""
    for method in (browser.get, browser.post):
        with transaction.atomic():
            response = method(address, EXPORT)
            transaction.set_rollback(True)
        if response.status_code != 405:
            yield response


def is_refused(response):
    sent_to_sign_in = response.status_code == 302 and response.url.startswith(("/sign-in/?next=", "/sign-in/code/"))
    return sent_to_sign_in or response.status_code in (401, 403, 404)


def test_every_route_lets_in_those_in_the_table_and_nobody_else(ward, ada, settings, tmp_path):
    settings.TRUSTED_CERTIFICATE = of_our_own(tmp_path, ["localhost"]).trusted
    assert sorted(names_in(get_resolver().url_patterns)) == sorted(ROUTES)
    arguments = arguments_by_subject(ward, ada)
    harbour = add_unit("Harbour")
    here = {"home": ward.administrator} | {role: ward.hire(f"Our {role}", role) for role in Role}
    here["password only"] = Staff(ward.hire("Unproven", Role.ADMINISTRATOR, everywhere=True).user)
    elsewhere = {role: ward.hire(f"Their {role}", role, harbour) for role in Role}
    browsers = {who: staff.browser for who, staff in here.items()} | {
        "sensor": ada.agent.client,
        "signed out": Client(),
    }
    for staff in [*here.values(), *elsewhere.values()]:
        staff.is_let_in()

    for name in sorted(ROUTES, key="sign-out".__eq__):
        subject, allowed = ROUTES[name]
        address = reverse(name, args=arguments[subject])
        for who, browser in browsers.items():
            responses = list(visits(browser, address))
            assert {is_refused(each) for each in responses} == {who not in allowed}, (name, who)
            for response in responses:
                if who in ADMINISTRATORS and name not in EXPLAIN_WHAT_MIEN_DOES:
                    assert not any(word.encode() in response.content for word in OF_FACES), (name, who)
                if response.status_code == 200 and name != "healthz":
                    assert "no-store" in response["Cache-Control"], name
                    assert "default-src 'self'" in response["Content-Security-Policy"], name
        for role, staff in elsewhere.items():
            for response in visits(staff.browser, address):
                may = role in allowed and subject in (None, "token")
                assert is_refused(response) != may, (name, role, "of another unit")
                assert not any(word.encode() in response.content for word in OF_THE_UNIT), (
                    name,
                    role,
                    "of another unit",
                )


@pytest.mark.parametrize("digits", [18, 30])
def test_a_huge_id_is_not_found(ward, digits):
    ward.caregiver.get("ward")
    assert ward.caregiver.browser.get(f"/residents/{'9' * digits}/").status_code == 404


def test_an_unlisted_host_name_is_refused_with_the_remedy(ward):
    response = Client().get("/sign-in/", headers={"Host": "mien.example"})
    assert (response.status_code, "MIEN_ALLOWED_HOSTS" in response.text) == (400, True)


def test_a_role_in_one_unit_adds_nothing_to_another_role_in_another(ward, ada):
    harbour = add_unit("Harbour")
    both = ward.hire("Both", Role.CLINICIAN, harbour)
    Membership.objects.create(user=both.user, unit=ward.unit, role=Role.CAREGIVER)
    Membership.objects.create(user=ward.administrator.user, unit=harbour, role=Role.CAREGIVER)
    assert both.get("export", ada.pk, **EXPORT).status_code == 404
    assert "Export the history" not in both.sees("resident", ada.pk)
    assert ward.administrator.get("resident", ada.pk).status_code == 404


def test_a_form_from_another_site_is_refused(ward, ada):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ward.caregiver.user)
    response = browser.post(reverse("resting-face-begin", args=[ada.pk]))
    assert (response.status_code, "That was not saved" in response.text) == (403, True)


def test_a_button_never_leads_on_to_another_site(ward, ada):
    response = ward.caregiver.post("pause", ada.pk, next="//elsewhere.example/")
    assert response.redirect_chain == [(reverse("stay-and-consent", args=[ada.pk]), 302)]
