"""A web process keeps each room's consent in memory. No change may go unheard because of that."""

from datetime import time, timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from devices import wire
from healthcare.api.authentication import SensorToken
from healthcare.home.services import add_place
from healthcare.ingest.sender import KEPT_FOR, sender_with
from healthcare.residents import exclusions
from healthcare.residents.models import Consent, QuietHours, Resident
from healthcare.residents.rules import Weekly
from healthcare.residents.services import hold_consents, release_consents
from healthcare.sensors import services as sensors
from healthcare.workflows import services as workflows
from healthcare.workflows.home import change_home
from healthcare.workflows.services import withdraw_consent
from healthcare.workflows.striking import not_the_resident

HOUR = timedelta(hours=1)
MID_MORNING = Weekly(range(7), time(10, 30), time(10, 45))


def test_every_change_is_in_the_very_next_permission(ward, ada):
    her, by, sensor, room = ada.resident, ward.administrator.user, ada.agent.sensor, ada.chair.room
    mate, (spare_chair, _) = Resident(name="Bo"), ward.spare_chair()

    def move_the_home():
        ward.home.time_zone = "Europe/London"
        change_home(ward.home, by=by)

    changes = [
        lambda: exclusions.pause(her, by=by),
        lambda: exclusions.resume(her, by=by),
        lambda: workflows.mark_away(her, by=by, expected_back_at=timezone.now() + HOUR),
        lambda: exclusions.mark_back(her, by=by),
        lambda: not_the_resident(her, timezone.now() - 2 * HOUR, timezone.now() - HOUR, by=by),
        lambda: exclusions.add_quiet_hours(her, MID_MORNING, by=by),
        move_the_home,
        lambda: exclusions.add_quiet_hours(her, Weekly(range(7), time(9, 30), time(9, 40)), by=by),
        lambda: exclusions.end_quiet_hours(QuietHours.objects.latest("pk"), by=by),
        hold_consents,
        lambda: release_consents(list(Consent.objects.all()), by=by),
        lambda: workflows.admit(mate, [add_place(room, "bed", "B")], by=by),
        lambda: ward.record_consent(mate),
        lambda: exclusions.pause(mate, by=by),
        lambda: workflows.withdraw_consent(mate, by=by),
        lambda: workflows.discharge(mate, by=by),
        lambda: sensors.limit_zone(sensor.placements.get(), wire.Zone(left_percent=20)),
        lambda: sensors.begin_check(sensor.placements.get()),
        lambda: workflows.move({her: [spare_chair]}, by=by),
        lambda: sensors.move_sensor(sensor, spare_chair),
        lambda: workflows.withdraw_consent(her, by=by),
    ]
    for number, change in enumerate(changes):
        ward.wait(seconds=10)
        before = ada.agent.greets()
        change()
        after = ada.agent.greets()
        cache.clear()
        assert before != after == ada.agent.greets(), f"change {number}"


def test_a_permission_costs_one_query_while_nothing_changes(ward, ada):
    ada.agent.greets()
    ward.wait(seconds=10)
    with CaptureQueriesContext(connection) as queries:
        assert sender_with(ada.agent.sensor.token_hash).permission().allows(timedelta())
    assert len(queries) == 1


@pytest.mark.parametrize("waited", [KEPT_FOR - timedelta(seconds=1), 3 * KEPT_FOR])
def test_quiet_hours_that_come_within_the_hour_are_told_with_no_change_made(ward, ada, waited):
    starts_at = (timezone.localtime(timezone=ward.home.zone) + waited + timedelta(minutes=59)).time()
    exclusions.add_quiet_hours(ada.resident, Weekly(range(7), starts_at, time(13)), by=ward.caregiver.user)
    assert ada.agent.greets().pauses == ()
    ward.clock.shift(waited)
    assert not ada.agent.greets().allows(timedelta(minutes=59, seconds=30))


def test_a_withdrawal_during_a_slow_upload_stops_that_clip_and_its_permission(ward, ada, monkeypatch):
    authenticate = SensorToken.authenticate

    def then_wait_for_the_body(*arguments):
        sender = authenticate(*arguments)
        ward.wait(seconds=2)
        withdraw_consent(ada.resident, by=ward.caregiver.user)
        return sender

    monkeypatch.setattr(SensorToken, "authenticate", then_wait_for_the_body)
    assert (ada.agent.sends("sad").until, ward.stored_clips()) == (None, [])
