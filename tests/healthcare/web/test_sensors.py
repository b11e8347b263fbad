from django.test import Client

from devices import wire
from healthcare.accounts.models import Role
from healthcare.home.services import add_place, add_room, add_unit
from healthcare.sensors.models import Sensor
from tests.healthcare.story import body_of, text_of


def test_a_registered_sensors_token_works_and_is_never_stored(ward):
    bo = ward.admit("Bo", sensor=False)
    token = ward.administrator.post("sensor-register", name="D415 0042", place=bo.chair.pk).context["token"]
    assert "Sensor never connected" in ward.administrator.sees("sensors")

    agent = Client(headers={"Authorization": f"Bearer {token}"})
    agent.post(wire.PATH, body_of("happy"), content_type=wire.MEDIA_TYPE)
    ward.work()
    assert bo.observed() == ["happy"]
    assert "D415 0042 Connected" in ward.administrator.sees("sensors")
    assert token not in str(Sensor.objects.values().get())


def test_reloading_the_tokens_page_registers_nothing_more(ward):
    chair = ward.admit("Bo", sensor=False).chair
    pages = [ward.administrator.post("sensor-register", name="D415", place=chair.pk) for _ in range(2)]
    assert "already registered here" in text_of(pages[1])
    assert Sensor.objects.count() == 1


def test_a_sensor_cannot_be_put_in_another_unit(ward):
    bed = add_place(add_room(add_unit("Harbour"), "1"), "bed")
    local = ward.hire("Local", Role.ADMINISTRATOR)
    assert "place" in local.post("sensor-register", name="D415", place=bed.pk).context["form"].errors
    assert not Sensor.objects.exists()


def test_retiring_asks_first_and_then_shows_on_the_ward(ward, ada):
    ward.administrator.get("sensor-retire", ada.agent.sensor.pk)
    assert "No sensor" not in ward.caregiver.sees("ward")
    ward.administrator.post("sensor-retire", ada.agent.sensor.pk)
    assert "No sensor" in ward.caregiver.sees("ward")
