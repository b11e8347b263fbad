"""What holds for every page. The pages come from the route tables, so a new one is covered without a word here."""

import re
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.home.models import Home
from healthcare.home.services import add_room, add_unit
from healthcare.timeline.models import NoteKind
from healthcare.timeline.notes import add_note
from healthcare.workflows.services import discharge, mark_away
from tests.healthcare.story import text_of
from tests.healthcare.web.browsing import MARKUP_NAME, borrow_the_sign_in, faults_of
from tests.healthcare.web.every_route import ROUTES, arguments_by_subject
from tests.healthcare.web.in_german import faults_in_german, typed_by_staff

HOLLOW = re.compile(r"<(ul|ol|dl|tbody|select)\b[^>]*>\s*</\1>")
HAS_CONTENT = re.compile(r'<form|<li|class="button')
LEAKED = re.compile(r"\b(None(?![.\w ])|nan|NaN)\b")


def pages(staff, arguments):
    """Each route that a GET can reach, by name, with its address and the browser of someone who may open it."""
    browsers = {"signed out": Client()}
    for who, person in staff.items():
        person.is_let_in()
        browsers[who] = person.browser
    for name, (subject, allowed) in sorted(ROUTES.items()):
        browser = next((browser for who, browser in browsers.items() if who in allowed), None)
        if browser and subject in arguments:
            address = reverse(name, args=arguments[subject])
            if (response := browser.get(address)).status_code == 200:
                yield name, address, browser, response


def staff_of(ward):
    roles = (Role.CLINICIAN, Role.CAREGIVER)
    return {role: ward.hire(f"Our {role}", role, everywhere=True) for role in roles} | {"home": ward.administrator}


def is_whole_page(response):
    return response.get("Content-Type", "").startswith("text/html") and "<main" in response.text


def admit_one_of_each(ward, unit):
    """Someone in every state that a page might look up by itself."""
    by = ward.administrator.user

    def admit(name, **details):
        return ward.admit(f"{name} of {unit}", room=add_room(unit, name), **details)

    closed, calling = admit("Closed"), admit("Calling")
    closed.has_shown("sad", minutes=10)
    ward.hire(f"Carer of {unit}", Role.CAREGIVER, unit).post("alert", closed.open_alert().pk, outcome="pain")
    calling.has_shown("sad", minutes=10)
    calm = admit("Calm")
    calm.has_shown("neutral", minutes=20)
    for person in (closed, calm):
        add_note(person.pk, NoteKind.MEAL, by=ward.caregiver.user)
    admit("Undecided", consent=False)
    admit("New", resting_face=False).shows("neutral", seconds=10)
    mark_away(admit("Away").resident, by=by, expected_back_at=timezone.now() + timedelta(minutes=1))
    discharge(admit("Left").resident, by=by)
    admit("Distressed now").has_shown("pain", minutes=6)


def open_in(page, address, browser):
    borrow_the_sign_in(page, browser)
    assert page.goto(address).url.endswith(address)
    for chart in page.locator(".chart:visible").all():
        chart.locator("svg").first.wait_for()


def test_no_page_has_a_fault_in_the_browser(ward, page):
    """In German, which has the longest words."""
    arguments = arguments_by_subject(ward, ward.admit(MARKUP_NAME))
    admit_one_of_each(ward, add_unit("Harbour"))
    Home.objects.update(language="de")
    faults, staff, typed = {}, staff_of(ward), typed_by_staff()
    for name, address, browser, response in pages(staff, arguments):
        if is_whole_page(response):
            open_in(page, address, browser)
            faults[name] = faults_of(page) + faults_in_german(page, typed)
    assert {"ward", "resident", "sign-in", "audit"} < set(faults)
    faulty = [f"{name}: {found}" for name, found in faults.items() if found]
    assert not faulty, "\n".join(faulty)


def test_nor_has_a_page_that_refuses_or_that_has_nothing_to_show(ward, page):
    Home.objects.update(language="de")
    ward.caregiver.is_let_in()
    borrow_the_sign_in(page, ward.caregiver.browser)
    statuses = {"/ward/": 200, "/staff/": 403, "/nowhere/": 404, "/sign-out/": 405, "/welcome/unknown/": 410}
    for address, status in statuses.items():
        assert page.goto(address).status == status
        assert [fault for fault in faults_of(page) if f"status of {status}" not in fault] == [], address
        assert faults_in_german(page, typed_by_staff()) == [], address


def test_the_checks_notice_what_is_wrong(ward, page):
    Home.objects.update(language="de")
    page.goto("/sign-in/")
    page.evaluate("""() => {
        document.querySelector("main").append(Object.assign(new Image(900, 10), {src: "/static/mien/logo.svg"}));
        document.querySelector("h1").style.color = "black";
        console.error("broken");
    }""")
    kinds = [fault.partition(":")[0] for fault in faults_of(page)]
    assert kinds == ["dark, color-contrast", "light, image-alt", "it scrolls sideways", "broken"]
    page.evaluate("""() => {
        const button = document.querySelector("main .button");
        Object.assign(button.style, {whiteSpace: "nowrap", width: "2rem"});
        Object.assign(button, {title: "Resident", value: "0,5"});
    }""")
    found = faults_in_german(page, typed_by_staff())
    assert found == ["English: resident", "it spills: Anmelden", "a decimal comma: value=0,5"]


@pytest.mark.parametrize("with_a_new_resident", [False, True])
def test_no_page_is_left_hollow_by_having_nothing_to_show(ward, with_a_new_resident):
    arguments = {None: [], "unit": [ward.unit.pk]}
    if with_a_new_resident:
        arguments["resident"] = [ward.admit("Bo", consent=False, sensor=False, resting_face=False).pk]
    hollow = {}
    for name, _, _, response in pages(staff_of(ward), arguments):
        if is_whole_page(response):
            response.content = main = response.text.partition("<main")[2].partition(">")[2].partition("</main>")[0]
            says_something = HAS_CONTENT.search(main) or len(text_of(response).split()) > 15
            hollow[name] = HOLLOW.findall(main) or LEAKED.findall(text_of(response)) or not says_something
    assert {"ward", "handover", "sensors"} < set(hollow)
    assert {name: found for name, found in hollow.items() if found} == {}


def test_no_page_makes_more_queries_for_more_residents(ward, ada):
    def queries():
        counts = {}
        for name, address, browser, _ in pages(staff, arguments):
            cache.clear()
            with CaptureQueriesContext(connection) as captured:
                browser.get(address)
            counts[name] = len(captured)
        return counts

    arguments, staff = arguments_by_subject(ward, ada), staff_of(ward)
    admit_one_of_each(ward, ward.unit)
    with_a_few = queries()
    admit_one_of_each(ward, add_unit("Harbour"))
    for number in range(4):
        ward.admit(f"Resident {number}").has_shown("sad", minutes=10)
    with_more = queries()
    assert {"ward", "ward-live", "handover", "residents"} < set(with_more)
    assert {name: (few, with_more[name]) for name, few in with_a_few.items() if with_more.get(name, 0) > few} == {}
