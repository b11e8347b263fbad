from datetime import timedelta

import pytest
from django.test import Client

from devices import wire
from healthcare.accounts.models import Role
from healthcare.home.services import add_place, add_room, add_unit
from healthcare.ingest.models import Receipt
from healthcare.sensors.models import Sensor
from healthcare.web.sensors.presenters.placement import ADVICE, AIMING
from tests.healthcare.story import TOO_FAR, at_once, body_of, text_of


def redeem(code):
    return Client().post(wire.PAIR_PATH, {"code": code}, content_type="application/json")


@pytest.fixture
def code(ward):
    chair = ward.admit("Bo", sensor=False).chair
    return ward.administrator.post("sensor-register", name="D415 0042", place=chair.pk).context["code"]


def test_a_code_gives_a_token_that_works_and_neither_is_stored(ward, code):
    assert "Sensor is not paired" in ward.administrator.sees("sensors")
    assert wire.split_code(code)[0] not in str(Sensor.objects.values().get())
    token = redeem(code.lower().replace("-", " ")).json()["token"]
    assert "Sensor never connected" in ward.administrator.sees("sensors")

    Client(headers={"Authorization": f"Bearer {token}"}).post(wire.PATH, body_of("happy"), content_type=wire.MEDIA_TYPE)
    assert "D415 0042 Connected" in ward.administrator.sees("sensors")
    assert token not in str(Sensor.objects.values().get())


def test_a_code_works_once_even_for_two_at_once(code):
    assert sorted(each.status_code for each in at_once(lambda: redeem(code), lambda: redeem(code))) == [201, 400]


def test_a_code_expires(ward, code):
    ward.wait(minutes=15)
    assert "expired" in redeem(code).json()["detail"]


def test_an_unpaired_sensor_is_not_opened_by_an_empty_token(code):
    agent = Client(headers={"Authorization": "Bearer "})
    assert agent.post(wire.PATH, body_of("happy"), content_type=wire.MEDIA_TYPE).status_code == 401


def test_wrong_codes_are_slowed(ward, code):
    assert {redeem("AAAA-AAAA-AAAA").status_code for _ in range(20)} == {400}
    assert redeem(code).status_code == 429
    ward.wait(seconds=61)
    assert redeem(code).status_code == 201


def test_re_pairing_revokes_the_token_and_keeps_the_sensor(ward, ada):
    code = ward.administrator.post("sensor-pair", ada.agent.sensor.pk).context["code"]
    assert ada.agent.post(body_of("happy")).status_code == 401
    assert "Sensor is not paired" in ward.caregiver.sees("ward")
    assert redeem(code).json()["sensor_id"] == ada.agent.sensor.pk


def test_reloading_the_codes_page_registers_nothing_more(ward):
    chair = ward.admit("Bo", sensor=False).chair
    pages = [ward.administrator.post("sensor-register", name="D415", place=chair.pk) for _ in range(2)]
    assert "already registered here" in text_of(pages[1])
    assert Sensor.objects.count() == 1


def test_a_sensor_cannot_be_put_in_another_unit(ward):
    bed = add_place(add_room(add_unit("Harbour"), "1"), "bed")
    local = ward.hire("Local", Role.ADMINISTRATOR)
    assert "place" in local.post("sensor-register", name="D415", place=bed.pk).context["form"].errors
    assert not Sensor.objects.exists()


def test_a_late_clip_from_before_a_move_stays_with_the_old_place(ward, ada):
    bo, sensor = ward.admit("Bo", sensor=False), ada.agent.sensor.pk
    assert "there already" in text_of(ward.administrator.post("sensor-move", sensor, place=ada.chair.pk))
    ward.administrator.post("sensor-move", sensor, place=bo.chair.pk)
    ward.wait(seconds=30)
    ada.agent.sends("happy")
    ada.agent.sends("sad", minutes=1)
    ward.work()
    assert (ada.observed(), bo.observed()) == (["sad"], ["happy"])


def test_retiring_asks_first_and_then_shows_on_the_ward(ward, ada):
    ward.administrator.get("sensor-retire", ada.agent.sensor.pk)
    assert "Garden Sensor never connected" in ward.caregiver.sees("ward")
    ward.administrator.post("sensor-retire", ada.agent.sensor.pk)
    assert "Garden No sensor" in ward.caregiver.sees("ward")


def test_the_fleet_lists_the_worst_first_with_what_each_reported(ward, ada):
    behind, faulty, silent = (ward.admit(name).agent for name in ("Bo", "Cy", "Di"))
    silent.greets()
    ada.shows("happy", minutes=3)
    ward.wait(seconds=10)
    behind.greets(backlog=17, dropped=4, agent_version="9.9")
    faulty.greets(sight="sensor_fault", fault="<b>unplugged</b>")
    page = ward.administrator.get("sensors")
    assert [row.placement.sensor for row in page.context["rows"]] == [
        each.sensor for each in (silent, faulty, behind, ada.agent)
    ]
    assert [row.coverage_percent for row in page.context["rows"]] == [0, 0, 0, 5]
    assert "Catching up 12 Jan, 10:03 0% 17 4 9.9" in text_of(page)
    assert page.text.count('<tr class="dead">') == 2
    assert "&lt;b&gt;unplugged" in ward.administrator.get("sensor", faulty.sensor.pk).text


def test_a_large_fleet_comes_a_page_at_a_time_with_the_worst_on_the_first(ward, ada, monkeypatch):
    monkeypatch.setattr("healthcare.web.sensors.presenters.fleet.SENSORS_A_PAGE", 1)
    never_heard = ward.admit("Bo").agent
    ada.shows("happy", seconds=10)
    pages = [ward.administrator.get("sensors", page=page) for page in (1, 2)]
    assert [[row.placement.sensor for row in page.context["rows"]] for page in pages] == [
        [never_heard.sensor],
        [ada.agent.sensor],
    ]
    assert "1 to 1 of 2, worst first. Next" in text_of(pages[0])


def test_a_check_works_in_an_empty_room_stores_no_reading_and_ends_by_itself(ward):
    _, agent = ward.spare_chair()
    ward.administrator.post("sensor-check", agent.sensor.pk)
    permission = agent.greets(TOO_FAR)
    assert (permission.check_wanted, permission.until) == (True, None)
    assert "Move the sensor closer. Distance1.44 m" in ward.administrator.sees("sensor-live", agent.sensor.pk)
    assert not Receipt.objects.exists()
    ward.wait(minutes=5)
    assert not agent.greets().check_wanted


def test_a_check_never_looks_at_someone_who_has_not_consented(ward, ada):
    ward.admit("Bo", room=ada.chair.room, consent=False)
    page = ward.administrator.post("sensor-check", ada.agent.sensor.pk)
    assert "may not look" in text_of(page)
    permission = ada.agent.greets()
    assert (permission.may_check, permission.check_wanted) == (False, False)


def test_every_verdict_has_words():
    assert set(ADVICE) == set(wire.Advice)
    assert set(AIMING) == set(wire.Edge)


def test_a_sensors_page_says_whose_place_it_watches(ward, ada):
    assert "Whose place it watches: Ada Berg (bed 1)" in ward.administrator.sees("sensor", ada.agent.sensor.pk)
    assert "Nobody has this place" in ward.administrator.sees("sensor", ward.spare_chair()[1].sensor.pk)


def test_the_checklist_ticks_sensors_only_once_one_is_paired(ward, code):
    def is_ticked():
        return {step.title: step.is_done for step in ward.administrator.get("set-up").context["steps"]}["Sensors"]

    assert not is_ticked()
    redeem(code)
    assert is_ticked()


def test_a_zone_reaches_the_room_and_does_not_follow_a_move(ward, ada):
    sensor = ada.agent.sensor.pk
    assert ward.administrator.post("sensor", sensor, left_percent=60, right_percent=40).context["form"].errors
    ward.administrator.post("sensor", sensor, left_percent=0, right_percent=60, farthest_m="1.5")
    assert ada.agent.greets().zone == wire.Zone(right_percent=60, farthest_mm=1500)
    ward.administrator.post("sensor-move", sensor, place=ward.spare_chair()[0].pk)
    assert ada.agent.greets().zone == wire.Zone()


def test_a_sensor_that_floods_is_told_to_wait_and_others_are_not(ward, ada, settings):
    settings.REPORTS_PER_CYCLE = 3
    answers = [ada.agent.post(body_of(wire.Sight.NOBODY)) for _ in range(4)]
    assert [each.status_code for each in answers] == [202, 202, 202, 429]
    ward.admit("Bo").agent.sends("happy")
    ward.wait(seconds=int(answers[-1]["Retry-After"]))
    assert ada.agent.sends("happy").allows(timedelta(0))
