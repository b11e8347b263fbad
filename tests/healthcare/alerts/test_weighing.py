from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from healthcare.alerts.deciding import open_if_due
from healthcare.alerts.evidence import Judged, Readings
from healthcare.alerts.models import Episode, Outcome
from healthcare.alerts.rules import RULE, is_sustained
from healthcare.alerts.services import close
from healthcare.residents.resting import erase_resting_face, store_resting_face
from healthcare.timeline import thresholds
from healthcare.timeline.judgement import HIGHEST_THRESHOLD
from healthcare.timeline.models import Day, Observation, Threshold
from healthcare.timeline.rules import SLOT
from healthcare.timeline.services import record
from healthcare.workflows.striking import not_the_resident
from healthcare.workflows.tasks import look_for_changes
from tests.healthcare.alerts.faces import has_looked, reading_at

START = datetime(2027, 1, 12, tzinfo=UTC)
GRIMACE_EVERY_2_MINUTES = [0.05] * 11 + [0.95]


def window_of(evidence, bar=0):
    readings = Readings(Judged(START + n * SLOT, each >= 0, each) for n, each in enumerate(evidence))
    return readings.window(START + (len(evidence) - 1) * SLOT, bar)


@given(st.lists(st.floats(-9, -0.01), max_size=60), st.lists(st.floats(2, 9), min_size=1, max_size=12))
def test_no_frown_of_two_minutes_is_enough_however_strong(calm, frown):
    assert not is_sustained(window_of([min(each, -0.4) for each in calm] + frown, bar=RULE.lowest_bar), RULE)


@given(st.lists(st.floats(-9, 9), min_size=1, max_size=90), st.floats(0, 3), st.integers(-1, 3))
def test_a_stronger_face_never_weighs_less_nor_a_higher_bar_more(evidence, more, bar):
    stronger = [each + more for each in evidence]
    assert window_of(stronger, bar).weight >= window_of(evidence, bar).weight >= window_of(evidence, bar + 1).weight


def test_a_faint_look_that_lasts_alerts_and_shows_alike_everywhere(ward, ada):
    has_looked(ada, 0.69, minutes=9)
    assert ada.open_alert() is None
    has_looked(ada, 0.69, minutes=1)
    assert "Looked distressed for 10 of the last 10 minutes" in ward.caregiver.sees("alert", ada.open_alert().pk)
    assert Day.objects.values_list("readable", "negative").get() == (60, 60)
    assert Episode.objects.get().starts_at == ada.open_alert().distressed_since
    close(ada.open_alert(), Outcome.OTHER, by=ward.caregiver.user)
    assert "Looks distressed Since 10:00" in ward.caregiver.sees("ward")


def test_a_grimace_that_keeps_returning_is_an_episode(ward, ada):
    has_looked(ada, *GRIMACE_EVERY_2_MINUTES, kind="pain", minutes=8)
    assert ada.open_alert() is None
    has_looked(ada, *GRIMACE_EVERY_2_MINUTES, kind="pain", minutes=2)
    why = "A look of distress kept coming back: 5 times in the last 15 minutes. It looked like pain."
    assert why in ward.caregiver.sees("alert", ada.open_alert().pk)
    close(ada.open_alert(), Outcome.PAIN, by=ward.caregiver.user)
    has_looked(ada, *GRIMACE_EVERY_2_MINUTES, kind="pain", minutes=5)
    assert "Looks distressed Since 10:02" in ward.caregiver.sees("ward")
    has_looked(ada, 0.05, minutes=15)
    assert "until 10:14" in ward.caregiver.sees("handover")
    assert "No lasting distress" in ward.caregiver.sees("ward")
    assert '<i class="warning"></i><i class="good"></i>' in ward.caregiver.get("ward").text


def test_striking_out_the_first_grimaces_strikes_out_their_alert(ward, ada):
    began = timezone.now()
    has_looked(ada, *[0.05] * 17, 0.95, minutes=15)
    not_the_resident(ada.resident, began, began + timedelta(minutes=4), by=ward.caregiver.user)
    assert (ada.resident.alerts.get().struck_out, Episode.objects.count()) == (True, 0)


@pytest.mark.parametrize(("pattern", "opens"), [([0.9], True), (GRIMACE_EVERY_2_MINUTES, False)])
def test_observations_from_before_the_upgrade_are_a_plain_yes_or_no(ada, pattern, opens):
    now = timezone.now()
    record(ada.pk, [(now - n * SLOT, reading_at(pattern[-1 - n % len(pattern)])) for n in range(90)])
    Observation.objects.update(distress=None, evidence=None)
    assert bool(open_if_due(ada.pk)) == opens


@pytest.mark.parametrize(
    ("distress", "kind", "opens"), [(0.85, "sad", False), (0.99, "sad", True), (0.85, "pain", True)]
)
def test_after_no_distress_seen_it_calls_within_the_hour_only_if_it_grows_clearly_stronger(
    ward, ada, distress, kind, opens
):
    has_looked(ada, 0.8, minutes=10)
    close(ada.open_alert(), Outcome.NO_DISTRESS, by=ward.caregiver.user)
    has_looked(ada, distress, kind=kind, minutes=14)
    assert ada.open_alert() is None
    has_looked(ada, distress, kind=kind, minutes=1)
    assert bool(ada.open_alert()) == opens


@pytest.fixture
def first_day(ward, ada, monkeypatch):
    monkeypatch.setattr(thresholds, "LEARNS_FROM", timedelta(minutes=8))

    def live(distress):
        for _ in range(2):
            look_for_changes()
            assert not Threshold.objects.exists()
            record(ada.pk, [(timezone.now() - n * SLOT, reading_at(distress)) for n in range(60)])
            ward.wait(days=1)
        look_for_changes()

    return live


def test_a_face_that_usually_reads_very_calm_is_judged_by_its_own_threshold(ward, ada, first_day):
    assert "still learning" in ward.clinician.sees("sensitivity", ada.pk)
    first_day(0.02)
    assert "has learnt" in ward.clinician.sees("sensitivity", ada.pk)
    has_looked(ada, 0.34, minutes=10)
    assert ada.open_alert().negative == Day.objects.order_by("date").last().negative == 60


def test_distress_all_through_the_first_day_is_not_learnt_as_calm_and_the_threshold_never_drifts(ward, ada, first_day):
    first_day(0.95)
    has_looked(ada, 0.01, minutes=30)
    look_for_changes()
    assert Threshold.objects.get().distress == HIGHEST_THRESHOLD
    has_looked(ada, 0.95, minutes=6)
    assert ada.open_alert()


@pytest.mark.parametrize("change", ["retaken", "erased", "struck out", "another model"])
def test_a_threshold_holds_only_for_the_face_and_model_that_it_was_learnt_from(ward, ada, first_day, change):
    first_day(0.02)
    now = timezone.now()
    if change == "retaken":
        store_resting_face(ada.resident, b"at rest", taken_at=now)
    elif change == "erased":
        erase_resting_face(ada.resident)
    elif change == "struck out":
        not_the_resident(ada.resident, now - timedelta(hours=25), now - timedelta(hours=23), by=ward.caregiver.user)
    else:
        Threshold.objects.update(model="m-0")
    has_looked(ada, 0.34, minutes=1)
    assert not Observation.objects.filter(negative=True).exists()
