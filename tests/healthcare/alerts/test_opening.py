from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.db import IntegrityError
from django.utils import timezone

from healthcare.alerts.deciding import open_if_due
from healthcare.alerts.models import Alert, Episode, Outcome
from healthcare.alerts.services import close
from healthcare.delivery.models import Delivery
from healthcare.timeline.models import Day
from healthcare.timeline.rules import SLOT
from healthcare.timeline.services import record
from tests.healthcare.story import at_once, reading_of


@pytest.mark.parametrize("expression", ["pain", "fear", "sad", "anger", "disgust"])
def test_an_alert_opens_after_four_minutes_of_plain_distress(ada, expression):
    ada.has_shown("neutral", minutes=30)
    started = timezone.now()
    ada.has_shown(expression, seconds=230)
    assert ada.open_alert() is None
    ada.shows(expression, seconds=10)
    assert ada.open_alert().distressed_since == started + timedelta(seconds=10)


@pytest.mark.parametrize(("expression", "distress", "opens"), [("agitated", 0.9, True), ("anger", 0.1, False)])
def test_the_model_says_which_of_its_expressions_are_distress(ada, expression, distress, opens):
    reading, now = replace(reading_of(expression), distress=distress), timezone.now()
    record(ada.pk, [(now - slot * SLOT, reading) for slot in range(30)])
    assert bool(open_if_due(ada.pk)) == opens
    assert sum(Day.objects.values_list("negative", flat=True)) == 30 * opens


@pytest.mark.parametrize(("pain_s", "is_named"), [(240, True), (160, True), (150, False), (0, False)])
def test_an_alert_names_pain_only_if_most_of_the_distress_looked_like_it(ward, ada, pain_s, is_named):
    for expression, seconds in (("pain", pain_s), ("disgust", 240 - pain_s)):
        ada.shows(expression, seconds=seconds)
    pages = ward.caregiver.sees("ward"), ward.caregiver.sees("alert", ada.open_alert().pk)
    assert [page.count("It looked like pain.") for page in pages] == [is_named] * 2


@pytest.mark.parametrize("expression", ["neutral", "happy", "surprise"])
def test_other_expressions_open_none(ada, expression):
    ada.has_shown(expression, minutes=20)
    assert ada.open_alert() is None


@pytest.mark.parametrize(
    "moment",
    [
        datetime(2027, 1, 12, 23, tzinfo=UTC),
        datetime(2027, 3, 28, 1, tzinfo=UTC),
        datetime(2027, 10, 31, 1, tzinfo=UTC),
    ],
    ids=["midnight", "clocks go forward", "clocks go back"],
)
def test_the_rule_counts_minutes_that_passed_whatever_the_wall_clock_does(ward, ada, moment):
    ward.clock.move_to(moment - timedelta(minutes=2))
    ada.has_shown("sad", seconds=230)
    assert ada.open_alert() is None
    ada.shows("sad", seconds=10)
    episode = Episode.objects.get()
    assert (ada.open_alert().negative, episode.ends_at - episode.starts_at) == (24, timedelta(seconds=230))

    close(ada.open_alert(), Outcome.PAIN, by=ward.caregiver.user)
    ada.has_shown("sad", minutes=14, seconds=50)
    assert ada.open_alert() is None
    ada.shows("sad", seconds=10)
    assert ada.open_alert().distressed_since == episode.starts_at


def test_the_order_in_which_clips_arrive_does_not_matter(ward, ada):
    for slot in sorted(range(24), key=lambda slot: slot * 7 % 24):
        ada.agent.sends("sad", seconds=10 * slot)
        ward.work()
    assert ada.open_alert()


def test_a_backlog_fills_in_history_and_the_handover_but_calls_nobody(ward, ada):
    for slot in range(31):
        ada.agent.sends("sad", hours=2, seconds=10 * slot)
    ward.work()
    assert (len(ada.observed()), Episode.objects.count()) == (31, 1)
    assert (ada.open_alert(), Delivery.objects.count()) == (None, 0)
    assert "07:55" in ward.caregiver.sees("handover")


def test_an_alert_stays_open_and_alone_until_a_person_closes_it(ada):
    ada.has_shown("sad", minutes=10)
    ada.has_shown("happy", hours=1)
    ada.has_shown("sad", minutes=10)
    assert Alert.objects.get().closed_at is None


def test_two_workers_deciding_at_once_open_one_alert(ada):
    record(ada.pk, [(timezone.now() - timedelta(seconds=10 * slot), reading_of("sad")) for slot in range(30)])
    at_once(lambda: open_if_due(ada.pk), lambda: open_if_due(ada.pk))
    second = Alert.objects.get()
    second.pk = None
    with pytest.raises(IntegrityError):
        second.save()


@pytest.mark.parametrize(
    ("yesterday", "calm_minutes", "explanation"),
    [
        ({}, 10, "Looked distressed for 5 of the last 10 minutes."),
        ({"neutral": 3000}, 10, "Looked distressed for 5 of the last 10 minutes; usually under 1."),
        ({"neutral": 2400, "sad": 600}, 10, "Looked distressed for 5 of the last 10 minutes; usually about 2."),
        ({"neutral": 3000}, 2, "Looked distressed for 5 of the 7 minutes that Mien could see; usually under 1."),
    ],
)
def test_an_alert_explains_itself(ward, ada, yesterday, calm_minutes, explanation):
    shown = [expression for expression, slots in yesterday.items() for _ in range(slots)]
    start = timezone.now() - timedelta(days=1)
    record(ada.pk, [(start + timedelta(seconds=10 * slot), reading_of(each)) for slot, each in enumerate(shown)])
    ada.has_shown("neutral", minutes=calm_minutes)
    ada.has_shown("sad", minutes=5)
    assert explanation in ward.caregiver.sees("alert", ada.open_alert().pk)
