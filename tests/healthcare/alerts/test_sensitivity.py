import pytest

from healthcare.alerts.models import Alert, Outcome, Policy
from healthcare.alerts.services import close
from healthcare.timeline.models import Observation


def sets_the_home(ward, sensitivity="standard", **form):
    return ward.administrator.post("home-sensitivity", sensitivity=sensitivity, **form)


@pytest.mark.parametrize(
    ("home", "own", "minutes"),
    [("low", "home", 5), ("high", "home", 2.5), ("low", "high", 2.5), ("high", "standard", 4)],
)
def test_a_residents_own_sensitivity_goes_before_the_homes(ward, ada, home, own, minutes):
    sets_the_home(ward, home)
    ward.clinician.post("sensitivity", ada.pk, sensitivity="low")
    ward.clinician.post("sensitivity", ada.pk, sensitivity=own)
    ada.has_shown("neutral", minutes=10)
    ada.has_shown("sad", minutes=minutes, seconds=-10)
    assert ada.open_alert() is None
    ada.shows("sad", seconds=10)
    assert ada.open_alert()


def test_each_choice_shows_what_the_last_two_weeks_would_have_had(ward, ada):
    bo = ward.admit("Bo")
    for days_later, person, minutes in [(0, ada, 20), (15, ada, 3), (1, ada, 4), (1, ada, 40), (1, bo, 20)]:
        ward.wait(days=days_later)
        person.has_shown("neutral", minutes=10)
        person.has_shown("sad", minutes=minutes)
    Observation.objects.all().delete()  # As a short retention period would.

    def counts(page):
        return [int(part.split()[-1]) for part in page.replace("alert in", "alerts in").split(" alerts in the")[:-1]]

    assert counts(ward.clinician.sees("sensitivity", ada.pk)) == [3, 2, 3, 4]
    assert counts(ward.administrator.sees("home-sensitivity")) == [3, 4, 5]
    ward.clinician.post("sensitivity", bo.pk, sensitivity="low")
    assert counts(ward.administrator.sees("home-sensitivity")) == [2, 3, 4]


def test_a_silent_trial_records_alerts_calls_nobody_and_ends_by_itself(ward, ada):
    sets_the_home(ward, trial_last_day="2027-01-12")
    assert "Silent trial" in ward.caregiver.sees("ward")
    ada.has_shown("sad", minutes=5)
    assert (ada.open_alert().trial, ada.open_alert().call_at) == (True, None)
    close(ada.open_alert(), Outcome.PAIN, by=ward.caregiver.user)

    ward.wait(hours=14)  # To 00:05, local time.
    assert "Silent trial" not in ward.caregiver.sees("ward")
    ada.has_shown("sad", minutes=5)
    assert Alert.objects.get(trial=False).call_at


@pytest.mark.parametrize(("day", "why"), [("2027-01-11", "has passed"), ("2027-03-10", "8 weeks at most")])
def test_a_trial_must_end_soon(ward, day, why):
    assert why in sets_the_home(ward, trial_last_day=day).text
    assert not Policy.objects.exists()
