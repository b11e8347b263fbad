from collections import Counter
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from healthcare.accounts.models import Role
from healthcare.alerts.models import Alert
from healthcare.home.models import Home
from healthcare.home.services import add_berth, add_unit
from healthcare.residents.models import Resident, RestingFace, Stay
from healthcare.residents.resting import store_resting_face
from healthcare.timeline.models import Day, QuarterHour
from healthcare.workflows import services as workflows
from tests.healthcare.story import at_once, local, text_of


def summarised(person):
    """What the quarter-hours count, which the days must agree with."""
    quarters, days = (
        sum((row.tally.expressions for row in table.objects.filter(resident=person.pk)), Counter())
        for table in (QuarterHour, Day)
    )
    assert quarters == days
    return dict(days)


def swap_with(person):
    return f"{person.chair.room.places.get(kind='bed').pk}-{person.pk}"


@pytest.fixture
def someone_else_for_two_minutes(ward, ada):
    """Ada is happy until 10:01, and the face in her chair is sad from 10:02 to 10:04."""
    ada.has_shown("happy", minutes=1)
    ward.wait(seconds=50)
    ada.has_shown("sad", minutes=2)
    ward.wait(seconds=10)


@pytest.mark.usefixtures("someone_else_for_two_minutes")
@pytest.mark.parametrize("route", ["move", "away", "discharge", "consent-withdraw", "strike-out"])
def test_a_backdated_change_asks_first_then_strikes_out_what_was_filed_meanwhile(ward, ada, route):
    form = {"since": local(minutes=2), "start": local(minutes=2), "end": local(), "expected_back_at": local(days=-1)}
    form["berth"] = ward.spare_chair()[0].pk
    ada.agent.sends("anger", seconds=5)

    assert "from 12 January 2027, 10:02 to now" in text_of(ward.administrator.post(route, ada.pk, **form))
    assert (summarised(ada), len(ward.stored_clips())) == ({"happy": 6, "sad": 12}, 1)

    ward.administrator.confirms(route, ada.pk, **form)
    assert ward.stored_clips() == []
    ada.agent.sends("disgust", minutes=1)
    ward.work()
    assert (ada.observed(), summarised(ada)) == (["happy"] * 6, {"happy": 6})


@pytest.mark.usefixtures("someone_else_for_two_minutes")
def test_a_yes_holds_only_for_the_time_that_was_asked_about(ward, ada):
    seal = ward.administrator.post("discharge", ada.pk, since=local(minutes=1)).context["form"].question["seal"]
    ward.administrator.post("discharge", ada.pk, since=local(days=1), confirmed=seal)
    assert len(ada.observed()) == 18


@pytest.mark.usefixtures("someone_else_for_two_minutes")
def test_a_yes_still_holds_some_minutes_later(ward, ada):
    form = {"since": local(minutes=2)}
    seal = ward.administrator.post("discharge", ada.pk, **form).context["form"].question["seal"]
    ward.wait(minutes=3)
    ward.administrator.post("discharge", ada.pk, **form, confirmed=seal)
    assert ada.observed() == ["happy"] * 6


def test_a_yes_does_not_cover_what_the_question_left_out(ward, ada):
    bo = ward.admit("Bo", room=ada.chair.room)
    bo.has_shown("happy", minutes=2)
    form = {"since": local(minutes=2)}
    seal = ward.caregiver.post("consent-withdraw", bo.pk, **form).context["form"].question["seal"]
    ada.has_shown("happy", minutes=1)
    assert "for another resident" in text_of(ward.caregiver.post("consent-withdraw", bo.pk, **form, confirmed=seal))
    assert len(ada.observed()) == 6


@pytest.mark.parametrize(("days_ago", "says"), [(365, "erased within the hour"), (31, "erased on 13 March 2028")])
def test_a_discharge_with_the_wrong_year_or_month_asks_before_it_leads_to_erasure(ward, ada, days_ago, says):
    Home.objects.update(discharged_days=90)
    ward.wait(days=367)
    assert says in text_of(ward.administrator.post("discharge", ada.pk, since=local(days=days_ago)))
    assert Stay.objects.current().exists()


def test_a_move_between_capture_and_upload_gives_each_clip_to_whoever_sat_there(ward, ada):
    bo = ward.admit("Bo")
    ward.wait(minutes=1)
    ada.agent.sends("surprise", seconds=50)
    ward.administrator.post("move", ada.pk, berth=swap_with(bo))
    ward.wait(minutes=1)

    ada.agent.sends("happy", seconds=90)
    bo.agent.sends("anger", seconds=90)
    ada.agent.sends("sad")
    bo.agent.sends("neutral")
    ward.work()
    assert (ada.observed(), bo.observed()) == (["surprise", "happy", "neutral"], ["anger", "sad"])


def test_a_late_swap_gives_neither_the_others_history(ward, ada):
    bo = ward.admit("Bo")
    ada.has_shown("sad", minutes=2)
    ward.wait(seconds=1)
    ward.administrator.confirms("move", ada.pk, berth=swap_with(bo), since=local(minutes=5))
    assert (ada.observed(), bo.observed()) == ([], [])


def test_a_move_to_a_room_that_was_taken_meanwhile_swaps_nobody(ward, ada):
    chair, _agent = ward.spare_chair()
    ward.administrator.post("admit", name="Bo", berth=chair.pk)
    assert "just moved in or out" in text_of(ward.administrator.post("move", ada.pk, berth=chair.pk))
    assert Stay.objects.count() == 2


def test_history_and_an_open_alert_follow_a_resident_to_another_unit(ward, ada):
    harbour = add_unit("Harbour")
    ada.has_shown("sad", minutes=5)
    ward.administrator.post("move", ada.pk, berth=ward.spare_chair(harbour)[0].pk)
    theirs = ward.hire("Hanna", Role.CAREGIVER, harbour)
    assert "Room 2 Harbour Ada Berg Looked distressed" in theirs.sees("ward")
    assert "Mien read the face for 5 min" in theirs.sees("resident", ada.pk)
    assert "Ada" not in ward.caregiver.sees("ward")


def test_a_late_admission_strikes_out_the_room_mate_who_was_not_alone(ward, ada):
    bed, _chair = add_berth(ada.chair.room)
    ada.has_shown("happy", minutes=3)
    ward.wait(minutes=1)
    ward.administrator.confirms("admit", name="Bo", berth=bed.pk, since=local(minutes=3))
    assert (len(ada.observed()), ada.agent.sends("sad").until) == (5, None)


@pytest.mark.parametrize("arriving", ["Ada Berg", "Bo"])
def test_a_move_that_stops_someones_monitoring_asks_first(ward, ada, arriving):
    bo = ward.admit("Bo", consent=False)
    mover, host = (bo, ada) if arriving == "Bo" else (ada, bo)
    bed, _chair = add_berth(host.chair.room)
    question = text_of(ward.administrator.post("move", mover.pk, berth=bed.pk))
    assert (f"stops the monitoring of Ada Berg, in {host.chair.room}" in question, Stay.objects.count()) == (True, 2)
    ward.administrator.confirms("move", mover.pk, berth=bed.pk)
    assert "A room-mate has not agreed" in ward.administrator.sees("stay-and-consent", ada.pk)


def test_a_move_between_two_who_have_agreed_does_not_ask(ward, ada):
    bed, _chair = add_berth(ada.chair.room)
    assert "Moved." in text_of(ward.administrator.post("move", ward.admit("Bo").pk, berth=bed.pk))


def test_a_late_admission_says_that_it_erases_the_room_mates_resting_face(ward, ada):
    bed, _chair = add_berth(ada.chair.room)
    store_resting_face(ada.resident, b"again", taken_at=timezone.now() - timedelta(minutes=1))
    question = text_of(ward.administrator.post("admit", name="Bo", berth=bed.pk, since=local(minutes=3)))
    assert "erases the resting face of another resident" in question


def test_a_late_withdrawal_strikes_out_the_room_mate_too(ward, ada):
    bo = ward.admit("Bo", room=ada.chair.room)
    ada.has_shown("happy", minutes=3)
    ward.wait(minutes=1)
    ward.caregiver.confirms("consent-withdraw", bo.pk, since=local(minutes=3))
    assert len(ada.observed()) == 5


def test_an_alert_about_someone_else_is_closed_and_does_not_quieten_the_next(ward, ada):
    ada.has_shown("sad", minutes=5)
    ward.wait(minutes=1)
    ward.caregiver.confirms("strike-out", ada.pk, start=local(minutes=6), end=local())
    assert list(Alert.objects.values_list("outcome", "closed_by__name")) == [("struck_out", "Cara")]
    assert "Latest alerts None." in ward.caregiver.sees("resident", ada.pk)
    ada.has_shown("sad", minutes=5)
    assert ada.open_alert()


def test_an_alert_that_stands_without_the_struck_span_stays_open(ward, ada):
    ada.has_shown("sad", minutes=8)
    ward.caregiver.confirms("strike-out", ada.pk, start=local(minutes=8), end=local(minutes=7))
    assert ada.open_alert()


def test_a_resting_face_from_a_struck_span_is_erased_and_an_earlier_one_is_not(ward, ada):
    span = {"start": local(minutes=10), "end": local()}
    ward.caregiver.post("strike-out", ada.pk, **span)
    assert RestingFace.objects.exists()
    store_resting_face(ada.resident, b"a visitor", taken_at=timezone.now() - timedelta(minutes=3))
    assert "erases the resident's resting face" in text_of(ward.caregiver.post("strike-out", ada.pk, **span))
    assert RestingFace.objects.exists()
    ward.caregiver.confirms("strike-out", ada.pk, **span)
    assert not RestingFace.objects.exists()


@pytest.mark.parametrize(
    ("route", "form", "why"),
    [
        ("discharge", {"since": "2026-01-12T10:00"}, "before the stay in Room 1 began, on 5 January 2027, 10:00"),
        ("discharge", {"since": "2027-01-12T10:01"}, "in the future"),
        ("discharge", {"since": "03/01/2027 10:00"}, "Give both the date and the time"),
        ("discharge", {"since": "0001-01-01T00:00"}, "Check the year"),
        ("away", {"expected_back_at": "2027-01-12T09:00"}, "must be in the future"),
        ("strike-out", {"start": "2027-01-10T09:00", "end": "2027-01-12T09:00"}, "at most 24 hours"),
        ("strike-out", {"start": "2027-01-12T09:00", "end": "2027-01-12T08:00"}, "must end after it starts"),
    ],
)
def test_an_impossible_time_is_refused_with_the_reason(ward, ada, route, form, why):
    assert why in text_of(ward.administrator.post(route, ada.pk, **form))
    assert ada.agent.sends("happy").until is not None


def test_only_an_administrator_can_strike_out_more_than_a_week(ward, ada):
    ada.shows("happy", seconds=10)
    ward.wait(days=9)
    assert "Only an administrator" in text_of(ward.caregiver.post("consent-withdraw", ada.pk, since=local(days=10)))
    ward.caregiver.post("consent-withdraw", ada.pk)
    assert (ada.observed(), ada.agent.sends("sad").until) == (["happy"], None)
    ward.administrator.confirms("consent-withdraw", ada.pk, since=local(days=10))
    assert ada.observed() == []


def test_the_same_holds_for_a_span_that_was_not_the_resident(ward, ada):
    ada.shows("happy", seconds=10)
    ward.wait(days=9)
    span = {"start": local(days=9, hours=1), "end": local(days=8, hours=23)}
    assert "Only an administrator" in text_of(ward.caregiver.post("strike-out", ada.pk, **span))
    ward.administrator.confirms("strike-out", ada.pk, **span)
    assert ada.observed() == []


def test_someone_who_returns_keeps_their_history_and_is_asked_again(ward, ada):
    ada.shows("happy", seconds=10)
    ward.administrator.post("discharge", ada.pk)
    assert "Export the history" in ward.clinician.sees("resident", ada.pk)
    ward.wait(days=3)
    ward.administrator.post("readmit", ada.pk, berth=ada.chair.room.places.get(kind="bed").pk)
    assert (Stay.objects.count(), ada.observed(), ada.agent.sends("sad").until) == (2, ["happy"], None)


def test_of_two_admissions_to_one_chair_at_once_one_is_refused(ward):
    chair, _agent = ward.spare_chair()

    def admit():
        try:
            return workflows.admit(Resident(name="Bo"), [chair], by=ward.administrator.user)
        except ValidationError as error:
            return error.messages

    refusal = ["Room 1, chair belongs to another resident. Record their move or discharge first."]
    assert (sorted(at_once(admit, admit)), Resident.objects.count()) == ([[], refusal], 1)


def test_a_withdrawal_racing_the_worker_leaves_no_clip_and_nothing_after_it(ward, ada):
    for seconds in range(10, 70, 10):
        ada.agent.sends("sad", seconds=seconds)
    since = timezone.now() - timedelta(minutes=2)
    at_once(ward.work, lambda: workflows.withdraw_consent(ada.resident, by=ward.caregiver.user, since=since))
    assert (ada.observed(), summarised(ada), ward.stored_clips()) == ([], {}, [])
