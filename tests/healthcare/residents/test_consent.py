from datetime import UTC, datetime, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from devices.wire import Sight
from healthcare.residents.models import Resident
from healthcare.residents.rules import Occupant, refusal
from healthcare.workflows.services import admit, discharge, withdraw_consent

moments = st.integers(0, 5).map(lambda hour: datetime(2027, 1, 1, hour, tzinfo=UTC))


@given(st.lists(st.none() | moments, min_size=1, max_size=4), moments)
def test_a_moment_may_be_observed_only_once_everyone_in_the_room_has_agreed(consents, moment):
    room = [Occupant(index, since) for index, since in enumerate(consents)]
    everyone_agreed = None not in consents and max(consents) <= moment
    assert {refusal(each, room, moment) is None for each in room} == {everyone_agreed}


def test_without_consent_there_is_no_permission_no_clip_and_no_observation(ward):
    bo = ward.admit("Bo", consent=False)
    assert bo.agent.sends("sad").until is None
    bo.agent.sends(Sight.NOBODY)
    assert (ward.stored_clips(), bo.observed()) == ([], [])


def test_a_clip_from_before_the_consent_is_dropped(ward):
    bo = ward.admit("Bo", consent=False)
    ward.record_consent(bo.resident)
    ward.wait(seconds=30)
    bo.agent.sends("sad", minutes=1)
    bo.agent.sends("happy")
    ward.work()
    assert bo.observed() == ["happy"]


def test_an_overdue_review_warns_but_does_not_stop_capture(ward):
    bo = ward.admit("Bo", consent=False)
    ward.record_consent(bo.resident, review_on=timezone.now().date())
    ward.wait(days=1)
    assert bo.agent.sends("sad").until is not None
    assert "Review was due 12 January 2027" in ward.caregiver.sees("resident", bo.pk)


def test_a_shared_room_needs_each_occupants_agreement(ward, ada):
    bo = ward.admit("Bo", room=ada.chair.room, consent=False)
    assert ada.agent.sends("sad").until is None
    ward.record_consent(bo.resident)
    assert ada.agent.sends("happy").until is not None
    ward.work()
    assert ada.observed() == ["happy"]


def test_withdrawal_discards_queued_clips_and_those_still_on_their_way(ward, ada):
    ada.shows("happy", seconds=10)
    ward.wait(seconds=30)
    ada.agent.sends("sad")
    withdraw_consent(ada.resident, by=ward.administrator.user)
    assert ward.stored_clips() == []
    assert ada.agent.sends("sad", seconds=15).until is None
    ward.work()
    assert (ada.observed(), ward.stored_clips()) == (["happy"], [])


def test_withdrawal_while_a_clip_is_being_read_leaves_no_observation(ward, ada):
    ada.agent.sends("sad")
    ward.recogniser.while_reading = lambda: withdraw_consent(ada.resident, by=ward.administrator.user)
    ward.work()
    assert (ada.observed(), ward.stored_clips()) == ([], [])


def test_a_room_mates_withdrawal_keeps_a_queued_clip_from_being_read(ward, ada):
    bo = ward.admit("Bo", room=ada.chair.room)
    ada.agent.sends("sad")
    withdraw_consent(bo.resident, by=ward.administrator.user)
    ward.work()
    assert (ward.recogniser.clips_read, ada.observed(), ward.stored_clips()) == (0, [], [])


def test_a_late_clip_never_goes_to_the_next_resident_of_that_chair(ward, ada):
    discharge(ada.resident, by=ward.administrator.user)
    ward.wait(minutes=5)
    admit(bo := Resident(name="Bo"), [ada.chair], by=ward.administrator.user)
    ward.record_consent(bo, since=timezone.now() - timedelta(days=1))
    ada.agent.sends("sad", minutes=6)
    ada.agent.sends("happy")
    ward.work()
    assert (ada.observed(), [each.expression for each in bo.observations.all()]) == ([], ["happy"])


def test_a_new_consent_cannot_cover_the_time_before_a_withdrawal(ward, ada):
    withdraw_consent(ada.resident, by=ward.administrator.user)
    with pytest.raises(ValidationError, match="before the last one was withdrawn"):
        ward.record_consent(ada.resident, since=timezone.now() - timedelta(hours=1))


def test_a_proxy_needs_an_authority(ward):
    bo = ward.admit("Bo", consent=False)
    with pytest.raises(ValidationError, match="authority"):
        ward.record_consent(bo.resident, proxy_name="Eva")


def test_a_withdrawal_does_not_look_like_a_missing_consent(ward, ada):
    ward.caregiver.post("consent-withdraw", ada.pk)
    assert "Ada Berg Room 1 · Garden Consent has ended" in ward.caregiver.sees("ward")


def test_a_withdrawal_that_turns_out_to_be_earlier_corrects_the_record(ward, ada):
    withdraw_consent(ada.resident, by=ward.caregiver.user)
    withdraw_consent(ada.resident, by=ward.administrator.user, since=timezone.now() - timedelta(days=2))
    assert "(ended 10 January 2027, 10:00)" in ward.administrator.sees("stay-and-consent", ada.pk)


def test_a_consent_that_loses_the_race_with_a_discharge_is_refused(ward, ada):
    discharge(ada.resident, by=ward.administrator.user)
    with pytest.raises(ValidationError, match="discharged"):
        ward.record_consent(ada.resident)
