"""A gloved finger, on a phone."""

import pytest
from playwright.sync_api import expect

from healthcare.accounts.models import PersonalToken
from healthcare.alerts.models import Alert
from healthcare.residents.models import Exclusion
from healthcare.timeline.models import Note
from tests.healthcare.calling import distressed
from tests.healthcare.story import PASSWORD
from tests.healthcare.web.browsing import borrow_the_sign_in, faults_of


def opens(page, staff, address):
    staff.is_let_in()
    borrow_the_sign_in(page, staff.browser)
    page.goto(address)


def taps_twice(page, control):
    control.click(trial=True)
    box = control.bounding_box()
    for wait_ms in (450, 0):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.wait_for_timeout(wait_ms)
    return pytest.approx(box, abs=8)


def test_a_double_tap_does_one_thing_and_the_ward_stays_where_it_is(ward, page):
    people = [ward.admit(f"Margaret Andersen {number}") for number in range(30)]
    for person in people[3:]:
        person.agent.sends("neutral")
    ward.work()
    opens(page, ward.caregiver, "/ward/")
    assert page.evaluate("document.documentElement.scrollHeight / innerHeight") <= 3

    first, *_ = map(distressed, people[:3])
    page.reload()
    where = taps_twice(page, page.locator(f"#going-{first.pk}"))
    expect(page.get_by_role("article").first).to_contain_text("You are going")
    assert page.locator(f"#close-{first.pk}").bounding_box() == where
    assert list(Alert.objects.exclude(answered_by=None)) == [first]
    page.get_by_role("button", name="I can't go after all").click()
    expect(page.get_by_role("button", name="I'm going")).to_have_count(3)

    paused = people[20].pk
    where = taps_twice(page, page.locator(f"#pause-{paused}"))
    expect(page.locator(f"#tile-{paused}")).to_contain_text("Paused")
    assert page.locator(f"#resume-{paused}").bounding_box() == where
    assert (Exclusion.objects.get().resident_id, Alert.objects.exclude(answered_by=None).count()) == (paused, 0)
    distressed(people[4])
    page.clock.fast_forward(5000)
    expect(page.get_by_role("article")).to_have_count(4)
    page.clock.fast_forward(10_000)
    expect(page.locator(f"#not-monitored #tile-{paused}")).to_be_attached()
    assert faults_of(page) == []

    page.context.set_offline(True)
    page.locator(f"#resume-{paused}").click()
    expect(page.get_by_text("Mien did not answer")).to_be_in_viewport()
    page.context.set_offline(False)
    page.clock.fast_forward(15_000)
    expect(page.locator("#answer")).to_contain_text("Resume")
    page.locator(f"#resume-{paused}").click()
    expect(page.locator(f"#pause-{paused}")).to_be_visible()

    page.locator(f"#note-{paused}").click()
    taps_twice(page, page.get_by_role("button", name="Visit"))
    expect(page.get_by_text("Noted for Room 21")).to_be_visible()
    assert (Note.objects.count(), Alert.objects.exclude(answered_by=None).count()) == (1, 0)


def test_the_alert_page_is_live_and_keeps_what_is_typed(ward, ada, page):
    alert = distressed(ada)
    opens(page, ward.caregiver, f"/alerts/{alert.pk}/")
    seen = page.get_by_label("What did you see?")
    seen.fill("Holding her hip")
    page.get_by_role("button", name="I'm going").click()
    expect(page.get_by_role("article")).to_contain_text("You are going")
    expect(seen).to_have_value("Holding her hip")

    page.context.set_offline(True)
    page.clock.fast_forward(25_000)
    expect(page.get_by_text("No connection to Mien")).to_be_visible()
    page.context.set_offline(False)
    ward.clinician.post("alert", alert.pk, outcome="pain")
    page.clock.fast_forward(5000)
    expect(page.locator("#closed")).to_contain_text("Closed by Clive")
    expect(page.get_by_role("button", name="Close the alert")).to_be_hidden()
    expect(seen).to_be_visible()
    expect(seen).to_have_value("Holding her hip")

    opens(page, ward.clinician, f"/residents/{ada.pk}/paperwork/")
    taps_twice(page, page.get_by_role("button", name="Pause"))
    expect(page.get_by_role("button", name="Resume")).to_be_visible()

    page.goto("/account/tokens/new/")
    page.locator("[name=name]").fill("Research")
    page.locator("[type=password]").fill(PASSWORD)
    page.locator("main button").click()
    token = page.locator("code").first.inner_text()
    page.reload()
    assert (page.locator("code").first.inner_text(), PersonalToken.objects.count()) == (token, 1)
