"""A small home, as the release stores it, with a row in every table."""

from datetime import date, time, timedelta
from typing import Any

from axes.models import AccessAttempt, AccessAttemptExpiration, AccessFailureLog, AccessLog
from django.contrib.auth.models import Group, Permission
from django.contrib.sessions.backends.db import SessionStore
from django.core.management import call_command
from django.db import transaction
from django.utils import timezone
from django_otp.oath import totp

from benchmarks.installation import SAMPLES
from benchmarks.timed import history
from harness.database.rows import Rows, every_row
from healthcare.accounts import links, personal_tokens, second_factor
from healthcare.accounts.models import User
from healthcare.alerts import models as alerts
from healthcare.alerts.delivery.channels import new_signing_key
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.exports.models import Job
from healthcare.home.models import Unit
from healthcare.ingest import receiving
from healthcare.residents.models import Resident, Sitting
from healthcare.sensors.models import Screen, Sensor
from healthcare.sensors.screens import save_screen
from healthcare.site.backup.making import LEFT_OUT
from healthcare.site.backup.restoring import distrust_the_past
from healthcare.site.demo.past_alerts import file_closed_alert
from healthcare.timeline.notes import add_note
from recognition.files.clips import read_clips
from tests.healthcare.story import body_of

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def fill() -> str:
    """Gives the token of resident 1's sensor. A clip of surprise from that sensor still waits to be read."""
    call_command("migrate", verbosity=0)
    token = history.fill(2, summarised=2 * DAY, in_detail=HOUR / 2)
    staff, resident = User.objects.get(username="administrator"), Resident.objects.get(pk=2)
    _sign_ins(staff)
    _care(resident, staff)
    _alerts(resident, staff)
    receiving.receive(Sensor.objects.get(pk=1), body_of(next(read_clips(SAMPLES / "chair/surprise")), ago=HOUR / 4))
    return token


def rows_that_a_restore_gives() -> Rows:
    with transaction.atomic():
        distrust_the_past()
        rows = every_row(but=LEFT_OUT)
        transaction.set_rollback(True)
    return rows


def _sign_ins(user: User) -> None:
    app = second_factor.begin_setting_up(user)
    second_factor.finish_setting_up(app, f"{totp(app.bin_key):06}")
    links.issue(user)
    personal_tokens.make(user, "Research", lasts=DAY)
    SessionStore().create()
    Group.objects.create(name="Unused").permissions.add(Permission.objects.get(codename="view_group"))
    attempt: dict[str, Any] = {"username": "nobody", "ip_address": "127.0.0.1"}
    failed = AccessAttempt.objects.create(failures_since_start=1, **attempt)
    AccessAttemptExpiration.objects.create(access_attempt=failed, expires_at=timezone.now() + HOUR)
    AccessFailureLog.objects.create(**attempt)
    AccessLog.objects.create(**attempt)
    save_screen(Screen(name="Station", token_hash="1" * 64), Unit.objects.all())


def _care(resident: Resident, by: User) -> None:
    now = timezone.now()
    Resident.objects.filter(pk=resident.pk).update(name="Zoë 李", born_on=date(1936, 2, 29), reference="R2")
    resident.exclusions.create(why="paused", starts_at=now - 6 * HOUR, ends_at=now - 5 * HOUR)
    resident.quiet_hours.create(starts_at=now, weekdays=[0, 6], from_time=time(22), to_time=time(6, 30))
    sitting = Sitting.objects.create(resident=resident, asked_by=by, starts_at=now, deadline=now + HOUR)
    sitting.samples.create(slot=now, data=resident.resting_face.data)
    add_note(resident.pk, "pain", by=by, at=now - HOUR, text="Left hip, when she turns.")
    audit.record(by, Action.VIEWED_CARE, resident.pk)
    period = {"first": now.date() - DAY, "last": now.date(), "asked_at": now}
    Job.objects.create(by=by, resident=resident, format="csv", table="days", state="failed", **period).covers.add(
        resident
    )


def _alerts(resident: Resident, by: User) -> None:
    now, room = timezone.now(), resident.stays.get().room
    alert: dict[str, Any] = {"resident": resident, "room": room, "readable": 54, "negative": 33}
    ended = {"answered_at": now - 22 * HOUR, "answered_by": by, "closed_at": now - 21 * HOUR, "closed_by": by}
    file_closed_alert(distressed_since=now - DAY, opened_at=now - 23 * HOUR, outcome="pain", **alert, **ended)
    unanswered = alerts.Alert.objects.create(
        distressed_since=now - HOUR, opened_at=now, level=1, call_at=now + HOUR, **alert
    )
    alerts.Episode.objects.create(
        resident=resident, starts_at=now - DAY, ends_at=now - 22 * HOUR, sustained_slots=[40, 41]
    )
    alerts.Silence.objects.create(resident=resident, by=by, starts_at=now - 9 * HOUR, ends_at=now - 8 * HOUR)
    alerts.Duty.objects.create(user=by, ends_at=now + HOUR)
    alerts.Change.objects.create(resident=resident, noticed_on=now.date(), usual_share=0.1, recent_share=0.3)
    alerts.Policy.objects.create(trial_until=now - 2 * DAY)
    alerts.OwnSensitivity.objects.create(resident=resident, sensitivity=alerts.Policy().sensitivity)
    alerts.Fault.objects.create(kind="sensor", subject=room.pk, room=room, starts_at=now - HOUR, told_at=now)
    alerts.Pulse.objects.create(queue="upkeep", at=now)
    # Nothing is due within the hour, and this target is called at no level, so no server sends anything to it.
    webhook = {"channel": "webhook", "address": "https://nurse-call.invalid/", "signing_key": new_signing_key()}
    target = alerts.Target.objects.create(name="Nurse call", answered_at=now, **webhook)
    call = {"target_name": target.name, "kind": "alert.call", "alert": unanswered, "created_at": now}
    target.deliveries.create(sent_at=now, attempts=1, **call)
    target.deliveries.create(due_at=now + HOUR, **call)
