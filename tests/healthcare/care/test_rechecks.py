from datetime import timedelta

import pytest
from django.core import mail
from django.core.exceptions import ValidationError
from django.utils import timezone

from healthcare.alerts.models import Outcome
from healthcare.care import pain, patterns, rechecks
from healthcare.care.models import Assessment, CareAction, Comforts, Help, Recheck, Result, Timing
from healthcare.care.scales import PAINAD, SELF_REPORT, Scale, Score
from healthcare.care.timeliness import timeliness
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Channel, Delivery
from healthcare.home.services import add_unit
from healthcare.workflows import clock, restored
from healthcare.workflows.services import discharge, erase, mark_away, move
from tests.healthcare.calling import ADDRESS, distressed
from tests.healthcare.conftest import MORNING
from tests.healthcare.story import at_once

BAD, MILD = Score.of_painad(1, 1, 2, 1, 1), Score.of_painad(0, 0, 1, 0, 0)
EVERY = timedelta(minutes=5)


def scores(ward, person, score=BAD, *done):
    return pain.record(person.pk, score, done, by=ward.caregiver.user)


def finds(ward, person, result, score=None, *done):
    return pain.finish_recheck(rechecks.open_of(person.pk).get(), result, score, done, by=ward.caregiver.user)


def test_a_score_sets_a_recheck_from_its_own_scales_threshold_and_more_pain_never_puts_it_off(ward, ada):
    assert [scores(ward, ada, each) for each in (MILD, Score(SELF_REPORT, 3))] == [None, None]
    first = scores(ward, ada, Score.of_painad(0, 1, 1, 0, 0))
    ward.wait(minutes=40)
    again = scores(ward, ada, BAD)
    assert (again, again.due_at, again.earlier.score) == (first, MORNING + timedelta(hours=1), BAD)
    unknown = (Score(PAINAD, 3), Score.of_painad(3, 0, 0, 0, 0), Score(SELF_REPORT, 11), Score(Scale("other"), 1), None)
    for score in unknown:
        with pytest.raises(ValidationError):
            scores(ward, ada, score)


def test_only_closing_with_pain_sets_one(ward, ada):
    for outcome, count in ((Outcome.UNMET_NEED, 0), (Outcome.PAIN, 1)):
        alert = distressed(ada)
        assert pain.close_alert(alert, outcome, by=ward.caregiver.user, done=[Help.TOILET])
        assert not pain.close_alert(alert, Outcome.PAIN, by=ward.clinician.user, done=[Help.COMPANY])
        assert Recheck.objects.count() == count
    assert {each.kind for each in CareAction.objects.all()} == {Help.TOILET}


def test_reminders_go_to_the_unit_until_it_is_done_with_a_room_and_no_more(ward, ada, phones):
    phones.caregiver("Day")
    phones.caregiver("Senior", senior=True)
    phones.caregiver("Off", on_duty=False)
    phones.caregiver("Elsewhere", add_unit("Harbour"))
    phones.add("Nurse call", channel=Channel.WEBHOOK, address="http://127.0.0.1:9/", level=Level.CAREGIVERS)
    recheck = scores(ward, ada)
    phones.wait(minutes=110, every=EVERY)
    finds(ward, ada, Result.RELIEVED)
    phones.wait(minutes=30, every=3 * EVERY)
    assert phones.called() == {60: ["Day"], 75: ["Day", "Senior"], 105: ["Day", "Senior"]}
    assert Delivery.objects.count() == 5
    assert (mail.outbox[0].subject, mail.outbox[0].body) == (
        "Mien: Room 1, Garden",
        f"It is time to look in on Room 1, Garden again.\n{ADDRESS}/rechecks/{recheck.pk}/",
    )


def test_it_follows_a_move_to_another_unit(ward, ada, phones):
    harbour = add_unit("Harbour")
    phones.caregiver("Here")
    there = phones.caregiver("There", harbour)
    scores(ward, ada)
    move({ada.resident: [ward.spare_chair(harbour)[0]]}, by=ward.administrator.user)
    phones.wait(hours=1, every=timedelta(hours=1))
    assert (phones.called(), mail.outbox[0].subject) == ({60: ["There"]}, "Mien: Room 2, Harbour")
    assert ["Recheck" in each.sees("ward") for each in (there, ward.caregiver)] == [True, False]


def test_nobody_is_reminded_of_someone_who_is_away_has_left_or_is_erased(ward, phones):
    phones.caregiver("Day")
    by, (away, left, erased) = ward.administrator.user, map(ward.admit, ("Away", "Left", "Erased"))
    for person in (away, left, erased):
        scores(ward, person, BAD, Help.COMPANY)
    pain.write_comforts(erased.pk, "Jazz", by=by)
    ward.wait(hours=1)
    rechecks.remind()  # The messages are written, but have not gone yet.
    mark_away(away.resident, by=by, expected_back_at=timezone.now() + timedelta(days=2))
    discharge(left.resident, by=by)
    erase(erased.resident, by=by)
    assert scores(ward, away) is None
    phones.wait(hours=1, every=timedelta(minutes=30))
    assert (phones.called(), [each.timing(timezone.now()) for each in Recheck.objects.all()]) == (
        {},
        [Timing.CANCELLED] * 2,
    )
    assert not any(each.objects.filter(resident=erased.pk) for each in (Assessment, CareAction, Comforts))


def test_after_a_restore_it_is_shown_but_reminds_only_once_there_is_new_pain(ward, ada, phones):
    phones.add("Station", level=Level.CAREGIVERS)
    scores(ward, ada)
    restored.distrust_the_past()
    restored.finish_review(by=ward.administrator.user)
    phones.wait(hours=2, every=timedelta(hours=1))
    assert (phones.called(), "Recheck overdue" in ward.caregiver.sees("ward")) == ({}, True)
    scores(ward, ada)
    phones.wait(minutes=1)
    assert phones.called() == {121: ["Station"]}


@pytest.mark.parametrize("hours", [-5, 5])
def test_it_keeps_the_time_that_it_had_left_when_the_clock_is_set(ward, ada, phones, hours):
    phones.caregiver("Day")
    clock.follow()
    recheck = scores(ward, ada)
    ward.wait(minutes=20)
    ward.set_clock(hours=hours)
    clock.follow()
    phones.wait(minutes=40, every=2 * EVERY)
    assert phones.called() == {60 * hours + 60: ["Day"]}
    assert "PAINAD: 6 of 10" in ward.caregiver.sees("recheck", recheck.pk)
    finds(ward, ada, Result.RELIEVED)
    assert Recheck.objects.get().timing(timezone.now()) == Timing.IN_TIME


def test_each_action_is_counted_against_the_recheck_that_followed_it(ward, ada):
    scores(ward, ada, None, Help.TOILET)
    ward.wait(hours=3)
    scores(ward, ada, None, Help.REPOSITIONED)
    scores(ward, ada, BAD, Help.REPOSITIONED)
    ward.wait(minutes=76)
    scores(ward, ada, None, Help.NURSE_TOLD)
    assert finds(ward, ada, Result.NO_BETTER, None, Help.PAIN_RELIEF).earlier.score == BAD
    ward.wait(minutes=75)
    assert finds(ward, ada, Result.RELIEVED, MILD) is None
    now = timezone.now()
    span = (MORNING, now + EVERY)
    assert patterns.what_followed(ada.pk, *span) == [
        (Help.NURSE_TOLD, 1, 1, 0),
        (Help.PAIN_RELIEF, 1, 1, 0),
        (Help.TOILET, 0, 0, 1),
        (Help.REPOSITIONED, 1, 0, 0),
    ]
    assert timeliness([ada.pk], *span, now) == (2, 0, 0, {Timing.LATE: 1, Timing.IN_TIME: 1})


def test_removing_a_mistaken_score_takes_only_the_recheck_that_it_alone_had_set(ward, ada):
    by = ward.caregiver.user
    first, second = scores(ward, ada).earlier, scores(ward, ada).earlier
    pain.remove(second, by=by)
    assert Recheck.objects.get().earlier == first
    pain.remove(first, by=by)
    assert not Recheck.objects.exists()
    mistake = scores(ward, ada).earlier
    pain.close_alert(distressed(ada), Outcome.PAIN, by=by)
    pain.remove(mistake, by=by)
    assert Recheck.objects.get().earlier is None


def test_a_new_pain_takes_no_score_from_one_that_was_relieved_or_from_the_calm_before_it(ward, ada):
    by = ward.caregiver.user
    scores(ward, ada)
    scores(ward, ada)
    finds(ward, ada, Result.RELIEVED, MILD)
    pain.remove(scores(ward, ada).earlier, by=by)
    assert not rechecks.open_of(ada.pk).exists()
    ward.wait(minutes=10)
    pain.close_alert(distressed(ada), Outcome.PAIN, by=by)
    assert rechecks.open_of(ada.pk).get().earlier is None
    assert scores(ward, ada, MILD).earlier.score == MILD


def test_two_at_once_set_one_recheck_and_send_one_reminder(ward, ada, phones):
    phones.caregiver("Day")
    at_once(lambda: scores(ward, ada), lambda: scores(ward, ada))
    ward.wait(hours=1)
    at_once(rechecks.remind, rechecks.remind)
    assert (Recheck.objects.count(), Delivery.objects.count()) == (1, 1)
