from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from healthcare.alerts import bar
from healthcare.alerts.models import Episode, Outcome
from healthcare.alerts.rules import RULE, RULES, WORD_COUNTS_FOR, Said, Sensitivity, Word, bar_at
from healthcare.alerts.services import answer, close
from healthcare.residents.resting import store_resting_face
from healthcare.timeline.models import Threshold
from healthcare.web.alerts.presenters.sensitivity import sensitivity_of
from healthcare.workflows.tasks import look_for_changes
from tests.healthcare.alerts.faces import has_looked
from tests.healthcare.calling import distressed

NOW = datetime(2027, 1, 12, tzinfo=UTC)


def is_found_calm(ward, person, times=1):
    for _ in range(times):
        has_looked(person, 0.99, minutes=4)
        close(person.open_alert(), Outcome.NO_DISTRESS, by=ward.caregiver.user)
        ward.wait(hours=2)


def height(person):
    return sensitivity_of(person.pk, timezone.now()).bar


@given(st.lists(st.sampled_from(Word), min_size=1, max_size=12))
def test_the_bar_stays_within_its_limits_and_wears_off(words):
    said = [Said(NOW, word) for word in words]
    assert RULE.lowest_bar <= bar_at(NOW, said, RULE) <= RULE.highest_bar
    assert bar_at(NOW, said, RULES[Sensitivity.HIGH]) <= 0
    assert bar_at(NOW, [*said, Said(NOW, Word.MISSED)], RULE) < 0
    assert bar_at(NOW + WORD_COUNTS_FOR, said, RULE) == bar_at(NOW - timedelta(seconds=1), said, RULE) == 0


def test_no_distress_seen_makes_faint_signs_count_for_less_but_never_delays_strong_pain(ward, ada):
    is_found_calm(ward, ada, times=5)
    assert "the bar is raised: step 4 of 4" in ward.clinician.sees("sensitivity", ada.pk)
    has_looked(ada, 0.8, minutes=20)
    assert ada.open_alert() is None
    ward.wait(hours=1)
    has_looked(ada, 0.9, kind="pain", seconds=10 * RULE.min_negative)
    assert ada.open_alert()


def test_a_miss_lowers_the_bar_until_its_record_is_removed(ward, ada):
    found_at = timezone.now()
    for _ in range(2):
        bar.lower(ada.pk, found_at)
    assert "the bar is lowered" in ward.clinician.sees("sensitivity", ada.pk)
    has_looked(ada, 0.62, minutes=10)
    assert ada.open_alert().distressed_since == Episode.objects.get().starts_at
    close(ada.open_alert(), Outcome.OTHER, by=ward.caregiver.user)
    bar.take_back(ada.pk, found_at)
    has_looked(ada, 0.62, minutes=20)
    assert (height(ada), ada.open_alert()) == (0, None)


@pytest.mark.parametrize("remedy", ["a reset", "a new resting face", "six weeks", "more alerts"])
def test_what_brings_a_raised_bar_down(ward, ada, remedy):
    is_found_calm(ward, ada, times=2)
    assert "Take the resting face again" in ward.clinician.sees("sensitivity", ada.pk)
    if remedy == "a reset":
        ward.clinician.post("bar-reset", ada.pk)
    elif remedy == "a new resting face":
        store_resting_face(ada.resident, b"at rest", taken_at=timezone.now())
    elif remedy == "six weeks":
        ward.wait(weeks=6)
    else:
        ward.clinician.post("sensitivity", ada.pk, sensitivity="high")
    has_looked(ada, 0.75, minutes=8)
    assert ada.open_alert()
    assert "The bar is at its usual height" in ward.clinician.sees("sensitivity", ada.pk)


@pytest.mark.parametrize(("went_after", "steps"), [(30, 1), (31, 0)])
def test_finding_calm_long_after_an_alert_raises_no_bar(ward, ada, went_after, steps):
    """As in a silent trial, whose night's alerts are closed in the morning."""
    has_looked(ada, 0.9, minutes=4)
    ward.wait(minutes=went_after)
    answer(ada.open_alert(), by=ward.caregiver.user)
    ward.wait(minutes=10)
    close(ada.open_alert(), Outcome.NO_DISTRESS, by=ward.caregiver.user)
    assert height(ada) == steps


def test_what_happened_before_the_clock_was_set_back_delays_no_alert(ward, ada):
    ward.wait(days=1)
    is_found_calm(ward, ada, times=2)
    ward.wait(days=-1, hours=-4)
    began = timezone.now()
    has_looked(ada, 0.05, minutes=2)
    assert "No lasting distress" in ward.caregiver.sees("ward")
    has_looked(ada, 0.9, seconds=10 * RULE.min_negative)
    assert ada.open_alert().distressed_since == began + timedelta(minutes=2, seconds=10)


def test_no_bar_hides_a_face_that_is_named_as_pain(ward, ada):
    for _ in range(RULE.highest_bar):
        close(distressed(ada), Outcome.NO_DISTRESS, by=ward.caregiver.user)
        ward.wait(days=1)
    has_looked(ada, 0.72, kind="pain", minutes=9)
    assert ada.open_alert()


def test_distress_that_staff_find_ends_the_quiet_after_a_false_alert(ward, ada):
    has_looked(ada, 0.95, minutes=5)
    close(ada.open_alert(), Outcome.NO_DISTRESS, by=ward.caregiver.user)
    has_looked(ada, 0.95, minutes=20)
    assert not ada.open_alert()
    bar.lower(ada.pk, timezone.now())
    has_looked(ada, 0.95, minutes=1)
    assert ada.open_alert()


@pytest.mark.parametrize("calm_between", range(1, 7))
def test_a_grimace_that_returns_more_often_alerts_too(ada, calm_between):
    has_looked(ada, 0.99, *[0.02] * calm_between, kind="pain", minutes=9)
    has_looked(ada, 0.99, kind="pain", seconds=10)
    assert ada.open_alert()


def test_distress_that_staff_confirmed_on_the_first_day_is_not_learnt_as_calm(ward, ada):
    has_looked(ada, 0.8, minutes=7)
    has_looked(ada, 0.8, minutes=55)
    close(ada.open_alert(), Outcome.PAIN, by=ward.caregiver.user)
    has_looked(ada, 0.03, hours=8)
    ward.wait(hours=17)
    has_looked(ada, 0.03, minutes=1)
    look_for_changes()
    assert Threshold.objects.get().distress < 0.5
