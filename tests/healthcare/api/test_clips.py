from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.utils import timezone

from devices import wire
from healthcare.ingest.models import Upload
from healthcare.ingest.queries import reading_is_late
from healthcare.ingest.services import claim_batch
from healthcare.sensors.services import retire_sensor
from tests.healthcare.story import at_once, body_of


def test_a_clip_is_stored_before_it_is_acknowledged_and_deleted_once_read(ward, ada):
    ada.agent.sends("happy")
    assert (len(ward.stored_clips()), ada.observed()) == (1, [])
    ward.work()
    assert (ward.stored_clips(), ada.observed()) == ([], ["happy"])


def test_each_reply_renews_an_hour_of_permission(ada):
    permission = ada.agent.sends(wire.Sight.NOT_WATCHING)
    assert permission.until == timezone.now() + timedelta(hours=1)
    assert ada.observed() == []


def test_a_change_of_health_is_noted_at_once_and_mere_contact_at_every_third_report(ward, ada):
    began, noted = timezone.now(), []
    for backlog in (0, 0, 0, 0, 7, 7):
        ada.agent.greets(backlog=backlog)
        ada.agent.sensor.refresh_from_db()
        noted.append(((ada.agent.sensor.last_contact_at - began).seconds, ada.agent.sensor.backlog))
        ward.wait(seconds=10)
    assert noted == [(0, 0), (0, 0), (0, 0), (30, 0), (40, 7), (40, 7)]


@pytest.mark.parametrize(
    ("sight", "status"),
    [
        (wire.Sight.NOBODY, "no_face"),
        (wire.Sight.SEVERAL_PEOPLE, "several_people"),
        (wire.Sight.FACE_NOT_VISIBLE, "unreadable"),
        (wire.Sight.SENSOR_FAULT, "error"),
    ],
)
def test_a_report_without_a_clip_explains_the_gap_and_needs_no_worker(ada, sight, status):
    ada.agent.sends(sight)
    assert ada.observed() == [status]


@pytest.mark.parametrize("look", ["sad", wire.Sight.NOBODY])
def test_a_repeat_is_stored_once_however_late_it_comes(ward, ada, look):
    body = body_of(look)
    for _ in range(3):
        assert [ada.agent.post(body).status_code for _ in range(2)] == [202, 202]
        ward.work()
        ward.wait(hours=5)
        ward.sweep()
    assert (len(ada.observed()), ward.stored_clips()) == (1, [])


def test_the_same_clip_twice_at_once_is_stored_once(ward, ada):
    body = body_of("sad")
    responses = at_once(lambda: ada.agent.post(body), lambda: ada.agent.post(body))
    assert [response.status_code for response in responses] == [202, 202]
    assert (Upload.objects.count(), len(ward.stored_clips())) == (1, 1)


def test_a_clip_from_a_wrong_clock_is_filed_by_its_age(ward, ada):
    in_1970 = timezone.now().replace(year=1970)
    report, packed = wire.split(body_of("sad"))
    report = report.model_copy(update={"captured_at": in_1970, "sent_at": in_1970 + timedelta(minutes=1)})
    ada.agent.post(wire.join(report, packed))
    ward.work()
    assert ada.resident.observations.get().slot == timezone.now() - timedelta(minutes=1)


def test_current_clips_are_read_before_backlog_and_the_very_old_is_dropped(ward, ada):
    ada.agent.sends("sad", days=3)
    ada.agent.sends("anger", minutes=11)
    ada.agent.sends("happy", minutes=9)
    ada.agent.sends("neutral")
    ward.work()
    assert [each.expression for each in ada.resident.observations.order_by("pk")] == ["happy", "neutral", "anger"]


@pytest.fixture
def small_limits(settings):
    settings.MOST_CLIPS_WAITING = 4


def test_a_server_that_is_behind_puts_off_what_was_spooled_and_only_then_what_is_current(ward, ada, small_limits):
    def answer_to(look, **ago):
        return ada.agent.post(body_of(look, ago=timedelta(**ago))).status_code

    assert [answer_to("sad", minutes=n) for n in (1, 2)] == [202, 503]
    assert answer_to(wire.Sight.NOBODY, minutes=4) == 503
    assert [answer_to("sad") for _ in range(4)] == [202, 202, 202, 503]
    assert answer_to(wire.Sight.NOBODY) == 202
    assert len(ward.stored_clips()) == 4
    ward.work()
    assert answer_to("sad", minutes=3) == 202


def test_past_capacity_no_room_is_starved_and_distress_is_read_first(ward, ada, small_limits):
    bo, cy, di = (ward.admit(name) for name in ("Bo", "Cy", "Di"))
    di.has_shown("sad", seconds=170)
    bo.shows("neutral", seconds=10)
    for _ in range(4):
        ada.agent.sends("neutral")
    assert [each.agent.post(body_of("sad")).status_code for each in (bo, cy, cy, di)] == [503, 202, 503, 202]
    assert claim_batch(timezone.now())[0].resident_id == di.pk
    assert [di.agent.post(body_of("sad")).status_code for _ in range(3)] == [202, 202, 503]


def test_staff_are_told_once_clips_have_been_put_off_for_a_minute(ward, ada, small_limits):
    for _ in range(4):
        ada.agent.sends("sad")
    ada.agent.greets(backlog=5)
    assert not reading_is_late(timezone.now())
    ada.agent.greets(backlog=6)
    assert reading_is_late(timezone.now())
    ward.work()
    assert not reading_is_late(timezone.now())


def test_a_sensor_that_is_put_off_is_still_heard_and_hears_of_a_pause(ward, ada, small_limits):
    bo = ward.admit("Bo")
    for _ in range(4):
        bo.agent.sends("sad")
    ward.caregiver.post("pause", ada.pk)
    response = ada.agent.post(body_of("sad", ago=timedelta(minutes=1)))
    permission = wire.PutOff.model_validate(response.json()).permission
    assert (response.status_code, response["Retry-After"]) == (503, "30")
    assert (permission.allows(timedelta(minutes=1)), permission.allows(timedelta(minutes=31))) == (False, True)
    ada.agent.sensor.refresh_from_db()
    assert ada.agent.sensor.last_contact_at == timezone.now()


@pytest.mark.parametrize(
    ("damage", "code", "cause"),
    [
        (lambda body: b"\x89PNG" + body, 400, "not a Mien report"),
        (lambda body: body[:4] + b"\x09" + body[5:], 400, "version 9"),
        (lambda body: body[:20], 400, "ends inside its header"),
        (lambda body: body[:-3], 400, "zstd"),
        (lambda body: body.replace(b'"face"', b'"mood"'), 400, "sight"),
        (lambda body: body + bytes(wire.MAX_BODY_BYTES), 413, "over the limit"),
    ],
)
def test_a_malformed_report_is_refused_with_its_cause(ward, ada, damage, code, cause):
    response = ada.agent.post(damage(body_of("sad")))
    assert response.status_code == code
    assert cause in response.json()["detail"]
    assert (Upload.objects.count(), ward.stored_clips()) == (0, [])


def test_a_body_of_unstated_length_is_refused(ada):
    assert ada.agent.client.generic("POST", wire.PATH, CONTENT_TYPE=wire.MEDIA_TYPE).status_code == 411


def test_another_media_type_is_refused(ada):
    response = ada.agent.client.post(wire.PATH, {"a": 1}, content_type="application/json")
    assert response.status_code == 415
    assert wire.MEDIA_TYPE in response.json()["detail"]


@pytest.mark.parametrize("authorization", ["", "Bearer", "Bearer mien_wrong", "Bearer øl", "Basic YTpi"])
def test_only_a_sensors_token_is_accepted(ward, ada, authorization):
    client = Client(headers={"Authorization": authorization})
    client.force_login(ward.administrator.user)
    assert client.post(wire.PATH, body_of("sad"), content_type=wire.MEDIA_TYPE).status_code == 401


def test_a_retired_sensor_is_refused(ada):
    retire_sensor(ada.agent.sensor)
    assert ada.agent.post(body_of("sad")).status_code == 401


def test_a_clip_that_cannot_be_stored_is_not_acknowledged(ward, ada):
    ward.clip_folder.write_text("a file where the folder should be")
    response = ada.agent.post(body_of("sad"))
    assert (response.status_code, response["Retry-After"], Upload.objects.count()) == (503, "30", 0)


def test_a_database_that_is_away_is_a_reason_to_try_again(ada):
    def refuse(*arguments):
        raise OperationalError("the database system is starting up")

    with connection.execute_wrapper(refuse):
        response = ada.agent.post(body_of("sad"))
    assert (response.status_code, response["Retry-After"], response.json()["permission"]) == (503, "5", None)


def test_healthz_needs_no_sign_in(ward):
    assert Client().get("/healthz").json() == {"detail": "ok"}
