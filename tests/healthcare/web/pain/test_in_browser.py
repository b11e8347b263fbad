from datetime import timedelta

from django.core import mail
from playwright.sync_api import expect

from healthcare.alerts import duty
from tests.healthcare.calling import ADDRESS, distressed, signs_in
from tests.healthcare.exports.desk import Desk, rows_of
from tests.healthcare.exports.test_fhir import components_of, resources
from tests.healthcare.exports.test_report import words_of
from tests.healthcare.web.browsing import borrow_the_sign_in, check_the_screen

FACTS = (
    "PAINAD: 6 of 10",
    "Repositioned",
    "Pain relief given",
    "A pillow under her knee",
    "Recheck, 20 min late: Comfortable now",
    "PAINAD: 0 of 10",
)


def takes_the_phone(page, staff, address):
    staff.is_let_in()
    borrow_the_sign_in(page, staff.browser)
    page.goto(address)


def taps(page, role, name):
    page.clock.fast_forward(1000)  # Sooner, it might be taken for the second half of a double tap.
    page.get_by_role(role, name=name).click()


def gives_painad(page, *points):
    for item, each in zip(page.locator("[data-scale=painad] fieldset").all(), points, strict=True):
        item.get_by_role("radio").nth(each).check()


def test_an_alert_leads_to_relief_across_a_change_of_shift_and_every_record_agrees(ward, ada, phones, page):
    day, night = phones.caregiver("Day"), phones.caregiver("Night", on_duty=False)
    ada.has_shown("pain", minutes=5)
    takes_the_phone(page, day, "/ward/")
    taps(page, "button", "I'm going")
    taps(page, "link", "Say what you found")
    taps(page, "link", "Score pain")
    expect(page.get_by_text("Warden, Hurley and Volicer")).to_be_visible()
    expect(page.locator("[data-scale] :checked")).to_have_count(0)
    gives_painad(page, 1, 1, 2, 1, 1)
    page.get_by_label("Repositioned").check()
    page.get_by_label("A few words").fill("A pillow under her knee")
    check_the_screen(page)
    taps(page, "button", "Save")
    expect(page.locator("#pain")).to_contain_text("PAINAD: 6 of 10")
    page.get_by_label("Pain", exact=True).check()
    page.get_by_label("Pain relief given").check()
    taps(page, "button", "Close the alert")
    expect(page.locator("#rechecks")).to_contain_text("Recheck at 11:05 · PAINAD: 6 of 10")
    phones.send()

    ada.has_shown("pain", minutes=2)
    ward.wait(minutes=28)
    ada.has_shown("neutral", minutes=10)
    duty.end(day.user)
    signs_in(night)
    phones.wait(minutes=40, every=timedelta(minutes=5))
    assert {minute: names for minute, names in phones.called().items() if minute > 5} == {65: ["Night"], 80: ["Night"]}
    takes_the_phone(page, night, "/handover/")
    expect(page.locator("section", has_text="Still open").first).to_contain_text("Recheck overdue: it was due at 11:05")
    page.goto(mail.outbox[-1].body.rpartition(ADDRESS)[2])
    expect(page.locator("main")).to_contain_text("PAINAD: 6 of 10")
    expect(page.locator("main")).to_contain_text("read their face for 12 min. They looked distressed for 2 min.")
    page.get_by_label("Comfortable now").check()
    gives_painad(page, 0, 0, 0, 0, 0)
    taps(page, "button", "Save")
    expect(page.get_by_text("Saved for Room 1. Comfortable now. PAINAD: 0 of 10.")).to_be_visible()
    expect(page.locator("#rechecks .notice")).to_have_count(0)

    page.goto("/handover/")
    handover = page.locator("main").inner_text()
    takes_the_phone(page, ward.clinician, f"/residents/{ada.pk}/?view=week")
    chart = page.locator(".chart").first
    chart.locator("svg").first.wait_for()
    marks = chart.evaluate("chart => chart.data.find(trace => trace.meta === 'score').text")
    assert marks == ["PAINAD: 6 of 10<br>PAINAD: 0 of 10"]
    dots = page.locator("[data-figure=scores-0]")
    expect(dots.locator(".ytick").last).to_have_text("10")
    assert dots.evaluate("chart => [chart.data[0].x, chart.data[0].y]") == [[6, 6], [6, 0]]
    taps(page, "link", "Pain and comfort")
    expect(page.get_by_role("row", name="Pain 0 1 0 0")).to_be_visible()
    expect(page.get_by_role("row", name="Pain relief given 1 of 1 0")).to_be_visible()
    desk = Desk(ward)
    for record in (handover, page.locator("main").inner_text(), words_of(desk.report(ada))):
        assert [fact for fact in FACTS if fact not in record] == []

    bundle, program = desk.bundle(ada), desk.makes_a_token()
    first, second = resources(bundle, "Observation", "pain-score-painad")
    assert (first["valueInteger"], components_of(first)["painad_face"], second["valueInteger"]) == (6, 2, 0)
    assert resources(bundle, "Observation", "action-repositioned")[0]["valueString"] == "A pillow under her knee"
    [seen] = resources(bundle, "Observation", "recheck")
    assert (
        seen["valueCodeableConcept"]["coding"][0]["code"],
        seen["performer"],
        seen["component"][1]["valueBoolean"],
    ) == (
        "recheck-relieved",
        [{"display": "Night"}],
        False,
    )
    [alert], scores, actions, [recheck] = map(program.rows, ("alerts", "assessments", "actions", "rechecks"))
    assert [(each["score"], each["by"], each["alert_id"]) for each in scores] == [
        (6, "Day", alert["id"]),
        (0, "Night", None),
    ]
    assert [(each["kind"], each["recheck_id"]) for each in actions] == [
        ("repositioned", recheck["id"]),
        ("pain_relief", recheck["id"]),
    ]
    assert (recheck["result"], recheck["in_time"], recheck["ended_at"]) == (
        "relieved",
        False,
        seen["effectivePeriod"]["end"],
    )
    assert [recheck["earlier_assessment_id"], recheck["assessment_id"]] == [each["id"] for each in scores]
    assert [each["score"] for each in rows_of(desk.workbook(ada)["Pain scores"])] == [6, 0]
    assert [each["in_time"] for each in desk.csv(ada, "rechecks")] == ["false"]

    assert "Pain relief given: comfortable at 1 of 1 recheck." in night.sees("alert", distressed(ada).pk)
