from datetime import date, timedelta

import pytest
from django.utils import timezone

from healthcare.accounts.models import Membership, Role
from healthcare.alerts.models import Alert
from healthcare.care.models import Assessment, Recheck, Result
from healthcare.faults.models import Fault, FaultKind
from healthcare.home.services import add_room, add_unit
from healthcare.residents.rules import Refusal
from healthcare.timeline.rules import SLOT
from healthcare.timeline.services import record
from healthcare.web.papers.presenters import gaps, responses
from healthcare.web.papers.presenters.scope import Scope
from recognition.reading import Reading, Status
from tests.healthcare.exports.test_report import words_of
from tests.healthcare.story import reading_of, text_of

YESTERDAY = date(2027, 1, 11)
DAY = {"first": YESTERDAY, "last": YESTERDAY}
MINUTE, HOUR = timedelta(minutes=1), timedelta(hours=1)


def alert(ward, person, at, *, answered_after):
    """`None` minutes is an alert of a silent trial."""
    called = answered_after is not None
    return Alert.objects.create(
        resident=person.resident,
        room=person.chair.room,
        **dict.fromkeys(["distressed_since", "opened_at", "judged_at"], at),
        readable=50,
        negative=40,
        first_called_at=at if called else None,
        heeded_at=at + answered_after * MINUTE if called else None,
        closed_at=at + HOUR,
        closed_by=ward.caregiver.user,
        outcome="pain",
    )


@pytest.fixture
def a_busy_day(ward, ada):
    noon, by = timezone.now() - 22 * HOUR, ward.caregiver.user
    ward.admit("Bo", consent=False)
    ada.resident.consents.update(review_on=date(2027, 1, 2), proxy_name="Nils Berg", proxy_authority="Guardian")
    first, *_ = (alert(ward, ada, noon + n * HOUR, answered_after=wait) for n, wait in enumerate([2, 4, 12, None]))
    alert(ward, ada, noon - 13 * HOUR, answered_after=50)
    Assessment.objects.create(
        resident=ada.resident, at=noon, by=by, alert=first, scale="self_report", highest=10, threshold=4, total=6
    )
    for late in (10, 40):
        ended = {"ended_at": noon + HOUR + late * MINUTE, "result": Result.RELIEVED, "by": by}
        Recheck.objects.create(resident=ada.resident, why="alert", set_at=noon, due_at=noon + HOUR, **ended)
    seen = [reading_of("neutral"), Reading(status=Status.NO_FACE, model="")]
    record(ada.pk, [(noon + slot * SLOT, seen[slot >= 360]) for slot in range(540)])
    away = {"starts_at": noon - 6 * HOUR, "ends_at": noon, "expected_back_at": noon}
    ada.resident.exclusions.create(why=Refusal.AWAY, **away)
    Fault.objects.create(kind=FaultKind.SENSOR, room=ada.chair.room, starts_at=noon + 2 * HOUR, ends_at=noon + 5 * HOUR)


def test_a_clinicians_pack_accounts_for_the_day(ward, ada, a_busy_day):
    words = words_of(ward.clinician.get("inspection-pack", **DAY).content)
    for said in (
        "Ada Berg Room 1, Garden 2 Jan 2027 10",
        "Nils Berg Guardian 5 Jan 2027",
        "Bo Room 2, Garden No consent",
        "Ada Berg Room 1, Garden 4 2 of 3 4 min 12 min",
        "11 Jan 2027, 15:00 Ada Berg Nobody was called Pain",
        "1 1 of 4 2 1 of 2",
        "11 Jan 2027, 13:00 Ada Berg 40 min Done late",
        "Ada Berg Room 1, Garden 4% 1 h 2% 30 min 25% 6 h 69% 16 h 30 min",
        "100% 24 h",
        "11 Jan 2027, 14:00 Room 1, Garden 3 h Sensor is silent or broken",
    ):
        assert said in words
    assert "left out for" not in words
    log = ward.administrator.sees("audit", resident=ada.pk)
    assert "Clive Exported an inspection pack 2027-01-11 / 2027-01-11" in log


def test_a_pack_has_the_care_record_only_of_units_where_its_maker_may_see_it(ward, ada, a_busy_day):
    harbour = add_unit("Harbour")
    alert(ward, ward.admit("Cy", room=add_room(harbour, "9")), timezone.now() - 20 * HOUR, answered_after=7)
    Membership.objects.create(user=ward.administrator.user, unit=harbour, role=Role.CLINICIAN)
    words = words_of(ward.administrator.get("inspection-pack", first="2026-12-01", last=YESTERDAY).content)
    of_care = words.partition("Median time to answer")[2].partition("Outages")[0]
    assert ("Cy" in of_care, "Ada" in of_care) == (True, False)
    assert "left out for: Garden." in words
    assert "Nils Berg" in words

    words = words_of(ward.hire("Ann", Role.ADMINISTRATOR, harbour).get("inspection-pack", **DAY).content)
    assert [each for each in ("Cy", "Ada", "Garden", "Median", "Face read", "Done in time") if each in words] == ["Cy"]


def test_an_alert_that_still_waits_counts_against_the_home_and_a_long_list_keeps_the_slowest(ward, ada, monkeypatch):
    monkeypatch.setattr(responses, "MOST_LISTED", 2)
    now = timezone.now()
    *_, latest = (alert(ward, ada, now - n * HOUR, answered_after=wait) for n, wait in [(4, 5.25), (3, 1), (2, 0)])
    Alert.objects.filter(pk=latest.pk).update(heeded_at=None, closed_at=None, closed_by=None, outcome="")
    section = responses.alerts(Scope(ward.clinician.user, ward.home, [ward.unit], YESTERDAY, now.date(), now))
    assert list(section.figures.values()) == ["3", "1 of 3", "5 min 15 s", "2 h"]
    assert [row[2:] for row in section.tables[1].rows] == [
        ["5 min 15 s", "Pain"],
        ["No answer after 2 h", "Still open"],
    ]


def test_long_faults_of_sensors_do_not_crowd_out_a_short_outage_of_the_whole_home(ward, ada, monkeypatch):
    monkeypatch.setattr(gaps, "MOST_LISTED", 1)
    now = timezone.now()
    Fault.objects.create(kind=FaultKind.SENSOR, room=ada.chair.room, starts_at=now - HOUR)
    Fault.objects.create(kind=FaultKind.OFF, starts_at=now - 9 * MINUTE, ends_at=now)
    section = gaps.outages(Scope(ward.clinician.user, ward.home, [ward.unit], YESTERDAY, now.date(), now))
    assert [row[2] for table in section.tables for row in table.rows] == ["9 min", "1 h so far"]


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ({"first": "2027-01-12"}, "It is before the first day"),
        ({"first": "2026-01-10"}, "at most a year"),
        ({"last": "2027-01-13"}, "That day is in the future"),
        ({"unit": 999}, "Select a valid choice"),
    ],
)
def test_a_pack_that_cannot_be_made_says_why(ward, query, says):
    refusal = ward.clinician.get("inspection-pack", **DAY | query)
    assert (refusal.status_code, says in text_of(refusal)) == (400, True)
