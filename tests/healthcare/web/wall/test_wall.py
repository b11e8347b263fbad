import pytest
from django.test import Client

from healthcare.accounts.models import Role
from healthcare.home.services import add_room, add_unit
from healthcare.sensors.models import Screen
from healthcare.sensors.services import offer_pairing, pair
from tests.healthcare.calling import distressed
from tests.healthcare.story import text_of


def code_for(ward, *units):
    return ward.administrator.post("screen-add", name="Station", units=[unit.pk for unit in units]).context["code"]


def paired(code, browser=None):
    browser = browser or Client()
    browser.post("/wall/", {"code": code})
    return browser


def shows_rooms(browser):
    return browser.get("/wall/live/").status_code == 200


def test_the_wall_gives_rooms_and_never_a_name_or_a_reason(ward, ada):
    bo = ward.admit("Bo Dahl")
    ward.admit("Cy Moss", room=add_room(add_unit("Harbour"), "77"))
    wall = paired(code_for(ward, ward.unit).lower())
    ada.has_shown("sad", minutes=10)
    ward.caregiver.post("away", bo.pk, expected_back_at="2027-01-13T10:00")
    page = wall.get("/wall/")
    assert "1 room needs someone" in text_of(page)
    assert "Room 1 Garden" in text_of(page)
    assert "Not monitored: Room 2" in text_of(page)

    ward.caregiver.post("alert-going", ada.open_alert().pk)
    later = wall.get("/wall/live/")
    assert "Someone is going" in later.text
    for secret in ("Ada", "Dahl", "Moss", "Cara", "distress", "Away", "/residents/", "Harbour"):
        assert secret not in page.text + later.text


def test_an_alert_that_calls_nobody_is_no_call_on_the_wall_or_the_ward(ward, ada):
    bo, wall = ward.admit("Bo Dahl"), paired(code_for(ward, ward.unit))
    distressed(ada), distressed(bo)
    ward.caregiver.post("silence", ada.pk, lasting=30)
    ward.caregiver.post("away", bo.pk, expected_back_at="2027-01-13T10:00")
    for page in (wall.get("/wall/live/"), ward.caregiver.get("ward-live")):
        assert ("Silenced until 10:30." in page.text, "Nobody is being called." in page.text) == (True, True)
        assert ("alarm" in page.text.partition('id="calling"')[0], "someone" in page.text) == (False, False)


def test_a_screens_token_opens_nothing_else(ward, ada):
    wall = paired(code_for(ward, ward.unit))
    cookie = wall.cookies["mien_wall"]
    assert (cookie["httponly"], cookie["path"]) == (True, "/wall/")
    assert wall.get("/ward/").url.startswith("/sign-in/")
    assert cookie.value not in repr(Screen.objects.values().get())


def test_a_code_works_once_and_not_for_long(ward):
    code = code_for(ward, ward.unit)
    assert [shows_rooms(paired(code)) for _ in range(2)] == [True, False]
    code = code_for(ward, ward.unit)
    ward.wait(minutes=15)
    assert "mistyped, used or expired" in Client().post("/wall/", {"code": code}).text
    assert "three groups of four" in Client().post("/wall/", {"code": "ABC"}).text


def test_a_sensors_code_and_a_screens_cannot_stand_in_for_each_other(ward, ada):
    assert not shows_rooms(paired(offer_pairing(ada.agent.sensor)))
    assert pair(code_for(ward, ward.unit).replace("-", "")) is None


@pytest.mark.parametrize("revoke", ["screen-pair", "screen-remove"])
def test_a_revoked_screen_stops_at_once_and_says_so(ward, revoke):
    wall = paired(code_for(ward, ward.unit))
    assert shows_rooms(wall)
    ward.administrator.post(revoke, Screen.objects.get().pk)
    assert not shows_rooms(wall)
    assert "no longer paired" in wall.get("/wall/").text


def test_pairing_signs_out_whoever_fetched_the_code_on_the_screen_itself(ward):
    wall = paired(code_for(ward, ward.unit), ward.administrator.browser)
    assert (shows_rooms(wall), wall.get("/staff/").status_code) == (True, 302)


def test_an_administrator_sees_when_a_screen_has_gone_dark(ward):
    wall = paired(code_for(ward, ward.unit))
    for _ in range(4):
        wall.get("/wall/live/")
        ward.wait(seconds=55)
        assert "Connected" in ward.administrator.sees("screens")
    ward.wait(minutes=2)
    assert "Switched off or out of reach" in ward.administrator.sees("screens")


def test_a_units_administrator_can_show_no_other_unit(ward):
    harbour, local = add_unit("Harbour"), ward.hire("Lou", Role.ADMINISTRATOR)
    assert "Select a valid choice" in local.post("screen-add", name="Mine", units=[harbour.pk]).text
    code_for(ward, ward.unit, harbour)
    assert local.post("screen-pair", Screen.objects.get().pk).status_code == 404
