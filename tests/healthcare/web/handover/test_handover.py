from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from devices.wire import Sight
from healthcare.accounts.models import Role
from healthcare.alerts import episodes
from healthcare.home.services import add_room, add_unit
from healthcare.timeline.services import record
from healthcare.workflows.services import discharge, withdraw_consent
from healthcare.workflows.striking import not_the_resident
from tests.healthcare.story import local, reading_of

HEADINGS = ("Still open", "Had a hard time", "Not seen, or not monitored", "Other notes", "No lasting distress while")


def section(ward, heading, staff=None, **query):
    page = (staff or ward.caregiver).sees("handover", **query).partition(heading)[2]
    for later in HEADINGS[HEADINGS.index(heading) + 1 :]:
        page = page.partition(later)[0]
    return page


def arrives_late(person, look, *, minutes, hours_ago):
    start = timezone.now() - timedelta(hours=hours_ago)
    moments = [start + timedelta(seconds=each) for each in range(0, 60 * minutes, 10)]
    record(person.pk, [(moment, reading_of(look)) for moment in moments])
    episodes.recount(person.pk, moments[0], moments[-1])


def test_it_tells_who_had_a_hard_time_and_what_helped(ward, ada):
    ada.has_shown("sad", minutes=10)
    assert "Ada Berg Room 1 · Garden Alert open since 12 Jan, 10:10" in section(ward, "Still open")
    ward.caregiver.post("note-add", ada.pk, kind="meal", text="Left her lunch")
    ward.caregiver.post("alert", ada.open_alert().pk, outcome="pain", helped="A warm pad")
    assert "Alert open" not in section(ward, "Still open")
    told = section(ward, "Had a hard time")
    for words in (
        "Distress has lasted about 10 min so far",
        "Tue 10:00 Began to look distressed. It is still going on.",
        "Alert: Pain (Cara, 10:10)",
        "What helped: A warm pad",
        "Left her lunch",
    ):
        assert words in told
    assert "No alert was raised" not in told

    ada.shows(Sight.NOBODY, seconds=70)
    assert "Still looked distressed at 10:10, and is now out of sight" in section(ward, "Had a hard time")
    ada.has_shown("neutral", minutes=15)
    assert "Distress lasted about 10 min" in section(ward, "Had a hard time")
    assert "Looked distressed until 10:10" in section(ward, "Had a hard time")


def test_hours_of_some_signs_are_handed_over_under_that_name(ward, ada):
    slots = [timezone.now() - timedelta(hours=4, seconds=-10 * each) for each in range(3 * 360)]
    record(ada.pk, [(at, reading_of("neutral" if each % 3 else "sad")) for each, at in enumerate(slots)])
    bo = ward.admit("Bo Dahl")
    arrives_late(bo, "neutral", minutes=180, hours_ago=4)
    bo.shows("neutral", seconds=10)
    span = {"start": "2027-01-12T06:00", "end": "2027-01-12T09:00"}
    assert "Some signs of distress Ada Berg Room 1 · Garden For about 3 h" in ward.caregiver.sees("handover", **span)
    calm = section(ward, "No lasting distress while", **span)
    assert ("Bo Dahl" in calm, "Ada" in calm) == (True, False)


def test_distress_that_arrived_too_late_to_call_anyone_is_handed_over(ward, ada):
    arrives_late(ada, "sad", minutes=20, hours_ago=9)
    assert "Tue 01:00 Looked distressed until 01:19. No alert was raised." in section(ward, "Had a hard time")
    assert "Mien saw no lasting distress" in section(ward, "Had a hard time", hours=8)
    assert "Distress lasted about 5 min" in section(
        ward, "Had a hard time", start="2027-01-12T01:15", end="2027-01-12T02:00"
    )


def test_an_alert_left_open_is_handed_over_however_old_and_even_after_a_discharge(ward, ada):
    ada.has_shown("sad", minutes=10)
    discharge(ada.resident, by=ward.administrator.user)
    ward.wait(days=2)
    assert "Ada Berg" in section(ward, "Still open")


def test_what_was_struck_out_is_not_handed_over(ward, ada):
    start = timezone.now()
    ada.has_shown("sad", minutes=10)
    not_the_resident(ada.resident, start, timezone.now(), by=ward.caregiver.user)
    assert "Ada Berg" not in section(ward, "Still open") + section(ward, "Had a hard time")


def test_whoever_was_not_seen_is_listed_with_why_and_never_among_the_calm(ward, ada):
    bo, cy, di = (ward.admit(name) for name in ("Bo", "Cy", "Di"))
    ward.admit("Ed", consent=False)
    ward.caregiver.post("pause", cy.pk)
    bo.shows(Sight.NOBODY, minutes=6)
    ward.wait(minutes=54)
    arrives_late(di, "neutral", minutes=40, hours_ago=1)
    withdraw_consent(di.resident, by=ward.caregiver.user)
    arrives_late(ada, "neutral", minutes=60, hours_ago=1)
    ada.agent.greets()
    unknown = section(ward, "Not seen, or not monitored", hours=1)
    assert (
        "Sensor is silent Since 10:05 Not seen at all. Nothing came from a sensor: 54 min. Not in view: 6 min."
        in unknown
    )
    assert "Paused: 30 min. Nothing came from a sensor: 30 min." in unknown
    assert "Consent has ended Last seen 10:39 Seen for 40 min. No consent is recorded: 20 min." in unknown
    assert "Not seen at all. No consent is recorded: 1 h." in unknown
    calm = section(ward, "No lasting distress while", hours=1)
    assert [name for name in ("Ada", "Bo", "Cy", "Di", "Ed") if f" {name} " in calm] == ["Ada"]


def test_a_night_in_which_the_clocks_change_is_as_long_as_it_was(ward, ada):
    ward.clock.move_to(datetime(2027, 3, 28, 5, tzinfo=UTC))
    assert "Sat 27 Mar, 22:00 to Sun 28 Mar, 07:00" in ward.caregiver.sees("handover", hours=8)
    assert "a sensor: 8 h." in ward.caregiver.sees("handover", start="2027-03-27T22:00", end="2027-03-28T07:00")


def test_a_large_home_is_handed_over_a_unit_at_a_time(ward, ada, monkeypatch):
    ward.admit("Bo Dahl", room=add_room(harbour := add_unit("Harbour"), "1"))
    eve = ward.hire("Eve", Role.CAREGIVER, everywhere=True)
    assert all(name in eve.sees("handover") for name in ("Ada Berg", "Bo Dahl"))
    monkeypatch.setattr("healthcare.web.handover.views.MOST_TOGETHER", 1)
    first, second = eve.sees("handover"), eve.sees("handover", unit=harbour.pk)
    assert ("Handover · Garden" in first, "Bo Dahl" in first, "Bo Dahl" in second) == (True, False, True)


def test_it_can_be_narrowed_to_one_of_ones_own_units(ward, ada):
    harbour = add_unit("Harbour")
    ward.admit("Bo Dahl", room=add_room(harbour, "7"))
    narrowed = ward.hire("Eve", Role.CAREGIVER, everywhere=True).sees("handover", unit=harbour.pk)
    assert ("Bo Dahl" in narrowed, "Ada Berg" in narrowed) == (True, False)
    refused = ward.caregiver.sees("handover", unit=harbour.pk)
    assert ("Bo Dahl" in refused, "cannot be shown" in refused) == (False, True)


@pytest.mark.parametrize(
    ("query", "why"),
    [({"days": 4}, "at most 72 hours"), ({"days": -1}, "must start in the past")],
)
def test_a_span_that_makes_no_sense_is_refused_with_the_reason(ward, ada, query, why):
    assert why in ward.caregiver.sees("handover", start=local(**query))


def test_someone_whom_the_ward_shows_as_distressed_is_not_handed_over_as_calm(ward, ada):
    span = {"start": local(minutes=30)}
    arrives_late(ada, "neutral", minutes=20, hours_ago=0.5)
    ada.has_shown("neutral", minutes=1)
    assert section(ward, "Still open", **span).strip() == "Nothing is open."
    assert "Ada Berg" in section(ward, "No lasting distress while", **span)
    ada.has_shown("sad", minutes=2)
    assert "Ada Berg Room 1 · Garden Now: Looks distressed" in section(ward, "Still open", **span)
    assert "Ada Berg" not in section(ward, "No lasting distress while", **span)
    ada.shows(Sight.NOBODY, minutes=2)
    assert "now out of sight" in section(ward, "Still open", **span)
