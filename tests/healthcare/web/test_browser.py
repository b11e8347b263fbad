"""A shift in Chromium, on a phone's screen."""

from base64 import b32decode
from collections import Counter
from datetime import timedelta
from pathlib import Path

from django.utils import timezone
from django_otp.oath import totp
from playwright.sync_api import expect

from healthcare.accounts import links
from healthcare.alerts import changes
from healthcare.timeline.models import NoteKind
from healthcare.timeline.notes import add_note
from healthcare.timeline.rules import Tally
from healthcare.timeline.summaries import add_quarter_hours
from tests.healthcare.story import PASSWORD, TOO_FAR
from tests.healthcare.web.browsing import MARKUP_NAME, check_the_screen, enter_code, sign_in


def test_an_alert_appears_is_answered_and_closed_and_shows_in_the_history(ward, page):
    ada = ward.admit(MARKUP_NAME)
    ward.admit("Bo", consent=False)
    sign_in(page, ward.clinician)
    expect(page.get_by_role("heading", name="No open alerts")).to_be_visible()

    ada.has_shown("sad", minutes=5)
    page.clock.fast_forward(5000)
    expect(page.get_by_role("article")).to_contain_text(MARKUP_NAME)
    expect(page).to_have_title("(1) Ward · Mien")
    check_the_screen(page)

    page.get_by_role("button", name="I'm going").click()
    page.get_by_role("link", name="Say what you found").click()
    page.get_by_label("Pain", exact=True).check()
    check_the_screen(page)
    page.get_by_role("button", name="Close the alert").click()
    expect(page.get_by_role("heading", name="No open alerts")).to_be_visible()

    page.locator("#board").get_by_role("link", name=MARKUP_NAME).first.click()
    expect(page.locator(".chart .bars .point").first).to_be_visible()
    expect(page.locator("section", has_text="Latest alerts").get_by_role("link", name="Pain")).to_be_visible()
    check_the_screen(page)
    page.get_by_role("link", name="Export the history").click()
    page.get_by_label("Table").select_option("Quarter-hours")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert (
        "2027-01-12T10:00:00+01:00,2027-01-12 10:00:00,1.0000,1.0000,30,30,30"
        in Path(download.value.path()).read_text()
    )


def test_the_ward_says_when_it_is_out_of_date_and_when_the_sign_in_has_ended(ward, ada, page):
    sign_in(page, ward.caregiver)
    warning = page.get_by_text("No connection to Mien")
    page.context.set_offline(True)
    page.clock.fast_forward(25_000)
    expect(warning).to_be_visible()

    page.context.set_offline(False)
    page.clock.fast_forward(5000)
    expect(warning).to_be_hidden()

    ward.wait(hours=13)
    page.clock.fast_forward(5000)
    expect(page.get_by_role("heading", name="You are signed out")).to_be_visible()
    expect(page).to_have_title("(Signed out) Ward · Mien")
    assert "Ada" not in page.content()
    page.get_by_role("link", name="Sign in again").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    expect(page.get_by_text("This screen shows no alerts")).to_be_visible()


def test_a_caregiver_takes_a_resting_face(ward, page):
    bo = ward.admit("Bo Dahl", resting_face=False)
    bo.shows("neutral", seconds=10)
    sign_in(page, ward.caregiver)
    page.get_by_role("link", name="Bo Dahl").first.click()
    page.get_by_role("button", name="Calm right now").click()
    expect(page.get_by_role("heading", name="Step out of the sensor's view now")).to_be_visible()
    check_the_screen(page)

    bo.shows("neutral", seconds=70)
    page.clock.fast_forward(3000)
    expect(page.locator("#live")).to_contain_text("It worked.")


def test_an_unattended_page_leaves_the_screen_when_its_sign_in_ends(ward, ada, page):
    sign_in(page, ward.clinician)
    page.goto(f"/residents/{ada.pk}/paperwork/")
    ward.wait(minutes=31)
    page.clock.fast_forward(60_000)
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_from_an_empty_installation_to_a_consented_resident(page):
    def fill(button, **fields):
        for label, text in fields.items():
            page.get_by_label(label.replace("_", " ")).first.fill(text)
        page.get_by_role("button", name=button).click()

    def follow(*links):
        for name in links:
            page.get_by_role("link", name=name).first.click()

    page.goto(f"/welcome/{links.issue(None)}/")
    fill("Continue", Your_name="Maria Santos", User_name="maria", New_password=PASSWORD, The_same_again=PASSWORD)
    key = b32decode(page.locator("#key").inner_text())
    check_the_screen(page)
    enter_code(page, f"{totp(key):06}")
    follow("I have kept them", "Next")
    page.get_by_label("Time zone").select_option("Europe/Oslo")
    fill("Save", Name_of_the_home="Linden House")
    follow("Next", "Add a unit")
    fill("Save", Name_of_the_unit="Garden")
    fill("Add the rooms", Rooms="1-4")
    follow("Set-up")
    check_the_screen(page)

    follow("Next", "Admit a resident")
    page.get_by_label("Room").select_option(label="Garden: Room 2")
    fill("Admit", Name=MARKUP_NAME)
    expect(page.get_by_text("No consent is recorded")).to_be_visible()
    follow("Record a consent")
    page.get_by_label("Mien may read this resident's face").check()
    page.get_by_label("Someone on their behalf").check()
    check_the_screen(page)
    fill("Record the consent", person="Eva Berg", Their_authority="Guardian")

    expect(page.get_by_role("heading", name=MARKUP_NAME)).to_be_visible()
    expect(page.get_by_text("Consent recorded")).to_be_visible()
    expect(page.get_by_text("Eva Berg (Guardian)")).to_be_visible()
    check_the_screen(page)
    follow("Set-up")
    expect(page.locator("[aria-current=step]")).to_contain_text("Sensors")


def test_an_administrator_registers_a_sensor_and_watches_its_placement_check(ward, page, ada):
    sign_in(page, ward.administrator)
    page.goto("/sensors/register/")
    page.get_by_label("What does it look at?").select_option(str(ada.chair.pk))
    page.get_by_label("Name").fill(MARKUP_NAME)
    page.get_by_role("button", name="Register").click()
    expect(page.locator("#command")).to_contain_text("sudo /opt/mien/bin/mien-agent install http://")
    check_the_screen(page)

    page.goto(f"/sensors/{ada.agent.sensor.pk}/")
    page.get_by_role("button", name="Check the placement").click()
    expect(page.get_by_role("button", name="Finish the check")).to_be_visible()
    ada.agent.greets(TOO_FAR)
    expect(page.locator("#live")).to_contain_text("Move the sensor closer")
    check_the_screen(page)

    page.goto("/sensors/")
    expect(page.locator(".sensors .dead").first).to_contain_text(MARKUP_NAME)
    check_the_screen(page)


def test_a_clinicians_day(ward, page):
    ada = ward.admit(MARKUP_NAME)
    first_morning = timezone.now()
    for day in range(42):
        sad = 5 + day % 3 + (30 if day >= 35 else 0)
        starts = [first_morning + timedelta(days=day, minutes=minute) for minute in range(0, 120, 15)]
        add_quarter_hours(ada.pk, {start: Tally(Counter(sad=sad, neutral=90 - sad), negative=sad) for start in starts})
    ward.wait(days=42)
    add_note(ada.pk, NoteKind.MEDICATION, by=ward.caregiver.user, at=first_morning + timedelta(days=34), text="Stopped")
    changes.recount(ada.pk)

    sign_in(page, ward.clinician)
    page.get_by_role("link", name="Trends").click()
    expect(page.locator("section", has_text="Changing most")).to_contain_text(MARKUP_NAME)
    check_the_screen(page)
    page.get_by_role("link", name="Review").click()
    page.get_by_label("What you found").fill("Toothache")
    page.get_by_role("button", name="Mark as reviewed").click()

    page.get_by_role("link", name="Trends").click()
    page.get_by_role("link", name=MARKUP_NAME).first.click()
    expect(page.locator(".chart .heatmaplayer image").first).to_be_visible()
    page.get_by_text("Show as a table").first.click()
    check_the_screen(page)

    page.get_by_role("link", name="Compare before and after").click()
    page.get_by_role("link", name="Stopped").click()
    expect(page.locator("main")).to_contain_text("calm from drowsy")
    expect(page.locator(".chart svg").first).to_be_visible()
    check_the_screen(page)

    page.get_by_text("More", exact=True).click()
    page.get_by_role("link", name="Pilot report").click()
    expect(page.get_by_role("heading", name="Pilot report")).to_be_visible()
