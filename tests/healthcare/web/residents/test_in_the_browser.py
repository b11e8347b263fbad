from playwright.sync_api import expect

from healthcare.home.services import add_berth
from healthcare.residents.models import Calibration, Resident
from healthcare.residents.resting import resting_face_of
from tests.healthcare.web.browsing import borrow_the_sign_in, check_the_screen

LIST = b"Navn,Wing,Room,Seng,Diet\nBea Holm,Oak,130,B,Soft\nAbe Moss,Oak,130,A,\nVacant,Oak,131,,\nBo Lind,Garden,1,,"


def open_as(page, staff, address):
    staff.is_let_in()
    borrow_the_sign_in(page, staff.browser)
    page.goto(address)


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def test_an_administrator_says_what_the_columns_hold_and_then_sees_each_bed(ward, ada, page):
    add_berth(ada.chair.room)
    open_as(page, ward.administrator, "/residents/import/")
    page.get_by_label("File", exact=True).set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": LIST})
    press(page, "Show the preview")
    expect(page.get_by_role("alert")).to_contain_text("No column is marked as Name")
    page.get_by_label("Navn").select_option("Name")
    press(page, "Update the preview")
    expect(page.get_by_role("alert")).to_contain_text("Room 130 has several beds")
    expect(page.get_by_role("alert")).to_contain_text("stops the monitoring of Ada Berg")
    check_the_screen(page)
    page.get_by_label("Seng").select_option("Bed")
    page.get_by_label("although that stops this monitoring").check()
    press(page, "Update the preview")
    expect(page.get_by_text("Columns ignored: Diet.")).to_be_visible()
    assert Resident.objects.count() == 1
    press(page, "Admit them")
    expect(page.get_by_role("link", name="Bea Holm")).to_contain_text("Room 130, bed B")


def test_a_caregiver_is_asked_first_and_can_put_the_face_back(ward, ada, page):
    ada.has_shown("anger", minutes=3)
    open_as(page, ward.caregiver, f"/residents/{ada.pk}/resting-face/")
    press(page, "Calm right now")
    assert not Calibration.objects.exists()
    press(page, "They are calm: replace it")
    ada.shows("anger", seconds=70)
    assert b"anger" in resting_face_of(ada.pk)
    page.reload()
    press(page, "Put the earlier face back")
    assert resting_face_of(ada.pk) == b"at rest"
