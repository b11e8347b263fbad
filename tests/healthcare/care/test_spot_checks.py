from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.care import checks
from healthcare.care.models import Pilot, SpotCheck
from tests.healthcare.calling import distressed
from tests.healthcare.care.piloting import round_ends, starts_a_pilot
from tests.healthcare.story import text_of

ASKING = "Spot check: please look in on Ada Berg, Room 1."


def test_without_a_pilot_nothing_is_asked_and_the_ward_pays_one_query(ward, ada, django_assert_num_queries):
    assert round_ends(ward, ada) == []
    with django_assert_num_queries(1):
        assert checks.waiting_for(ward.caregiver.user, timezone.now(), []) == []


def test_an_administrator_starts_changes_and_ends_a_pilot(ward, ada):
    def plans(**form):
        return text_of(
            ward.administrator.post("pilot", **{"last_day": "2027-04-05", "by_day": 4, "by_night": 0} | form)
        )

    assert "has passed" in plans(last_day="2027-01-11")
    assert "26 weeks at most" in plans(last_day="2028-01-01")
    assert "less than or equal to 8" in plans(by_day=9)
    assert "The pilot has started" in plans()
    assert len(round_ends(ward, ada)) == 1
    assert "Spot checks done: 0 of 1" in plans(by_day=1)
    assert round_ends(ward, ada) == []  # This shift has had its one.
    assert len(round_ends(ward, ada) + round_ends(ward, ada) + round_ends(ward, ada) + round_ends(ward, ada)) == 1
    assert [round_ends(ward, ada) for _ in range(4)] == [[]] * 4  # The night.
    ward.administrator.post("pilot-end")
    assert round_ends(ward, ada) == []
    assert Pilot.objects.count() == 1


def test_a_caregiver_is_asked_and_says_how_they_look(ward, ada):
    starts_a_pilot(ward)
    [check] = round_ends(ward, ada)
    assert ASKING in ward.caregiver.sees("ward-live")
    assert ASKING not in ward.clinician.sees("ward-live")
    assert ASKING not in text_of(ward.caregiver.post("spot-check", check.pk, answer="calm"))
    assert "Someone else has done" in text_of(
        ward.hire("Colin", Role.CAREGIVER).post("spot-check", check.pk, answer="asleep")
    )
    ward.caregiver.post("spot-check", check.pk, answer="distressed")
    assert "Ada Berg: Looked distressed at a spot check" in ward.caregiver.sees("handover")
    assert "Spot checks done: 1 of 1. Of those, found distress that nobody knew of: 1" in ward.clinician.sees(
        "pilot-report"
    )


def test_a_request_can_be_declined_and_lapses_by_itself(ward, ada):
    starts_a_pilot(ward)
    [check] = round_ends(ward, ada)
    assert ASKING not in text_of(ward.caregiver.post("spot-check", check.pk, answer="declined"))
    assert SpotCheck.objects.get().by is None
    [check] = round_ends(ward, ada)
    ward.wait(minutes=41)
    assert ASKING not in ward.caregiver.sees("ward")
    assert "no longer needed" in text_of(ward.caregiver.post("spot-check", check.pk, answer="calm"))


def test_nothing_is_asked_in_a_pause_in_quiet_hours_or_during_an_alert(ward, ada):
    starts_a_pilot(ward)
    round_ends(ward, ada)
    ward.caregiver.post("pause", ada.pk)
    assert ASKING not in ward.caregiver.sees("ward")

    ward.clinician.post("quiet-hours", ada.pk, weekdays=[1], from_time="13:59", to_time="15:00")
    assert round_ends(ward, ada) == []
    distressed(ada)
    assert round_ends(ward, ada) == []
