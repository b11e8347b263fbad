"""Noticing that the server's clock has been set, and carrying on from the new time.

The clock on the wall is compared with the time since the machine started, which nobody can set. After a restart it is
compared with the last pulse. History keeps the times at which it was written. Only what is still in force moves.
"""

import logging
import math
import time
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any

import psutil
from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Case, F, Q, QuerySet, Value, When
from django.db.models.functions import Greatest
from django.utils import timezone
from django.utils.translation import gettext as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from healthcare.accounts.models import Link, Submission, User
from healthcare.alerts.models import Alert, Duty, Event, Silence
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.care.models import Recheck
from healthcare.delivery.models import Delivery, Target
from healthcare.exports.models import Job
from healthcare.faults import liveness
from healthcare.faults import services as faults
from healthcare.faults.models import Boot, Fault, FaultKind, Pulse
from healthcare.home.models import LEAP, Home
from healthcare.home.queries import the_home
from healthcare.home.services import lock_home
from healthcare.ingest.models import Receipt, Upload
from healthcare.ingest.rules import TOO_OLD_AFTER
from healthcare.residents.models import (
    Calibration,
    Consent,
    Exclusion,
    Occupancy,
    QuietHours,
    Resident,
    RestingFace,
    Stay,
)
from healthcare.residents.rules import Refusal
from healthcare.residents.services import lock_to_change_consent
from healthcare.sensors.models import Placement, Screen, Sensor

logger = logging.getLogger(__name__)

JUMP = timedelta(seconds=30)
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_OF_AN_ALERT = "distressed_since opened_at judged_at first_called_at heeded_at"
_KNOWN_START = "machine-started-at"

Times = Iterable[tuple[QuerySet[Any], str]]
"""Rows, and the names of their times, separated by spaces."""


def follow() -> None:
    """Call this before acting on the time. It asks the database only at first, and after a jump."""
    started_at_s = time.time() - uptime_s()
    if abs(started_at_s - cache.get(_KNOWN_START, math.inf)) > JUMP.seconds:
        with transaction.atomic():
            lock_home()
            if by := _jump(started_at_s):
                _carry_on(by)
        cache.clear()  # Its entries expire by the clock on the wall.
        cache.set(_KNOWN_START, started_at_s, None)


@transaction.atomic
def confirm_date(today: date, *, by: User) -> None:
    """Someone says what day it is. If the server's clock agrees, it is trusted again."""
    lock_home()
    home, now = the_home(), timezone.now()
    if today != now.astimezone(home.zone).date():
        raise ValidationError(_("Then the server's clock is wrong. Nothing was changed. Have the clock put right."))
    if home.clock_is_behind:
        _redate_records(timedelta(seconds=home.clock_moved_s), now)
    Home.objects.update(clock_moved_s=0, clock_confirmed=True)
    Fault.objects.at(now).filter(kind__in=[FaultKind.CLOCK, FaultKind.CLOCK_BEHIND]).update(ends_at=now)
    audit.record(by, Action.CONFIRMED_DATE)


def differs_from_the_servers() -> bool:
    """For a reader on another machine. By a wrong clock it would find every clip too old, or too new, to alert."""
    is_the_server = Boot.objects.filter(id=boot_id()).exists()
    return not is_the_server and abs(liveness.since_last_running(timezone.now())) > 2 * JUMP


def uptime_s() -> float:
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


def boot_id() -> str:
    return BOOT_ID.read_text().strip() if BOOT_ID.exists() else str(psutil.boot_time())


def _jump(started_at_s: float) -> timedelta | None:
    """How far the clock has jumped, for the first process that asks. Others find it dealt with."""
    boot, is_new = Boot.objects.get_or_create(id=boot_id(), defaults={"started_at_s": started_at_s})
    if is_new:
        gap = liveness.since_last_running(timezone.now())
        if gap >= LEAP:  # It may have been off so long. If the clock is put back instead, the outage shrinks with it.
            faults.note_time_off()
        return None if -JUMP < gap < LEAP else gap  # A short gap is a machine that was off.
    if abs(by := timedelta(seconds=started_at_s - boot.started_at_s)) <= JUMP:
        return None
    Boot.objects.filter(pk=boot.pk).update(started_at_s=started_at_s)
    return by


def _carry_on(by: timedelta) -> None:
    now = timezone.now()
    logger.warning("The clock has jumped by %+d s.", by.total_seconds())
    home = the_home()
    has_settled = not home.date_is_in_doubt and now - by - (home.clock_jumped_at or now) > LEAP
    moved_s = round(by.total_seconds()) + (0 if has_settled else home.clock_moved_s)
    Home.objects.update(clock_moved_s=moved_s, clock_jumped_at=now, clock_jumped_by=by, clock_confirmed=False)
    Pulse.objects.update(at=F("at") + by)
    if by > timedelta():
        _prolong(now - by, by)
    else:
        _bring_back(_deadlines(), by, now)
        TOTPDevice.objects.filter(last_t__gt=now.timestamp() / F("step") + 1).update(last_t=-1)
        if not the_home().clock_is_behind:  # One that has fallen back to 1970 must not take every stay with it.
            _redate_records(by, now)


def _prolong(before: datetime, by: timedelta) -> None:
    """Other deadlines may as well pass early. These would stop calls, or end a resident's privacy."""
    Duty.objects.filter(ends_at__gt=before).update(ends_at=F("ends_at") + by)
    waiting = Recheck.objects.filter(ended_at=None, due_at__gt=before)  # It would go on record as done late.
    waiting.update(due_at=F("due_at") + by, remind_at=F("remind_at") + by)
    Placement.objects.filter(check_until__gt=before).update(check_until=F("check_until") + by)
    for pause in Exclusion.objects.at(before).filter(why=Refusal.PAUSED):
        assert pause.ends_at
        lock_to_change_consent(pause.resident_id)
        pause.pk, pause.starts_at, pause.ends_at = None, before + by, pause.ends_at + by
        pause.save()


def _redate_records(by: timedelta, now: datetime) -> None:
    """An alert that was closed in what is now the future moves whole, or it would hold the next one back."""
    closed = Alert.objects.filter(closed_at__gt=now)
    Event.objects.filter(alert__in=closed).update(at=F("at") + by)
    closed.update(**{name: F(name) + by for name in f"{_OF_AN_ALERT} answered_at closed_at".split()})
    _bring_back(_records(now), by, now)


def _bring_back(times: Times, by: timedelta, now: datetime) -> None:
    """A deadline keeps the time that it had left. What has happened, but is now dated in the future, is dated now."""
    lock_to_change_consent(*Resident.objects.values_list("pk", flat=True))
    for rows, names in times:
        ahead = {name: Q((f"{name}__gt", now)) for name in names.split()}
        moved = {
            name: Case(When(is_ahead, then=Greatest(F(name) + by, Value(now))), default=F(name))
            for name, is_ahead in ahead.items()
        }
        rows.filter(reduce(or_, ahead.values())).update(**moved)


def _deadlines() -> Times:
    return [
        (Alert.objects.filter(closed_at=None), "call_at answered_at"),
        (Duty.objects.all(), "ends_at"),
        (Recheck.objects.filter(ended_at=None), "set_at due_at remind_at"),
        (Target.objects.all(), "busy_until confirm_by"),
        (Delivery.objects.waiting(), "created_at due_at"),
        (Fault.objects.all(), "starts_at ends_at told_at"),
        (Upload.objects.all(), "received_at claimed_until"),
        (Job.objects.all(), "asked_at heard_at"),
        (Calibration.objects.filter(state=Calibration.State.GATHERING), "starts_at deadline"),
        (Sensor.objects.all(), "last_contact_at code_expires_at company_since company_at"),
        (Screen.objects.all(), "last_contact_at code_expires_at"),
        (Placement.objects.current(), "check_until"),
        (Session.objects.all(), "expire_date"),
        (Link.objects.all(), "issued_at expires_at"),
        (Submission.objects.all(), "at"),
        (AccessAttempt.objects.all(), "attempt_time"),
        (TOTPDevice.objects.all(), "throttling_failure_timestamp"),
    ]


def _records(now: datetime) -> Times:
    dated = (Stay, Occupancy, Consent, Exclusion, QuietHours, Placement, Silence)
    return [
        *((model.objects.all(), "starts_at ends_at") for model in dated),
        (Alert.objects.filter(closed_at=None), _OF_AN_ALERT),
        (RestingFace.objects.all(), "taken_at"),
        (Receipt.objects.filter(captured_at__gt=now + TOO_OLD_AFTER), "captured_at received_at"),
    ]
