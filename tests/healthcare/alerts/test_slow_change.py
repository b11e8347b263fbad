from collections import Counter
from datetime import date, timedelta

from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from healthcare.accounts.models import Role
from healthcare.alerts.drift import signals
from healthcare.alerts.models import Alert, Change
from healthcare.delivery.models import Delivery
from healthcare.residents.resting import store_resting_face
from healthcare.timeline.rules import QUARTER_HOUR, Tally
from healthcare.timeline.summaries import add_quarter_hours
from healthcare.workflows.tasks import look_for_changes

FIRST = date(2027, 1, 1)


def days(*runs):
    shares = [share for share, length in runs for _ in range(length)]
    return {FIRST + timedelta(day): share for day, share in enumerate(shares)}


def spans(found):
    return [((each.noticed_on - FIRST).days, each.ended_on and (each.ended_on - FIRST).days) for each in found]


@given(st.floats(0, 1), st.floats(0, 1))
def test_a_steady_or_falling_share_is_no_signal(one, other):
    assert signals(days((max(one, other), 40), (min(one, other), 40))) == []


def test_it_needs_two_weeks_of_baseline_before_the_last_week():
    assert signals(days((0.05, 14), (0.5, 7))) == []
    assert spans(signals(days((0.05, 14), (0.5, 8)))) == [(21, None)]


def test_one_bad_day_is_no_signal_but_a_few_are():
    assert signals(days((0.02, 40), (0.15, 1), (0.02, 10))) == []
    assert spans(signals(days((0.02, 40), (0.15, 5), (0.02, 20)))) == [(41, 52)]


def test_the_baseline_is_frozen_while_the_signal_lasts():
    [signal] = signals(days((0.05, 40), (0.2, 100)))
    assert (round(signal.baseline.share, 3), round(signal.average, 3), signal.ended_on) == (0.05, 0.2, None)


def test_a_reviewed_signal_becomes_the_new_usual_so_that_a_further_rise_shows():
    shares = days((0.05, 40), (0.2, 50), (0.4, 10))
    assert spans(signals(shares, {FIRST + timedelta(41): FIRST + timedelta(43)})) == [(41, 71), (91, None)]


@given(st.integers(42, 130))
def test_a_review_changes_nothing_that_came_before_it(today):
    shares = dict(list(days((0.05, 40), (0.2, 50), (0.4, 40)).items())[:today])
    assert signals(shares, {FIRST + timedelta(41): FIRST + timedelta(today)}) == signals(shares)


def has_lived(ward, person, negative_share, *, days, model="m-1"):
    negative = round(90 * negative_share)
    for _ in range(days):
        quarters = [timezone.now() + quarter * QUARTER_HOUR for quarter in range(5)]
        tally = Tally(Counter(sad=negative, neutral=90 - negative), models=Counter({model: 90}), negative=negative)
        add_quarter_hours(person.pk, dict.fromkeys(quarters, tally))
        ward.wait(days=1)
    look_for_changes()


def test_a_slow_rise_goes_to_clinicians_and_calls_nobody(ward, ada):
    has_lived(ward, ada, 0.1, days=25)
    has_lived(ward, ada, 0.3, days=6)
    change = Change.objects.get()
    assert (Alert.objects.count(), Delivery.objects.count()) == (0, 0)
    assert "Lately looked distressed for 25% of the time seen; usually 10%." in ward.clinician.sees("change", change.pk)

    assert "A slow change since 7 February" in ward.clinician.sees("resident", ada.pk)
    assert "slow change" not in ward.caregiver.sees("resident", ada.pk).lower()

    assert "Write what you found" in ward.clinician.post("change", change.pk, note=" ").text
    assert "review is saved" in ward.clinician.post("change", change.pk, note="Earache").text
    assert "review is saved" in ward.clinician.post("change", change.pk, note="Earache").text
    assert "Corrected" not in ward.clinician.sees("change", change.pk)
    ward.clinician.post("change", change.pk, note="Toothache")
    other = ward.hire("Dora", Role.CLINICIAN)
    assert "already reviewed" in other.post("change", change.pk, note="Nothing").text
    assert "Corrected 12 February 2027, 10:00. Toothache" in other.sees("change", change.pk)
    look_for_changes()
    assert (Change.objects.get().note, Change.objects.get().ended_on) == ("Toothache", None)

    store_resting_face(ada.resident, b"at rest", taken_at=timezone.now())
    look_for_changes()
    assert Change.objects.get().ended_on == timezone.localdate()


def test_a_change_that_has_ended_stays_on_trends_until_it_is_reviewed(ward, ada):
    has_lived(ward, ada, 0.1, days=25)
    has_lived(ward, ada, 0.3, days=6)
    store_resting_face(ada.resident, b"at rest", taken_at=timezone.now())
    has_lived(ward, ada, 0.1, days=2)
    assert "Slow change: ended, not reviewed" in ward.clinician.sees("trends")
    assert "to 12 February 2027 has not been reviewed" in ward.clinician.sees("resident", ada.pk)
    ward.clinician.post("change", Change.objects.get().pk, note="New dentures")
    assert "Slow change" not in ward.clinician.sees("trends")


def test_a_new_model_begins_a_new_baseline(ward, ada):
    has_lived(ward, ada, 0.1, days=25)
    has_lived(ward, ada, 0.3, days=6, model="m-2")
    assert not Change.objects.exists()
