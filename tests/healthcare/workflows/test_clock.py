"""Whatever is done to the server's clock, calls go on, privacy holds and nothing is deleted."""

from datetime import timedelta

import pytest
from django.core.cache import cache
from django.utils import timezone

from healthcare.alerts import services as alerts
from healthcare.alerts.models import Outcome
from healthcare.delivery.levels import Level
from healthcare.faults import detection, liveness
from healthcare.faults.models import Fault, FaultKind
from healthcare.home.services import set_retention
from healthcare.residents.models import Resident
from healthcare.workflows import clock, standby, tasks
from healthcare.workflows import services as workflows
from tests.healthcare.calling import distressed
from tests.healthcare.story import body_of, text_of

JUMPS = [{"minutes": -2}, {"hours": -1}, {"hours": 1}, {"days": 730}]


@pytest.fixture(autouse=True)
def running(phones):
    tasks.call()


@pytest.fixture
def restart(monkeypatch):
    def at_another_boot():
        monkeypatch.setattr(clock, "boot_id", lambda: "another")
        cache.clear()

    return at_another_boot


def minutes_of_calls(phones, name, **waiting):
    phones.send()
    phones.began, before = timezone.now(), len(phones.rang)
    phones.wait(**waiting)
    return [minute for minute, called in phones.rang[before:] if called == name]


@pytest.mark.parametrize("by", [*JUMPS, {"days": -9000}], ids=str)
@pytest.mark.parametrize("restarts", [False, True])
def test_an_alert_goes_on_escalating(ward, ada, phones, restart, by, restarts):
    phones.caregiver("Cato")
    phones.caregiver("Sam", senior=True)
    distressed(ada)
    phones.wait(minutes=2)
    ward.set_clock(**by)
    if restarts:
        restart()
    assert minutes_of_calls(phones, "Sam", minutes=5)[0] <= 4


@pytest.mark.parametrize("by", [JUMPS[0], JUMPS[-1]], ids=str)
def test_new_distress_alerts_though_calm_clips_held_its_slots_and_staff_see_the_jump(ward, ada, phones, by):
    phones.add("desk", level=Level.CAREGIVERS)
    alerts.close(distressed(ada), Outcome.OTHER, by=ward.caregiver.user)
    ward.wait(minutes=20)
    ada.shows("neutral", minutes=2)
    ward.set_clock(**by)
    ada.shows("sad", minutes=5)
    assert (ada.observed().count("sad"), len(minutes_of_calls(phones, "desk", minutes=10))) == (30, 1)
    detection.look_for_faults()
    assert "clock has jumped" in ward.caregiver.sees("ward")


@pytest.mark.parametrize("by", JUMPS, ids=str)
def test_a_pause_an_absence_and_a_new_consent_hold_as_they_did(ward, ada, by):
    away, new = ward.admit("Away"), ward.admit("New", consent=False)
    ward.record_consent(new.resident)
    ward.caregiver.post("pause", ada.pk)
    workflows.mark_away(away.resident, by=ward.caregiver.user, expected_back_at=timezone.now() + timedelta(days=1))
    ward.wait(minutes=1)
    ward.set_clock(**by)
    for minutes, ada_is_seen in ((0, False), (28, False), (1, True)):
        ward.wait(minutes=minutes)
        for each in (ada, away, new):
            each.shows("happy", seconds=10)
        assert [bool(each.observed()) for each in (ada, away, new)] == [ada_is_seen, False, True]


def test_a_scheduler_that_died_is_missed_after_the_clock_went_back(ward):
    ward.set_clock(hours=-1)
    standby.stand_in()
    ward.wait(minutes=1)
    assert liveness.stalled(timezone.now()) == [FaultKind.SCHEDULER]


def test_after_a_leap_only_what_is_deleted_for_its_age_waits_for_the_date(ward, ada, restart):
    gone, asked = ward.admit("Gone"), ward.admit("Asked")
    ada.shows("happy", seconds=10)
    workflows.discharge(gone.resident, by=ward.administrator.user)
    set_retention(ward.home, detail_days=90, discharged_days=30)
    ada.agent.sends("sad")
    ward.set_clock(days=730)
    restart()
    tasks.delete_expired()
    workflows.erase(asked.resident, by=ward.administrator.user)
    ward.sweep()
    ward.work()
    assert (ada.observed(), Resident.objects.count(), ward.stored_clips()) == (["sad"], 2, [])

    detection.look_for_faults()
    assert "11 January 2029" in ward.administrator.sees("faults")
    assert "erases 1 discharged resident" in ward.administrator.sees("confirm-date")
    assert "clock is wrong" in text_of(ward.administrator.post("confirm-date", today="2027-01-12"))
    tasks.delete_expired()
    assert Resident.objects.count() == 2
    ward.administrator.post("confirm-date", today="2029-01-11")
    tasks.delete_expired()
    assert (ada.observed(), Resident.objects.count()) == ([], 1)
    assert "clock" not in ward.administrator.sees("faults")


def test_what_was_begun_during_a_leap_holds_once_the_clock_is_right(ward, ada, phones):
    phones.add("desk", level=Level.CAREGIVERS)
    ward.set_clock(days=730)
    bo = ward.admit("Bo")
    alerts.close(distressed(bo), Outcome.NO_DISTRESS, by=ward.caregiver.user)
    phones.wait(minutes=1)
    ward.set_clock(days=-730)
    phones.wait(minutes=60, every=timedelta(minutes=30))
    bo.has_shown("sad", minutes=5)
    assert bo.open_alert()
    assert minutes_of_calls(phones, "desk", minutes=10)
    ward.home.refresh_from_db()
    assert ward.home.may_delete_by_age


def test_with_the_clock_years_behind_clips_wait_in_their_rooms_and_no_stay_is_rewritten(ward, ada, phones):
    phones.add("technician", faults=True)
    admitted_at = ada.resident.stays.get().starts_at
    ward.set_clock(days=-9000)
    assert ada.agent.post(body_of("sad")).status_code == 503
    assert minutes_of_calls(phones, "technician", minutes=1, watching=True) == [1]
    assert "Mien is not watching" in ward.caregiver.sees("ward")
    assert "clock is wrong" in text_of(ward.administrator.post("discharge", ada.pk))
    ward.set_clock(days=9000)
    ada.shows("sad", seconds=10)
    assert (ada.observed(), ada.resident.stays.get().starts_at) == (["sad"], admitted_at)


def test_a_night_without_power_is_no_jump(ward, restart):
    ward.wait(hours=12)
    restart()
    tasks.call()
    detection.look_for_faults()
    assert "clock" not in ward.caregiver.sees("ward")


@pytest.mark.parametrize(("wrong_by_days", "was_off"), [(0, timedelta(days=2)), (730, timedelta(minutes=5))])
def test_days_without_power_are_on_record_and_a_wrong_date_is_no_outage(ward, restart, wrong_by_days, was_off):
    ward.wait(seconds=was_off.total_seconds())
    ward.set_clock(days=wrong_by_days)
    restart()
    tasks.call()
    ward.set_clock(days=-wrong_by_days)
    tasks.call()
    assert [(each.kind, each.ends_at - each.starts_at) for each in Fault.objects.all()] == [(FaultKind.OFF, was_off)]


def test_an_alert_closed_by_a_fast_clock_does_not_hold_back_one_hours_later(ward, ada):
    ward.set_clock(hours=5)
    tasks.call()
    alerts.close(distressed(ada), Outcome.NO_DISTRESS, by=ward.caregiver.user)
    ward.set_clock(hours=-5)
    tasks.call()
    ward.wait(hours=5)
    ada.has_shown("pain", minutes=10)
    assert ada.open_alert()


@pytest.mark.parametrize("hours", [-1, 1])
def test_a_clip_from_a_pause_is_dropped_though_it_comes_after_a_jump_and_others_are_kept(ward, ada, hours):
    bo = ward.admit("Bo")
    ward.caregiver.post("pause", ada.pk)
    ward.wait(minutes=10)
    ward.caregiver.post("resume", ada.pk)
    ward.set_clock(hours=hours)
    for each in (ada, bo):
        each.agent.sends("sad", minutes=5)
    ward.work()
    assert (ada.observed(), bo.observed()) == ([], ["sad"])


def test_corrections_that_are_weeks_apart_do_not_add_up_to_a_wrong_date(ward, ada):
    for _ in range(3):
        ward.set_clock(hours=-10)
        ada.shows("happy", seconds=10)
        ward.wait(weeks=1)
    assert len(ada.observed()) == 3


@pytest.mark.parametrize(("minutes", "waits"), [(0, False), (8, True), (-8, True)])
def test_a_reader_on_another_machine_waits_while_its_clock_is_wrong(ward, restart, minutes, waits):
    ward.set_clock(minutes=minutes)
    assert not clock.differs_from_the_servers()
    restart()
    assert clock.differs_from_the_servers() == waits


def test_a_clip_from_while_the_clock_was_behind_is_kept_though_it_is_read_after(ward, ada):
    ada.shows("happy", seconds=10)
    ward.wait(minutes=2)
    ward.set_clock(minutes=-2)
    ada.agent.sends("surprise")
    ward.set_clock(minutes=2)
    tasks.call()
    ward.work()
    assert ada.observed() == ["surprise"]
