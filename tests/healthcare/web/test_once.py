"""A form that is sent twice gives its first result."""

import re
from copy import deepcopy

import pytest
from django.test import Client
from django.urls import reverse

from healthcare.accounts import links
from healthcare.accounts.models import Submission
from healthcare.exports.models import Job
from healthcare.sensors.models import Sensor
from healthcare.sensors.services import pair
from healthcare.workflows.services import erase
from healthcare.workflows.tasks import delete_expired
from tests.healthcare.calling import distressed
from tests.healthcare.story import PASSWORD, at_once, text_of


def form_at(browser, address, **answers):
    """Gives a function that sends it, as the browser would."""
    [token, *_] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(address).text)
    return lambda by=browser, **more: by.post(address, answers | more | {"csrfmiddlewaretoken": token})


def form_of(staff, route, *arguments, **answers):
    staff.is_let_in()
    return form_at(staff.browser, reverse(route, args=arguments), **answers)


def twin_of(browser):
    twin = Client(enforce_csrf_checks=True)
    twin.cookies = deepcopy(browser.cookies)
    return twin


def test_closing_an_alert_twice_says_that_it_is_closed_but_other_answers_are_another_form(ward, ada):
    close = form_of(ward.caregiver, "alert", distressed(ada).pk, outcome="pain")
    assert [close()["Location"], close()["Location"]] == ["/ward/", "/ward/"]
    assert ward.caregiver.sees("ward").count("The alert for Room 1 is closed") == 1
    assert "your answer was not saved" in text_of(close(outcome="other"))


def test_two_at_the_same_moment_make_one_report_and_a_fresh_page_makes_another(ward, ada):
    order = {"first": "2027-01-01", "last": "2027-01-12", "format": "pdf"}
    send = form_of(ward.clinician, "export-resident", ada.pk, **order)
    twins = [twin_of(ward.clinician.browser) for _ in range(2)]
    assert [reply.status_code for reply in at_once(*(lambda by=twin: send(by) for twin in twins))] == [302, 302]
    assert Job.objects.count() == 1
    form_of(ward.clinician, "export-resident", ada.pk, **order)()
    assert Job.objects.count() == 2


def test_a_reload_never_unpairs_a_room_and_its_code_is_stored_nowhere_in_the_clear(ward, ada):
    send = form_of(ward.administrator, "sensor-pair", ada.agent.sensor.pk)
    first = send()
    code = first.context["code"]
    assert pair(code.replace("-", ""))
    paired = Sensor.objects.get().token_hash
    assert send().content == first.content
    assert b"<html" not in (stored := bytes(Submission.objects.get().reply))
    assert code.encode() not in stored

    for _ in range(4):
        ward.wait(minutes=20)
        ward.administrator.browser.get("/sensors/")
    delete_expired()
    assert "This was sent before" in text_of(send())
    assert (Sensor.objects.get().token_hash, bytes(Submission.objects.get().reply)) == (paired, b"")
    ward.wait(hours=12)
    delete_expired()
    assert not Submission.objects.exists()


@pytest.mark.parametrize("then", ["signs out", "is idle", "another browser", "an erasure"])
def test_an_invitation_is_shown_again_only_to_the_sign_in_that_made_it(ward, ada, then):
    browser = ward.administrator.browser
    send = form_of(ward.administrator, "invite", name="Nina", username="nina", **{f"unit_{ward.unit.pk}": "caregiver"})
    link = send().context["url"]
    assert link in send().text
    assert links.find(link.split("/")[-2])
    kept = twin_of(browser)
    {
        "signs out": lambda: browser.post("/sign-out/"),
        "is idle": lambda: ward.wait(minutes=31),
        "another browser": lambda: kept.cookies.pop("sessionid"),
        "an erasure": lambda: erase(ada.resident, by=None),
    }[then]()
    assert (send(kept).status_code, link in send(kept).text) == (409, False)


def test_a_double_tap_signs_in_whether_or_not_the_first_reply_arrived(ward):
    browser = Client(enforce_csrf_checks=True)
    send = form_at(browser, "/sign-in/", username="cara", password=PASSWORD)
    cut_off = twin_of(browser)
    assert [send().status_code, send().status_code, send(cut_off).status_code] == [302, 302, 302]
    assert [each.get("/ward/").status_code for each in (browser, cut_off)] == [200, 200]
    assert cut_off.cookies["sessionid"].OutputString() == browser.cookies["sessionid"].OutputString()


def test_a_refusal_is_not_remembered_and_nor_is_a_program_that_sends_its_cookie(ward):
    browser = Client(enforce_csrf_checks=True)
    send = form_at(browser, "/sign-in/", username="cara", password="wrong")
    other = Client(enforce_csrf_checks=True)
    other.get("/sign-in/")
    assert send(other).status_code == 403
    assert browser.post("/sign-in/", {"csrfmiddlewaretoken": browser.cookies["csrftoken"].value}).status_code == 200
    assert not Submission.objects.exists()
