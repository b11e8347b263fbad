import pytest
from django.apps import apps

from healthcare.audit.models import Entry
from healthcare.residents.models import Resident
from healthcare.timeline.models import Day
from healthcare.workflows.tasks import delete_expired
from tests.healthcare.story import local, text_of


def everything_stored():
    return {model._meta.label: list(model.objects.values()) for model in apps.get_models()}


def test_nothing_is_deleted_until_a_period_is_set(ward, ada):
    ada.shows("happy", seconds=10)
    ward.administrator.post("discharge", ada.pk)
    assert ward.administrator.get("retention").context["form"].initial == {"detail_days": 90}
    ward.wait(days=4000)
    delete_expired()
    assert ada.observed() == ["happy"]


def test_old_detail_goes_and_its_summaries_stay(ward, ada):
    ward.administrator.post("retention", detail_days=90)
    ada.has_shown("sad", minutes=2)
    ward.wait(days=3)
    ada.shows("happy", seconds=10)
    ward.wait(days=88)
    delete_expired()
    assert ada.observed() == ["happy"]
    assert "It looked distressed for 2 min" in ward.clinician.sees("resident", ada.pk, day="2027-01-12")


def test_a_discharged_resident_is_erased_in_time_unless_they_came_back(ward, ada):
    bo = ward.admit("Bo")
    ward.administrator.post("retention", discharged_days=30)
    for each in (ada, bo):
        ward.administrator.post("discharge", each.pk)
    ward.wait(days=29)
    delete_expired()
    ward.administrator.post("readmit", bo.pk, berth=bo.chair.room.places.get(kind="bed").pk)
    assert Resident.objects.count() == 2
    ward.wait(days=2)
    delete_expired()
    assert [each.name for each in Resident.objects.all()] == ["Bo"]
    assert f"The server Erased Erased resident {ada.pk}" in ward.administrator.sees("audit", resident=ada.pk)


def test_a_period_that_deletes_at_once_asks_first(ward, ada):
    ada.shows("happy", seconds=10)
    ward.administrator.post("discharge", ada.pk)
    ward.wait(days=20)
    question = text_of(ward.administrator.post("retention", detail_days=9, discharged_days=3))
    assert "observations are older" in question
    assert "1 discharged resident will be erased" in question
    delete_expired()
    assert ada.observed() == ["happy"]


def test_erasure_leaves_nothing_but_the_audit_logs_number(ward, ada):
    ada.has_shown("sad", minutes=5)
    ward.caregiver.post("alert", ada.open_alert().pk, outcome="pain", note="Her hip")
    ward.caregiver.post("resting-face-begin", ada.pk, confirmed="")
    ward.clinician.post("quiet-hours", ada.pk, weekdays=[0], from_time="07:00", to_time="08:00")
    ada.agent.sends("sad")
    ward.caregiver.post("away", ada.pk, expected_back_at=local(days=-1))
    assert "not this resident's name" in text_of(ward.administrator.post("erase", ada.pk, name="Bo"))

    ward.administrator.post("erase", ada.pk, name="ada berg")
    ward.work()
    stored = everything_stored()
    about_residents = ("residents.", "timeline.", "alerts.", "ingest.")
    assert [table for table, rows in stored.items() if rows and table.startswith(about_residents)] == []
    assert ("Ada Berg" in str(stored), ward.stored_clips(), ada.agent.sends("sad").until) == (False, [], None)
    assert Entry.objects.filter(resident_id=ada.pk).latest("pk").action == "erased"
    assert ward.admit("Bo").pk != ada.pk


def test_another_time_zone_has_the_days_counted_again(ward, ada):
    ada.shows("happy", seconds=10)
    ward.administrator.post("home", name="Linden House", time_zone="Pacific/Honolulu")
    assert [(str(day.date), day.tally.readable) for day in Day.objects.all()] == [("2027-01-11", 1)]


@pytest.mark.parametrize("remedy", ["discharge", "consent-withdraw"])
def test_erasing_someone_who_said_no_does_not_restart_capture_in_their_room(ward, ada, remedy):
    bo = ward.admit("Bo", room=ada.chair.room)
    ward.caregiver.post("consent-withdraw", bo.pk)
    assert "forget that they share this room" in text_of(ward.administrator.post("erase", bo.pk, name="Bo"))
    assert ada.agent.sends("sad").until is None

    ward.administrator.post(remedy, bo.pk if remedy == "discharge" else ada.pk)
    assert "Erased." in text_of(ward.administrator.post("erase", bo.pk, name="Bo"))
