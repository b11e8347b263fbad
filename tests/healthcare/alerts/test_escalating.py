import json
from datetime import UTC, datetime, timedelta

import pytest
from django.core import mail
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from healthcare.accounts.models import Role
from healthcare.accounts.services import deactivate
from healthcare.alerts import duty, services
from healthcare.alerts.escalation import Post, next_level, people_at
from healthcare.alerts.models import Alert, Event, Policy, Silence
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Channel, Delivery
from healthcare.home.services import add_unit
from healthcare.workflows import services as workflows
from tests.healthcare.calling import ADDRESS, distressed, signs_in
from tests.healthcare.story import text_of

EVERYONE = ["gina", "harry", "senior"]
# Seven minutes before each, in Oslo.
MIDNIGHT = datetime(2027, 1, 12, 22, 53, tzinfo=UTC)
CLOCKS_GO_FORWARD = datetime(2027, 3, 28, 0, 53, tzinfo=UTC)
CLOCKS_GO_BACK = datetime(2027, 10, 31, 0, 53, tzinfo=UTC)
NIGHTS = pytest.mark.parametrize(
    "night", [MIDNIGHT, CLOCKS_GO_FORWARD, CLOCKS_GO_BACK], ids=["midnight", "spring", "autumn"]
)


@pytest.fixture
def night():
    return MIDNIGHT


@pytest.fixture
def shift(ward, phones, night):
    """Gina and the senior are on duty in Ada's unit, and Harry in another. Olga is at home."""
    ward.clock.move_to(night)
    phones.began, phones.harbour = night, add_unit("Harbour")
    phones.gina, phones.senior = phones.caregiver("gina"), phones.caregiver("senior", senior=True)
    phones.harry, phones.olga = phones.caregiver("harry", phones.harbour), phones.caregiver("olga", on_duty=False)
    return phones


@NIGHTS
def test_unanswered_it_calls_the_caregivers_the_senior_and_then_every_unit_every_ten_minutes(shift, ada):
    distressed(ada)
    shift.wait(minutes=31)
    assert shift.called() == {0: ["gina"], 5: ["senior"], 10: EVERYONE, 20: EVERYONE, 30: EVERYONE}


@NIGHTS
def test_going_stops_the_calls_for_fifteen_minutes_and_closing_for_good(shift, ada):
    alert = distressed(ada)
    shift.wait(minutes=2)
    shift.gina.post("alert-going", alert.pk)
    shift.wait(minutes=16)
    shift.senior.post("alert", alert.pk, outcome="pain")
    shift.wait(minutes=12)
    assert shift.called() == {0: ["gina"], 17: ["senior"]}


def test_going_is_taken_back_only_by_whoever_said_it_and_those_called_last_are_called_again(shift, ada):
    alert = distressed(ada)
    shift.wait(minutes=6)
    shift.gina.post("alert-going", alert.pk)
    shift.senior.post("alert-not-going", alert.pk)
    shift.wait(minutes=1)
    assert "Nobody is going yet" in text_of(shift.gina.post("alert-not-going", alert.pk))
    shift.wait(minutes=5)
    assert shift.called() == {0: ["gina"], 5: ["senior"], 7: ["senior"], 12: EVERYONE}
    assert ada.open_alert().heeded_at is None
    assert "gina could not go after all" in shift.senior.sees("alert", alert.pk)


@NIGHTS
def test_a_silence_ends_by_itself_and_the_calls_start_over(shift, ada):
    distressed(ada)
    shift.wait(minutes=1)
    assert "gina silenced calls for Ada Berg until" in text_of(shift.gina.post("silence", ada.pk, lasting=30))
    shift.wait(minutes=36)
    assert shift.called() == {0: ["gina"], 31: ["gina"], 36: ["senior"]}


@NIGHTS
def test_a_duty_lasts_twelve_hours_whoever_signs_in_again_meanwhile(ward, shift):
    ward.wait(hours=11, minutes=59)
    signs_in(shift.gina)
    assert len(duty.posts(timezone.now())) == 3
    ward.wait(minutes=1)
    assert duty.posts(timezone.now()) == []


@pytest.mark.parametrize(
    ("night", "times"),
    [
        (MIDNIGHT, ["23:53", "23:58", "00:03"]),
        (CLOCKS_GO_FORWARD, ["01:53", "01:58", "03:03"]),
        (CLOCKS_GO_BACK, ["02:53", "02:58", "02:03"]),
    ],
)
def test_the_history_tells_all_of_it_in_order_and_in_local_time(shift, ada, times):
    alert = distressed(ada)
    shift.wait(minutes=5)
    shift.senior.post("alert-going", alert.pk)
    shift.wait(minutes=5)
    shift.senior.post("alert", alert.pk, outcome="pain", came_before="Lunch", note="Held her hip", helped="Turning")
    page, (opened, answered, closed) = shift.gina.sees("alert", alert.pk), times
    assert "Pain What came before Lunch What was seen Held her hip What helped Turning" in page
    assert (
        f"{opened} Opened for Room 1 {opened} Called the unit's caregivers (1 on duty) {opened} Sent to gina "
        f"{answered} Called the unit's senior (1 on duty) {answered} senior said “I'm going” {answered} Sent to senior"
    ) in page
    assert f"{closed} senior closed it" in page


def test_nobody_waits_for_someone_who_is_off_duty(shift, ada):
    assert "You are off duty" in text_of(shift.gina.post("duty-end"))
    distressed(ada)
    shift.wait(minutes=5)
    assert shift.called() == {0: ["senior"], 5: ["harry", "senior"]}


def test_with_nobody_on_duty_in_the_unit_every_unit_is_called_at_once(shift, ada):
    shift.gina.post("duty-end")
    deactivate(shift.senior.user)
    assert "You are on duty until 11:53" in text_of(shift.olga.post("duty-begin"))
    shift.olga.post("duty-end")
    distressed(ada)
    assert shift.called() == {0: ["harry"]}


def test_signing_out_of_a_shared_computer_leaves_ones_own_phone_on_duty_and_says_so(shift, ada):
    assert "Your own phone is still called until 11:53." in text_of(shift.gina.post("sign-out"))
    distressed(ada)
    assert shift.called() == {0: ["gina"]}


def test_signing_out_ends_the_duty_of_someone_who_has_no_phone(shift, ada):
    shift.gina.user.targets.all().delete()
    assert "still called" not in text_of(shift.gina.post("sign-out"))
    distressed(ada)
    assert shift.called() == {0: ["senior"]}


def test_whoever_carries_a_phone_for_every_unit_can_answer_its_first_call(shift, ada):
    shift.add("night", level=Level.CAREGIVERS)
    alert = distressed(ada)
    page = shift.harry.sees("alert", alert.pk)
    assert ("Room 1 Garden Another unit needs help" in page, "Ada" in page) == (True, False)
    assert "You are going" in text_of(shift.harry.post("alert-going", alert.pk))


def test_a_second_factor_starts_the_duty_and_the_password_alone_does_not(ward):
    nurse = ward.hire("Nina", Role.CLINICIAN)
    nurse.user.memberships.create(unit=ward.unit, role=Role.CAREGIVER)
    browser = signs_in(nurse)
    assert not duty.posts(timezone.now())
    browser.post(reverse("code"), {"code": nurse.code()})
    assert duty.posts(timezone.now())


def test_shared_phones_join_in_at_their_level(ward, shift, ada):
    shift.add("desk", level=Level.CAREGIVERS, unit=ward.unit)
    shift.add("harbour", level=Level.CAREGIVERS, unit=shift.harbour)
    shift.add("nurse", level=Level.SENIOR)
    shift.add("owner", level=Level.EVERY_UNIT)
    shift.add("technician", faults=True)
    distressed(ada)
    shift.wait(minutes=10)
    last = sorted([*EVERYONE, "desk", "harbour", "nurse", "owner"])
    assert shift.called() == {0: ["desk", "gina"], 5: ["desk", "nurse", "senior"], 10: last}


def test_a_message_has_a_room_and_a_link_and_nothing_else(shift, ada):
    alert = distressed(ada)
    shift.send()
    [message] = mail.outbox
    assert message.subject == "Mien: Room 1, Garden"
    assert message.body == f"Please go to Room 1, Garden.\n{ADDRESS}/alerts/{alert.pk}/"


def test_whoever_is_called_from_another_unit_sees_the_room_and_answers_but_gets_no_record(shift, ada):
    alert, harry = distressed(ada), shift.harry
    shift.wait(minutes=9)
    assert harry.get("alert", alert.pk).status_code == 404
    shift.wait(minutes=1)
    pages = [harry.sees("ward"), harry.sees("alert", alert.pk), text_of(harry.post("alert-going", alert.pk))]
    assert all("Room 1 Garden Another unit needs help" in page for page in pages)
    assert "harry is going" in shift.gina.sees("ward")
    shift.gina.post("alert", alert.pk, outcome="pain", note="Her hip")
    pages.append(harry.sees("alert", alert.pk))
    assert "Nobody is needed now" in pages[-1]
    assert not any(word in page for page in pages for word in ("Ada", "Looked distressed", "hip"))
    assert {harry.get(route, ada.pk).status_code for route in ("resident", "silence")} == {404}


def test_a_trial_calls_nobody_until_it_ends_with_the_distress_going_on(ward, shift, ada):
    Policy.objects.create(trial_until=timezone.now() + timedelta(minutes=20))
    ada.has_shown("sad", minutes=10)
    assert "Silent trial: nobody is called." in shift.gina.sees("ward")
    shift.wait(minutes=50)
    assert (ada.open_alert().trial, shift.called()) == (True, {})
    ada.has_shown("sad", minutes=10)
    assert (Alert.objects.get().trial, shift.called()) == (False, {70: ["gina"]})
    assert "Looked distressed since 00:53 (10 min)" in shift.gina.sees("ward")


def test_a_trial_alert_can_be_answered_and_closed_without_a_message(shift, ada):
    alert = distressed(ada, trial=True)
    shift.gina.post("alert-going", alert.pk)
    shift.wait(minutes=16)
    shift.gina.post("alert", alert.pk, outcome="no_distress")
    assert (Alert.objects.get().outcome, Delivery.objects.count()) == ("no_distress", 0)


def test_an_alert_that_opened_in_a_silence_calls_once_that_is_ended_if_the_distress_goes_on(shift, ada):
    shift.gina.post("silence", ada.pk, lasting=60)
    distressed(ada)
    assert "Silenced until 00:53." in shift.gina.sees("ward")
    shift.wait(minutes=6)
    distressed(ada)
    shift.senior.post("silence-end", ada.pk)
    shift.wait(minutes=1)
    distressed(ada)
    distressed(ada)
    assert shift.called() == {7: ["gina"]}


def test_every_silence_expires(ward, ada):
    with pytest.raises(ValidationError):
        services.silence(ada.pk, timedelta(hours=8, seconds=1), by=ward.caregiver.user)
    with pytest.raises(IntegrityError):
        Silence.objects.create(resident=ada.resident, by=ward.caregiver.user, starts_at=timezone.now())


def test_after_a_move_the_new_unit_is_called_to_the_new_room(ward, shift, ada):
    distressed(ada)
    shift.wait(minutes=1)
    workflows.move({ada.resident: [ward.spare_chair(shift.harbour)[0]]}, by=ward.administrator.user)
    shift.wait(minutes=1)
    assert shift.called() == {0: ["gina"], 2: ["harry"]}
    assert "Room 2, Harbour" in mail.outbox[-1].body
    assert shift.gina.get("alert", ada.open_alert().pk).status_code == 200


def test_after_a_move_the_old_units_nurse_call_stops_ringing(ward, shift, ada, receiver):
    shift.add("bell", level=Level.CAREGIVERS, unit=ward.unit, channel=Channel.WEBHOOK, address=receiver.url)
    distressed(ada)
    shift.send()
    workflows.move({ada.resident: [ward.spare_chair(shift.harbour)[0]]}, by=ward.administrator.user)
    shift.wait(minutes=1)
    assert [json.loads(request.body)["type"] for request in receiver.requests] == ["alert.call", "alert.held"]


@pytest.mark.parametrize("leaves", ["discharge", "mark_away"])
def test_nobody_is_called_to_an_empty_room(ward, shift, ada, leaves):
    distressed(ada)
    shift.send()
    back = {"expected_back_at": timezone.now() + timedelta(days=1)} if leaves == "mark_away" else {}
    getattr(workflows, leaves)(ada.resident, by=ward.administrator.user, **back)
    assert "Nobody is being called." in shift.gina.sees("ward")
    shift.wait(minutes=11)
    assert shift.called() == {0: ["gina"]}


def test_erasure_takes_the_history_the_silences_and_the_messages_with_it(ward, shift, ada):
    distressed(ada)
    shift.gina.post("silence", ada.pk, lasting=30)
    assert "Try again once that is over" in ward.administrator.post("erase", ada.pk, name="Ada Berg").text
    shift.gina.post("alert", ada.open_alert().pk, outcome="pain")
    workflows.erase(ada.resident, by=ward.administrator.user)
    assert [model.objects.count() for model in (Alert, Event, Silence, Delivery)] == [0, 0, 0, 0]


def test_a_restored_backup_calls_nobody(shift, ada):
    distressed(ada)
    services.after_restore()
    shift.wait(minutes=11)
    assert (shift.called(), duty.posts(timezone.now())) == ({}, [])


@given(
    st.lists(st.builds(Post, st.integers(1, 4), st.sampled_from([1, 2, None]), st.booleans())), st.sampled_from(Level)
)
def test_a_call_passes_over_nobody_and_waits_for_no_empty_level(on_duty, reached):
    level = next_level(reached, 1, on_duty)
    assert level == Level.EVERY_UNIT or (level > reached and people_at(level, 1, on_duty))
    assert not any(people_at(Level(passed), 1, on_duty) for passed in range(reached + 1, level))
