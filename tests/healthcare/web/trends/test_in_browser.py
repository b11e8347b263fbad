from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from healthcare.timeline.models import NoteKind
from healthcare.timeline.notes import add_note
from tests.healthcare.timeline.days import has_lived
from tests.healthcare.web.browsing import borrow_the_sign_in, check_the_screen

MARKUP = '<b>A</b><a href="/">&lt;%{x}'


def test_a_year_is_drawn_within_the_content_security_policy_and_a_note_stays_text_in_its_label(ward, ada, page):
    has_lived(ada, range(1, 200), lambda ago, hour: hour / 60, hours=range(15, 20))
    add_note(ada.pk, NoteKind.MEDICATION, by=ward.caregiver.user, at=timezone.now() - timedelta(days=100), text=MARKUP)
    ward.clinician.is_let_in()
    borrow_the_sign_in(page, ward.clinician.browser)
    page.goto(f"/residents/{ada.pk}/?view=year")
    expect(page.locator("[data-figure=hours] .heatmaplayer image")).to_be_visible()

    page.locator("[data-figure=share] .xy3 .point").hover(force=True)
    page.clock.fast_forward(500)
    expect(page.locator(".hovertext")).to_have_text(f"4 OctMedication change: {MARKUP}")
    page.get_by_text("Show as a table").first.click()
    expect(page.get_by_role("region", name="Table: Against their usual")).to_contain_text("Oct 2026")
    check_the_screen(page)
