import json
from pathlib import Path

from playwright.sync_api import expect

from tests.healthcare.exports.desk import Desk
from tests.healthcare.web.browsing import check_the_screen, sign_in


def test_a_clinician_waits_for_an_export_downloads_it_and_deletes_it(ward, ada, page):
    sign_in(page, ward.clinician)
    page.goto("/exports/")
    page.get_by_role("link", name="Export the whole unit").click()
    page.get_by_role("button", name="Make a FHIR Bundle").click()
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    check_the_screen(page)

    Desk(ward).worker_works()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == f"mien-unit-{ward.unit.pk}-days-2026-12-16-to-2027-01-12.json"
    assert json.loads(Path(download.value.path()).read_text())["resourceType"] == "Bundle"
    check_the_screen(page)
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("You have no exports")).to_be_visible()
