"""Every page, as everyone. A page that is missing from the table fails the test."""

import pytest
from django.test import Client
from django.urls import reverse

from healthcare.accounts.models import Role
from healthcare.accounts.services import grant_role
from healthcare.home.services import add_unit
from healthcare.web.urls import urlpatterns

CARE = {Role.CAREGIVER, Role.CLINICIAN}
PUBLIC = {"sign-in", "sign-out"}
# Route: method, what its address names, and who may.
PAGES = {
    "start": ("get", None, set(Role)),
    "ward": ("get", None, CARE),
    "ward-live": ("get", None, CARE),
    "alert": ("post", "alert", CARE),
    "alert-going": ("post", "alert", CARE),
    "resident": ("get", "resident", CARE),
    "export": ("get", "resident", {Role.CLINICIAN}),
    "resting-face": ("get", "resident", CARE),
    "resting-face-begin": ("post", "resident", CARE),
    "resting-face-cancel": ("post", "resident", CARE),
    "sensors": ("get", None, {Role.ADMINISTRATOR}),
    "sensor-register": ("get", None, {Role.ADMINISTRATOR}),
    "sensor-retire": ("post", "sensor", {Role.ADMINISTRATOR}),
}
EXPORT = {"first": "2027-01-12", "last": "2027-01-12", "rows": "observations"}


def test_the_table_holds_every_page():
    assert {pattern.name for pattern in urlpatterns} == PAGES.keys() | PUBLIC


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_for_its_roles_in_its_unit_alone(ward, ada, name):
    ada.has_shown("sad", minutes=5)
    method, subject, roles = PAGES[name]
    ids = {None: [], "alert": [ada.open_alert().pk], "resident": [ada.pk], "sensor": [ada.agent.sensor.pk]}[subject]

    def visit(staff):
        return getattr(staff, method)(name, *ids, **EXPORT)

    for stranger in (Client(), ada.agent.client):
        assert getattr(stranger, method)(reverse(name, args=ids)).url.startswith("/sign-in/")

    elsewhere = add_unit("Harbour")
    for role in Role:
        response = visit(ward.hire(f"Other {role}", role, elsewhere))
        assert response.status_code in ((403, 404) if subject else (200, 302, 403))
        assert not any(secret in response.text for secret in ("Ada", "Room 1", "Garden"))

    for role in Role:
        response = visit(getattr(ward, role))
        assert response.status_code in ((200, 302) if role in roles else (403,))
        assert role not in roles or "no-store" in response["Cache-Control"]


@pytest.mark.parametrize("digits", [18, 30])
def test_a_huge_id_is_not_found(ward, digits):
    ward.caregiver.get("ward")
    assert ward.caregiver.browser.get(f"/residents/{'9' * digits}/").status_code == 404


def test_an_unlisted_host_name_is_refused_with_the_remedy(ward):
    response = Client().get("/sign-in/", headers={"Host": "mien.example"})
    assert (response.status_code, "MIEN_ALLOWED_HOSTS" in response.text) == (400, True)


def test_a_role_in_one_unit_adds_nothing_to_another_role_in_another(ward, ada):
    harbour = [add_unit("Harbour")]
    grant_role(ward.caregiver.user, Role.CLINICIAN, harbour)
    grant_role(ward.administrator.user, Role.CAREGIVER, harbour)
    assert ward.caregiver.get("export", ada.pk, **EXPORT).status_code == 404
    assert "Download CSV" not in ward.caregiver.sees("resident", ada.pk)
    assert ward.administrator.get("resident", ada.pk).status_code == 404


def test_a_deactivated_user_is_signed_out_at_once(ward):
    assert ward.caregiver.get("ward").status_code == 200
    ward.caregiver.user.is_active = False
    ward.caregiver.user.save()
    assert ward.caregiver.browser.get(reverse("ward-live")).url.startswith("/sign-in/")


def test_a_form_from_another_site_is_refused(ward, ada):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(ward.caregiver.user)
    response = browser.post(reverse("resting-face-begin", args=[ada.pk]))
    assert (response.status_code, "That was not saved" in response.text) == (403, True)
